package encode

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// Expressions reads the longest expression at the start of a text, and returns its value, a Constant
// or a Symbol, and its length. That is zero if there is none. It stops before "@", and before a "("
// that follows a whole expression. It is also asked about text that turns out to be something else,
// such as a register, so only a Fixup shows that a symbol is used.
type Expressions func(text string) (value Value, length int)

// Statement is an instruction's text, parsed. It may be kept and encoded many times, for the
// features that it was parsed for.
type Statement struct {
	bytes   []byte // if it is constant
	program target.Program
	start   uint32
}

// IsConstant reports whether the statement is known to be just bytes.
func (s *Statement) IsConstant() bool { return s.start == 0 }

// SyntaxError is a fault in an instruction's text.
type SyntaxError struct {
	Offset  int // in the text, in bytes
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

var errCombination = errors.New("these operands cannot be encoded together")

// Parser reads instructions. It serves one goroutine.
type Parser struct {
	matcher
	// The first ways of a line are tried at once, as they mostly make the others needless.
	encoder Encoder
	writer  programWriter
	trial   Statement
	code    Code

	statements grow.Slab[Statement]
	bytes      grow.Slab[byte]
	steps      grow.Slab[target.Step]
	recipes    grow.Slab[target.Recipe]
	layouts    grow.Slab[target.Layout]
	moves      grow.Slab[target.Move]
	blanks     grow.Slab[target.Blank]
}

// NewParser returns a parser for a target.
func NewParser(d *target.Description) *Parser { return &Parser{matcher: newMatcher(d)} }

// Parse reads one instruction, without labels or a comment. Its error is a *SyntaxError.
// Without expressions, an operand can only be a sum of numbers, which may start with a dot: the Symbol 0.
func (p *Parser) Parse(text string, features target.FeatureSet, expressions Expressions) (*Statement, error) {
	for at := range len(text) {
		if c := text[at]; c <= uniqueMark || c == '\n' {
			return nil, &SyntaxError{at, fmt.Sprintf("an instruction cannot hold the character %q", c)}
		}
	}
	if expressions == nil {
		expressions = p.sums
	}
	p.features, p.lacked = features, ^features
	p.encoder.Reset(p.description, features)
	p.begin(expressions)
	start := len(text) - len(strings.TrimLeft(text, " \t"))
	line := strings.TrimRight(text[start:], " \t\r")
	isFinal := false
	ways := p.lineUnless(line, func(first []way) bool {
		isFinal = p.isFinal(first)
		return isFinal
	})
	switch {
	case ways == nil:
		fault := p.explain(line)
		fault.Offset += start
		return nil, fault
	case !isFinal:
		p.write(ways)
	case len(p.code.Fixups) == 0:
		return p.statements.New(Statement{bytes: p.bytes.Copy(p.code.Bytes)}), nil
	}
	return p.keep(), nil
}

// ParseAs returns a text as one form reads it, or nil. Its operands are those of Parse without expressions.
func (p *Parser) ParseAs(id target.FormID, text string) *Statement {
	p.begin(p.sums)
	s := p.scanOf(text)
	ways := s.appendWays(nil, id)
	if ways == nil {
		return nil
	}
	p.write(ways)
	return p.keep()
}

// begin forgets the last line.
func (p *Parser) begin(expressions Expressions) {
	p.expressions = expressions
	p.holes = p.holes[:0]
	p.labels = 0
	p.depth = 0
	p.sawSymbol = false
	p.readings.Reset()
	p.trees.reset()
}

// isFinal encodes some ways, and reports whether that gives what any reach would.
func (p *Parser) isFinal(ways []way) bool {
	p.write(ways)
	p.code.Bytes, p.code.Fixups = p.code.Bytes[:0], p.code.Fixups[:0]
	err := p.encoder.Statement(&p.code, &p.trial, 0)
	return err == nil && !slices.ContainsFunc(p.code.Fixups, func(f Fixup) bool { return FieldAt(p.description, f.Site).InPlace })
}

func (p *Parser) write(ways []way) {
	p.writer.start(p.description, &p.trial.program)
	p.trial.start = p.writer.line(ways)
}

// keep returns a copy of what was last written.
func (p *Parser) keep() *Statement {
	written := &p.trial.program
	program := target.Program{
		Steps:   p.steps.Copy(written.Steps),
		Recipes: p.recipes.Copy(written.Recipes),
		Layouts: p.layouts.Copy(written.Layouts),
		Moves:   p.moves.Copy(written.Moves),
		Blanks:  p.blanks.Copy(written.Blanks),
	}
	return p.statements.New(Statement{program: program, start: p.trial.start})
}

func (p *Parser) sums(text string) (Value, int) {
	if FirstWord(text) == "." {
		sum, length := p.sum("0" + text[1:])
		return Value{Kind: Symbol, Offset: sum.offset}, length
	}
	sum, length := p.sum(text)
	return Value{Offset: sum.offset}, length
}
