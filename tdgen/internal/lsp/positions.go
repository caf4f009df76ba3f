package lsp

import (
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tdgen/tdgen/tdlang"
)

// The protocol counts a line in UTF-16 units from 0, and tdlang in bytes from 1. Both take
// "\r\n" and "\r" as the end of a line, but only tdlang drops a byte-order mark.

const byteOrderMark = "\uFEFF"

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func units(text string) (n uint32) {
	for _, r := range text {
		n += uint32(utf16.RuneLen(r))
	}
	return n
}

// span returns the range of some bytes of a line.
func (a *analysis) span(pos tdlang.Pos, length int) protocol.Range {
	start := min(max(pos.Column-1, 0), len(pos.Text))
	before := pos.Text[:start]
	if d := a.files[a.server.builtIn.path(pos.File)]; pos.Line == 1 && d != nil && strings.HasPrefix(d.text, byteOrderMark) {
		before = byteOrderMark + before
	}
	from := protocol.Position{Line: uint32(pos.Line - 1), Character: units(before)}
	to := from
	to.Character += units(pos.Text[start:min(start+length, len(pos.Text))])
	return protocol.Range{Start: from, End: to}
}

func (a *analysis) location(pos tdlang.Pos, length int) protocol.Location {
	path := a.server.builtIn.path(pos.File)
	if d := a.files[path]; d != nil {
		return protocol.Location{URI: d.uri, Range: a.span(pos, length)}
	}
	if isBuiltIn(pos.File) {
		if err := a.server.builtIn.write(); err != nil {
			a.server.log.Print(err)
		}
	}
	return protocol.Location{URI: uri.File(path), Range: a.span(pos, length)}
}

// tokenLength returns the length of the token at a place.
func tokenLength(pos tdlang.Pos) int {
	tokens := tdlang.Tokens(pos.Text[min(max(pos.Column-1, 0), len(pos.Text)):])
	if len(tokens) == 0 {
		return 0
	}
	return tokens[0].Offset + len(tokens[0].Text)
}

// A cursor is a position in a document, as tdlang sees that.
type cursor struct {
	path         string
	text         string
	offset       int
	line, column int
	position     protocol.Position
}

// cursorAt takes a position past the end of a line or of the text as that end.
func cursorAt(d *document, position protocol.Position) cursor {
	text, hasMark := strings.CutPrefix(lineEnds.Replace(d.text), byteOrderMark)
	c := cursor{path: pathOf(d.uri), text: text, line: 1, position: position}
	rest := text
	for range position.Line {
		_, after, found := strings.Cut(rest, "\n")
		if !found {
			break
		}
		rest = after
		c.line++
	}
	line, _, _ := strings.Cut(rest, "\n")
	left := int(position.Character)
	if hasMark && c.line == 1 {
		left--
	}
	column := len(line)
	for i, r := range line {
		if left <= 0 {
			column = i
			break
		}
		left -= utf16.RuneLen(r)
	}
	c.offset = len(text) - len(rest) + column
	c.column = column + 1
	return c
}

// token returns the token under the cursor, or a name that ends there.
func (c cursor) token() (found tdlang.Token) {
	for _, t := range tdlang.Tokens(c.text) {
		end := t.Offset + len(t.Text)
		touches := t.Offset <= c.offset && c.offset <= end
		if touches && t.Kind != tdlang.PunctuationToken {
			found = t
		}
	}
	return found
}

// after reports whether the cursor is at or after a place in its file.
func (c cursor) after(pos tdlang.Pos) bool {
	return c.line > pos.Line || c.line == pos.Line && c.column >= pos.Column
}
