package asm

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

// expression reads the longest expression that a text starts with. It does not panic, since an
// instruction's operand may turn out to be something else.
type expression struct {
	*Assembler
	text  string
	at    int
	depth int
	// fault is about what is an expression by its syntax, but has no value.
	fault      error
	hasSymbols bool

	// In data, one symbol may have a suffix.
	takesSuffix bool
	suffix      string
	suffixed    stream.Symbol
}

// operators lists a spelling before those that it starts with. The levels are those of GNU as, not of C.
var operators = [...]struct {
	text  string
	level int
	op    object.Operator
}{
	{"||", 1, object.LogicalOr},
	{"&&", 2, object.LogicalAnd},
	{"<<", 6, object.ShiftLeft}, {">>", 6, object.ShiftRight},
	{"==", 3, object.Equal}, {"!=", 3, object.NotEqual}, {"<>", 3, object.NotEqual},
	{"<=", 3, object.LessOrEqual}, {">=", 3, object.GreaterOrEqual}, {"<", 3, object.Less}, {">", 3, object.Greater},
	{"+", 4, object.Add}, {"-", 4, object.Subtract},
	{"|", 5, object.Or}, {"&", 5, object.And}, {"^", 5, object.Xor}, {"!", 5, object.OrNot},
	{"*", 6, object.Multiply}, {"/", 6, object.Divide}, {"%", 6, object.Remainder},
}

const maxNesting = 1000

func (e *expression) rest() string {
	for e.at < len(e.text) && isSpace(e.text[e.at]) {
		e.at++
	}
	return e.text[e.at:]
}

// binary reads operands with operators above a level between them.
func (e *expression) binary(above int) (stream.Value, bool) {
	left, ok := e.unary()
	for ok && e.fault == nil {
		end := e.at
		rest := e.rest()
		// Most operands end so, and need no search.
		if rest == "" || rest[0] == ',' || rest[0] == '(' {
			e.at = end
			break
		}
		found := 0
		for found < len(operators) && !strings.HasPrefix(rest, operators[found].text) {
			found++
		}
		if found < len(operators) && operators[found].level > above {
			e.at += len(operators[found].text)
			if right, ok := e.binary(operators[found].level); ok {
				left = e.apply(operators[found].op, left, right)
				continue
			}
		}
		e.at = end
		break
	}
	return left, ok
}

func (e *expression) unary() (v stream.Value, ok bool) {
	rest := e.rest()
	if rest == "" || !strings.Contains("+-~!(", rest[:1]) {
		return e.primary(rest)
	}
	if e.depth == maxNesting {
		e.fault = fmt.Errorf("an expression that is more than %d deep is not supported", maxNesting)
		return v, false
	}
	e.depth++
	defer func() { e.depth-- }()
	e.at++
	if rest[0] == '(' {
		v, ok = e.binary(0)
		ok = ok && strings.HasPrefix(e.rest(), ")")
		e.at++
		return v, ok
	}
	v, ok = e.unary()
	switch rest[0] {
	case '-':
		v = e.apply(object.Subtract, stream.Value{}, v)
	case '~':
		v = e.apply(object.Xor, v, stream.Value{Addend: -1})
	case '!':
		v = e.apply(object.And, e.apply(object.Equal, v, stream.Value{}), stream.Value{Addend: 1})
	}
	return v, ok
}

func (e *expression) primary(rest string) (stream.Value, bool) {
	switch {
	case rest == "":
		return stream.Value{}, false
	case isDigit(rest[0]):
		word := firstWord(rest)
		e.at += len(word)
		return e.numeral(word)
	case rest[0] == '\'' && len(rest) > 1:
		e.at += quotedLength(rest)
		c := rest[1]
		if c == '\\' {
			c, _ = escape(rest[1:])
		}
		return stream.Value{Addend: int64(c)}, true
	}
	name, length := firstName(rest)
	e.at += length
	e.hasSymbols = e.hasSymbols || length > 0
	switch known := e.names[name]; {
	case length == 0:
		return stream.Value{}, false
	case name == "." && length == 1:
		return stream.Value{Plus: e.Here()}, true
	case known.isConstant:
		return stream.Value{Addend: known.number}, true
	}
	symbol := e.Named(name)
	if after, found := strings.CutPrefix(rest[length:], "@"); found && e.takesSuffix && e.suffix == "" {
		e.suffix = "@" + firstWord(after)
		e.suffixed = symbol
		e.at += len(e.suffix)
	}
	return stream.Value{Plus: symbol}, true
}

// numeral reads a number, or a reference such as 1b or 1f to the nearest label with a number.
func (e *expression) numeral(word string) (stream.Value, bool) {
	digits, direction := word[:len(word)-1], word[len(word)-1]
	if isDecimal(digits) && (direction == 'b' || direction == 'f') {
		e.hasSymbols = true
		symbol := e.nearest(digits, direction == 'f')
		if symbol.Kind == stream.NoSymbol {
			e.fault = fmt.Errorf("there is no label %.40s before this", digits)
		}
		return stream.Value{Plus: symbol}, true
	}
	// Assemblers take the suffixes of C's numbers, which come from headers.
	n, err := strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 64)
	if err != nil && n == math.MaxUint64 {
		e.fault = fmt.Errorf("%.40s does not fit in 64 bits", word)
	}
	return stream.Value{Addend: int64(n)}, err == nil
}

func isDecimal(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// apply folds what it can, and leaves the rest to the builder.
func (e *expression) apply(op object.Operator, a, b stream.Value) stream.Value {
	if a.IsNumber() && b.IsNumber() {
		n, err := op.Apply(a.Addend, b.Addend)
		if err != nil {
			e.fault = err
		}
		return stream.Value{Addend: n}
	}
	if op == object.Subtract {
		op = object.Add
		b = stream.Value{Plus: b.Minus, Minus: b.Plus, Addend: -b.Addend}
	}
	plus, onePlus := either(a.Plus, b.Plus)
	minus, oneMinus := either(a.Minus, b.Minus)
	if op == object.Add && onePlus && oneMinus {
		return e.Simplify(stream.Value{Plus: plus, Minus: minus, Addend: a.Addend + b.Addend})
	}
	return stream.Value{Plus: e.Compute(op, a, b)}
}

// either returns the symbol that is there, unless both are.
func either(a, b stream.Symbol) (stream.Symbol, bool) {
	if a.Kind == stream.NoSymbol {
		return b, true
	}
	return a, b.Kind == stream.NoSymbol
}

func (a *Assembler) readExpression(e *expression) stream.Value {
	e.Assembler = a
	e.text = a.rest()
	v, ok := e.binary(0)
	switch {
	case e.fault != nil:
		a.failf("%v", e.fault)
	case !ok:
		a.failf("expected an expression")
	case e.suffix != "" && v.Plus != e.suffixed:
		a.failf("a symbol with a suffix can only have something added to it or taken from it")
	}
	a.at += e.at
	return v
}

func (a *Assembler) value() stream.Value { return a.readExpression(&expression{}) }

// number reads an expression whose value is known here.
func (a *Assembler) number() int64 { return a.numberIn(math.MinInt64, math.MaxInt64) }

func (a *Assembler) numberIn(least, greatest int64) int64 {
	pos := a.pos()
	v := a.value()
	if !v.IsNumber() {
		failAt(pos, "this must be a number that is known here")
	}
	if v.Addend < least || v.Addend > greatest {
		failAt(pos, "this is %d, but must be between %d and %d", v.Addend, least, greatest)
	}
	return v.Addend
}
