package llvmir

import (
	"errors"
	"math/big"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/floattext"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// operand is a value with its type in the IR. An aggregate's value is the index of its first leaf in parser.parts.
type operand struct {
	typ   irType
	value dag.Value
}

// typed reads a type and a value.
func (p *parser) typed() operand {
	at := p.offset()
	t := p.parseType()
	p.checkValueType(t, at)
	return operand{t, p.value(t)}
}

// typedAs reads a type, which must be t, and a value.
func (p *parser) typedAs(t irType) dag.Value {
	p.expectType(t)
	return p.value(t)
}

func (p *parser) expectType(want irType) {
	at := p.offset()
	if t := p.parseType(); t != want {
		p.wrongType(at, p.types.spell(want), t)
	}
}

func (p *parser) wrongType(at int, want string, found irType) {
	p.fail(at, "expected %s, found %s", want, p.types.spell(found))
}

// value reads a value of a type that checkValueType accepts.
func (p *parser) value(t irType) dag.Value { return p.readValue(t, false) }

// valueAndComma reads the comma after it too.
func (p *parser) valueAndComma(t irType) dag.Value { return p.readValue(t, true) }

func (p *parser) readValue(t irType, comma bool) (v dag.Value) {
	if !p.sees('%') {
		v = p.constant(t)
	} else if number, n := leadingNumber(p.four(1)); p.isShort(n) && p.isAtHand(number, t) {
		v = p.numberedLocals[number].value
		if comma && p.seesTextAt(1+n, ", ") {
			p.skip(n + len("%, "))
			return v
		}
		p.skip(1 + n)
	} else {
		v = p.useLocal(t)
	}
	if comma {
		p.need(',')
	}
	return v
}

// onlyConstant reads a value where the IR allows no local, not even one that has folded to a constant.
func (p *parser) onlyConstant(t irType) dag.Value {
	if p.sees('%') {
		p.expected("a constant")
	}
	return p.value(t)
}

func (p *parser) constant(t irType) dag.Value {
	if t.isSmallInt() {
		if bits, ok := p.takeInteger(); ok {
			return p.g.Bits(t.prim(), bits)
		}
	}
	return p.otherConstant(t)
}

func (p *parser) otherConstant(t irType) (v dag.Value) {
	g, at := p.g, p.offset()
	fits := true
	switch p.peek() {
	case tGlobal:
		id := p.symbol()
		if declared := p.unit.globals[id].typ; !t.isScalarPointer() || declared != voidType && declared != t {
			p.fail(at, "'%s' has the type %s, not %s", p.spellingAt(at), max(declared, p.pointer), p.types.spell(t))
		}
		v = g.Resize(g.Address(id), t.prim(), op.ZeroBits)
	case tNull:
		fits = t.isScalarPointer()
		if fits {
			v = g.Bits(t.prim(), 0)
		}
	case tBoolean:
		v = g.Bits(prim.I1, p.number)
		fits = t == boolType
	case tInteger, tWord:
		fits = t.isScalarInt()
		if fits {
			v = p.wideInteger(t.prim())
		}
	case tFloat:
		fits = t.isFloat() && !t.isVector()
		if fits {
			v = g.Const(t.prim(), p.floatLiteral(t))
		}
	case tZero:
		v = p.fill(t, func(t prim.Type) dag.Value { return g.Bits(t, 0) })
	case tUndef:
		v = p.fill(t, g.Undef)
	case tPoison:
		v = p.fill(t, g.Poison)
	default:
		p.enter()
		p.inConstant++
		v = p.compoundConstant(t)
		p.inConstant--
		p.leave()
		return v
	}
	if !fits {
		p.notOfType(t)
	}
	p.next()
	return v
}

func (p *parser) notOfType(t irType) { p.expected("a value of type " + p.types.spell(t)) }

// wideInteger converts the current token, which may be decimal or start with u0x or s0x.
func (p *parser) wideInteger(t prim.Type) dag.Value {
	text, base := p.spelling(), 10
	if p.peek() == tInteger && len(text) <= safeDigits {
		return p.g.Int(t, int64(p.number))
	}
	signed := strings.HasPrefix(text, "s0x")
	if signed || strings.HasPrefix(text, "u0x") {
		text = text[len("u0x"):]
		base = 16
	}
	if len(text) > maxIntWidth {
		p.fail(p.offset(), "the number is too large")
	}
	n, ok := new(big.Int).SetString(text, base)
	if !ok {
		p.notOfType(irType(t))
	}
	if signed && n.Sign() > 0 { // its highest set bit is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return p.g.Const(t, prim.FromBig(t, n))
}

// floatLiteral converts the current token.
func (p *parser) floatLiteral(t irType) prim.Scalar {
	s, err := floattext.Parse(t.prim(), p.spelling())
	if errors.Is(err, floattext.ErrInexact) {
		p.fail(p.offset(), "a %s cannot hold %s exactly", t, p.spellingAt(p.offset()))
	} else if err != nil {
		p.notOfType(t)
	}
	return s
}

func (p *parser) compoundConstant(t irType) dag.Value {
	g, at := p.g, p.offset()
	switch {
	case p.startsExpression():
		x := p.expression()
		if x.typ != t {
			p.wrongType(at, p.types.spell(t), x.typ)
		}
		return x.value
	case p.peek() == tForeignConstant || p.peek() == tExtractValue || p.peek() == tInsertValue:
		p.unsupported(at, "the constant '"+p.spelling()+"'")
	case p.peek() == tBlockAddress && t.isScalarPointer():
		id := p.blockAddress()
		if number := p.unit.globals[id].label; number != 0 {
			return g.Int(t.prim(), number)
		}
		return g.Resize(g.Address(id), t.prim(), op.ZeroBits)
	case p.peek() == tSameAddress:
		p.next()
		if p.peek() == tGlobal {
			return p.constant(t)
		}
	case p.peek() == tSplat && t.isVector():
		p.next()
		p.need('(')
		lane := p.typedAs(t.elem())
		p.need(')')
		return g.Op(op.Splat, t.prim(), lane)
	case p.peek() == tLess && t.isVector():
		return p.vectorConstant(t)
	case t.isComposite():
		return p.aggregateConstant(t)
	}
	p.notOfType(t)
	return 0
}

func (p *parser) vectorConstant(t irType) dag.Value {
	at := p.offset()
	first := len(p.valueStack)
	p.next()
	for more := true; more; more = p.takeComma() {
		lane := p.typedAs(t.elem())
		p.valueStack = append(p.valueStack, lane)
	}
	p.need('>')
	lanes := p.valueStack[first:]
	p.valueStack = p.valueStack[:first]
	if len(lanes) != t.prim().Lanes() {
		p.fail(at, "expected %d lanes, found %d", t.prim().Lanes(), len(lanes))
	}
	return p.g.Op(op.Build, t.prim(), lanes...)
}

func (p *parser) aggregateConstant(t irType) dag.Value {
	first := p.newParts()
	at := p.offset()
	if p.peek() == tC {
		bytes := appendUnescaped(nil, p.byteString(t))
		p.checkLength(t, len(bytes), at)
		for _, b := range bytes {
			p.parts = append(p.parts, p.g.Bits(prim.I8, uint64(b)))
		}
		return first
	}
	p.members(t, func(member irType, _ int64) {
		// The leaves of a member that is an aggregate land in the right place by themselves.
		v := p.value(member)
		if member.isSimple() {
			p.parts = append(p.parts, v)
		}
	})
	return first
}

// byteString reads c"..." and returns its text, which still has its escapes.
func (p *parser) byteString(t irType) string {
	if !p.types.is(t, arrayForm) || p.types.at(t).elem != irType(prim.I8) {
		p.notOfType(t)
	}
	p.next()
	if p.peek() != tString {
		p.expected("a string")
	}
	text := p.src[p.from:p.to]
	p.next()
	return text
}

func (p *parser) checkLength(t irType, length, at int) {
	if want := p.types.at(t).count; int64(length) != want {
		p.fail(at, "expected %d bytes, found %d", want, length)
	}
}

// members reads the brackets, commas and types of an array or struct constant, and leaves each value to read.
func (p *parser) members(t irType, read func(member irType, offset int64)) {
	p.enter()
	at := p.offset()
	c := p.laidOut(t, at)
	count := c.count
	member := c.elem
	fields := c.fields
	places := c.places
	packed := c.packed
	opening, closing := byte('['), byte(']')
	stride := int64(0)
	if c.form == structForm {
		count = int64(len(fields))
		opening, closing = '{', '}'
	} else {
		stride, _ = p.sizeOf(member, at)
	}
	if packed && !p.take('<') || !p.take(opening) {
		p.notOfType(t)
	}
	for i := range count {
		if p.sees(closing) {
			p.fail(p.offset(), "%s needs %d values, not %d", p.types.spell(t), count, i)
		} else if i > 0 {
			p.need(',')
		}
		offset := i * stride
		if opening == '{' {
			member = fields[i]
			offset = places[i].offset
		}
		p.expectType(member)
		read(member, offset)
	}
	p.need(closing)
	if packed {
		p.need('>')
	}
	p.leave()
}

func (p *parser) startsExpression() bool {
	switch p.peek() {
	case tGetElementPtr, tCast, tPtrToInt, tIntToPtr, tAddrSpaceCast, tIntBinary, tFloatBinary, tFneg,
		tIcmp, tFcmp, tSelect, tExtractElement, tInsertElement, tShuffleVector:
		return true
	}
	return false
}

// expression reads a constant expression. The functions that read instructions do
// the work: inside a constant they expect parentheses, and a type before each operand.
func (p *parser) expression() operand {
	p.inConstant++
	var h head
	at := p.offset()
	p.readHead(&h)
	x := p.instruction(&h, at)
	p.need(')')
	p.inConstant--
	return x
}

// openOperands comes between an operation's keywords and its operands.
func (p *parser) openOperands() {
	if p.inConstant > 0 {
		p.need('(')
	}
}

// secondOperand reads a value of the first operand's type.
func (p *parser) secondOperand(t irType) dag.Value {
	if p.inConstant > 0 {
		return p.typedAs(t)
	}
	return p.value(t)
}
