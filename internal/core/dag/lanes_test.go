package dag_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/lanes"
	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// LaneSource follows one lane backwards, and must agree with the meaning, which moves all forwards.
func TestLaneSourceAgreesWithTheMeaning(t *testing.T) {
	pair := prim.Vector(prim.I32, 2)
	four := prim.Vector(prim.I32, 4)
	g, params := dagtest.Empty(pair, pair, four, prim.I32, prim.I32)
	a, b := params[0], params[1]
	long := params[2]
	x, y := params[3], params[4]

	// Each lane of each parameter holds a number of its own.
	lanesOf := func(v dag.Value) []prim.Scalar {
		if g.IsConstant(v) {
			return g.Lanes(v)
		}
		numbers := make([]prim.Scalar, g.Type(v).Lanes())
		for i := range numbers {
			numbers[i] = prim.Number(prim.I32, int64(v)*10+int64(i))
		}
		return numbers
	}
	for _, v := range []dag.Value{
		g.Op(op.Build, pair, x, y),
		g.Op(op.Splat, four, x),
		g.Op(op.Insert, four, long, x, g.Int(prim.I32, 2)),
		g.Op(op.Concat, four, a, b),
		g.Op(op.Subvector, pair, long, g.Int(prim.I32, 2)),
		g.Op(op.Widen, four, a),
		g.Shuffle(a, b, []int{3, 0, dag.UndefLane, dag.PoisonLane, 4, 2}),
	} {
		var operands [][]prim.Scalar
		for _, operand := range g.Args(v) {
			operands = append(operands, lanesOf(operand))
		}
		want := lanes.Move(g.Info(v).Name, g.Type(v), operands)
		var got []prim.Scalar
		for i := range g.Type(v).Lanes() {
			from, index := g.LaneSource(v, i)
			got = append(got, lanesOf(from)[max(index, 0)])
		}
		if diff := cmp.Diff(fmt.Sprint(want), fmt.Sprint(got)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", g.NodeString(v), diff)
		}
	}
}
