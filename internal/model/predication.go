package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// checkGuard also keeps a guarded instruction from every use that would trust its statements alone.
func (inst *Inst) checkGuard() {
	if inst.Guard == nil {
		return
	}
	isPure := true
	inst.Guard.Walk(func(t *Term) {
		isPure = isPure && (t.Kind != Apply || t.Op.Pure()) && !slices.Contains(inst.Results, t)
	})
	switch {
	case inst.Guard.Type.Type != prim.I1 || !isPure:
		failAt(inst.Record, "Guard", "a Guard is an i1 that is computed from the inputs")
	case inst.Is(passesControl):
		failAt(inst.Record, "Guard", "an instruction that passes control can have no Guard")
	case flag(inst.Record, "Selected"):
		failAt(inst.Record, "Guard", "an instruction with a Guard needs Selected = false")
	}
	inst.Traits |= target.HasEffects
}

func (inst *Inst) operandNamed(name string) int {
	return slices.IndexFunc(inst.Variables(), func(t *Term) bool { return t.Name == name })
}

func (b *builder) readPredication(r *tdlang.Record) {
	plain, branch, guarded := b.insts[ref(r, "Plain")], b.insts[ref(r, "Branch")], b.insts[ref(r, "Guarded")]
	switch {
	case !branch.Is(target.Branches) || len(branch.Statements) != 1 || len(branch.effects()) != 1 || flag(branch.Record, "HasEffects"):
		failAt(r, "Branch", "%s must be a conditional branch that does nothing else", branch.Name)
	case plain.Guard != nil || guarded.Guard == nil:
		failf("of %s and %s, just the second must have a Guard", plain.Name, guarded.Name)
	}
	row := target.Predication{Branch: branch.Opcode, Guarded: guarded.Opcode, When: guarded.When}
	plainPrints := plain.operandPrints()
	prints := make([]fingerprint, len(guarded.Operands))
	for i, t := range guarded.Variables() {
		source, first := plain, 0
		if plain.operandNamed(t.Name) < 0 {
			source, first = branch, len(plain.Operands)
		}
		at := source.operandNamed(t.Name)
		if at < 0 || !isSameOperand(source, at, guarded, i) {
			failf("neither %s nor %s has an operand just like %s of %s", plain.Name, branch.Name, t.brief(), guarded.Name)
		}
		row.From = append(row.From, uint8(first+at))
		prints[i] = with(0, t.Name)
		if source == plain {
			prints[i] = plainPrints[at]
		}
	}
	unguarded := *guarded
	unguarded.Guard, unguarded.When = nil, plain.When
	const ownTraits = target.HasEffects | target.ReadsFlags | target.ZeroExtends
	unguarded.Traits = guarded.Traits&^ownTraits | plain.Traits&ownTraits
	if unguarded.fingerprint(prints) != plain.fingerprint(plainPrints) || guarded.Align > plain.Align || flag(plain.Record, "HasEffects") != flag(guarded.Record, "HasEffects") {
		failf("apart from its Guard, %s must have the meaning of %s, written the same way", guarded.Name, plain.Name)
	}
	s := &b.Tables.Scheduling
	s.Insts[plain.Opcode].Predications = append(s.Insts[plain.Opcode].Predications, row)
	s.Predicates = true
}

func isSameOperand(a *Inst, i int, b *Inst, j int) bool {
	x, y := a.Variables()[i], b.Variables()[j]
	sameImmediate := x.Immediate == nil || y.Immediate != nil && x.Immediate.Record == y.Immediate.Record
	return a.Operands[i] == b.Operands[j] && x.Type.Type == y.Type.Type && x.Op == y.Op && sameImmediate
}

func (c *claimer) claimPredication(r *tdlang.Record) {
	plain, branch, guarded := c.insts[ref(r, "Plain")], c.insts[ref(r, "Branch")], c.insts[ref(r, "Guarded")]
	same := map[*Term]*Term{}
	for _, t := range slices.Concat(guarded.Inputs, guarded.Implicit) {
		for _, own := range slices.Concat(branch.Inputs, branch.Implicit) {
			isOperand := t.Name != "" && t.Name == own.Name && plain.operandNamed(t.Name) < 0
			isImplicit := t.Name == "" && own.Name == "" && t.Fixed == own.Fixed
			if t.Type.Type == own.Type.Type && (isOperand || isImplicit || t.IsFlags && own.IsFlags) {
				same[t] = own
			}
		}
	}
	c.claim(r, "the guard of "+guarded.Name+" for "+branch.Name, branch.decider(), guarded.Guard.with(same), branch.Accepts...)
}
