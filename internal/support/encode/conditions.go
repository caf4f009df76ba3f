package encode

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// This file has what a draft needs of its operands besides their kinds. Each function reports whether that can hold.

// pickPresence decides whether a Guarded part is there.
func (f *flattener) pickPresence(fr *frame, part *target.Part) (isThere, ok bool) {
	if len(part.IfAny) > 0 && !fr.alwaysHasAny(part.IfAny) && f.pick(2) == 0 {
		return false, f.requireClear(fr, part.IfAny)
	}
	if fr.alwaysHasAny(part.IfNone) {
		return false, true
	}
	if len(part.IfNone) > 0 && f.pick(2) == 1 {
		// The draft with the part has also failed if it refuses, which must not leave the part out.
		return false, len(part.Refuses) == 0 || f.requireAny(fr, part.IfNone)
	}
	return true, f.requireClear(fr, part.IfNone) && f.requireClear(fr, part.Refuses)
}

// alwaysHasAny reports whether one of some bits is set whatever the inputs.
func (fr *frame) alwaysHasAny(fields []target.Field) bool {
	for _, field := range fields {
		n := &fr.numbers[field.Operand]
		set := n.fixed & field.Mask
		for _, t := range n.terms {
			set &^= t.mask
		}
		if set != 0 {
			return true
		}
	}
	return false
}

// requireClear needs some bits of a frame's operands to be zero.
func (f *flattener) requireClear(fr *frame, fields []target.Field) bool {
	for i := range fields {
		if !f.requireZero(f.word(fr, 0, fields[i:i+1])) {
			return false
		}
	}
	return true
}

// requireAny needs one of some bits to be set, and picks which.
func (f *flattener) requireAny(fr *frame, fields []target.Field) bool {
	field := fields[f.pick(len(fields))]
	for range f.pick(bits.OnesCount64(field.Mask)) {
		field.Mask &= field.Mask - 1
	}
	bit := field.Mask & -field.Mask
	return f.requireZero(f.word(fr, bit, []target.Field{{Operand: field.Operand, Mask: bit}}))
}

func (f *flattener) requireEqual(a, b number) bool {
	first := len(f.terms)
	f.terms = append(append(f.terms, a.terms...), b.terms...)
	return f.requireZero(number{a.fixed ^ b.fixed, f.terms[first:]})
}

// requireZero takes out of a register's keys those that would not do, where it alone decides some bits.
// What is left is tested with the operands at hand.
func (f *flattener) requireZero(n number) bool {
	first := len(f.terms)
	var open uint64
	for i, t := range n.terms {
		var own, others uint64
		for _, u := range n.terms {
			if u.input == t.input {
				own |= u.mask
			} else {
				others |= u.mask
			}
		}
		switch {
		case f.inputs[t.input].source != fromRegister || own&others != 0:
			f.terms = append(f.terms, t)
			open |= t.mask
		case !slices.ContainsFunc(n.terms[:i], func(u term) bool { return u.input == t.input }):
			if !f.keepRegisters(t.input, n.terms, n.fixed&own) {
				return false
			}
			n.fixed &^= own
		}
	}
	if open != 0 {
		f.zeros = append(f.zeros, number{n.fixed, f.terms[first:]})
	}
	return n.fixed&^open == 0
}

// keepRegisters leaves an input the registers for which its terms give some bits.
func (f *flattener) keepRegisters(index int, terms []term, wanted uint64) bool {
	in := &f.inputs[index]
	var kept keySet
	for reg, n := range f.registerNumbers[in.index] {
		if n >= 0 && bitsOf(uint64(n), index, terms) == wanted {
			kept.add(firstRegisterKey + reg)
		}
	}
	in.keys.intersect(&kept)
	return !in.keys.isEmpty()
}

// bitsOf returns what the terms of one input make of its number.
func bitsOf(n uint64, input int, terms []term) (word uint64) {
	for _, t := range terms {
		if t.input == input {
			word ^= bits.RotateLeft64(n, int(t.rotate)) & t.mask
		}
	}
	return word
}

// share takes a Shared case. If the form has taken one, this must be the same again.
func (f *flattener) share(taken *frame, isSymbolic bool) bool {
	if f.shared == nil {
		f.shared = taken
		f.sharedIsSymbolic = isSymbolic
		return true
	}
	if taken.form != f.shared.form || isSymbolic || f.sharedIsSymbolic {
		return false
	}
	taken.repeats = true
	for slot := range taken.form.Operands {
		if !f.requireEqual(taken.numbers[slot], f.shared.numbers[slot]) {
			return false
		}
	}
	return true
}
