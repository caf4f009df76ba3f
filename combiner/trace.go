package combiner

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// lane is a lane of a vector, or a scalar, which may be undef or poison.
type lane struct {
	of    dag.Value
	index int // wholeScalar for a scalar
}

const wholeScalar = -1

func (l lane) isScalar() bool { return l.index == wholeScalar }

// constantIndex returns operand i of v if it is a constant that names a lane of operand 0.
func (c *Combiner) constantIndex(v dag.Value, i int) (int, bool) {
	index, ok := c.g.Uint(c.g.Arg(v, i))
	return int(index), ok && index < uint64(c.g.Type(c.g.Arg(v, 0)).Lanes())
}

// extracted returns the vector and the first lane that an extract or subvector takes.
func (c *Combiner) extracted(v dag.Value) (vector dag.Value, index int, ok bool) {
	index, ok = c.constantIndex(v, 1)
	return c.g.Arg(v, 0), index, ok
}

// trace follows lane i of v back through at most depth operations that only move lanes.
func (c *Combiner) trace(v dag.Value, i, depth int) lane {
	l := lane{v, i}
	for ; depth >= 0 && !l.isScalar(); depth-- {
		next := c.stepBack(l)
		if next == l {
			break
		}
		l = next
	}
	return l
}

func (c *Combiner) stepBack(l lane) lane {
	g, v := c.g, l.of
	elem := g.Type(v).Elem()
	switch g.Code(v) {
	case op.Const, op.Undef, op.Poison:
		return lane{g.Const(elem, g.Lane(v, l.index)), wholeScalar}
	case op.Build:
		return lane{g.Arg(v, l.index), wholeScalar}
	case op.Splat:
		return lane{g.Arg(v, 0), wholeScalar}
	case op.Insert:
		if index, ok := c.constantIndex(v, 2); ok && index == l.index {
			return lane{g.Arg(v, 1), wholeScalar}
		} else if ok {
			return lane{g.Arg(v, 0), l.index}
		}
	case op.Shuffle:
		n := uint64(g.Type(g.Arg(v, 0)).Lanes())
		switch index := g.Lane(g.Arg(v, 2), l.index); {
		case index.State == prim.Undef:
			return lane{g.Undef(elem), wholeScalar}
		case index.State != prim.Defined || index.Bits() >= 2*n:
			return lane{g.Poison(elem), wholeScalar}
		default:
			return lane{g.Arg(v, int(index.Bits()/n)), int(index.Bits() % n)}
		}
	case op.Concat:
		n := g.Type(g.Arg(v, 0)).Lanes()
		return lane{g.Arg(v, l.index/n), l.index % n}
	case op.Subvector:
		if vector, first, ok := c.extracted(v); ok && first+l.index < g.Type(vector).Lanes() {
			return lane{vector, first + l.index}
		}
	case op.Widen:
		if l.index >= g.Type(g.Arg(v, 0)).Lanes() {
			return lane{g.Poison(elem), wholeScalar}
		}
		return lane{g.Arg(v, 0), l.index}
	}
	return l
}

// laneSet has a bit for each lane. Longer vectors than it can describe keep all their lanes.
type laneSet = uint64

const maxLanes = 64

func allLanes(t prim.Type) laneSet { return known.Mask(t.Lanes()) }

// knownMask returns the lanes of a mask whose top bit is sure to be set, and those where it is sure to be clear.
func (c *Combiner) knownMask(mask dag.Value, depth int) (set, unset laneSet) {
	g := c.g
	t := g.Type(mask)
	switch code := g.Code(mask); {
	case depth <= 0:
	case code == op.Sext:
		return c.knownMask(g.Arg(mask, 0), depth-1)
	case code == op.And, code == op.Or, code == op.Xor, code == op.Select:
		last := g.NumArgs(mask) - 1
		setA, unsetA := c.knownMask(g.Arg(mask, last-1), depth-1)
		setB, unsetB := c.knownMask(g.Arg(mask, last), depth-1)
		switch code {
		case op.And:
			return setA & setB, unsetA | unsetB
		case op.Or:
			return setA | setB, unsetA & unsetB
		case op.Xor:
			return setA&unsetB | unsetA&setB, setA&setB | unsetA&unsetB
		}
		return setA & setB, unsetA & unsetB
	}
	for i := range t.Lanes() {
		l := c.trace(mask, i, c.native.depth)
		if bits, ok := g.Sint(l.of); ok && l.isScalar() && bits < 0 {
			set |= 1 << i
		} else if ok && l.isScalar() {
			unset |= 1 << i
		}
	}
	return set, unset
}

// lanesThatAre returns the lanes of v that are undef, or those that are poison.
func (c *Combiner) lanesThatAre(code op.Code, v dag.Value) (lanes laneSet) {
	for i := range c.g.Type(v).Lanes() {
		if c.g.Code(c.trace(v, i, c.native.depth).of) == code {
			lanes |= 1 << i
		}
	}
	return lanes
}
