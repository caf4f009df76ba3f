package combiner

// A branch on the and or the or of two conditions becomes two branches, each of which
// can take its comparison in. The second condition is computed only where it is needed.
//
//	if a < b & c < d goto yes else no   =>   if a < b goto test else no
//	                                         test: if c < d goto yes else no

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// maxSplitPreds keeps the search for an edge, and the copying of phis, short.
const maxSplitPreds = 128

func (c *Combiner) splitBranch(v dag.Value) bool {
	g, first := c.g, c.flow.block
	if g.Code(v) != op.Brcond {
		return false
	}
	both, frozen := g.Arg(v, 0), false
	if g.Code(both) == op.Freeze && c.hasOneUse(both) {
		both, frozen = g.Arg(both, 0), true
	}
	code := g.Code(both)
	isLogic := code == op.And || code == op.Or
	if !isLogic || !c.comparesHere(both, c.native.depth) {
		return false
	}
	if slices.ContainsFunc(g.Blocks[first].Succs, c.takesNoMoreEdges) || !c.commit(v) {
		return false
	}
	part := func(v dag.Value) dag.Value {
		if frozen {
			return g.Op(op.Freeze, prim.I1, v)
		}
		return v
	}
	decided := 0 // the successor to which the first condition alone can lead
	if code == op.And {
		decided = 1
	}
	g.AtEnd(c.insertTest(first, decided))
	g.Op(op.Brcond, prim.Void, part(c.sink(g.Arg(both, 1), c.native.depth)))
	g.Before(v)
	// The first may be undef where the second decides, and a branch on undef is undefined.
	g.SetArg(v, 0, g.Op(op.Freeze, prim.I1, g.Arg(both, 0)))
	return true
}

// takesNoMoreEdges also holds for another block that is a loop by itself, whose counters can be rewritten only while it has one way in.
func (c *Combiner) takesNoMoreEdges(b dag.BlockID) bool {
	preds := c.g.Blocks[b].Preds
	isOtherLoop := b != c.flow.block && len(preds) == 2 && slices.Contains(preds, b)
	return len(preds) > maxSplitPreds || isOtherLoop
}

// comparesHere reports whether a condition holds a comparison that serves nothing else.
func (c *Combiner) comparesHere(v dag.Value, depth int) bool {
	if depth <= 0 || !c.hasOneUse(v) || !c.inBlock(v) {
		return false
	}
	switch c.g.Code(v) {
	case op.And, op.Or, op.Freeze:
		return slices.ContainsFunc(c.g.Args(v), func(a dag.Value) bool { return c.comparesHere(a, depth-1) })
	}
	return c.g.Info(v).Inverse != op.Invalid
}

// sink rebuilds at the cursor what the visited block computes only for v.
func (c *Combiner) sink(v dag.Value, depth int) dag.Value {
	g, n := c.g, c.g.Nodes[v]
	var args [3]dag.Value
	if depth <= 0 || !c.hasOneUse(v) || !c.inBlock(v) || g.Info(v).Is(dag.Impure) || g.NumArgs(v) > len(args) {
		return v
	}
	for i, a := range g.Args(v) {
		args[i] = c.sink(a, depth-1)
	}
	return g.Make(n.Op, n.Type, n.Flags, n.Aux, args[:g.NumArgs(v)]...)
}

// insertTest adds a block that has first's two successors, on the way to the one that is not decided.
func (c *Combiner) insertTest(first dag.BlockID, decided int) dag.BlockID {
	g := c.g
	second := g.NewBlock(first)
	c.flow.reached = append(c.flow.reached, false)
	c.flow.rank = append(c.flow.rank, 0)
	from, test := &g.Blocks[first], &g.Blocks[second]
	shared, other := from.Succs[decided], from.Succs[1-decided]
	test.Preds = append(test.Preds, first)
	test.Succs = append(test.Succs, from.Succs...)
	from.Succs[1-decided] = second
	g.Blocks[other].Preds[g.PredIndex(other, first)] = second

	edge := g.PredIndex(shared, first)
	g.Blocks[shared].Preds = append(g.Blocks[shared].Preds, second)
	for phi := g.First(shared); g.Code(phi) == op.Phi; phi = g.Nodes[phi].Next {
		c.values = append(append(c.values[:0], g.Args(phi)...), g.Arg(phi, edge))
		g.SetArgs(phi, c.values...)
	}
	if len(from.Weights) > 0 {
		// Each condition is taken to decide half the time.
		for from.Weights[0]|from.Weights[1] >= 1<<31 {
			from.Weights[0] /= 2
			from.Weights[1] /= 2
		}
		from.Weights[decided] = (from.Weights[decided] + 1) / 2
		test.Weights = append(test.Weights, from.Weights...)
		from.Weights[1-decided] += from.Weights[decided]
	}
	return second
}
