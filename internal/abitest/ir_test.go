package abitest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/internal/testtool"
)

// irType is a type of IR, with what a parameter of it may be marked.
type irType struct {
	name       string
	bits       int
	attributes []string
}

// irTypes has what front ends other than C's pass, and what C passes in other forms.
var irTypes = []irType{
	{"i1", 1, []string{"zeroext", "signext"}}, {"i8", 8, []string{"zeroext", "signext"}}, {"i16", 16, []string{"signext"}},
	{"i24", 24, []string{"zeroext"}}, {"i32", 32, nil}, {"i48", 48, []string{"signext"}}, {"i64", 64, nil}, {"i128", 128, nil},
	{"float", 32, nil}, {"double", 64, nil}, {"<1 x i64>", 64, nil}, {"<1 x float>", 32, nil}, {"<2 x float>", 64, nil},
	{"<3 x float>", 96, nil}, {"<2 x i8>", 16, nil}, {"<7 x i16>", 112, nil}, {"<4 x i32>", 128, nil}, {"<3 x double>", 192, nil},
	{"<8 x float>", 256, nil}, {"<6 x i32>", 192, nil}, {"<16 x i32>", 512, nil}, {"<4 x i1>", 4, nil}, {"<16 x i1>", 16, nil},
}

// irValue is a constant of a type.
type irValue struct {
	irType
	attribute, number string
}

func (v irValue) constant() string {
	return fmt.Sprintf("bitcast (i%d %s to %s)", v.bits, v.number, v.name)
}

// check returns instructions that report it if the variable has another value.
func (v irValue) check(function int, variable string) string {
	return fmt.Sprintf("%[1]s.bits = bitcast %[2]s %[1]s to i%[3]d\n%[1]s.wrong = icmp ne i%[3]d %[1]s.bits, %[4]s\n"+
		"call void @report(i1 zeroext %[1]s.wrong, i32 %[5]d)\n", variable, v.name, v.bits, v.number, function)
}

func randomValues(random *rand.Rand, count int, from []irType) (values []irValue) {
	for range count {
		v := irValue{irType: from[random.IntN(len(from))], number: "u0x"}
		if len(v.attributes) > 0 && random.IntN(2) == 0 {
			v.attribute = v.attributes[random.IntN(len(v.attributes))]
		}
		// Without a digit above 6 no float is a NaN.
		for range (v.bits + 3) / 4 {
			v.number += fmt.Sprint(random.IntN(min(7, 1<<min(v.bits, 3))))
		}
		values = append(values, v)
	}
	return values
}

func generateIR(random *rand.Rand, functions int, from []irType) (caller, callee string) {
	const report = "declare void @report(i1 zeroext, i32)\n"
	caller, callee = report, report
	main := "define void @run() {\n"
	for i := range functions {
		var params, args, types, fields []string
		var checks, resultChecks string
		for j, v := range randomValues(random, random.IntN(16), from) {
			params = append(params, fmt.Sprintf("%s %s %%a%d", v.name, v.attribute, j))
			args = append(args, fmt.Sprint(v.name, " ", v.attribute, " ", v.constant()))
			checks += v.check(i, fmt.Sprint("%a", j))
		}
		integers := true
		for _, v := range randomValues(random, 1+random.IntN(5), from) {
			// LLVM returns a float on the x87 stack once two vector registers are taken, which no ABI asks for.
			isFloat := v.name == "float" || v.name == "double" || v.name == "<1 x float>"
			if isFloat && !integers || v.name == "<3 x double>" {
				v = irValue{irType: irType{name: "i64", bits: 64}, number: fmt.Sprint(random.Int64())}
			}
			integers = integers && v.name[0] == 'i'
			variable := fmt.Sprintf("%%r%d.%d", i, len(types))
			resultChecks += fmt.Sprintf("%s = extractvalue %%t%d %%r%[2]d, %d\n", variable, i, len(types)) + v.check(i, variable)
			types, fields = append(types, v.name), append(fields, v.name+" "+v.constant())
		}
		result := fmt.Sprintf("%%t%d = type {%s}\n", i, strings.Join(types, ", "))
		prototype := fmt.Sprintf("%%t%d @f%[1]d(%s)", i, strings.Join(params, ", "))
		callee += fmt.Sprintf("%sdefine %s {\n%sret %%t%d {%s}\n}\n", result, prototype, checks, i, strings.Join(fields, ", "))
		caller += result + "declare " + prototype + "\n"
		main += fmt.Sprintf("%%r%d = call %%t%[1]d @f%[1]d(%s)\n%s", i, strings.Join(args, ", "), resultChecks)
	}
	return caller + main + "ret void\n}\n", callee
}

const reporter = `#include <stdio.h>
void run(void);
void report(_Bool wrong, int function) { if (wrong) printf("a wrong value in or from f%d\n", function); }
int main(void) { run(); puts("done"); }
`

func TestSignaturesOfIR(t *testing.T) {
	for i, cpu := range []string{"x86-64", "x86-64-v3"} {
		t.Run(cpu, func(t *testing.T) {
			t.Parallel()
			if i > 0 {
				needAVX2(t)
			}
			w, llc := newWorkshop(t), testtool.Need(t, "llc")
			caller, callee := generateIR(rand.New(rand.NewPCG(*seed, uint64(i))), *functions, irTypes)
			theirs := func(side, ir string) string {
				return w.write(side+".llc.s", testtool.Run(t, llc, "-O1", "-mcpu="+cpu, "-relocation-model=pic", w.write(side+".ll", ir), "-o", "-"))
			}
			main, options := w.write("main.c", reporter), driver.Options{CPU: cpu}
			w.check("calling llc's code", main, w.compile("caller", caller, options), theirs("callee", callee))
			w.check("called by llc's code", main, theirs("caller", caller), w.compile("callee", callee, options))
		})
	}
}

// TestPrograms runs what clang never writes, or what needs a great depth of calls to show.
func TestPrograms(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.ll")
	if len(files) == 0 {
		t.Fatal("there are no programs")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			w := newWorkshop(t)
			ir, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			main := w.write("main.c", reporter)
			w.check("optimized", main, w.compile("program", string(ir), driver.Options{}))
			if !strings.Contains(string(ir), "; optimized only") {
				w.check("unoptimized", main, w.compile("program", string(ir), driver.Options{Unoptimized: true}))
			}
		})
	}
}
