package llvmir

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// addressSum is an address under construction. Constants are added last, where
// addressing modes find them, and what all lanes share is computed once.
type addressSum struct {
	word           prim.Type
	scalar, vector dag.Value // either may be missing
	constant       int64
	lanes          int // 0 for a scalar result
}

// accessedType reads the types of a load or getelementptr: "T, ptr" or, from before 2015, just "T*".
func (p *parser) accessedType(h *head) {
	at := p.offset()
	first := p.parseType()
	h.namesAccessed = p.takeComma()
	if h.namesAccessed {
		h.accessed = first
		at = p.offset()
		h.typ = p.parseType()
	} else {
		h.accessed = p.pointee
		h.typ = first
		if !first.isPointer() || h.accessed == voidType {
			p.lacksMark(',')
		}
	}
	if !h.typ.isPointer() {
		p.wrongType(at, "a pointer", h.typ)
	}
}

// skipAddressFlags moves past the promises of a getelementptr.
func (p *parser) skipAddressFlags() {
	if p.seesText("inbounds nuw ") {
		p.skip(len("inbounds nuw "))
	}
	for p.seesText("in") || p.seesText("nu") {
		switch k := p.peek(); {
		case k == tInrange:
			p.skipAttribute()
		case k == tInbounds || k == tFlag && prim.Flags(p.number) == prim.NUW:
			p.skipKeyword()
		default:
			return
		}
	}
}

func (p *parser) addressHead(h *head) (typeAt int) {
	p.skipKeyword()
	p.skipAddressFlags()
	p.openOperands()
	typeAt = p.offset()
	p.accessedType(h)
	if h.typ.prim().Width() > 64 {
		p.unsupported(typeAt, "getelementptr on a pointer of more than 64 bits")
	}
	return typeAt
}

func (p *parser) getElementPtr(h *head, at int) operand {
	g, t, pointer := p.g, h.accessed, h.typ
	p.newSyntax = p.newSyntax || h.namesAccessed
	sum := addressSum{word: pointer.prim().Elem()}
	base := p.value(pointer)
	if pointer.isVector() {
		sum.vector = base
		sum.lanes = pointer.prim().Lanes()
	} else {
		sum.scalar = base
	}
	for first := true; p.takeComma(); first = false {
		if p.seesText("in") {
			p.accept(tInrange)
		}
		t = p.index(&sum, t, first, at)
	}
	if sum.lanes == 0 {
		return operand{pointer, g.Offset(sum.scalar, sum.constant)}
	}
	result := pointer.vector(sum.lanes)
	if sum.scalar == 0 {
		return operand{result, g.Offset(sum.vector, sum.constant)}
	}
	v := g.Op(op.Splat, result.prim(), g.Offset(sum.scalar, sum.constant))
	if sum.vector != 0 {
		v = g.Op(op.Add, result.prim(), v, sum.vector)
	}
	return operand{result, v}
}

// index reads an index into t, or over an array of t if it is the first, and returns the type that it leads to.
func (p *parser) index(sum *addressSum, t irType, first bool, typeAt int) irType {
	g, at := p.g, p.offset()
	indexType := p.parseType()
	if !indexType.isInt() {
		p.wrongType(at, "an integer", indexType)
	}
	lanes := indexType.prim().Lanes()
	if indexType.isVector() {
		if sum.lanes != 0 && sum.lanes != lanes {
			p.fail(at, "expected %d lanes, found %d", sum.lanes, lanes)
		}
		sum.lanes = lanes
	}
	var v dag.Value
	var n int64
	known, local := false, p.sees('%')
	if !local && indexType.isSmallInt() { // most indices need no node
		var number uint64
		number, known = p.takeInteger()
		spare := (64 - indexType.prim().Width()) & 63
		n = int64(number) << spare >> spare
	}
	if !known {
		v = p.value(indexType)
		n, known = g.Sint(v)
	}
	switch {
	case first:
	case t.isVector():
		t = t.elem()
	case p.types.is(t, arrayForm):
		t = p.types.at(t).elem
	case p.types.is(t, structForm):
		c := p.laidOut(t, typeAt)
		if local || !known || uint64(n) >= uint64(len(c.fields)) {
			p.fail(at, "expected the number of a field of %s", p.types.spell(t))
		}
		sum.constant += c.places[n].offset
		return c.fields[n]
	case p.types.is(t, foreignForm):
		p.unsupported(typeAt, "the type "+p.types.spell(t))
	default:
		p.fail(at, "%s has no members", p.types.spell(t))
	}
	size, _ := p.sizeOf(t, typeAt)
	if known {
		sum.constant += n * size
	} else if size != 0 {
		sum.addScaled(g, v, size)
	}
	return t
}

func (s *addressSum) addScaled(g *dag.Graph, index dag.Value, size int64) {
	t := g.Type(index).WithElem(s.word)
	index = g.Resize(index, t, op.SignBits)
	switch shift := bits.TrailingZeros64(uint64(size)); {
	case size == 1:
	case size == 1<<shift && shift < t.Width():
		index = g.Op(op.Shl, t, index, g.Int(t, int64(shift)))
	default:
		index = g.Op(op.Mul, t, index, g.Int(t, size))
	}
	sum := &s.scalar
	if t.IsVector() {
		sum = &s.vector
	}
	if *sum != 0 {
		index = g.Op(op.Add, t, *sum, index)
	}
	*sum = index
}
