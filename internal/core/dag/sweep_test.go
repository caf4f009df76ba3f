package dag_test

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// tangledLoop returns a loop of phis and sums that use each other at random, of which a few are stored.
func tangledLoop(random *rand.Rand) (g *dag.Graph, values, effects []dag.Value) {
	g, p := dagtest.Empty(prim.I64)
	g.Op(op.Br, prim.Void)
	body := g.NewBlock(g.Entry)
	g.AddEdge(g.Entry, body)
	g.AddEdge(body, body)
	g.AtEnd(body)
	pick := func() dag.Value { return values[random.IntN(len(values))] }
	for range 1 + random.IntN(8) {
		values = append(values, g.Make(op.Phi, prim.I64, 0, 0))
	}
	phis := values
	for range random.IntN(12) {
		values = append(values, g.Op(op.Add, prim.I64, pick(), pick()))
	}
	for range random.IntN(3) {
		effects = append(effects, g.Store(dag.NewAccess(prim.I64, 8), pick(), p[0]))
	}
	g.Op(op.Br, prim.Void)
	for _, phi := range phis {
		g.SetArgs(phi, p[0], pick())
	}
	return g, values, effects
}

func TestSweepKeepsJustWhatEffectsDependOn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		g, values, effects := tangledLoop(random)
		needed := map[dag.Value]bool{}
		for work := effects; len(work) > 0; work = work[1:] {
			if v := work[0]; !needed[v] {
				needed[v] = true
				work = append(work, g.Args(v)...)
			}
		}
		before := g.String()
		g.Sweep()
		dagtest.Verify(t, g)
		var want, got []bool
		for _, v := range values {
			want = append(want, needed[v])
			got = append(got, g.Code(v) != op.Invalid)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%s\n%s", before, diff)
		}
	}
}
