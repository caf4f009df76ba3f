// Package asm reads assembly, in the syntax that GNU as and llvm-mc share, into an object builder.
//
// It goes through the text once. The description's forms read each instruction. An expression is
// folded as far as its symbols are known, and the builder computes the rest after the layout.
package asm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/internal/mc/printer"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/runtime/target"
)

// Assembler is a stream.Reader that builds pieces of an object, on one goroutine.
// It panics with a *module.Error at a fault.
type Assembler struct {
	*object.Builder
	// Warn, unless it is nil, receives each warning.
	Warn func(pos module.Pos, message string)
	// ReadFile, unless it is nil, gives the files that the text names.
	ReadFile func(name string) ([]byte, error)
	// Remembers is set once a text of this piece defines a macro or a variable, or asks what is defined. Other pieces may then matter.
	Remembers bool

	function    *mir.Function
	description *target.Description
	dialect     *target.Dialect
	parser      *encode.Parser   // nil until there is an instruction
	printer     *printer.Printer // nil until there is inline assembly
	*state                       // nil until a piece has text
}

// state is what one text leaves to the next in the same piece.
type state struct {
	input *input
	// text is the statement at hand, of which the first bytes are read.
	text string
	at   int

	names             map[string]definition
	numbered          map[string]*numberedLabel
	previous          object.Position
	sectionStack      []savedSections
	featuresStack     []target.FeatureSet
	outsideStatements bool // since a .loc with is_stmt 0
	knownLines        map[string]parsedLine
	// Directives set these two.
	inOtherSyntax, takesAnyFeatures bool
	expander
}

// New returns an assembler for a description that object.Check accepts.
func New(d *target.Description) *Assembler {
	return &Assembler{Builder: object.NewBuilder(d), description: d, dialect: &d.Objects.Dialect}
}

// Take returns the items since the last call as a piece. Macros and numbered labels end with it.
func (a *Assembler) Take() *object.Piece {
	a.state = nil
	a.function = nil
	a.Remembers = false
	return a.Builder.Take()
}

// File reads a whole source, whose bytes are the places of faults.
func (a *Assembler) File(text string) { a.read(&input{text: text, pos: 1, isExact: true}) }

// Assembly reads lines that stand among a stream's other items, and have their place.
func (a *Assembler) Assembly(text string) {
	pos, features := a.Pos(), a.Features()
	a.read(&input{text: text, pos: pos})
	a.Place(pos)
	a.SetFeatures(features)
}

func (a *Assembler) read(in *input) {
	if !a.HasSection() {
		a.Section(&stream.Text)
	}
	if a.state == nil {
		a.state = &state{
			names:    map[string]definition{},
			numbered: map[string]*numberedLabel{},
			previous: a.Current(),
			expander: expander{macros: map[string]*macro{}},
		}
	}
	a.hasEnded = false
	a.run(in)
}

// run reads the statements of a text, which must close the conditionals that it opens.
func (a *Assembler) run(in *input) {
	outer := a.input
	a.input = in
	for !a.hasEnded && !a.isExiting && a.nextStatement() {
		a.statement()
	}
	if len(in.conditions) > 0 && !a.hasEnded && !a.isExiting {
		failAt(in.conditions[len(in.conditions)-1].pos, "this conditional has no .endif")
	}
	a.input = outer
}

func (a *Assembler) statement() {
	if a.input.isSkipping() {
		a.conditional(a.skipToDirective())
		return
	}
	for a.label() {
	}
	if a.atEnd() {
		return
	}
	start := a.at
	a.Place(a.pos())
	if a.assignment() {
		return
	}
	word := a.word()
	name := lower(word)
	switch {
	case a.macros[word] != nil:
		a.invoke(a.macros[word])
	case !strings.HasPrefix(name, ".") && a.inOtherSyntax:
		a.otherInstruction(start, name)
	case !strings.HasPrefix(name, "."):
		a.instruction(start, name)
	case a.conditional(name):
	case name == ".set" && !strings.Contains(a.text[a.at:], ",") && a.preambleLine(start, name):
		// Without a value it sets a mode of the assembler, and no symbol.
	case a.directive(name):
		a.expectEnd()
	default:
		a.otherDirective(start, name)
	}
}

// preambleLine reports whether the Preamble has a directive, which may then be written only as it is there.
func (a *Assembler) preambleLine(start int, name string) bool {
	words := strings.Fields(a.text[start:])
	var supported []string
	for _, line := range a.description.Syntax.Preamble {
		expected := strings.Fields(line)
		if len(expected) == 0 || expected[0] != name {
			continue
		}
		if slices.Equal(words, expected) {
			return true
		}
		supported = append(supported, line)
	}
	if supported != nil {
		a.failf("only %s is supported", strings.Join(supported, " or "))
	}
	return false
}

// otherDirective reads one that only the description can know.
func (a *Assembler) otherDirective(start int, name string) {
	if a.preambleLine(start, name) || a.describedDirective(name) || a.switchesSyntax(start) {
		return
	}
	isMnemonic := func(m target.Mnemonic) bool { return m.Name == name }
	if slices.ContainsFunc(a.description.Encodings.Mnemonics, isMnemonic) {
		a.instruction(start, name)
		return
	}
	a.at = start
	a.failf("the directive '%.80s' is not supported%s", name, suggest.Hint(name, maps.Keys(directives())))
}

func failAt(pos module.Pos, format string, args ...any) {
	panic(&module.Error{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// failf blames what is to be read next.
func (a *Assembler) failf(format string, args ...any) { failAt(a.pos(), format, args...) }
