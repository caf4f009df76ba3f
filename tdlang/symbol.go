package tdlang

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// A SymbolKind says what declares a [Symbol].
type SymbolKind uint8

// The kinds of symbol. A variable is that of a defvar or a defset, and a file is an included one.
const (
	ClassSymbol SymbolKind = iota
	MulticlassSymbol
	DefSymbol
	DefmSymbol
	FieldSymbol
	ArgumentSymbol
	VariableSymbol
	IteratorSymbol
	TypeSymbol
	FileSymbol
)

// A Symbol is a declaration as it is written.
type Symbol struct {
	Kind SymbolKind
	// Name is as written, such as NAME # "rr", and empty for an anonymous def or defm.
	Name string
	// Type is that of a field, a template argument or a defset.
	Type string
	// Pos is that of the name, or else of the keyword. Start and End enclose the whole declaration.
	Pos, Start, End Pos
	// Owner is the class, multiclass or def that declares it, or nil.
	Owner   *Symbol
	Members []*Symbol
	Parents []*Symbol
	// Records are those that a def or a defm made.
	Records []*Record

	file       *source.File
	start, end int
	fields     map[string]*Symbol // Of a class, all; of a def, its own.
	holders    []*Symbol          // Have the fields of its value, or of the elements of that.
}

// Source returns the text of the declaration.
func (s *Symbol) Source() string { return s.file.Text[s.start:s.end] }

// Comment returns the text of the // lines right above the declaration, and of one that follows it on its line.
func (s *Symbol) Comment() string {
	var lines []string
	before := s.file.Text[:s.start]
	if indent := strings.TrimRight(before, " \t"); strings.HasSuffix(indent, "\n") {
		for rest := indent; rest != ""; {
			start := strings.LastIndexByte(rest[:len(rest)-1], '\n') + 1
			text, isComment := CommentText(rest[start:])
			if !isComment {
				break
			}
			lines = append(lines, text)
			rest = rest[:start]
		}
	}
	slices.Reverse(lines)
	after, _, _ := strings.Cut(s.file.Text[s.end:], "\n")
	if text, isComment := CommentText(strings.TrimPrefix(after, ",")); isComment {
		lines = append(lines, text)
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// CommentText returns what a line says, if it is only a // comment.
func CommentText(line string) (text string, isComment bool) {
	text, isComment = strings.CutPrefix(strings.TrimSpace(line), "//")
	return strings.TrimPrefix(strings.TrimPrefix(text, "/"), " "), isComment
}

// Fields returns, sorted by name, the fields of a class or a def with those that it inherits.
// For any other symbol they are those of its value, as far as its class is known without evaluation.
func (s *Symbol) Fields() []*Symbol {
	all := map[string]*Symbol{}
	for _, holder := range slices.Backward(s.holders) {
		maps.Copy(all, holder.fields)
	}
	return slices.SortedFunc(maps.Values(all), func(a, b *Symbol) int { return strings.Compare(a.Name, b.Name) })
}

func fieldIn(holders []*Symbol, name string) *Symbol {
	for _, holder := range holders {
		if field := holder.fields[name]; field != nil {
			return field
		}
	}
	return nil
}

func (s *Symbol) arguments() []*Symbol {
	n := 0
	for n < len(s.Members) && s.Members[n].Kind == ArgumentSymbol {
		n++
	}
	return s.Members[:n]
}
