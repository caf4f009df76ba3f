package record

import (
	"fmt"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// runChecks runs the active record's asserts, then its dumps.
func (w *World) runChecks(r *Record) {
	for _, c := range r.Checks {
		if !c.isDump() {
			w.RunCheck(c, nil)
		}
	}
	for _, c := range r.Checks {
		if c.isDump() {
			w.RunCheck(c, nil)
		}
	}
}

func (c Check) isDump() bool { return c.Condition == nil }

// RunCheck logs a failed assert or a dump. Evaluation goes on after either.
func (w *World) RunCheck(c Check, origin *Origin) {
	var failure *source.Diagnostic
	if c.isDump() {
		failure = w.runDump(c)
	} else {
		failure = w.runAssert(c)
	}
	if failure != nil {
		failure.Notes = appendOrigins(failure.Notes, origin)
		w.log.Add(failure)
	}
}

func (w *World) runDump(c Check) (failure *source.Diagnostic) {
	if !c.Message.IsText() {
		return w.Diagnose(c.Pos, "dump needs a string, not %s; !repr makes one of any value", c.Message.Typed())
	}
	const printedBytes = 2 << 10 // With its place, its line and a caret.
	w.Occupy(printedBytes + 2*len(c.Message.Text))
	w.log.Dump(c.Pos, c.Message.Text)
	return nil
}

func (w *World) runAssert(c Check) (failure *source.Diagnostic) {
	n, known := c.Condition.AsInt()
	switch {
	case !known:
		return w.Diagnose(c.Pos, "assert needs a known bit, bits or int, not %s", c.Condition.Typed())
	case n != 0:
		return nil
	case c.Message.IsText():
		return w.Diagnose(c.Pos, "assertion failed: %s", c.Message.Text)
	}
	return w.Diagnose(c.Pos, "assertion failed: %s", c.Message.Brief())
}

// checkResolved reports a field of a complete def that is not a constant.
func (w *World) checkResolved(r *Record, field Field) {
	if v := w.unresolvedPart(r, field.Value); v != nil {
		w.log.Add(w.Diagnose(field.Pos, "the field '%s' cannot be resolved: its value is %s%s", field.Name.Text, v.Brief(), obstacle(v, r)))
	}
}

// unresolvedPart returns what keeps v from being a field's final value, or nil.
// Bits may refer to other fields, which is how an encoding names its operands.
func (w *World) unresolvedPart(r *Record, v *Value) *Value {
	if v.Kind != Bits {
		if v.Concrete() {
			return nil
		}
		return v
	}
	for _, bit := range v.Args {
		if bit.Kind == Var || bit.Concrete() {
			continue
		}
		if bit.Kind != BitOf {
			return bit
		}
		whole := bit.Args[0]
		isField := whole.Kind == Var && w.FieldIndex(r, whole.Args[0]) >= 0
		if !isField {
			return whole
		}
	}
	return nil
}

// obstacle says why the innermost operation of v did not fold, if it can tell.
func obstacle(v *Value, r *Record) string {
	for _, arg := range v.Args {
		if !arg.constant {
			return obstacle(arg, r)
		}
	}
	switch v.Kind {
	case Var:
		for _, field := range r.Fields {
			if field.Name != v.Args[0] {
				continue
			}
			hasUnsetBit := field.Value.Kind == Bits && !field.Value.Complete()
			if field.Value.Kind == Unset || hasUnsetBit {
				return fmt.Sprintf(", and '%s' is unset", field.Name.Text)
			}
			return fmt.Sprintf(", and '%s' depends on itself", field.Name.Text)
		}
	case Cast:
		if _, isNumber := v.Args[0].AsInt(); isNumber && v.Args[0].Type.ConvertsTo(v.Type) {
			return fmt.Sprintf(", and %s does not fit in %s", v.Args[0].Brief(), v.Type)
		}
		return fmt.Sprintf(", and %s cannot become %s", v.Args[0].Brief(), v.Type)
	case Element, Slice:
		if v.Args[0].Kind == List {
			return fmt.Sprintf(", and the list's length is %d", len(v.Args[0].Args))
		}
	}
	return ""
}

func appendOrigins(notes []source.Note, outermost *Origin) []source.Note {
	for _, origin := range outermost.chain() {
		notes = append(notes, source.Note{Pos: origin.Pos, Message: origin.String()})
	}
	return notes
}
