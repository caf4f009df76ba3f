package encode

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// starts returns the first step of each variant of an instruction that has bits.
func starts(d *target.Description, opcode target.Opcode) []uint32 {
	plan := d.Encodings.Insts[opcode]
	variants := 1
	for i := 0; plan.Varies>>i != 0; i++ {
		variants *= choices(d, &d.Insts[opcode].Operands[i])
	}
	return d.Encodings.Starts[plan.First:][:variants]
}

// FormsOf returns the forms that may encode the lines of an instruction, each once.
func FormsOf(d *target.Description, opcode target.Opcode) (forms []target.FormID) {
	if !HasBits(d, opcode) {
		return nil
	}
	var follow func(first uint32)
	follow = func(first uint32) {
		if first == 0 {
			return
		}
		for _, step := range d.Encodings.Plan.Steps[first:] {
			if step.Form != 0 && !slices.Contains(forms, step.Form) {
				forms = append(forms, step.Form)
			}
			follow(step.Lines)
			if step.Next == target.Done {
				return
			}
		}
	}
	for _, start := range starts(d, opcode) {
		follow(start)
	}
	return forms
}
