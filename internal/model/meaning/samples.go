package meaning

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/prim"
)

// SampleOperands returns operands that an instruction accepts, unless its immediates' conditions rarely hold.
func SampleOperands(s *encode.Sampler, inst *model.Inst) ([]operand.Operand, bool) {
	return sampleOperands(s, inst, func(_ int, t *model.Term) int64 { return s.Number(boundsOf(t)) })
}

// SampleOperandsFrom is SampleOperands where one declared immediate is the first acceptable number from some number on.
func SampleOperandsFrom(s *encode.Sampler, inst *model.Inst, immediate int, from int64) ([]operand.Operand, bool) {
	least, greatest := boundsOf(inst.Variables()[immediate])
	if from < least || from > greatest {
		return nil, false
	}
	return sampleOperands(s, inst, func(declared int, t *model.Term) int64 {
		if declared != immediate {
			return s.Number(boundsOf(t))
		}
		n := from
		from = min(from, greatest-1) + 1
		return n
	})
}

func sampleOperands(s *encode.Sampler, inst *model.Inst, number func(declared int, t *model.Term) int64) ([]operand.Operand, bool) {
	const attempts = 32
	variables := inst.Variables()
	s.Lacks = inst.When.Lacks
	for range attempts {
		var scope Scope
		if len(inst.Accepts) > 0 {
			scope = Scope{}
		}
		operands := s.Inst(inst.Opcode, func(declared int) int64 { return number(declared, variables[declared]) })
		for i, t := range variables {
			if scope != nil && t.Immediate != nil {
				scope[t] = Uniform(t.Type.Type, prim.Number(t.Type.Type.Elem(), operands[operand.Index(&inst.Inst, i)].Imm))
			}
		}
		var e Evaluator
		fails := func(condition *model.Term) bool { return !e.Eval(condition, scope, nil).Lanes[0].True() }
		if !slices.ContainsFunc(inst.Accepts, fails) {
			return operands, true
		}
	}
	return nil, false
}

// boundsOf returns the least and the greatest number that an immediate of its type prints as.
func boundsOf(t *model.Term) (least, greatest int64) {
	spare := 64 - t.Type.Type.Width()
	least, greatest = math.MinInt64>>spare, math.MaxInt64>>spare
	if t.Immediate.Unsigned && spare > 0 {
		least, greatest = 0, 2*greatest+1
	}
	if t.Immediate.Ranged && t.Immediate.Min <= greatest && t.Immediate.Max >= least {
		return max(least, t.Immediate.Min), min(greatest, t.Immediate.Max)
	}
	return least, greatest
}
