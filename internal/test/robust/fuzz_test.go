package robust

import (
	"errors"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

var machines = []driver.Options{
	{Triple: "x86_64-linux-gnu", CPU: "x86-64"},
	{Triple: "x86_64-linux-gnu", CPU: "x86-64-v3"},
	{Triple: "x86_64-linux-gnu", CPU: "x86-64-v4", Static: true},
	{Triple: "x86_64-linux-gnu", Unoptimized: true},
	{Triple: "riscv64-linux-gnu"},
	{Triple: "aarch64-linux-gnu"},
}

func compile(source []byte, options driver.Options) ([]byte, error) {
	options.Verify = true
	return driver.Compile("in.ll", source, options, x86.Backend, riscv.Backend, aarch64.Backend)
}

// kin are words that can often take one another's place.
var kin = [][]string{
	strings.Fields("i1 i2 i7 i8 i16 i24 i32 i33 i64 i65 i128 i200"),
	strings.Fields("float double"),
	strings.Fields("add sub mul and or xor shl lshr ashr udiv sdiv urem srem"),
	strings.Fields("fadd fsub fmul fdiv frem"),
	strings.Fields("eq ne ult ule ugt uge slt sle sgt sge"),
	strings.Fields("zext sext"),
	strings.Fields("0 1 2 3 4 7 8 16 31 32 64 -1 255 2147483648 -9223372036854775808 undef poison"),
}

var token = regexp.MustCompile(`[%@!#]?[-\w.$]+:?|"[^"]*"|\s+|.`)

// mutate changes a few words, in one place or everywhere, in ways that tend to keep a module valid.
func mutate(source string, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	tokens := token.FindAllString(source, -1)
	left := 1 + random.IntN(3)
	for tries := 0; left > 0 && tries < 1000; tries++ {
		at := random.IntN(len(tokens))
		old := tokens[at]
		family := slices.IndexFunc(kin, func(words []string) bool { return slices.Contains(words, old) })
		if family < 0 {
			if old[0] == '%' && at+2 < len(tokens) && tokens[at+2] != "=" && random.IntN(4) == 0 {
				tokens[at] = []string{"undef", "poison", "zeroinitializer"}[random.IntN(3)]
				left--
			}
			continue
		}
		tokens[at] = kin[family][random.IntN(len(kin[family]))]
		if isType := family < 2; isType || random.IntN(4) == 0 {
			for i := range tokens {
				if tokens[i] == old {
					tokens[i] = tokens[at]
				}
			}
		}
		left--
	}
	return []byte(strings.Join(tokens, ""))
}

// seeds returns small valid modules.
func seeds(t testing.TB) (modules []string) {
	for _, s := range shapes {
		modules = append(modules, string(s.module(5)))
	}
	paths := testtool.Glob(t, "testdata/seeds/*.ll")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		modules = append(modules, string(source))
	}
	return modules
}

// survives reports whether a module compiles. If not, the fault must be the module's and have a place.
func survives(t *testing.T, source []byte, options driver.Options) bool {
	_, err := compile(source, options)
	if fault, placed := errors.AsType[*driver.Error](err); err != nil && (!placed || strings.Contains(fault.Message, "internal fault")) {
		t.Errorf("%+v: %v\n%s", options, err, source)
	}
	return err == nil
}

func FuzzCompile(f *testing.F) {
	modules := seeds(f)
	f.Add(uint16(0), uint64(0), uint8(0))
	f.Fuzz(func(t *testing.T, module uint16, seed uint64, machine uint8) {
		survives(t, mutate(modules[int(module)%len(modules)], seed), machines[int(machine)%len(machines)])
	})
}

func TestMutants(t *testing.T) {
	const each = 25
	modules := seeds(t)
	compiled := 0
	for i, source := range modules {
		if _, err := compile([]byte(source), machines[0]); err != nil {
			t.Fatal(err)
		}
		for seed := range each {
			if survives(t, mutate(source, uint64(i*each+seed)), machines[seed%len(machines)]) {
				compiled++
			}
		}
	}
	if all := each * len(modules); compiled < all/3 {
		t.Errorf("only %d of %d mutants compile", compiled, all)
	}
}
