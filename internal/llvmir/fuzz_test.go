package llvmir

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
)

// checkSurvives checks that a text gives an error with a place, or valid graphs that can be printed.
func checkSurvives(t *testing.T, src []byte) (accepted bool) {
	Triple(src)
	var functions []Printed
	u, err := readAll(src, Options{Pointer: wide.Pointer, KeepNames: true}, func(u *Unit, g *dag.Graph) {
		functions = append(functions, PrintFunction(u, g))
	})
	if err == nil {
		PrintModule(u, functions)
	} else if fault, ok := errors.AsType[*module.Error](err); !ok || fault.Pos == 0 || int(fault.Pos) > len(src)+1 {
		t.Fatalf("%v\n%s", err, src)
	}
	return err == nil
}

func FuzzRead(f *testing.F) {
	for _, path := range corpusFiles(f) {
		f.Add([]byte(readFile(f, path)))
	}
	for _, shape := range shapes {
		f.Add([]byte(largeModule(shape, 2)))
	}
	f.Fuzz(func(t *testing.T, src []byte) { checkSurvives(t, src) })
}

var tokenPattern = regexp.MustCompile(`[%@!#]?[-\w.$]+:?|"[^"]*"|\s+|.`)

// mutate replaces, drops or repeats a token. Most replacements look like the original, so that many get past the parser.
func mutate(random *rand.Rand, tokens []string) []byte {
	tokens = slices.Clone(tokens)
	i := random.IntN(len(tokens))
	for strings.TrimSpace(tokens[i]) == "" {
		i = random.IntN(len(tokens))
	}
	other := tokens[random.IntN(len(tokens))]
	how := random.IntN(10)
	switch how {
	case 0:
		other = ""
	case 1:
		other += " " + tokens[i]
	default:
		for tries := 0; tries < 200 && (other == tokens[i] || other[0] != tokens[i][0] && !(isDigit(other[0]) && isDigit(tokens[i][0]))); tries++ {
			other = tokens[random.IntN(len(tokens))]
		}
	}
	tokens[i] = other
	return []byte(strings.Join(tokens, ""))
}

func TestMutatedModules(t *testing.T) {
	const mutants = 1500
	random := rand.New(rand.NewPCG(3, 4))
	for _, path := range corpusFiles(t) {
		tokens := tokenPattern.FindAllString(readFile(t, path), -1)
		accepted := 0
		for range mutants {
			if checkSurvives(t, mutate(random, tokens)) {
				accepted++
			}
		}
		if accepted == 0 || accepted == mutants {
			t.Errorf("%s: %d of %d mutants are accepted", path, accepted, mutants)
		}
	}
}

// TestIntrinsicsCheckTheirTypes calls each intrinsic with random types, drawn so that many fit.
func TestIntrinsicsCheckTheirTypes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	types := []string{"i1", "i8", "i32", "i64", "i128", "float", "double", "ptr", "ptr addrspace(1)", "<1 x i8>", "<2 x i1>",
		"<2 x i32>", "<4 x i32>", "<2 x float>", "<2 x ptr>", "{}", "{i32, i1}", "{float, i32}", "{float, float}", "{<2 x i32>, <2 x i32>}"}
	for _, in := range slices.Concat(commonIntrinsics[:]...) {
		name, signatures := in.name, strings.Fields(in.signature)
		for range 150 {
			chosen := map[rune]string{'v': "void", 'p': "ptr", 'k': "i32", '8': "i8", 'm': "<2 x i1>", 'P': "<2 x ptr>"}
			var spelt, params, args []string
			for i, letter := range signatures[random.IntN(len(signatures))] {
				if chosen[letter] == "" || random.IntN(8) == 0 {
					chosen[letter] = types[random.IntN(len(types))]
				}
				spelt = append(spelt, chosen[letter])
				if i > 0 {
					value := fmt.Sprintf("%%a%d", i)
					params = append(params, chosen[letter]+" "+value)
					if letter == 'k' || random.IntN(4) == 0 {
						value = []string{"zeroinitializer", "undef", "1", "2", "-1"}[random.IntN(5)]
					}
					args = append(args, chosen[letter]+" "+value)
				}
			}
			result := "%r = "
			end := spelt[0] + " %r"
			if spelt[0] == "void" {
				result = ""
				end = "void"
			}
			checkSurvives(t, fmt.Appendf(nil, "define %s @f(%s) { %scall %[1]s @llvm.%[4]s(%s) ret %s }",
				spelt[0], strings.Join(params, ", "), result, name, strings.Join(args, ", "), end))
		}
	}
}
