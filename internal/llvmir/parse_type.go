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
	var t irType
	switch p.tok {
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
		if p.tok == tAddrspace {
			t = p.layout.pointer(p.addressSpace())
		}
		if p.tok == tStar {
			p.fail(p.start, "ptr* is no type; write ptr")
		}
	case tPlainType:
		t = irType(p.number)
		p.next()
	default:
		t = p.compoundType()
	}
	if p.tok == tStar || p.tok == tOpenParen || p.tok == tAddrspace {
		return p.typeSuffixes(t)
	}
	return t
}

func (p *parser) badWidth() {
	if p.number == 0 {
		p.fail(p.start, "an integer has at least one bit")
	}
	p.unsupported(p.start, fmt.Sprintf("an integer of more than %d bits", maxIntWidth))
}

func (p *parser) addressSpace() int {
	p.expect(tAddrspace)
	p.expect(tOpenParen)
	at := p.start
	if p.tok == tString {
		p.unsupported(at, "a named address space")
	}
	space := p.count()
	if space > maxSpace {
		p.unsupported(at, fmt.Sprintf("an address space above %d", maxSpace))
	}
	p.expect(tCloseParen)
	return int(space)
}

// enter and leave guard a recursion.
func (p *parser) enter() {
	p.depth++
	if p.depth > maxNesting {
		p.tooDeep(p.start)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) tooDeep(at int) {
	p.unsupported(at, fmt.Sprintf("nesting deeper than %d", maxNesting))
}

func (p *parser) compoundType() (t irType) {
	p.enter()
	switch p.tok {
	case tLocal:
		named := p.namedType()
		t = named.typ
		p.pointee = named.pointee
		p.next()
	case tOpenBracket:
		p.next()
		count := p.count()
		p.expect(tX)
		t = p.types.literal(&composite{form: arrayForm, count: count, elem: p.memberType()})
		p.expect(tCloseBracket)
	case tOpenBrace:
		t = p.structType(false)
	case tLess:
		p.next()
		if p.tok == tOpenBrace {
			t = p.structType(true)
		} else {
			t = p.vectorType()
		}
		p.expect(tGreater)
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
			p.fail(p.start, "expected a type, but none is named '%s'", p.spellingAt(p.start))
		}
		t := compositeType(p.types.add(composite{name: p.spelling()}))
		u.namedTypes = append(u.namedTypes, namedType{typ: t, firstUse: p.start})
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

func (p *parser) vectorType() irType {
	scalable := p.accept(tVscale)
	if scalable {
		p.expect(tX)
	}
	at := p.start
	lanes := p.count()
	if lanes == 0 {
		p.fail(at, "a vector has at least one lane")
	} else if lanes > maxLanes {
		p.unsupported(at, fmt.Sprintf("a vector of more than %d lanes", maxLanes))
	}
	p.expect(tX)
	at = p.start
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
	at := p.start
	t := p.parseType()
	if t == voidType || t == labelType || t == metadataType || p.types.is(t, functionForm) {
		p.fail(at, "an array or struct cannot hold %s", p.types.spell(t))
	}
	return t
}

// fields reads a struct's fields. They last until the next type is read.
func (p *parser) fields() []irType {
	first := len(p.typeStack)
	p.expect(tOpenBrace)
	for more := p.tok != tCloseBrace; more; more = p.accept(tComma) {
		t := p.memberType()
		p.typeStack = append(p.typeStack, t)
	}
	p.expect(tCloseBrace)
	fields := p.typeStack[first:]
	p.typeStack = p.typeStack[:first]
	return fields
}

func (p *parser) structType(packed bool) irType {
	return p.types.literal(&composite{form: structForm, packed: packed, fields: p.fields()})
}

func (p *parser) typeSuffixes(t irType) irType {
	for {
		switch p.tok {
		case tOpenParen:
			t = p.functionType(t)
		case tStar, tAddrspace:
			space := 0
			if p.tok == tAddrspace {
				space = p.addressSpace()
			}
			if t == voidType || t == labelType || t == metadataType {
				p.fail(p.start, "nothing can point to %s", p.types.spell(t))
			}
			p.expect(tStar)
			t, p.pointee = p.layout.pointer(space), t
		default:
			return t
		}
	}
}

func (p *parser) functionType(result irType) irType {
	p.enter()
	if result == labelType || p.types.is(result, functionForm) {
		p.fail(p.start, "a function cannot return %s", p.types.spell(result))
	}
	first := len(p.typeStack)
	variadic := false
	p.next()
	for more := p.tok != tCloseParen; more; more = p.accept(tComma) {
		variadic = p.accept(tEllipsis)
		if variadic {
			break
		}
		t := p.parameterType()
		p.typeStack = append(p.typeStack, t)
	}
	p.expect(tCloseParen)
	t := p.types.literal(&composite{form: functionForm, elem: result, variadic: variadic, fields: p.typeStack[first:]})
	p.typeStack = p.typeStack[:first]
	p.leave()
	return t
}

func (p *parser) parameterType() irType {
	at := p.start
	t := p.parseType()
	if t == voidType || p.types.is(t, functionForm) {
		p.fail(at, "a parameter cannot have the type %s", p.types.spell(t))
	}
	return t
}

// valueType reads the type of a value that the graph can hold.
func (p *parser) valueType() irType {
	at := p.start
	t := p.parseType()
	if !t.isSimple() {
		p.checkAggregate(t, at)
	}
	return t
}
