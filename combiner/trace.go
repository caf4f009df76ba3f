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
	index int // dag.WholeScalar for a scalar
}

func (l lane) isScalar() bool { return l.index == dag.WholeScalar }

// extracted returns the vector and the first lane that an extract or subvector takes.
func (c *Combiner) extracted(v dag.Value) (vector dag.Value, index int, ok bool) {
	index, ok = c.g.LaneIndex(v, 1)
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
	from, index := c.g.LaneSource(l.of, l.index)
	return lane{from, index}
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
