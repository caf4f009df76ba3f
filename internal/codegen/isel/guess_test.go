package isel

import (
	"cmp"
	"testing"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func TestGuess(t *testing.T) {
	g := dag.New(op.Table(nil))
	x := func() dag.Value { return g.Placeholder(prim.I32) }
	compare := func(code op.Code, a dag.Value, n int64) dag.Value { return g.Op(code, prim.I1, a, g.Int(prim.I32, n)) }
	const seldom, either, mostly = -1, 0, 1
	for _, c := range []struct {
		name      string
		condition func() dag.Value
		profile   []uint32
		want      int
	}{
		{"equal", func() dag.Value { return compare(op.Eq, x(), 7) }, nil, seldom},
		{"equal, by the profile", func() dag.Value { return compare(op.Eq, x(), 7) }, []uint32{9, 1}, mostly},
		{"not negative", func() dag.Value { return compare(op.Sgt, x(), -1) }, nil, mostly},
		{"less", func() dag.Value { return compare(op.Slt, x(), 7) }, nil, either},
		{"flag", func() dag.Value { return compare(op.Ne, g.Op(op.And, prim.I32, x(), x()), 0) }, nil, either},
		{"both", func() dag.Value { return g.Op(op.And, prim.I1, compare(op.Ne, x(), 1), compare(op.Eq, x(), 2)) }, nil, seldom},
	} {
		g.Reset(&module.Module{}, &module.Function{})
		entry := g.NewBlock(0)
		g.AtEnd(entry)
		g.Op(op.Brcond, prim.Void, c.condition())
		g.Blocks[entry].Weights = c.profile
		Guess(g)
		b := &g.Blocks[entry]
		if cmp.Compare(b.Weights[0], b.Weights[1]) != c.want || b.Guessed != (c.profile == nil) {
			t.Errorf("%s: the weights are %v, and Guessed is %v", c.name, b.Weights, b.Guessed)
		}
	}
}
