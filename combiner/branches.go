package combiner

// Branches on constants lose their other edges during the walk, so that the phis
// behind them fold in the same walk. From then on a block may be out of reach, and
// in such a block a value can come to depend on itself. So only blocks that are sure
// to be reached are combined, and another walk follows.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// manyPreds is the number of predecessors from which a block loses them in one go, after the walk.
const manyPreds = 32

type flow struct {
	block                 dag.BlockID // being visited
	reachable             bool        // it is sure to be reached
	edgesRemoved          bool        // some block may no longer be
	hasPhis, blockHasPhis bool
	reached               []bool
	stale                 []dag.BlockID // crowded blocks that list a predecessor which no longer leads to them
	// rank counts the blocks as they are visited, from 1.
	rank     []int32
	products []product
}

// precedes reports whether a was visited before b.
func (f *flow) precedes(a, b dag.BlockID) bool { return uint32(f.rank[a]-1) < uint32(f.rank[b]-1) }

func (f *flow) reset(g *dag.Graph) {
	*f = flow{
		reached:  append(f.reached[:0], make([]bool, len(g.Blocks))...),
		stale:    f.stale[:0],
		rank:     append(f.rank[:0], make([]int32, len(g.Blocks))...),
		products: f.products[:0],
	}
	f.reached[g.Entry] = true
}

func (f *flow) enter(g *dag.Graph, b dag.BlockID) {
	if f.reachable {
		for _, s := range g.Blocks[f.block].Succs {
			f.reached[s] = true
		}
	}
	if b != g.Entry && len(g.Blocks[b].Preds) == 0 {
		f.edgesRemoved = true
	}
	f.blockHasPhis = g.Code(g.First(b)) == op.Phi
	f.hasPhis = f.hasPhis || f.blockHasPhis
	f.rank[b] = f.rank[f.block] + 1
	f.block = b
	f.reachable = f.reached[b] || !f.edgesRemoved
}

// keepOnly removes the visited block's edges but that to keep, which may be zero.
func (f *flow) keepOnly(g *dag.Graph, keep dag.BlockID) {
	block := &g.Blocks[f.block]
	for _, s := range block.Succs {
		switch {
		case s == keep:
		case len(g.Blocks[s].Preds) >= manyPreds:
			f.stale = append(f.stale, s)
		default:
			g.RemovePreds(s, func(p dag.BlockID) bool { return p == f.block })
		}
	}
	block.Succs = block.Succs[:0]
	block.Weights = block.Weights[:0]
	if keep != 0 {
		block.Succs = append(block.Succs, keep)
	}
	f.edgesRemoved = true
}

func (f *flow) finish(g *dag.Graph) {
	slices.Sort(f.stale)
	for _, b := range slices.Compact(f.stale) {
		g.RemovePreds(b, func(p dag.BlockID) bool {
			succs := g.Blocks[p].Succs
			return len(succs) == 0 || len(succs) == 1 && succs[0] != b
		})
	}
	g.Reorder()
}

// leaveDeadBlock passes on that nothing leads to the block. Reorder empties it later.
func (c *Combiner) leaveDeadBlock() {
	if len(c.g.Blocks[c.flow.block].Preds) == 0 {
		c.flow.keepOnly(c.g, 0)
	}
}

func (c *Combiner) foldBranch(v dag.Value) bool {
	g := c.g
	if g.Code(v) != op.Brcond && g.Code(v) != op.Switch {
		return false
	}
	value, block := g.Arg(v, 0), &g.Blocks[c.flow.block]
	if g.IsConstant(value) || len(block.Succs) == 1 {
		target := c.destination(v)
		if !c.replace(v, g.Op(op.Br, prim.Void)) {
			return false
		}
		c.flow.keepOnly(g, target)
		return true
	}
	// From here on nothing concludes more from a branch on poison than that it goes either way.
	if g.Code(value) == op.Freeze && c.hasOneUse(value) {
		if c.beforeLegalizing {
			c.retryLater(v)
			return false
		}
		if g.Code(v) != op.Brcond || !c.commit(v) {
			return false
		}
		g.SetArg(v, 0, g.Arg(value, 0))
		return true
	}
	isNegated := g.Code(value) == op.Xor && g.IsInt(g.Arg(value, 1), -1)
	if g.Code(v) != op.Brcond || !isNegated || !c.commit(v) {
		return false
	}
	g.SetArg(v, 0, g.Arg(value, 0))
	slices.Reverse(block.Succs)
	slices.Reverse(block.Weights)
	return true
}

// destination returns where a branch goes that has no choice.
func (c *Combiner) destination(branch dag.Value) dag.BlockID {
	g := c.g
	value := g.Arg(branch, 0)
	if g.Code(branch) == op.Brcond {
		if g.IsInt(value, 0) {
			return g.Blocks[c.flow.block].Succs[1]
		}
		return g.Blocks[c.flow.block].Succs[0]
	}
	table := &g.Switches[g.Nodes[branch].Aux]
	for _, each := range table.Cases {
		if each.Value == value {
			return each.Target
		}
	}
	return table.Default
}

// foldPhi replaces a phi that has one value to choose from, itself aside.
func (c *Combiner) foldPhi(v dag.Value) bool {
	if c.g.Code(v) != op.Phi {
		return false
	}
	var only dag.Value
	for _, a := range c.g.Args(v) {
		if a != v && a != only {
			if only != 0 {
				return false
			}
			only = a
		}
	}
	// A value from the phi's own block is that of an earlier round of a loop that nothing enters.
	return only != 0 && !c.inBlock(only) && c.replace(v, only)
}
