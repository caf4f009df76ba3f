package llvmir

// With -g most of a module is metadata, whose few forms need none of the lexer's keywords. So it has a reader of its own.

import (
	"debug/dwarf"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	di "github.com/tdgen/tdgen/internal/core/debuginfo"
)

// nodeReader reads metadata byte by byte. Its lexer serves for spaces, strings and faults.
type nodeReader struct {
	lexer
	at   int
	unit *Unit
	// into receives texts and nested nodes. In a body it is nil: they are dropped, and hasDropped is set.
	into       *di.Info
	hasDropped bool
	fields     []di.Field // of the nodes that are being read
	depth      int
}

// peek returns the next byte that is no space, or zero at the end.
func (r *nodeReader) peek() byte {
	for uint(r.at) < uint(len(r.src)) {
		c := r.src[r.at]
		if !isSpace[c] {
			return c
		}
		r.at = r.pastSpaces(r.at)
	}
	return 0
}

func (r *nodeReader) take(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.at++
	return true
}

func (r *nodeReader) need(c byte) {
	if !r.take(c) {
		r.lacks("'" + string(c) + "'")
	}
}

func (r *nodeReader) lacks(what string) { r.fail(r.at, "expected %s in the metadata", what) }

func (r *nodeReader) takeWord() string {
	r.peek()
	start := r.at
	r.at = pastName(r.src, start)
	return r.src[start:r.at]
}

// atReference reports whether a number after "!" comes next.
func (r *nodeReader) atReference() bool { return r.peek() == '!' && isDigit(r.byteAt(r.at+1)) }

func (r *nodeReader) reference() di.ID {
	if !r.atReference() {
		r.lacks("the number of a node")
	}
	end, number := pastDigits(r.src, r.at+1)
	id := r.unit.nodes.find(number)
	if id == 0 {
		r.fail(r.at, "the metadata '%.40s' is not defined", r.src[r.at:end])
	}
	r.at = end
	return id
}

// node reads a tuple or a specialized node, and appends its fields to r.fields.
func (r *nodeReader) node() (n di.Node) {
	if r.peek() == 'd' && r.takeWord() != "distinct" {
		r.lacks("a node")
	}
	r.need('!')
	start := r.at - 1
	n.Pos = uint32(start + 1)
	r.depth++
	if r.depth > maxNesting {
		r.unsupported(start, "metadata that is nested so deeply")
	}
	switch r.peek() {
	case '"':
		r.quotedText()
	case '{':
		r.at++
		n.Kind = di.Tuple
		r.operands('}')
	default:
		n.Kind, n.Tag = nodeNamed(r.takeWord())
		r.need('(')
		switch n.Kind {
		case di.Other:
			r.open(r.src, r.at-1)
			r.at = r.pastBrackets()
		case di.Expression:
			r.operands(')')
		default:
			r.namedFields(&n)
		}
	}
	if n.Kind == di.TypeNode && n.Tag == 0 {
		r.fail(start, "this type needs a tag")
	}
	r.depth--
	return n
}

func (r *nodeReader) operands(closer byte) {
	for more := r.peek() != closer; more; more = r.take(',') {
		operand := r.value()
		r.fields = append(r.fields, operand)
	}
	r.need(closer)
}

func (r *nodeReader) namedFields(n *di.Node) {
	keys := debugKeys()
	for more := r.peek() != ')'; more; more = r.take(',') {
		name := r.takeWord()
		if name == "" {
			r.lacks("the name of a field")
		}
		r.need(':')
		r.peek()
		at := r.at
		field := r.value()
		field.Key = keys[name]
		switch {
		case name == "tag" && (field.Number() == 0 || field.Number() > math.MaxUint16):
			r.unsupported(at, "the tag '"+r.src[at:min(pastName(r.src, at), at+80)]+"'")
		case name == "tag":
			n.Tag = dwarf.Tag(field.Value)
		case field.Key != di.NoKey && field.Form != di.Null:
			r.fields = append(r.fields, field)
		}
	}
	r.need(')')
}

func (r *nodeReader) value() di.Field {
	switch c := r.peek(); {
	case r.atReference():
		return di.Field{Form: di.Reference, Value: uint64(r.reference())}
	case c == '!' && r.byteAt(r.at+1) == '"':
		r.at++
		fallthrough
	case c == '"':
		return r.textField(di.Text, r.quotedText())
	case c == '!' || c == 'd' && strings.HasPrefix(r.src[r.at:], "distinct "):
		return r.nested()
	case isDigit(c) || c == '-':
		return r.union(r.integerField(0))
	case nameChars[c]:
		word := r.takeWord()
		if c := r.peek(); c == ',' || c == ')' || c == '}' || c == '|' {
			return r.union(namedNumber(word))
		}
		return r.constant(word)
	case c != '<' && c != '[' && c != '{' && c != '%':
		r.lacks("a value")
	}
	r.skipValue()
	return di.Field{}
}

func (r *nodeReader) quotedText() string {
	start := r.at + 1
	r.at = r.closingQuote(r.at) + 1
	return unescape(r.src[start : r.at-1])
}

func (r *nodeReader) textField(form di.Form, text string) di.Field {
	if r.into == nil {
		return di.Field{}
	}
	return di.Field{Form: form, Value: r.into.NewText(text)}
}

func (r *nodeReader) nested() (reference di.Field) {
	first := len(r.fields)
	n := r.node()
	if r.into == nil {
		r.hasDropped = true
	} else {
		reference = di.Field{Form: di.Reference, Value: uint64(r.into.Add(n, r.fields[first:]...))}
	}
	r.fields = r.fields[:first]
	return reference
}

// namedNumber takes an unknown word for null, since each release of LLVM brings more flags.
func namedNumber(word string) di.Field {
	if n, known := debugWords()[word]; known {
		return di.Field{Form: di.Number, Value: n}
	}
	if strings.HasPrefix(word, "DW_OP_") {
		return di.Field{Form: di.Number, Value: di.UnknownOperation}
	}
	return di.Field{}
}

// union reads the flags that follow a first one.
func (r *nodeReader) union(first di.Field) di.Field {
	for r.take('|') {
		var next di.Field
		if isDigit(r.peek()) {
			next = r.integerField(0)
		} else {
			next = namedNumber(r.takeWord())
		}
		first = di.Field{Form: di.Number, Value: first.Number() | next.Number()}
	}
	return first
}

// integerField reads an integer of some bits, which are zero if it states no type.
func (r *nodeReader) integerField(bits uint8) di.Field {
	start := r.at
	f := di.Field{Form: di.Number, Bits: bits}
	digits := start
	if r.src[start] == '-' {
		digits++
	}
	r.at, f.Value = pastDigits(r.src, digits)
	if r.at == digits || nameChars[r.byteAt(r.at)] {
		r.fail(start, "malformed number")
	}
	isNegative := digits > start
	if r.at-digits > safeDigits || isNegative && bits > 64 {
		return r.largeInteger(r.src[start:r.at], bits)
	}
	if isNegative {
		f.Form = di.Negative
		f.Value = -f.Value
	}
	return f
}

// largeInteger returns null for one of more than 128 bits.
func (r *nodeReader) largeInteger(text string, bits uint8) di.Field {
	const widest, longest = 128, 40
	if len(text) > longest {
		return di.Field{}
	}
	n, _ := new(big.Int).SetString(text, 10)
	switch {
	case n.IsUint64():
		return di.Field{Form: di.Number, Bits: bits, Value: n.Uint64()}
	case n.IsInt64() && bits <= 64:
		return di.Field{Form: di.Negative, Bits: bits, Value: uint64(n.Int64())}
	case n.BitLen() > widest:
		return di.Field{}
	}
	bytes := n.Mod(n, new(big.Int).Lsh(big.NewInt(1), widest)).FillBytes(make([]byte, widest/8))
	slices.Reverse(bytes)
	return r.textField(di.Wide, string(bytes))
}

// constant reads what follows the first word of a type. Only integers, floats and doubles matter.
func (r *nodeReader) constant(typ string) di.Field {
	c := r.peek()
	end, bits := pastDigits(typ, 1)
	if typ[0] == 'i' && end == len(typ) && bits <= 128 {
		if isDigit(c) || c == '-' {
			return r.integerField(uint8(bits))
		}
		if bits == 1 && (c == 't' || c == 'f') {
			return namedNumber(r.takeWord())
		}
	}
	start := r.at
	r.skipValue()
	if typ != "float" && typ != "double" {
		return di.Field{}
	}
	text := strings.TrimSpace(r.src[start:r.at])
	x, err := strconv.ParseFloat(text, 64)
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex {
		var n uint64
		n, err = strconv.ParseUint(digits, 16, 64)
		x = math.Float64frombits(n)
	}
	switch {
	case err != nil:
		return di.Field{}
	case typ == "float":
		return di.Field{Form: di.Float, Bits: 32, Value: uint64(math.Float32bits(float32(x)))}
	}
	return di.Field{Form: di.Float, Bits: 64, Value: math.Float64bits(x)}
}

// skipValue moves up to the comma or the bracket that ends a value.
func (r *nodeReader) skipValue() {
	for depth := 0; ; r.at++ {
		switch r.peek() {
		case 0:
			r.lacks("the end of a value")
		case '"':
			r.at = min(r.find(r.at+1, '"'), len(r.src)-1)
		case '(', '[', '{', '<':
			depth++
		case ')', ']', '}', '>':
			if depth == 0 {
				return
			}
			depth--
		case ',':
			if depth == 0 {
				return
			}
		}
	}
}
