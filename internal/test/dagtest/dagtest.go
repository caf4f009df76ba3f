// Package dagtest makes graphs for tests, from LLVM IR or at random.
package dagtest

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Read returns the verified graph of the module's first function, for a little-endian machine of 64 bits.
func Read(t testing.TB, src string) *dag.Graph {
	t.Helper()
	g := dag.New(op.Table(nil))
	ReadInto(t, g, src, llvmir.Options{Pointer: prim.I64})
	return g
}

// ReadInto is Read for any machine.
func ReadInto(t testing.TB, g *dag.Graph, src string, options llvmir.Options) {
	t.Helper()
	unit, err := llvmir.Read([]byte(src), options)
	if err == nil {
		err = new(llvmir.BodyReader).Read(unit, g, unit.Module.Functions[0])
	}
	if e, ok := err.(*module.Error); ok {
		t.Fatalf("%v, at: %.80s\nin:\n%.4000s", err, src[max(e.Pos, 1)-1:], src)
	}
	Verify(t, g)
}

// Verify ends the test if the graph is broken.
func Verify(t testing.TB, g *dag.Graph) {
	t.Helper()
	if err := g.Verify(); err != nil {
		t.Fatalf("%v\n%.8000s", err, g)
	}
}

// Empty returns a graph with the cursor in its empty entry block, and the parameters' values.
func Empty(params ...prim.Type) (*dag.Graph, []dag.Value) {
	g, f := dag.New(op.Table(nil)), &module.Function{}
	g.Reset(&module.Module{Pointer: prim.I64, Symbols: make([]module.Symbol, 1)}, f)
	g.AtEnd(g.NewBlock(0))
	var values []dag.Value
	for i, t := range params {
		f.Params = append(f.Params, module.Param{Type: t})
		values = append(values, g.Make(op.Param, t, 0, uint64(i)))
	}
	return g, values
}

var (
	valueName = regexp.MustCompile(`\bv\d+\b`)
	paramLine = regexp.MustCompile(`  (v\d+) = param \w+ #(\d+)\n`)
)

// Listing is Graph.String without the parameters, which it calls p0 and on, and
// with the other values numbered from 1 in the order in which they appear.
func Listing(g *dag.Graph) string {
	text := g.String()
	names := map[string]string{}
	count := 0
	for _, match := range paramLine.FindAllStringSubmatch(text, -1) {
		names[match[1]] = "p" + match[2]
	}
	return valueName.ReplaceAllStringFunc(paramLine.ReplaceAllString(text, ""), func(name string) string {
		if names[name] == "" {
			count++
			names[name] = "v" + strconv.Itoa(count)
		}
		return names[name]
	})
}
