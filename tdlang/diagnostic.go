package tdlang

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/support/caret"
	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// A Pos is a place in a file. The zero Pos is no place.
type Pos struct {
	File         string
	Line, Column int    // From 1. Columns count bytes.
	Text         string // The whole line.
}

// String returns FILE:LINE:COL, or "" for no place.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// A Severity says how serious a diagnostic is.
type Severity uint8

// The severities. A Remark is the output of a dump statement.
const (
	Error Severity = iota
	Warning
	Remark
)

// String returns "error", "warning" or "note".
func (s Severity) String() string {
	switch s {
	case Error:
		return "error"
	case Warning:
		return "warning"
	}
	return "note"
}

// A Diagnostic is a message about a place in a description.
type Diagnostic struct {
	Severity Severity
	Pos      Pos
	Message  string
	Notes    []Note
}

// A Note points at another place that explains a diagnostic.
type Note struct {
	Pos     Pos
	Message string
}

// Errorf returns an error at pos.
func Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Error returns "FILE:LINE:COL: error: message" above the line and a caret,
// followed by the notes in the same form. It does not end in a newline.
func (d *Diagnostic) Error() string {
	parts := []string{render(d.Pos, d.Severity, d.Message)}
	for _, note := range d.Notes {
		parts = append(parts, render(note.Pos, Remark, note.Message))
	}
	return strings.Join(parts, "\n")
}

// An ErrorList is the diagnostics of a failed run, in the order they arose.
type ErrorList []*Diagnostic

// Error returns the diagnostics one below another.
func (l ErrorList) Error() string {
	parts := make([]string, len(l))
	for i, d := range l {
		parts[i] = d.Error()
	}
	return strings.Join(parts, "\n")
}

// Err returns the list if it holds one of severity [Error], and otherwise nil.
func (l ErrorList) Err() error {
	for _, d := range l {
		if d.Severity == Error {
			return l
		}
	}
	return nil
}

func render(pos Pos, severity Severity, message string) string {
	text := severity.String() + ": " + message
	if place := pos.String(); place != "" {
		text = place + ": " + text
	}
	if pos.Text == "" {
		return text
	}
	return text + "\n" + caret.Show(pos.Text, pos.Column)
}

func (d *Description) pos(pos source.Pos) Pos {
	file := d.files.File(pos)
	if file == nil {
		return Pos{}
	}
	line, column, text := file.Locate(pos)
	return Pos{file.Name, line, column, text}
}

// diagnostics spells out the places, which evaluation keeps as offsets.
func (d *Description) diagnostics(severity Severity, logged []*source.Diagnostic) []*Diagnostic {
	var list []*Diagnostic
	for _, l := range logged {
		diagnostic := &Diagnostic{Severity: severity, Pos: d.pos(l.Pos), Message: l.Message}
		for _, note := range l.Notes {
			diagnostic.Notes = append(diagnostic.Notes, Note{d.pos(note.Pos), note.Message})
		}
		if severity == Error {
			diagnostic.Notes = append(diagnostic.Notes, d.includeChain(l.Pos)...)
		}
		list = append(list, diagnostic)
	}
	return list
}

func (d *Description) includeChain(pos source.Pos) []Note {
	const longest = 10
	var notes []Note
	for file := d.files.File(pos); file != nil && file.IncludedAt != 0; file = d.files.File(file.IncludedAt) {
		if len(notes) == longest {
			return append(notes, Note{Message: "further includes are not shown"})
		}
		notes = append(notes, Note{d.pos(file.IncludedAt), "in the file included here"})
	}
	return notes
}
