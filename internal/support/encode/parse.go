package encode

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
)

// Expressions reads the longest expression at the start of a text, and returns its value, a Constant
// or a Symbol, and its length. That is zero if there is none. It stops before "@", and before a "("
// that follows a whole expression. It is also asked about text that turns out to be something else,
// such as a register, so only a Fixup shows that a symbol is used.
type Expressions func(text string) (value Value, length int)

// Statement is an instruction's text, parsed. It may be kept and encoded many times.
type Statement struct {
	plan  target.Plan
	start uint32
}

// SyntaxError is a fault in an instruction's text.
type SyntaxError struct {
	Offset  int // in the text, in bytes
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

var errCombination = errors.New("these operands cannot be encoded together")

// Parser reads instructions. It serves one goroutine.
type Parser struct{ matcher }

// NewParser returns a parser for a target.
func NewParser(d *target.Description) *Parser {
	return &Parser{matcher{description: d, tables: &d.Encodings}}
}

// Parse reads one instruction, without labels or a comment. Its error is a *SyntaxError.
// Without expressions, an operand can only be a sum of numbers, which may start with a dot: the Symbol 0.
func (p *Parser) Parse(text string, features target.FeatureSet, expressions Expressions) (*Statement, error) {
	if at := strings.IndexAny(text, "\x00\x01\n"); at >= 0 {
		return nil, &SyntaxError{at, fmt.Sprintf("an instruction cannot hold the character %q", text[at])}
	}
	if expressions == nil {
		expressions = p.sums
	}
	p.features, p.lacked = features, ^features
	p.expressions = expressions
	p.holes = p.holes[:0]
	p.labels = 0
	p.sawSymbol = false
	line := strings.TrimLeft(text, " \t")
	ways := p.line(strings.TrimRight(line, " \t\r"))
	if ways == nil {
		fault := p.explain(strings.TrimRight(line, " \t\r"))
		fault.Offset += len(text) - len(line)
		return nil, fault
	}
	return statementOf(ways), nil
}

// ParseAs returns a text as one form reads it, or nil. Its operands are those of Parse without expressions.
func (p *Parser) ParseAs(id target.FormID, text string) *Statement {
	p.expressions = p.sums
	s := scan{matcher: &p.matcher, text: text}
	if ways := s.appendWays(nil, id); ways != nil {
		return statementOf(ways)
	}
	return nil
}

func (p *Parser) sums(text string) (Value, int) {
	if FirstWord(text) == "." {
		sum, length := p.sum("0" + text[1:])
		return Value{Kind: Symbol, Offset: sum.offset}, length
	}
	sum, length := p.sum(text)
	return Value{Offset: sum.offset}, length
}

func statementOf(ways []way) *Statement {
	s := &Statement{}
	writer := planWriter{plan: &s.plan}
	s.start = writer.sequence([][]way{ways})
	return s
}
