package combiner

// A search finds a shape that no pattern could match, and states it as one node. That is offered to
// the rules, which alone say what may become of it. The node itself never stays in the graph.
//
//	shuffle a, b, <0 poison 2 3>   is offered as   with_holes <1 0 1 1>, a, poison

import (
	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// offer returns what the rules make of a node that the attempt has just built, or zero.
func (c *Combiner) offer(v dag.Value) (with dag.Value) {
	if c.rules != nil {
		with = c.rules(c.rewriter, v)
	}
	if with == 0 && c.plan.rules[c.plan.work[c.g.Code(v)].rules].late != 0 {
		c.retryLater(c.g.Cursor())
	}
	c.g.Remove(v)
	return with
}

// filled returns what stands for a vector that has c.lanes, where those are not undef or poison, or zero.
func (c *Combiner) filled(vector dag.Value) dag.Value {
	g := c.g
	t := g.Type(vector)
	hasHoles := false
	hole := g.Poison
	for _, l := range c.lanes {
		hasHoles = hasHoles || c.isHole(l)
		if g.Code(l.of) == op.Undef {
			hole = g.Undef
		}
	}
	if !hasHoles {
		return vector
	}
	kept := make([]prim.Scalar, len(c.lanes))
	for i, l := range c.lanes {
		kept[i] = prim.Bool(!c.isHole(l))
	}
	offered := g.Op(op.WithHoles, t, g.ConstLanes(t.Bool(), kept), vector, hole(t))
	if g.IsConstant(offered) {
		return 0
	}
	return c.offer(offered)
}

func (c *Combiner) isHole(l lane) bool {
	code := c.g.Code(l.of)
	return code == op.Undef || code == op.Poison
}

// pairWindow bounds the effects between two stores that are offered together.
const pairWindow = 8

// offerPairs offers each store with an earlier one that adjoins it. What comes of a pair is offered again.
func (c *Combiner) offerPairs() {
	for later := range int32(len(c.memory.effects)) {
		for c.budget > 0 && c.offerWithEarlier(later) {
		}
	}
}

func (c *Combiner) offerWithEarlier(later int32) bool {
	effects := c.memory.effects
	e := &effects[later]
	if e.kind != writing || 2*int(e.Size) > c.native.maxBytes {
		return false
	}
	for earlier := later - 1; earlier >= max(later-pairWindow, 0); earlier-- {
		other := &effects[earlier]
		adjoins := other.End() == e.Offset || e.End() == other.Offset
		if adjoins && other.Origin == e.Origin && c.areHalves(other, e) && c.limitOf(earlier) > later && c.offerPair(earlier, later) {
			return true
		}
	}
	return false
}

func (c *Combiner) areHalves(a, b *effect) bool {
	if !c.isRoot(a) || !c.isRoot(b) {
		return false
	}
	memory := c.g.Access(a.node).Type()
	return memory == c.g.Access(b.node).Type() && !memory.IsVector() && isBytes(memory)
}

func (c *Combiner) offerPair(earlier, later int32) bool {
	g, effects := c.g, c.memory.effects
	members := [2]int32{earlier, later}
	if effects[later].Offset < effects[earlier].Offset {
		members = [2]int32{later, earlier}
	}
	r := c.newRun(members[:], 2*int(effects[later].Size), func(store int32) int32 { return store })
	low, high := effects[members[0]].node, effects[members[1]].node
	if g.Module.BigEndian {
		low, high = high, low
	}
	last := effects[later].node
	g.Before(last)
	g.Pos = g.Nodes[last].Pos
	halves := c.halvesOf(low, high)
	offered := g.Make(op.StoreHalves, prim.Void, 0, uint64(r.access), halves[0], halves[1], r.address)

	// To the rules, the offer has taken the place of both stores.
	stored := [2]dag.Value{g.Arg(low, 0), g.Arg(high, 0)}
	for _, v := range stored {
		g.Nodes[v].Uses--
	}
	store := c.offer(offered)
	for _, v := range stored {
		g.Nodes[v].Uses++
	}
	c.dropUnused()
	if store == 0 || !c.commit(last) {
		c.abandon()
		return false
	}
	g.Remove(low)
	g.Remove(high)
	effects[earlier] = effect{}
	effects[later] = effect{}
	if dag.IsStore(g.Code(store)) {
		effects[later] = effect{Location: alias.Of(g, store), node: store, kind: writing}
	}
	return true
}

// halvesOf returns what two stores write. Pieces of one integer become parts of one that is twice as wide.
func (c *Combiner) halvesOf(low, high dag.Value) (halves [2]dag.Value) {
	g := c.g
	memory := g.Access(low).Type()
	halves = [2]dag.Value{g.Arg(low, 0), g.Arg(high, 0)}
	if !memory.IsInt() {
		return halves
	}
	whole, lowAt := c.pieceOf(halves[0], memory.Width())
	other, highAt := c.pieceOf(halves[1], memory.Width())
	if lowest := min(lowAt, highAt); whole == other && max(lowAt, highAt) == lowest+memory.Width() {
		both := g.Resize(c.shiftedDown(whole, lowest), memory.Twice(), op.AnyBits)
		halves = [2]dag.Value{c.shiftedDown(both, lowAt-lowest), c.shiftedDown(both, highAt-lowest)}
	}
	return [2]dag.Value{g.Op(op.Trunc, memory, halves[0]), g.Op(op.Trunc, memory, halves[1])}
}

// dropUnused removes what the attempt has built only for an offer.
func (c *Combiner) dropUnused() {
	for v := dag.Value(len(c.g.Nodes) - 1); int(v) >= c.built; v-- {
		if n := &c.g.Nodes[v]; n.Block != 0 && n.Op != op.Invalid && n.Uses == 0 && !c.g.Essential(v) {
			c.g.Remove(v)
		}
	}
}
