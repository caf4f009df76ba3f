// Package inlineasm reads the two strings of inline assembly as LLVM IR spells them: its constraints and its template.
package inlineasm

import (
	"errors"
	"fmt"
	"strings"
)

// MaxOperands lies far above the 30 that C allows. Rust lists each register that a call destroys.
const MaxOperands = 256

// Constraints is a list of them, less the arguments and results that they speak of.
type Constraints struct {
	Operands []Operand
	Clobbers []string // without their braces
	Labels   int
}

// Operand is what one constraint says.
type Operand struct {
	Constraint string
	// Alternatives holds the codes that each allows. A code is a number for a tie, and in braces for a register.
	// All operands take the same alternative, or their only one. A label has none.
	Alternatives [][]string
	IsOutput     bool
	// Early outputs are written before the last input is read.
	Early bool
	// Indirect operands have the address of their value for an argument.
	Indirect bool
}

// ParseConstraints reads a list such as "=r,0,~{memory}".
func ParseConstraints(list string) (c Constraints, err error) {
	if list == "" {
		return c, nil
	}
	for text := range strings.SplitSeq(list, ",") {
		switch {
		case strings.HasPrefix(text, "~{") && strings.HasSuffix(text, "}"):
			c.Clobbers = append(c.Clobbers, text[2:len(text)-1])
		case text == "!i":
			c.Labels++
		default:
			o, ok := parseConstraint(text)
			if !ok {
				return c, fmt.Errorf("the constraint '%.80s' is malformed", text)
			}
			followsInput := len(c.Operands) > 0 && !c.Operands[len(c.Operands)-1].IsOutput
			if o.IsOutput && !o.Indirect && followsInput || c.Labels > 0 {
				return c, fmt.Errorf("the constraint '%.80s' is out of order", text)
			}
			c.Operands = append(c.Operands, o)
		}
		if len(c.Operands)+c.Labels > MaxOperands {
			return c, errors.New("inline assembly with so many operands is not supported")
		}
	}
	return c, nil
}

func parseConstraint(text string) (o Operand, ok bool) {
	o.Constraint = text
	text, o.IsOutput = strings.CutPrefix(text, "=")
	for ; text != "" && strings.IndexByte("*&%", text[0]) >= 0; text = text[1:] {
		o.Indirect = o.Indirect || text[0] == '*'
		o.Early = o.Early || text[0] == '&'
	}
	for alternative := range strings.SplitSeq(text, "|") {
		var codes []string
		for rest := alternative; rest != ""; {
			var code string
			code, rest = firstCode(rest)
			if code == "" {
				return o, false
			}
			// GCC's weights decide nothing here, and an early clobber in one alternative is right in all.
			o.Early = o.Early || code == "&"
			if len(code) > 1 || !strings.Contains("&?!*%", code) {
				codes = append(codes, code)
			}
		}
		if len(codes) == 0 {
			return o, false
		}
		o.Alternatives = append(o.Alternatives, codes)
	}
	return o, o.IsOutput || !o.Early
}

// firstCode returns no code if the text starts with none.
func firstCode(text string) (code, rest string) {
	start, end := 0, 1
	switch c := text[0]; {
	case c == '{':
		end = strings.IndexByte(text, '}') + 1
	case c == '^':
		start, end = 1, 3
	case c == '@' && len(text) > 1 && isDigit(text[1]):
		start, end = 2, 2+int(text[1]-'0')
	case isDigit(c):
		end = len(text) - len(strings.TrimLeft(text, digits))
	case c == '=' || c == '+' || c == '~':
		return "", ""
	}
	if end > len(text) || end <= start || start > 0 && (isDigit(text[start]) || text[start] == '{') {
		return "", ""
	}
	return text[start:end], text[end:]
}

const digits = "0123456789"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
