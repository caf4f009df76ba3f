package vectors_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/codegen/legalize/vectors"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/exec/interp"
	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random function")
	functions = flag.Uint64("functions", 200, "how many random functions to try on each machine")
)

var input = func() []byte {
	random := rand.New(rand.NewPCG(1, 2))
	bytes := make([]byte, inBytes)
	for i := range bytes {
		bytes[i] = byte(random.Uint32())
		if random.IntN(4) == 0 {
			bytes[i] = [...]byte{0, 0x7F, 0x80, 0xFF}[random.IntN(4)]
		}
	}
	return bytes
}()

// randomModule has the functions f<first> and on.
func randomModule(first, count uint64) string {
	var text strings.Builder
	declared := map[string]bool{}
	for seed := first; seed < first+count; seed++ {
		text.WriteString(newProgram(fmt.Sprint("f", seed), seed, declared))
	}
	return text.String() + strings.Join(slices.Sorted(maps.Keys(declared)), "")
}

// read returns the graph of a module's first function.
func read(t testing.TB, s subject, source string) *dag.Graph {
	t.Helper()
	unit, err := llvmir.Read([]byte(source), llvmir.Options{Pointer: s.machine.Pointer, BigEndian: s.machine.BigEndian})
	g := dag.New(s.machine.AllOps)
	if err == nil {
		err = new(llvmir.BodyReader).Read(unit, g, unit.Module.Functions[0])
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	return g
}

const untouched = 0xA5

// interpret returns the output of a function of two buffers, with "?" for what is not defined.
func interpret(g *dag.Graph) (string, error) {
	in := interp.Interpreter{Noise: 0x9E3779B97F4A7C15}
	from := in.Memory.Allocate(interp.Defined(input), 64)
	output := interp.Defined(slices.Repeat([]byte{untouched}, outBytes))
	to := in.Memory.Allocate(output, 64)
	_, err := in.Run(g, interp.Lanes{prim.FromBits(prim.I64, from)}, interp.Lanes{prim.FromBits(prim.I64, to)})
	var text strings.Builder
	for i, b := range output {
		if b.State != prim.Defined {
			fmt.Fprintf(&text, " %d=?", i)
		} else if b.Bits != untouched {
			fmt.Fprintf(&text, " %d=%x", i, b.Bits)
		}
	}
	return text.String(), err
}

// legalize returns what is wrong with the function afterwards, or nil.
func legalize(l *vectors.Legalizer, s subject, g *dag.Graph) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	l.Run(&rewrite.Context{Graph: g, Machine: s.machine, Matchers: s.rules, Optimize: true})
	if err := g.Verify(); err != nil {
		return err
	}
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		for v := g.First(b); !g.IsHead(v); v = g.Nodes[v].Next {
			types := []prim.Type{g.Type(v)}
			for i, a := range g.Args(v) {
				if g.Info(v).Static>>i&1 == 0 {
					types = append(types, g.Type(a))
				}
			}
			types = slices.DeleteFunc(types, func(t prim.Type) bool { return !t.IsVector() })
			if slices.ContainsFunc(types, func(t prim.Type) bool { return !s.machine.IsLegal(t) }) {
				return fmt.Errorf("%s has an illegal type", g.NodeString(v))
			}
			code, key := g.Code(v), g.KeyTypes(v)
			if len(types) > 0 && code != op.Freeze && !g.Info(v).Is(op.Pinned) && !s.machine.Selects(code, key[0], key[1]) {
				return fmt.Errorf("%s cannot be selected", g.NodeString(v))
			}
		}
	}
	return nil
}

// keepsMeaning checks that a function is legal afterwards and still writes the same.
func keepsMeaning(t *testing.T, l *vectors.Legalizer, s subject, source string) {
	t.Helper()
	g := read(t, s, source)
	want, err := interpret(g)
	if err != nil || strings.Contains(want, "?") {
		t.Fatalf("the function is not well defined: %v\n%s", err, source)
	}
	if err := legalize(l, s, g); err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	got, err := interpret(g)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatalf("the output changed: %v\n%s\n%s\n%s", err, diff, source, g)
	}
}

func TestRandomFunctionsKeepTheirMeaning(t *testing.T) {
	for i, s := range subjects(t) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			var l vectors.Legalizer
			for n := range *functions {
				keepsMeaning(t, &l, s, randomModule(*firstSeed+uint64(i)**functions+n, 1))
			}
		})
	}
}
