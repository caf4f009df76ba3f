package inlineasm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
)

// Piece is some text of a template, and what follows it: an operand, or one of these two.
type Piece struct {
	Text     string
	Operand  int
	Modifier string
}

// What a piece has in place of an operand.
const (
	NoOperand = -1 - iota
	// UniqueNumber is one that no other statement of the module has.
	UniqueNumber
)

type templateParser struct {
	operands int
	// variant is the one of the alternatives in $( $| $) that is kept.
	variant int
	syntax  *target.Syntax

	pieces []Piece
	text   []byte
	within int // the alternative at hand, or -1
}

// ParseTemplate cuts a template with so many operands into pieces. It may be in the target's second syntax.
func ParseTemplate(template string, operands int, syntax *target.Syntax, otherSyntax bool) ([]Piece, error) {
	t := templateParser{operands: operands, syntax: syntax, within: -1}
	if otherSyntax {
		t.variant = 1
	}
	for template != "" {
		plain, rest, found := strings.Cut(template, "$")
		t.write(plain)
		if !found {
			break
		}
		var err error
		if template, err = t.escape(rest); err != nil {
			return nil, err
		}
	}
	if t.within >= 0 {
		return nil, errors.New("the template has a $( without a $)")
	}
	t.hole(NoOperand, "")
	return t.pieces, nil
}

func (t *templateParser) isKept() bool { return t.within < 0 || t.within == t.variant }

func (t *templateParser) write(text string) {
	if t.isKept() {
		t.text = append(t.text, text...)
	}
}

func (t *templateParser) hole(operand int, modifier string) {
	if t.isKept() {
		t.pieces = append(t.pieces, Piece{Text: string(t.text), Operand: operand, Modifier: modifier})
		t.text = t.text[:0]
	}
}

// escape reads what follows a dollar sign, and returns the rest.
func (t *templateParser) escape(text string) (string, error) {
	if text == "" {
		return "", errors.New("the template ends in a $")
	}
	switch c := text[0]; {
	case c == '$':
		if t.variant == 0 { // in the other syntax it only marks a number
			t.write("$")
		}
	case c == '(' && t.within >= 0:
		return "", errors.New("the template has a $( within another")
	case c == '(':
		t.within = 0
	case c == '|' && t.within >= 0:
		t.within++
	case c == '|':
		t.write("|")
	case c == ')' && t.within >= 0:
		t.within = -1
	case c == ')':
		t.write("}")
	case c == '{':
		inner, rest, closed := strings.Cut(text[1:], "}")
		if !closed {
			return "", errors.New("the template has a ${ without a }")
		}
		number, modifier, _ := strings.Cut(inner, ":")
		return rest, t.reference(number, modifier)
	default:
		rest := strings.TrimLeft(text, digits)
		if len(rest) == len(text) {
			return "", fmt.Errorf("the template has %q after a $", text[:1])
		}
		return rest, t.reference(text[:len(text)-len(rest)], "")
	}
	return text[1:], nil
}

func (t *templateParser) reference(number, modifier string) error {
	switch index, err := strconv.ParseUint(number, 10, 16); {
	case number == "" && modifier == "uid":
		t.hole(UniqueNumber, "")
	case number == "" && modifier == "comment":
		t.write(t.syntax.Comment)
	case number == "" && modifier == "private":
		t.write(t.syntax.PrivatePrefix)
	case number == "":
		return fmt.Errorf("${:%.80s} in a template is not supported", modifier)
	case err != nil || int(index) >= t.operands:
		return fmt.Errorf("the template names the operand %.80s, which does not exist", number)
	default:
		t.hole(int(index), modifier)
	}
	return nil
}
