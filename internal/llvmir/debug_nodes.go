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

// nodeReader reads metadata by its bytes, and never asks for a token.
type nodeReader struct {
	lexer
	unit *Unit
	// into receives texts and nested nodes. In a body it is nil: they are dropped, and hasDropped is set.
	into       *di.Info
	hasDropped bool
	fields     []di.Field // of the nodes that are being read
	depth      int
	// isEarly is set while nodes may yet be defined. A reference to such a one has the form forward.
	isEarly bool
	dropped []droppedReference
	names   fieldNames
}

func (r *nodeReader) need(c byte) {
	if !r.sees(c) {
		r.lacks("'" + string(c) + "'")
	}
	r.skip(r.withSpace(1))
}

func (r *nodeReader) lacks(what string) { r.fail(r.offset(), "expected %s in the metadata", what) }

func (r *nodeReader) takeWord() string {
	start := r.offset()
	end := pastName(r.src, start)
	r.skipTo(end)
	return r.src[start:end]
}

// forward is the form of a field that holds the number of a node, rather than its ID.
const forward di.Form = math.MaxUint8

// reference reads one that the caller has seen to come.
func (r *nodeReader) reference() di.Field {
	at := r.offset()
	number := r.takeNumbered()
	if id := r.unit.nodes.find(number); id != 0 {
		return di.Field{Form: di.Reference, Value: uint64(id)}
	}
	if !r.isEarly {
		r.undefinedNode(at)
	}
	return di.Field{Form: forward, Value: number}
}

func (r *nodeReader) undefinedNode(at int) {
	r.fail(at, "the metadata '%.40s' is not defined", r.spellingAt(at))
}

// node reads a tuple or a specialized node, and appends its fields to r.fields.
func (r *nodeReader) node() (n di.Node) {
	if r.seesText("distinct ") {
		r.skip(len("distinct "))
	} else if r.sees('d') && r.takeWord() != "distinct" {
		r.lacks("a node")
	}
	start := r.offset()
	if !r.sees('!') || r.seesNode() {
		r.lacks("a node")
	}
	r.skip(1)
	n.Pos = uint32(start + 1)
	r.depth++
	if r.depth > maxNesting {
		r.unsupported(start, "metadata that is nested so deeply")
	}
	switch {
	case r.seesText("DILocation("): // most are
		r.skip(len("DILocation("))
		n.Kind = di.LocationNode
		r.namedFields(&n)
	case r.sees('"'):
		r.quotedText()
	case r.sees('{'):
		r.skip(1)
		n.Kind = di.Tuple
		r.operands('}')
	default:
		n.Kind, n.Tag = nodeNamed(r.takeWord())
		if !r.sees('(') {
			r.lacks("'('")
		}
		switch n.Kind {
		case di.Other:
			r.skipBrackets()
		case di.Expression:
			r.skip(1)
			r.operands(')')
		default:
			r.skip(1)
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
	for more := !r.sees(closer); more; more = r.take(',') {
		operand := r.value()
		r.fields = append(r.fields, operand)
	}
	r.need(closer)
}

func (r *nodeReader) namedFields(n *di.Node) {
	for more := !r.sees(')'); more; {
		var key di.Key
		first, second := r.eight(0), r.eight(8)
		if name := &r.names[fieldHash(first)]; name.starts(first, second) {
			key = name.key
			r.skip(int(name.length))
		} else {
			key = r.fieldName()
		}
		if key == tagKey {
			n.Tag = r.tag()
		} else if key == di.NoKey {
			r.dropValue()
		} else if field := r.value(); field.Form != di.Null {
			field.Key = key
			r.fields = append(r.fields, field)
		}
		if more = r.sees(','); more {
			r.skip(r.withSpace(1))
		}
	}
	r.need(')')
}

// dropValue reads one that does not matter. A node that it names must still be defined.
func (r *nodeReader) dropValue() {
	at := r.offset()
	if field := r.value(); field.Form == forward {
		r.dropped = append(roomy(r.dropped), droppedReference{field.Value, at})
	}
}

type droppedReference struct {
	number uint64
	at     int
}

func (r *nodeReader) tag() dwarf.Tag {
	at := r.offset()
	number := r.value().Number()
	if number == 0 || number > math.MaxUint16 {
		r.unsupported(at, "the tag '"+r.src[at:min(pastName(r.src, at), at+80)]+"'")
	}
	return dwarf.Tag(number)
}

// fieldName reads the colon too.
func (r *nodeReader) fieldName() di.Key {
	first, second := r.eight(0), r.eight(8)
	if name := &r.names[fieldHash(first)^1]; name.starts(first, second) {
		r.skip(int(name.length))
		return name.key
	}
	start := r.offset()
	name := r.takeWord()
	if name == "" {
		r.lacks("the name of a field")
	}
	r.need(':')
	key := keyNamed(name)
	r.names.add(r.src[start:], len(name), key)
	return key
}

func (r *nodeReader) value() di.Field {
	if r.seesNode() {
		return r.reference()
	}
	if number, n := leadingNumber(r.four(0)); n > 0 && (r.ahead(n) == ',' || r.ahead(n) == ')') {
		r.skip(n)
		return di.Field{Form: di.Number, Value: uint64(number)}
	}
	return r.otherValue()
}

func (r *nodeReader) otherValue() di.Field {
	switch c := r.ahead(0); {
	case c == '!' && r.ahead(1) == '"':
		r.skip(1)
		fallthrough
	case c == '"':
		return r.textField(di.Text, r.quotedText())
	case c == '!' || r.seesText("distinct "):
		return r.nested()
	case isDigit(c) || c == '-':
		return r.union(r.integerField(0))
	case nameChars[c]:
		word := r.takeWord()
		if c := r.ahead(0); c == ',' || c == ')' || c == '}' || c == '|' {
			return r.union(namedNumber(word))
		}
		return r.constant(word)
	case c != '<' && c != '[' && c != '{' && c != '%':
		r.lacks("a value")
	}
	r.skipValue()
	return di.Field{}
}

// quotedText reads a string, which the caller has seen to start, and decodes its escapes.
func (r *nodeReader) quotedText() string {
	start := r.offset()
	end := r.closingQuote(start)
	r.skipTo(end + 1)
	return unescape(r.src[start+1 : end])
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
		id := r.unit.nodes.newID(0)
		r.into.Define(id, n, r.fields[first:])
		reference = di.Field{Form: di.Reference, Value: uint64(id)}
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
		if isDigit(r.ahead(0)) {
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
	start := r.offset()
	f := di.Field{Form: di.Number, Bits: bits}
	digits := start
	if r.src[start] == '-' {
		digits++
	}
	var end int
	end, f.Value = pastDigits(r.src, digits)
	if end == digits || nameChars[r.byteAt(end)] {
		r.fail(start, "malformed number")
	}
	r.skipTo(end)
	isNegative := digits > start
	if end-digits > safeDigits || isNegative && bits > 64 {
		return r.largeInteger(r.src[start:end], bits)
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
	c := r.ahead(0)
	end, bits := pastDigits(typ, 1)
	if typ[0] == 'i' && end == len(typ) && bits <= 128 {
		if isDigit(c) || c == '-' {
			return r.integerField(uint8(bits))
		}
		if bits == 1 && (c == 't' || c == 'f') {
			return namedNumber(r.takeWord())
		}
	}
	start := r.offset()
	r.skipValue()
	if typ != "float" && typ != "double" {
		return di.Field{}
	}
	text := strings.TrimSpace(r.src[start:r.offset()])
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
	for depth := 0; ; r.skip(1) {
		switch r.ahead(0) {
		case 0:
			r.lacks("the end of a value")
		case '"':
			r.seek(r.closingQuote(r.offset()))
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
