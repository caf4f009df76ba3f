package source

import (
	"fmt"
	"slices"
)

// A Note is a message about a place.
type Note struct {
	Pos     Pos
	Message string
}

// A Diagnostic is a Note with those that explain it. Its list in a Log says how serious it is.
type Diagnostic struct {
	Note
	Notes []Note
}

// Errorf returns an error at pos.
func Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Note: Note{pos, fmt.Sprintf(format, args...)}}
}

func (d *Diagnostic) Error() string { return d.Message }

// MaxErrors is where loading gives up: later errors are mostly echoes.
const MaxErrors = 20

const maxWarnings = 1000

// A Log collects diagnostics in the order they arise.
type Log struct {
	Errors, Warnings, Dumps []*Diagnostic
}

// Add records an error, unless it is a repeat: one mistake in a class would
// otherwise be reported for every record that derives from it.
func (l *Log) Add(d *Diagnostic) {
	if !l.Full() && !slices.ContainsFunc(l.Errors, func(e *Diagnostic) bool { return e.Note == d.Note }) {
		l.Errors = append(l.Errors, d)
	}
}

// Warn records a warning.
func (l *Log) Warn(d *Diagnostic) {
	if len(l.Warnings) < maxWarnings {
		l.Warnings = append(l.Warnings, d)
	}
}

// Dump records the message of a dump statement.
func (l *Log) Dump(pos Pos, message string) {
	l.Dumps = append(l.Dumps, &Diagnostic{Note: Note{pos, message}})
}

// Full reports whether the log takes no more errors.
func (l *Log) Full() bool { return len(l.Errors) >= MaxErrors }
