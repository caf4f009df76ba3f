package prove

// The meanings of phis and reductions, and of the notations that are neither operations nor facts.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
)

func (s *side) notation(kind model.TermKind, t prim.Type, args []value) value {
	if kind == model.Nothing {
		return value{}
	}
	all, some := s.Bool(true), s.Bool(false)
	poison := value{typ: t}
	for _, l := range args[0].lanes {
		poison.lanes = append(poison.lanes, s.defined(l.poison))
		if kind.TestsLanes() {
			holds := s.All(l.bits, s.Not(l.poison))
			all = s.All(all, holds)
			some = s.Any(some, holds)
		}
	}
	switch kind {
	case model.AllLanes:
		return uniform(t, s.defined(all))
	case model.AnyLane:
		return uniform(t, s.defined(some))
	}
	return poison
}

// phi takes the operand for one edge, which may be any and is the same for all phis.
func (s *side) phi(args []value) value {
	const edgeBits = 16
	if s.edge == nil {
		s.edge = s.Var(edgeBits, false)
	}
	v := args[0]
	for i, a := range args[1:] {
		v = s.either(s.Op(prim.Eq, s.edge, s.Int(edgeBits, int64(i))), a, v)
	}
	return v
}

func (s *side) reduce(step *model.Op, v value) value {
	t := v.typ.Elem()
	result := uniform(t, v.lanes[0])
	for _, l := range v.lanes[1:] {
		result = s.apply(step, t, 0, result, uniform(t, l))
	}
	return result
}

// either returns a where a condition holds, and otherwise b.
func (s *side) either(condition *node, a, b value) value {
	v := value{a.typ, slices.Clone(a.lanes)}
	for i := range v.lanes {
		v.lanes[i] = s.primitive(prim.Select, a.typ, 0, []lane{s.defined(condition), a.lanes[i], b.lanes[i]})
	}
	return v
}
