package encode

import (
	"errors"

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
type Parser struct {
	description *target.Description
}

// NewParser returns a parser for a target.
func NewParser(d *target.Description) *Parser { return &Parser{d} }

// Parse reads one instruction, without labels or a comment. Its error is a *SyntaxError.
func (p *Parser) Parse(text string, features target.FeatureSet, expressions Expressions) (*Statement, error) {
	return nil, &SyntaxError{Message: p.description.Name + " has no encodings"}
}
