package model

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// numberValues finds the instructions that compute several values, or one that such an instruction
// computes too. Values get the same number if they are the same term over the inputs.
func (b *builder) numberValues() {
	if b.hasWaves() {
		return
	}
	prints := make([][]fingerprint, len(b.Insts))
	numberOf := map[fingerprint]uint16{}
	for i, inst := range b.Insts {
		if inst.Traits&^target.WritesFlags != 0 || len(inst.Clobbers)+len(inst.Implicit) > 0 ||
			!slices.ContainsFunc(inst.Inputs, func(t *Term) bool { return t.Class != nil }) ||
			slices.ContainsFunc(inst.Inputs, func(t *Term) bool { return t.Class == nil && t.Immediate == nil }) {
			continue
		}
		prints[i] = inst.valuePrints()
		if defined := slices.DeleteFunc(slices.Clone(prints[i]), func(f fingerprint) bool { return f == 0 }); len(defined) > 1 {
			for _, value := range defined {
				if numberOf[value] == 0 && len(numberOf) < math.MaxUint16 {
					numberOf[value] = uint16(len(numberOf) + 1)
				}
			}
		}
	}
	for i, inst := range b.Insts {
		if slices.ContainsFunc(prints[i], func(value fingerprint) bool { return numberOf[value] != 0 }) {
			for _, value := range prints[i] {
				inst.Values = append(inst.Values, numberOf[value])
			}
		}
	}
}

// valuePrints covers each result and then the flags. What is undefined or not written has zero.
func (inst *Inst) valuePrints() []fingerprint {
	operands := make([]fingerprint, len(inst.Operands))
	values := make([]fingerprint, len(inst.Results)+1)
	for i, t := range inst.Inputs {
		at := len(inst.Results) + i
		operands[at] = with(with(with(0, i), inst.Operands[at].Kind), t.Type.Type)
	}
	terms := inst.listTerms()
	terms.given(operands)
	for _, st := range inst.Statements {
		switch at := slices.Index(inst.Results, st.To); {
		case st.Value.Kind == Apply && st.Value.Op.Name == "undef":
		case at >= 0:
			values[at] = with(terms.of(st.Value), st.To.Class.ID)
		case st.To.IsFlags:
			values[len(inst.Results)] = terms.of(st.Value)
		}
	}
	return values
}

// readZeroTest checks only the shape of a ZeroTest.
func (b *builder) readZeroTest(r *tdlang.Record) {
	test := b.insts[ref(r, "Test")]
	if test.Traits != target.WritesFlags || len(test.Results) > 0 || len(test.Inputs) == 0 ||
		slices.ContainsFunc(test.Inputs, func(t *Term) bool { return t.Class == nil || t.Class != test.Inputs[0].Class }) {
		failAt(r, "Test", "%s must only set the flags, from registers of one class", test.Name)
	}
	var conditions uint64
	for _, c := range numbers(r, "Conditions") {
		if c < 0 || c > 63 {
			failAt(r, "Conditions", "a condition is a number from 0 to 63, but one is %d", c)
		}
		conditions |= 1 << c
	}
	for _, record := range refs(r, "Insts") {
		inst := b.insts[record]
		if !inst.Is(target.WritesFlags) || len(inst.Results) == 0 || inst.Results[0].Class != test.Inputs[0].Class {
			failAt(r, "Insts", "%s must set the flags, and a register of the class that %s reads", inst.Name, test.Name)
		}
		inst.ZeroTest = target.ZeroTest{Inst: test.Opcode, Conditions: conditions}
	}
}
