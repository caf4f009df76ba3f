package combiner

// Demanded lanes. An extract, a shuffle or a masked access needs only some lanes of
// its operands. That need is passed down, and what serves only the other lanes goes,
// leaving poison. A value with other users is stepped over, but never changed.
//
//	extract (add (insert a, x, 3), b), 0   =>   extract (add a, b), 0

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func (c *Combiner) demandLanes(v dag.Value) bool {
	g := c.g
	t := g.Type(v)
	switch {
	case !c.beforeLegalizing || t.Lanes() > maxLanes:
		return false
	case g.Code(v) == op.Extract:
		vector, index, ok := c.extracted(v)
		return ok && c.setOperands(v, c.simplifyDemandedLanes(vector, 1<<index, true, c.native.depth))
	case !t.IsVector():
		return false
	}
	if operand := c.coveringOperand(v, allLanes(t)); operand != 0 {
		return c.replace(v, operand)
	}
	return c.replace(v, c.rebuiltForLanes(v, allLanes(t), c.native.depth))
}

// setOperands commits an attempt whose result is new values for v's first operands.
func (c *Combiner) setOperands(v dag.Value, args ...dag.Value) bool {
	if slices.Equal(args, c.g.Args(v)[:len(args)]) || !c.commit(v) {
		return false
	}
	for i, a := range args {
		c.g.SetArg(v, i, a)
	}
	c.dropped = true
	return true
}

// simplifyDemandedLanes returns v, or a simpler value that has the same lanes where they are
// demanded. Owned says that v's user goes, or stops using it.
func (c *Combiner) simplifyDemandedLanes(v dag.Value, demanded laneSet, owned bool, depth int) dag.Value {
	g := c.g
	t := g.Type(v)
	switch {
	case t.Lanes() > maxLanes || demanded == allLanes(t):
		return v
	case g.IsConstant(v):
		return c.uniformIfPossible(v, demanded)
	case demanded == 0:
		return g.Poison(t)
	case depth <= 0:
		return v
	}
	owned = owned && c.hasOneUse(v)
	if operand := c.coveringOperand(v, demanded); operand != 0 {
		return c.simplifyDemandedLanes(operand, demanded, owned, depth-1)
	}
	if !owned || !c.inBlock(v) {
		return v
	}
	return c.rebuiltForLanes(v, demanded, depth-1)
}

// uniformIfPossible leaves no poison in a constant, because rules know only those with equal lanes.
func (c *Combiner) uniformIfPossible(constant dag.Value, demanded laneSet) dag.Value {
	g := c.g
	var only dag.Value
	for i, lane := range g.Args(constant) {
		if demanded>>i&1 != 0 && g.Code(lane) == op.Const {
			if only != 0 && only != lane {
				return constant
			}
			only = lane
		}
	}
	if only == 0 {
		return constant
	}
	return g.Op(op.Splat, g.Type(constant), only)
}

// coveringOperand returns an operand of v that has all its demanded lanes, or zero.
func (c *Combiner) coveringOperand(v dag.Value, demanded laneSet) dag.Value {
	g := c.g
	t := g.Type(v)
	switch g.Code(v) {
	case op.Insert:
		if index, ok := g.LaneIndex(v, 2); ok && demanded>>index&1 == 0 {
			return g.Arg(v, 0)
		}
	case op.Select:
		if set, unset := c.knownMask(g.Arg(v, 0), maskDepth); demanded&^set == 0 {
			return g.Arg(v, 1)
		} else if demanded&^unset == 0 {
			return g.Arg(v, 2)
		}
	case op.MaskedLoad, op.Gather, op.ExpandLoad:
		if _, unset := c.knownMask(g.Arg(v, 1), maskDepth); demanded&^unset == 0 {
			return g.Arg(v, 2)
		}
	case op.Shuffle:
		c.lanes = c.lanes[:0]
		for i := range t.Lanes() {
			l := c.stepBack(lane{v, i})
			if demanded>>i&1 == 0 {
				l = lane{g.Poison(t.Elem()), dag.WholeScalar}
			}
			c.lanes = append(c.lanes, l)
		}
		return c.identity(t)
	}
	return 0
}

func (c *Combiner) rebuiltForLanes(v dag.Value, demanded laneSet, depth int) dag.Value {
	g, n := c.g, c.g.Nodes[v]
	var room [4]dag.Value
	args := append(room[:0], g.Args(v)...)
	want := func(i int, lanes laneSet) { args[i] = c.simplifyDemandedLanes(args[i], lanes, true, depth) }
	switch info := g.Info(v); {
	case n.Op == op.Build:
		for i := range args {
			if demanded>>i&1 == 0 {
				args[i] = g.Poison(n.Type.Elem())
			}
		}
	case n.Op == op.Insert:
		if index, ok := g.LaneIndex(v, 2); ok {
			demanded &^= 1 << index
		}
		want(0, demanded)
	case n.Op == op.Shuffle:
		var used [2]laneSet
		args[2], used = c.prunedMask(v, demanded)
		want(0, used[0])
		want(1, used[1])
	case n.Op == op.Select:
		set, unset := c.knownMask(args[0], maskDepth)
		want(0, demanded)
		want(1, demanded&^unset)
		want(2, demanded&^set)
	case n.Op == op.Bitcast:
		if from := g.Type(args[0]); from.IsVector() {
			want(0, overlapping(demanded, n.Type, from))
		}
	case info.Is(op.Lanewise) && !info.Is(op.MayTrap|dag.Impure):
		for i, a := range args {
			if g.Type(a).SameShape(n.Type) && info.Static>>i&1 == 0 {
				want(i, demanded)
			}
		}
	}
	if slices.Equal(args, g.Args(v)) {
		return v
	}
	return g.Make(n.Op, n.Type, n.Flags, n.Aux, args...)
}

// prunedMask returns a shuffle's mask with poison for the lanes that are not
// demanded, and the lanes of each operand that the others take.
func (c *Combiner) prunedMask(shuffle dag.Value, demanded laneSet) (mask dag.Value, used [2]laneSet) {
	g := c.g
	mask = g.Arg(shuffle, 2)
	n := g.Type(g.Arg(shuffle, 0)).Lanes()
	c.mask, c.values = g.Mask(shuffle, c.mask[:0]), c.values[:0]
	for i, index := range c.mask {
		if demanded>>i&1 == 0 {
			c.values = append(c.values, g.Poison(g.Type(mask).Elem()))
			continue
		}
		c.values = append(c.values, c.stepBack(lane{mask, i}).of)
		if index >= 0 {
			used[index/n] |= 1 << (index % n)
		}
	}
	return g.Op(op.Build, g.Type(mask), c.values...), used
}

// overlapping returns the lanes of type from that share bits with the given lanes of type to.
func overlapping(lanes laneSet, to, from prim.Type) (result laneSet) {
	for i := range to.Lanes() {
		if lanes>>i&1 != 0 {
			result |= known.Mask(((i+1)*to.Width()-1)/from.Width()+1) &^ known.Mask(i*to.Width()/from.Width())
		}
	}
	return result
}
