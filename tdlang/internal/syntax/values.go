package syntax

import (
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

const (
	maxNesting = 1000
	tooDeep    = "nested deeper than the limit of 1,000"
)

// A valueParser descends through one value, type or range. Most tokens of a
// description are in these, and reflection would be too slow for them.
type valueParser struct {
	*lexer.PeekingLexer
	depth int
}

// A mistake unwinds a valueParser.
type mistake struct{ err error }

// byHand runs one production of a valueParser for participle.
func byHand(tokens *lexer.PeekingLexer, production func(valueParser)) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case mistake:
			err = r.err
		default:
			panic(r)
		}
	}()
	production(valueParser{PeekingLexer: tokens})
	return nil
}

func parseExpr(tokens *lexer.PeekingLexer) (e Expr, err error) {
	err = byHand(tokens, func(p valueParser) { e = p.value() })
	return e, err
}

// Parse implements participle.Parseable.
func (n *Name) Parse(tokens *lexer.PeekingLexer) error {
	return byHand(tokens, func(p valueParser) { *n = p.name("a name") })
}

// Parse implements participle.Parseable.
func (t *Type) Parse(tokens *lexer.PeekingLexer) error {
	return byHand(tokens, func(p valueParser) { *t = *p.typ() })
}

// Parse implements participle.Parseable.
func (r *Range) Parse(tokens *lexer.PeekingLexer) error {
	return byHand(tokens, func(p valueParser) { *r = p.rangePiece() })
}

// Parse implements participle.Parseable.
func (c *Call) Parse(tokens *lexer.PeekingLexer) error {
	return byHand(tokens, func(p valueParser) { *c = p.call(p.name("the name of a class")) })
}

// Parse implements participle.Parseable.
func (n *RecordName) Parse(tokens *lexer.PeekingLexer) error {
	return byHand(tokens, func(p valueParser) {
		if !p.atEndOfName() {
			n.Value = p.nameValue()
		}
	})
}

func (p valueParser) expected(what string) {
	panic(mistake{&expectation{what}})
}

func (p valueParser) failAt(t *lexer.Token, format string, args ...any) {
	panic(mistake{source.Errorf(posOf(t), format, args...)})
}

func (p valueParser) accept(text string) bool {
	if p.Peek().Value != text {
		return false
	}
	p.Next()
	return true
}

func (p valueParser) expect(text string) {
	if !p.accept(text) {
		p.expected("'" + text + "'")
	}
}

// more reports whether a comma continues a sequence, or else passes its end.
func (p valueParser) more(end string) bool {
	if p.accept(",") {
		return true
	}
	if !p.accept(end) {
		p.expected("',' or '" + end + "'")
	}
	return false
}

func (p valueParser) nested() valueParser {
	p.depth++
	if p.depth > maxNesting {
		p.failAt(p.Peek(), "this is %s", tooDeep)
	}
	return p
}

func (p valueParser) name(what string) Name {
	if p.Peek().Type != tokenName {
		p.expected(what)
	}
	t := p.Next()
	return Name{At(posOf(t)), t.Value}
}

func (p valueParser) atEndOfName() bool {
	next := p.Peek().Value
	return next == ":" || next == ";" || next == "{"
}

func startsType(t *lexer.Token) bool {
	switch t.Value {
	case "bit", "bits", "code", "dag", "int", "list", "string":
		return true
	}
	return t.Type == tokenName
}

func (p valueParser) typ() *Type {
	if !startsType(p.Peek()) {
		p.expected("a type")
	}
	token := p.Next()
	t := &Type{At: At(posOf(token)), Name: token.Value}
	switch t.Name {
	case "bits":
		p.expect("<")
		if next := p.Peek(); next.Type != tokenNumber || strings.HasPrefix(next.Value, "0b") {
			p.expected("the number of bits")
		}
		t.Width = p.number(p.Next()).Value
		p.expect(">")
	case "list":
		p.expect("<")
		t.Element = p.nested().typ()
		p.expect(">")
	}
	return t
}

func (p valueParser) optionalType() *Type {
	if !p.accept("<") {
		return nil
	}
	t := p.typ()
	p.expect(">")
	return t
}

// value parses a value and its suffixes.
func (p valueParser) value() Expr { return p.suffixed(true) }

// nameValue is value for a record's name, where '{' starts the body and selects no bits.
func (p valueParser) nameValue() Expr { return p.suffixed(false) }

func (p valueParser) suffixed(bitSelect bool) Expr {
	p = p.nested()
	e := p.simpleValue()
	for ; ; p = p.nested() {
		at := At(posOf(p.Peek()))
		switch next := p.Peek().Value; {
		case next == "{" && bitSelect:
			p.Next()
			selection := &BitSelect{At: at, Value: e}
			for more := true; more; more = p.more("}") {
				selection.Ranges = append(selection.Ranges, p.rangePiece())
			}
			e = selection
		case next == "[":
			p.Next()
			index := &Index{At: at, Value: e, Ranges: []Range{p.rangePiece()}}
			for p.more("]") {
				index.Comma = true
				if p.accept("]") {
					break
				}
				index.Ranges = append(index.Ranges, p.rangePiece())
			}
			e = index
		case next == ".":
			p.Next()
			field := p.name("the name of a field")
			e = &FieldSelect{field.At, e, field.Text}
		case next == "#":
			p.Next()
			paste := &Paste{At: at, Left: e}
			if !p.atEndOfName() {
				paste.Right = p.nameValue()
			}
			e = paste
		default:
			return e
		}
	}
}

func (p valueParser) rangePiece() Range {
	r := Range{First: p.value()}
	if p.accept("...") || p.accept("-") {
		r.Last = p.value()
	} else if next := p.Peek(); next.Type == tokenNumber && !strings.HasPrefix(next.Value, "0b") {
		// The dash of 7-0 was read as the sign of its second number.
		last := p.number(next)
		if last.Value > 0 {
			p.expected("',' or '...'")
		}
		p.Next()
		last.Value = -last.Value
		r.Last = last
	}
	return r
}

func (p valueParser) simpleValue() Expr {
	t := p.Peek()
	at := At(posOf(t))
	switch t.Type {
	case tokenName:
		name := p.name("a name")
		if p.Peek().Value == "<" {
			return new(p.call(name))
		}
		return new(name)
	case tokenNumber:
		return p.number(p.Next())
	case tokenString:
		return &String{At: at, Text: p.adjacentStrings()}
	case tokenCode:
		p.Next()
		return &String{at, t.Value[2 : len(t.Value)-2], true}
	case tokenOperator:
		return p.operation()
	}
	switch {
	case p.accept("["):
		return &List{At: at, Elements: p.values("]"), Type: p.optionalType()}
	case p.accept("("):
		return p.dag(at)
	case p.accept("{"):
		return &Bits{at, p.values("}")}
	case p.accept("?"):
		return &Unset{at}
	case p.accept("true"):
		return &Int{At: at, Value: 1}
	case p.accept("false"):
		return &Int{At: at}
	}
	p.expected("a value")
	return nil
}

func (p valueParser) adjacentStrings() string {
	first := unquote(p.Next().Value)
	if p.Peek().Type != tokenString {
		return first
	}
	parts := []string{first}
	for p.Peek().Type == tokenString {
		parts = append(parts, unquote(p.Next().Value))
	}
	return strings.Join(parts, "")
}

func (p valueParser) number(t *lexer.Token) *Int {
	n := &Int{At: At(posOf(t))}
	var unsigned uint64
	var err error
	if digits, ok := strings.CutPrefix(t.Value, "0x"); ok {
		unsigned, err = strconv.ParseUint(digits, 16, 64)
	} else if digits, ok := strings.CutPrefix(t.Value, "0b"); ok {
		unsigned, err = strconv.ParseUint(digits, 2, 64)
		n.Width = len(digits)
	} else if t.Value[0] == '-' {
		n.Value, err = strconv.ParseInt(t.Value, 10, 64)
	} else {
		unsigned, err = strconv.ParseUint(strings.TrimPrefix(t.Value, "+"), 10, 64)
	}
	if err != nil {
		p.failAt(t, "this number does not fit in 64 bits")
	}
	n.Value |= int64(unsigned)
	return n
}

// values parses a sequence up to its end. Only a list may end in a comma.
func (p valueParser) values(end string) []Expr {
	var values []Expr
	for more := !p.accept(end); more; more = p.more(end) {
		if end == "]" && p.accept(end) {
			break
		}
		values = append(values, p.value())
	}
	return values
}

func (p valueParser) call(class Name) Call {
	call := Call{At: class.At, Class: class.Text}
	if !p.accept("<") {
		return call
	}
	for more := !p.accept(">"); more; more = p.more(">") {
		first := p.Peek()
		arg := Labelled{Value: p.value()}
		if p.accept("=") {
			switch label := arg.Value.(type) {
			case *Name:
				arg.Label = label.Text
			case *String:
				arg.Label = label.Text
			}
			if arg.Label == "" {
				p.failAt(first, "expected the name of a template argument before '='")
			}
			arg.LabelAt = At(posOf(first))
			arg.Value = p.value()
		}
		call.Args = append(call.Args, arg)
	}
	return call
}

func startsDagOperator(t *lexer.Token) bool {
	switch t.Value {
	case "?", "[", "!cast", "!getdagop":
		return true
	}
	return t.Type == tokenName
}

func (p valueParser) dag(at At) *Dag {
	if !startsDagOperator(p.Peek()) {
		p.expected("the operator of a dag, such as the name of a record")
	}
	dag := &Dag{At: at, Operator: p.labelled()}
	for more := !p.accept(")"); more; more = p.more(")") {
		if t := p.Peek(); t.Type == tokenDagName {
			dag.Args = append(dag.Args, Labelled{Value: &Unset{At(posOf(t))}, Label: p.Next().Value[1:]})
		} else {
			dag.Args = append(dag.Args, p.labelled())
		}
	}
	return dag
}

func (p valueParser) labelled() Labelled {
	part := Labelled{Value: p.value()}
	if p.accept(":") {
		if p.Peek().Type != tokenDagName {
			p.expected("a name that starts with '$'")
		}
		part.Label = p.Next().Value[1:]
	}
	return part
}

func (p valueParser) operation() *Operation {
	t := p.Next()
	op := &Operation{At: At(posOf(t)), Name: t.Value, Type: p.optionalType()}
	p.expect("(")
	if op.Name != "!cond" {
		op.Args = p.values(")")
		return op
	}
	for !p.accept(")") {
		condition := p.value()
		p.expect(":")
		op.Args = append(op.Args, condition, p.value())
		if !p.more(")") {
			break
		}
	}
	return op
}
