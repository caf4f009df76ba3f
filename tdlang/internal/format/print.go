package format

import (
	"strings"

	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

type line struct {
	code    []byte
	comment string // that follows the code, to the end of the line
}

type printer struct{ lines []line }

func (p *printer) last() *line { return &p.lines[len(p.lines)-1] }

func (p *printer) write(text string) { p.last().code = append(p.last().code, text...) }

func (p *printer) column() int {
	code := string(p.last().code)
	return width(code[strings.LastIndexByte(code, '\n')+1:])
}

func (p *printer) newLine(indent int, afterBlank bool) {
	if afterBlank {
		p.lines = append(p.lines, line{})
	}
	p.lines = append(p.lines, line{})
	p.write(strings.Repeat(" ", indent))
}

// resume writes a token on the current line.
func (p *printer) resume(t *token, spaced bool) {
	switch {
	case t.endsLine():
		p.last().comment = t.Text
	case spaced:
		p.write(" " + t.Text)
	default:
		p.write(t.Text)
	}
}

func (p *printer) statements(list []statement, indent int) {
	for i := range list {
		s := &list[i]
		switch first := &s.head[0]; {
		case first.Kind == syntax.Comment && first.newlines == 0 && len(p.lines) > 0:
			p.resume(first, true)
		case first.Kind == syntax.Directive:
			p.newLine(0, i > 0 && first.newlines > 1)
			p.write(first.Text)
		default:
			p.newLine(indent, i > 0 && first.newlines > 1)
			p.statement(s, indent)
		}
	}
}

// statement writes s from the current column on.
func (p *printer) statement(s *statement, indent int) {
	p.head(s.head, indent)
	body, fitsOneLine := flatBody(s)
	switch {
	case fitsOneLine && (body == "" || body == "}" || p.column()+width(body) <= maxWidth):
		p.write(body)
	case s.head[0].is("else") && len(s.head) == 1 && len(s.body) == 1 && s.body[0].head[0].is("if"):
		p.write(" ")
		p.statement(&s.body[0], indent)
	default:
		p.statements(s.body, indent+blockIndent)
		if s.closing != nil {
			p.newLine(indent, false)
			p.write("}")
		}
	}
	if s.closing != nil && len(s.rest) == 1 {
		p.write(" ")
		p.statement(&s.rest[0], indent)
	} else {
		p.statements(s.rest, indent)
	}
}

func (p *printer) head(head []token, indent int) {
	c := newCursor(indent)
	c.column = p.column()
	p.write(head[0].Text)
	breaks := chooseBreaks(head, c)
	for i := range head {
		t := &head[i]
		c.advance(head, i, breaks[i])
		if breaks[i] {
			p.newLine(c.lineIndent, t.newlines > 1)
			p.write(t.Text)
		} else if i > 0 {
			p.resume(t, t.spaced)
		}
	}
}

// flatBody returns all that follows a statement's head, up to any else, if the source has that on the head's line.
func flatBody(s *statement) (text string, isFlat bool) {
	var out strings.Builder
	for i := range s.body {
		inner := &s.body[i]
		for j := range inner.head {
			t := &inner.head[j]
			if t.newlines > 0 || t.endsLine() || strings.Contains(t.Text, "\n") {
				return "", false
			}
			if t.spaced || j == 0 {
				out.WriteByte(' ')
			}
			out.WriteString(t.Text)
		}
		body, isFlat := flatBody(inner)
		if !isFlat || len(inner.rest) > 0 {
			return "", false
		}
		out.WriteString(body)
	}
	switch {
	case s.closing == nil:
	case len(s.body) == 0:
		out.WriteString("}")
	case s.closing.newlines > 0:
		return "", false
	default:
		out.WriteString(" }")
	}
	return out.String(), true
}

// String joins the lines. The comments that end a run of lines start in one column.
func (p *printer) String() string {
	var out strings.Builder
	column := 0
	for i, l := range p.lines {
		out.Write(l.code)
		if l.comment != "" {
			if i == 0 || p.lines[i-1].comment == "" {
				column = commentColumn(p.lines[i:])
			}
			out.WriteString(strings.Repeat(" ", max(column-width(string(l.code)), 1)) + l.comment)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func commentColumn(lines []line) (column int) {
	const gap = 1
	for _, l := range lines {
		if l.comment == "" {
			break
		}
		if end := width(string(l.code)) + gap; end <= maxWidth {
			column = max(column, end)
		}
	}
	return column
}
