package llvmir

import (
	"fmt"
	"math/bits"

	"github.com/tdgen/tdgen/runtime/prim"
)

// namedType is what %name stands for: a struct or, in old IR, any type.
type namedType struct {
	typ, pointee irType
	defined      bool
	firstUse     int
}

// parseType reads any type. A typed pointer gives the same type as ptr, and leaves
// what it points to in p.pointee, which the spellings from before 2015 need.
func (p *parser) parseType() irType {
	// Nine types in ten are one of these.
	var t irType
	length := len("ptr")
	switch {
	case p.seesText("ptr"):
		t = p.pointer
		p.pointee = voidType
	case p.seesText("i64"):
		t = irType(prim.I64)
	case p.seesText("i32"):
		t = irType(prim.I32)
	case p.seesText("i8"):
		t, length = irType(prim.I8), len("i8")
	case p.seesText("i1 "):
		t, length = boolType, len("i1")
	case p.seesText("i16"):
		t = irType(prim.I16)
	default:
		return p.anyType()
	}
	switch after := p.ahead(length); {
	case after == ' ':
		p.skip(length + 1)
	case wordChars[after]:
		return p.anyType()
	default:
		p.skip(length)
	}
	if startsSuffix[p.ahead(0)] {
		return p.afterType(t, t == p.pointer)
	}
	return t
}

var startsSuffix = [256]bool{'*': true, '(': true, 'a': true}

// afterType reads what may follow the first word of a type, or the rest of it.
func (p *parser) afterType(t irType, isPtr bool) irType {
	if isPtr && p.seesAddressSpace() {
		t = p.layout.pointer(p.addressSpace())
	}
	if isPtr && p.sees('*') {
		p.fail(p.offset(), "ptr* is no type; write ptr")
	}
	if p.sees('*') || p.sees('(') || p.seesAddressSpace() {
		return p.typeSuffixes(t)
	}
	return t
}

func (p *parser) anyType() irType {
	var t irType
	k := starts[p.ahead(0)]
	if k == tInvalid {
		k = p.peek()
	}
	switch k {
	case tIntType:
		if p.number-1 >= maxIntWidth {
			p.badWidth()
		}
		t = irType(prim.Int(int(p.number)))
		p.next()
	case tPtr:
		t = p.pointer
		p.pointee = voidType
		p.next()
	case tPlainType:
		t = irType(p.number)
		p.skipKeyword()
	default:
		t = p.compoundType(k)
	}
	if startsSuffix[p.ahead(0)] {
		return p.afterType(t, k == tPtr)
	}
	return t
}

func (p *parser) badWidth() {
	if p.number == 0 {
		p.fail(p.offset(), "an integer has at least one bit")
	}
	p.unsupported(p.offset(), fmt.Sprintf("an integer of more than %d bits", maxIntWidth))
}

func (l *lexer) seesAddressSpace() bool { return l.seesText("ad") && l.peek() == tAddrspace }

func (p *parser) addressSpace() int {
	p.expect(tAddrspace)
	p.need('(')
	at := p.offset()
	if p.peek() == tString {
		p.unsupported(at, "a named address space")
	}
	space := p.count()
	if space > maxSpace {
		p.unsupported(at, fmt.Sprintf("an address space above %d", maxSpace))
	}
	p.need(')')
	return int(space)
}

// enter and leave guard a recursion.
func (p *parser) enter() {
	p.depth++
	if p.depth > maxNesting {
		p.tooDeep(p.offset())
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) tooDeep(at int) {
	p.unsupported(at, fmt.Sprintf("nesting deeper than %d", maxNesting))
}

func (p *parser) compoundType(k kind) (t irType) {
	p.enter()
	switch k {
	case tLocal:
		p.scanName()
		named := p.namedType()
		t = named.typ
		p.pointee = named.pointee
		p.next()
	case tOpenBracket:
		p.skip(1)
		count := p.count()
		p.times()
		t = p.types.literal(&composite{form: arrayForm, count: count, elem: p.memberType()})
		p.need(']')
	case tOpenBrace:
		t = p.structType(false)
	case tLess:
		p.skip(1)
		if p.sees('{') {
			t = p.structType(true)
		} else {
			t = p.vectorType()
		}
		p.need('>')
	case tForeignType:
		t = p.foreignType(p.spelling(), int64(p.number))
		p.next()
	case tTarget:
		p.next()
		p.skipBrackets()
		t = p.foreignType("target(...)", 0)
	case tLabelType:
		t = labelType
		p.next()
	case tMetadata:
		t = metadataType
		p.next()
	default:
		p.expected("a type")
	}
	p.leave()
	return t
}

// namedType looks up the current token. Outside bodies a struct may be named before it is defined.
func (p *parser) namedType() *namedType {
	u, n := p.unit, p.name()
	index := u.typeNames.get(n)
	if index == 0 {
		if p.function != nil {
			p.fail(p.offset(), "expected a type, but none is named '%s'", p.spellingAt(p.offset()))
		}
		t := compositeType(p.types.add(composite{name: p.spelling()}))
		u.namedTypes = append(u.namedTypes, namedType{typ: t, firstUse: p.offset()})
		index = int32(len(u.namedTypes))
		u.typeNames.add(n, index)
	}
	return &u.namedTypes[index-1]
}

// foreignType stands for a type that declarations and structs may name. A size of zero is unknown.
func (p *parser) foreignType(name string, size int64) irType {
	c := composite{form: foreignForm, name: name}
	if size > 0 {
		c.size = 1 << bits.Len64(uint64(size-1))
		c.align = c.size
	}
	return p.types.literal(&c)
}

// times moves past the x of an array or a vector.
func (p *parser) times() {
	if p.seesText("x ") {
		p.skip(len("x "))
	} else {
		p.expect(tX)
	}
}

func (p *parser) vectorType() irType {
	scalable := p.sees('v') && p.accept(tVscale)
	if scalable {
		p.times()
	}
	at := p.offset()
	lanes := p.count()
	if lanes == 0 {
		p.fail(at, "a vector has at least one lane")
	} else if lanes > maxLanes {
		p.unsupported(at, fmt.Sprintf("a vector of more than %d lanes", maxLanes))
	}
	p.times()
	at = p.offset()
	elem := p.parseType()
	switch {
	case scalable:
		return p.foreignType(fmt.Sprintf("<vscale x %d x %s>", lanes, p.types.spell(elem)), 0)
	case p.types.is(elem, foreignForm) && p.types.at(elem).name[0] != '<':
		return p.foreignType(fmt.Sprintf("<%d x %s>", lanes, p.types.spell(elem)), lanes*p.types.at(elem).size)
	case !elem.isSimple() || elem.isVector():
		p.fail(at, "a vector cannot hold %s", p.types.spell(elem))
	}
	return elem.vector(int(lanes))
}

// memberType reads the type of a field or element.
func (p *parser) memberType() irType {
	at := p.offset()
	t := p.parseType()
	if t == voidType || t == labelType || t == metadataType || p.types.is(t, functionForm) {
		p.fail(at, "an array or struct cannot hold %s", p.types.spell(t))
	}
	return t
}

// fields reads a struct's fields. They last until the next type is read.
func (p *parser) fields() []irType {
	first := len(p.typeStack)
	p.need('{')
	for more := !p.sees('}'); more; more = p.takeComma() {
		t := p.memberType()
		p.typeStack = append(p.typeStack, t)
	}
	p.need('}')
	fields := p.typeStack[first:]
	p.typeStack = p.typeStack[:first]
	return fields
}

func (p *parser) structType(packed bool) irType {
	return p.types.literal(&composite{form: structForm, packed: packed, fields: p.fields()})
}

func (p *parser) typeSuffixes(t irType) irType {
	for {
		switch p.peek() {
		case tOpenParen:
			t = p.functionType(t)
		case tStar, tAddrspace:
			space := 0
			if p.peek() == tAddrspace {
				space = p.addressSpace()
			}
			if t == voidType || t == labelType || t == metadataType {
				p.fail(p.offset(), "nothing can point to %s", p.types.spell(t))
			}
			p.need('*')
			t, p.pointee = p.layout.pointer(space), t
		default:
			return t
		}
	}
}

func (p *parser) functionType(result irType) irType {
	p.enter()
	if result == labelType || p.types.is(result, functionForm) {
		p.fail(p.offset(), "a function cannot return %s", p.types.spell(result))
	}
	first := len(p.typeStack)
	variadic := false
	p.next()
	for more := !p.sees(')'); more; more = p.takeComma() {
		variadic = p.sees('.') && p.accept(tEllipsis)
		if variadic {
			break
		}
		at := p.offset()
		t := p.parseType()
		p.checkParameterType(t, at)
		p.typeStack = append(p.typeStack, t)
	}
	p.need(')')
	t := p.types.literal(&composite{form: functionForm, elem: result, variadic: variadic, fields: p.typeStack[first:]})
	p.typeStack = p.typeStack[:first]
	p.leave()
	return t
}

func (p *parser) checkParameterType(t irType, at int) {
	if t == voidType || p.types.is(t, functionForm) {
		p.fail(at, "a parameter cannot have the type %s", p.types.spell(t))
	}
}

// valueType reads the type of a value that the graph can hold.
func (p *parser) valueType() irType {
	at := p.offset()
	t := p.parseType()
	if !t.isSimple() {
		p.checkAggregate(t, at)
	}
	return t
}
