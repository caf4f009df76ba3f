package source

import (
	"fmt"
	"slices"
)

// A Severity says whether a diagnostic makes loading fail.
type Severity uint8

// Only an Error does.
const (
	Error Severity = iota
	Warning
	Remark
)

// A Diagnostic is a message about a place.
type Diagnostic struct {
	Severity Severity
	Pos      Pos
	Message  string
	Notes    []Note
}

// A Note points at a second place that explains a diagnostic.
type Note struct {
	Pos     Pos
	Message string
}

// Errorf returns an error at pos.
func Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

func (d *Diagnostic) Error() string { return d.Message }

// MaxErrors is where loading gives up: later errors are mostly echoes.
const MaxErrors = 20

const maxWarnings = 1000

// A Log collects diagnostics in the order they arise.
type Log struct {
	Errors, Warnings, Remarks []*Diagnostic
}

// Add records d, unless it repeats an error: one mistake in a class would
// otherwise be reported for every record that derives from it.
func (l *Log) Add(d *Diagnostic) {
	repeats := func(e *Diagnostic) bool { return e.Pos == d.Pos && e.Message == d.Message }
	switch {
	case d.Severity == Remark:
		l.Remarks = append(l.Remarks, d)
	case d.Severity == Warning:
		if len(l.Warnings) < maxWarnings {
			l.Warnings = append(l.Warnings, d)
		}
	case !l.Full() && !slices.ContainsFunc(l.Errors, repeats):
		l.Errors = append(l.Errors, d)
	}
}

// Full reports whether the log takes no more errors.
func (l *Log) Full() bool { return len(l.Errors) >= MaxErrors }
