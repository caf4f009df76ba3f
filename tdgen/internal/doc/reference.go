package doc

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdlang"
)

// Reference returns all that a description declares, file by file and in the order of the text.
func (b *Book) Reference(title string) string {
	var files []string
	symbols := map[string][]*tdlang.Symbol{}
	for _, s := range b.index.Symbols {
		if symbols[s.Pos.File] == nil {
			files = append(files, s.Pos.File)
		}
		symbols[s.Pos.File] = append(symbols[s.Pos.File], s)
	}
	var p page
	p.block("# " + title)
	p.block("`tdgen doc NAME` prints any entry with all its fields.")
	var links []string
	for _, file := range files {
		links = append(links, fmt.Sprintf("[%s](#%s)", path.Base(file), strings.ToLower(strings.ReplaceAll(path.Base(file), ".", ""))))
	}
	p.block(strings.Join(links, " ·\n"))
	for _, file := range files {
		p.block("## " + path.Base(file))
		b.chapter(&p, strings.Split(b.index.Files[file], "\n"), symbols[file])
	}
	return p.String()
}

// chapter sets classes as entries, and gathers the other declarations between them in listings.
func (b *Book) chapter(p *page, lines []string, symbols []*tdlang.Symbol) {
	var listing []string
	flush := func() {
		p.code("tablegen", listing...)
		listing = nil
	}
	done := 0
	for _, s := range symbols {
		start := max(s.Start.Line-1, done)
		for _, remark := range freeComments(lines[done:start]) {
			flush()
			if heading, ok := strings.CutPrefix(remark, "---- "); ok {
				p.blockf("**%s**", prose(oneLine(heading)))
			} else {
				p.comment(remark)
			}
		}
		done = max(done, s.End.Line)
		isLocal := s.Kind == tdlang.VariableSymbol && !b.index.IsGlobal(s)
		if s.Kind == tdlang.ClassSymbol || s.Kind == tdlang.MulticlassSymbol {
			flush()
			p.block("### " + s.Name)
			b.class(p, s)
		} else if !isLocal {
			listing = append(listing, b.listed(s)...)
		}
	}
	flush()
}

// freeComments returns the comments in the lines between two declarations, less that of the second.
func freeComments(lines []string) (comments []string) {
	var open []string
	for _, line := range lines {
		if text, isComment := tdlang.CommentText(line); isComment {
			open = append(open, text)
		} else if len(open) > 0 {
			comments = append(comments, strings.Join(open, "\n"))
			open = nil
		}
	}
	return comments
}

// listed gives operations by their records, as their text leaves much to lets and loops, and all else as it is written.
func (b *Book) listed(s *tdlang.Symbol) (lines []string) {
	for line := range strings.Lines(s.Comment()) {
		lines = append(lines, strings.TrimSpace("// "+line))
	}
	isOperation := func(r *tdlang.Record) bool { return b.ops[r] != nil || b.model != nil && r.IsA("Fragment") }
	isPlain := len(s.Records) == 1 && len(s.Records[0].Origins()) == 0
	switch {
	case slices.ContainsFunc(s.Records, isOperation):
		for _, r := range s.Records {
			entry := operation(r)
			if names := traits(r); len(names) > 0 {
				entry[0] += "  // " + strings.Join(names, ", ")
			}
			lines = append(lines, entry...)
		}
	case isPlain || len(s.Records) == 0 || slices.ContainsFunc(s.Records, isHuge):
		indent := strings.Repeat(" ", s.Start.Column-1)
		lines = append(lines, strings.ReplaceAll(s.Source(), "\n"+indent, "\n"))
	default:
		for _, r := range s.Records {
			lines = append(lines, summary(r))
		}
	}
	return lines
}

func isHuge(r *tdlang.Record) bool { return r.Size() > largestRecord }

// summary is a line for a record that a loop or a multiclass made.
func summary(r *tdlang.Record) string {
	var values []string
	for _, field := range r.Fields() {
		// The rest are mostly defaults.
		switch value := field.Value.(type) {
		case *tdlang.Dag, *tdlang.Record, tdlang.String:
			values = append(values, field.Name+" = "+spell(value))
		case tdlang.Int:
			if value != 0 {
				values = append(values, field.Name+" = "+spell(value))
			}
		case tdlang.List:
			if len(value) > 0 {
				values = append(values, field.Name+" = "+spell(value))
			}
		}
	}
	name := r.Name()
	if r.Anonymous() {
		name, _, _ = strings.Cut(spell(r), "<")
	}
	if len(values) == 0 {
		return name
	}
	return name + ": " + strings.Join(values, ", ")
}
