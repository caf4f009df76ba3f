package tdlang_test

import (
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/tdgen/tdgen/tdlang"
)

func Example() {
	config := tdlang.Config{FS: fstest.MapFS{
		"Register.td": {Data: []byte(`class Register<bits<4> number> { bits<4> Number = number; }`)},
		"Toy.td": {Data: []byte(`
			include "Register.td"
			foreach i = 0...2 in def R#i : Register<!mul(i, 2)>;`)},
	}}
	description, err := config.Load("Toy.td")
	if err != nil {
		log.Fatal(err)
	}
	for _, register := range description.DerivedFrom("Register") {
		number, _ := register.Value("Number").(tdlang.Bits).Uint64()
		fmt.Println(register.Name(), number)
	}
	// Output:
	// R0 0
	// R1 2
	// R2 4
}

func ExampleDag() {
	description, err := tdlang.Config{}.Read("pattern.td", strings.NewReader(`
		def add; def GPR;
		def increment { dag Pattern = (add GPR:$x, 1); }`))
	if err != nil {
		log.Fatal(err)
	}
	pattern := description.Def("increment").Value("Pattern").(*tdlang.Dag)
	for _, arg := range pattern.Args {
		switch value := arg.Value.(type) {
		case *tdlang.Record:
			fmt.Println("operand", arg.Name, "in", value.Name())
		case tdlang.Int:
			fmt.Println("constant", value)
		}
	}
	// Output:
	// operand x in GPR
	// constant 1
}

func ExampleErrorList() {
	_, err := tdlang.Config{}.Read("toy.td", strings.NewReader("class Register;\ndef R0 : Regsiter;"))
	fmt.Println(err)
	// Output:
	// toy.td:2:10: error: there is no class named 'Regsiter'; did you mean 'Register'?
	// def R0 : Regsiter;
	//          ^
}

// A program reports its own checks as the language's errors are reported.
func ExampleErrorf() {
	description, err := tdlang.Config{}.Read("toy.td", strings.NewReader(
		"multiclass Load<int size> { def m { int Size = size; } }\ndefm LD : Load<3>;"))
	if err != nil {
		log.Fatal(err)
	}
	load := description.Def("LDm")
	size, _ := load.Field("Size")
	mistake := tdlang.Errorf(size.Pos, "the size of %v is %v, not a power of two", load, size.Value)
	mistake.Notes = load.Origins()
	fmt.Println(mistake)
	// Output:
	// toy.td:1:41: error: the size of LDm is 3, not a power of two
	// multiclass Load<int size> { def m { int Size = size; } }
	//                                         ^
	// toy.td:2:11: note: in this instance of the multiclass 'Load'
	// defm LD : Load<3>;
	//           ^
}
