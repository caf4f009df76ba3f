package record

import (
	"fmt"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// runChecks runs the active record's asserts, then its dumps.
func (w *World) runChecks(r *Record) {
	for _, dumps := range []bool{false, true} {
		for _, c := range r.Checks {
			if (c.Condition == nil) == dumps {
				w.RunCheck(c, nil)
			}
		}
	}
}

// RunCheck logs a failed assert or a dump. Evaluation goes on after either.
func (w *World) RunCheck(c Check, origin *Origin) {
	message := c.Message.Text
	if !c.Message.IsText() {
		message = c.Message.Brief()
	}
	var d *source.Diagnostic
	if c.Condition == nil && c.Message.IsText() {
		const printedBytes = 2 << 10 // With its place, its line and a caret.
		w.Occupy(printedBytes + 2*len(message))
		w.log.Add(&source.Diagnostic{Severity: source.Remark, Pos: c.Pos, Message: message})
		return
	} else if c.Condition == nil {
		d = w.Diagnose(c.Pos, "dump needs a string, not %s; !repr makes one of any value", c.Message.Typed())
	} else if n, known := c.Condition.AsInt(); !known {
		d = w.Diagnose(c.Pos, "assert needs a known bit, bits or int, not %s", c.Condition.Typed())
	} else if n == 0 {
		d = w.Diagnose(c.Pos, "assertion failed: %s", message)
	} else {
		return
	}
	d.Notes = appendOrigins(d.Notes, origin)
	w.log.Add(d)
}

// checkResolved reports a field of a complete def that is not a constant. Bits
// may refer to other fields, which is how an encoding names its operands.
func (w *World) checkResolved(r *Record, field Field) {
	v := field.Value
	if v.Kind == Bits {
		v = nil
		for _, bit := range field.Value.Args {
			ofField := bit.Kind == BitOf && bit.Args[0].Kind == Var && w.FieldIndex(r, bit.Args[0].Args[0]) >= 0
			if !ofField && bit.Kind != Var && !bit.Concrete() {
				v = bit
				break
			}
		}
		if v == nil {
			return
		}
		if v.Kind == BitOf {
			v = v.Args[0]
		}
	} else if v.Concrete() {
		return
	}
	w.log.Add(w.Diagnose(field.Pos, "the field '%s' cannot be resolved: its value is %s%s", field.Name.Text, v.Brief(), obstacle(v, r)))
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
