package prove

import (
	"fmt"

	"github.com/tdgen/tdgen/runtime/prim"
)

// On a machine with waves a rule is proved for the first lane, which is active. An i1 is in
// a mask, with a bit for each lane.

func (q *query) hasWaves() bool { return q.model.Tables.Wave.Lanes > 0 }

func (q *query) activeLanes() *node {
	if q.active == nil {
		q.active = q.Join(q.Var(q.model.Tables.Wave.Lanes-1, false), q.Bool(true))
	}
	return q.active
}

// maskOf returns the register that holds an operand of type i1. The operands of a branch, or of
// a result in the scalar bank, are the same in all active lanes.
func (q *query) maskOf(bit *node) *node {
	if q.masks[bit] == nil {
		active := q.activeLanes()
		mask := q.Join(q.Var(active.Width-1, false), bit)
		inScalarBank := len(q.rule.Wave.Scalar) > 0 && q.rule.Wave.Scalar[0] == q.rule.Source
		if inScalarBank || q.model.Root(q.rule).Name == "brcond" {
			mask = q.Op(prim.Or, q.Op(prim.And, q.Convert(prim.Sext, active.Width, bit), active), q.Op(prim.And, mask, q.Not(active)))
		}
		q.masks[bit] = mask
	}
	return q.masks[bit]
}

// uninterpreted computes an operation of which it is only known that equal operands give equal results.
func (q *query) uninterpreted(name string, t prim.Type, args []value) []lane {
	for _, a := range args {
		for _, l := range a.lanes {
			name += fmt.Sprint(" ", l.bits.ID)
		}
	}
	if q.outcomes[name].typ != t {
		q.outcomes[name] = q.variable(t, false)
	}
	return q.outcomes[name].lanes
}
