package encode

import (
	"slices"

	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// This file runs the steps of an instruction that has several lines, labels or aliases.

// whole appends an instruction, and resolves its own labels.
func (e *Encoder) whole(code *Code, p *target.Program, start uint32, operands []operand.Operand) (ok bool) {
	bytes, fixups := len(code.Bytes), len(code.Fixups)
	for !ok && e.line(code, p, start, operands) {
		ok = len(code.Fixups) == fixups || e.resolveLabels(code, fixups)
		if !ok {
			code.truncate(bytes, fixups)
		}
	}
	e.localReach = 0
	return ok
}

// line appends a line in the first way that applies. If there is none, it appends nothing.
func (e *Encoder) line(code *Code, p *target.Program, way uint32, operands []operand.Operand) bool {
	bytes, fixups := len(code.Bytes), len(code.Fixups)
	for ; way != 0; way = p.Steps[way].Else {
		s := &p.Steps[way]
		if s.Label != 0 {
			e.labels[s.Label-1] = int32(bytes)
		}
		ok := s.RecipeCount == 0 || e.take(code, p, way, operands)
		for line := s.Lines; ok && line != 0; line = p.Steps[line].Next {
			ok = e.line(code, p, line, operands)
		}
		if ok {
			return true
		}
		code.truncate(bytes, fixups)
	}
	return false
}

// resolveLabels settles the fixups from first on that refer to the instruction's own labels.
// If one does not fit, it asks for more reach and fails.
func (e *Encoder) resolveLabels(code *Code, first int) bool {
	fixups := code.Fixups[first:]
	distance := func(f *Fixup) int64 { return int64(f.Value.Symbol) + f.Value.Offset - int64(f.At) }
	relaxable, resolvable := false, false
	for i := range fixups {
		f := &fixups[i]
		field := FieldAt(e.description, f.Site)
		relaxable = relaxable || field.Relaxable
		if f.Value.Kind != Local {
			continue
		}
		f.Value.Symbol = e.labels[f.Value.Symbol]
		if field.InPlace && !field.Fits(distance(f)) {
			e.localReach = field.Longer()
			return false
		}
		resolvable = resolvable || field.InPlace
	}
	if relaxable || !resolvable {
		return true
	}
	open := slices.DeleteFunc(fixups, func(f Fixup) bool {
		field := FieldAt(e.description, f.Site)
		isKnown := f.Value.Kind == Local && field.InPlace
		if isKnown {
			field.Patch(code.Bytes[f.At:], distance(&f))
		}
		return isKnown
	})
	code.Fixups = code.Fixups[:first+len(open)]
	return true
}
