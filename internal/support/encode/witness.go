package encode

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// This file finds the few words and numbers that show a fault of the forms, if there is one.

// CommonWord looks for a word that suits two forms of one part, whose fixed bits agree. Operands
// that share no bits are independent, so each group of the others is searched by itself. That
// misses no word unless a group has cases, or more than 12 bits that neither form fixes.
func CommonWord(tables *target.Encodings, forms [2]*target.Form) (word uint64, found bool) {
	free := ^uint64(0)
	var groups []uint64
	for _, form := range forms {
		part := &tables.Parts[form.Parts[0]]
		word |= part.Fixed &^ FieldBits(part)
		free &= FieldBits(part)
		for _, group := range operandBits(part) {
			groups = joinGroup(groups, group)
		}
	}
	for _, group := range groups {
		const maxFillings = 1 << 12
		open := group & free
		var filling uint64
		for count := 1; !admits(tables, forms[0], word|filling, group) || !admits(tables, forms[1], word|filling, group); count++ {
			if filling = (filling - open) & open; filling == 0 || count == maxFillings {
				return 0, false
			}
		}
		word |= filling
	}
	return word, true
}

// operandBits returns the bits of a part that each operand fills.
func operandBits(part *target.Part) (masks [target.MaxFormOperands]uint64) {
	for _, f := range part.Fields {
		masks[f.Operand] |= bits.RotateLeft64(f.Mask, int(f.Rotate))
	}
	return masks
}

// joinGroup adds a set of bits to some that are disjoint, and merges those that it meets.
func joinGroup(groups []uint64, added uint64) []uint64 {
	if added == 0 {
		return groups
	}
	groups = slices.DeleteFunc(groups, func(group uint64) bool {
		meets := group&added != 0
		if meets {
			added |= group
		}
		return meets
	})
	return append(groups, added)
}

// admits reports whether each operand of a form within a group of bits has a value that gives the word's.
func admits(tables *target.Encodings, form *target.Form, word, group uint64) bool {
	part := &tables.Parts[form.Parts[0]]
	var known facts
	if !known.learn(part.Fields, word^part.Fixed, group, 0) {
		return false
	}
	for slot, id := range form.Operands {
		kind, o := &tables.Kinds[id], known[slot]
		ok := true
		switch {
		case o.known == 0 || kind.Cases != nil:
		case kind.Numbers != nil:
			ok = slices.ContainsFunc(kind.Numbers, func(n int64) bool { return uint64(n)&o.known == o.ones })
		default:
			_, ok = valueWith(kind, o.known, o.ones)
		}
		if !ok {
			return false
		}
	}
	return true
}

// Gaps returns where a run of numbers may start that no form takes for an operand:
// just above each range that it meets, and at zero.
func (a *Assembled) Gaps(at int) (gaps []int64) {
	var visit func(w *way)
	visit = func(w *way) {
		for i := range w.args {
			switch arg := &w.args[i]; {
			case arg.source == fromCases:
				eachWay([][]way{arg.cases.ways}, visit)
			case (arg.source == fromImmediate || arg.source == fromNumber) && int(arg.operand) == at:
				gaps = appendGaps(gaps, &a.tables.Kinds[a.tables.Forms[w.form].Operands[arg.slot]], arg.value)
			}
		}
	}
	for _, lines := range a.variants {
		eachWay(lines, visit)
	}
	slices.Sort(gaps)
	return slices.Compact(gaps)
}

// appendGaps is Gaps for one kind, which gets the operand plus a number.
func appendGaps(gaps []int64, kind *target.Kind, plus int64) []int64 {
	above := kind.Max + 1 - plus
	gaps = append(gaps, -plus, above)
	if wrap := int64(1) << kind.Wraps; kind.Wraps != 0 {
		gaps = append(gaps, wrap-plus, above+wrap, above-wrap)
	}
	return gaps
}
