package llvmir

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/memorder"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// address reads a pointer with its type.
func (p *parser) address() operand {
	if p.seesText("ptr %") {
		p.skip(len("ptr "))
		return operand{p.pointer, p.value(p.pointer)}
	}
	at := p.offset()
	t := p.parseType()
	if !t.isScalarPointer() {
		p.wrongType(at, "a pointer", t)
	}
	return operand{t, p.value(t)}
}

// volatile reads the keyword, if it comes next.
func (p *parser) volatile() dag.Access {
	if p.sees('v') && p.accept(tVolatile) {
		return dag.Volatile
	}
	return 0
}

// usualAlignment moves past a comma and an alignment of one digit, and returns that. It returns zero if none comes next.
func (l *lexer) usualAlignment() int {
	const before, powersOfTwo = len(", align "), 1<<1 | 1<<2 | 1<<4 | 1<<8
	digit := l.ahead(before) - '0'
	if !l.seesText(", align ") || uint16(powersOfTwo)>>digit&1 == 0 || wordChars[l.ahead(before+1)] {
		return 0
	}
	l.skip(before + 1)
	return int(digit)
}

// access reads the alignment of an access to a value of type t, if it has one.
func (p *parser) access(t irType, address operand, at int) dag.Access {
	align := p.usualAlignment()
	if align == 0 && p.takeComma() {
		align = p.alignment()
	}
	if align == 0 {
		_, natural := p.sizeOf(t, at)
		align = int(natural)
	}
	return dag.NewAccess(t.prim(), align).WithSpace(address.typ.space())
}

// accessHead reads the keywords of a load or a store.
func (p *parser) accessHead(h *head) {
	p.skipKeyword()
	h.isAtomic = p.sees('a') && p.accept(tAtomic)
	h.access = p.volatile()
}

func (p *parser) loadHead(h *head) (typeAt int) {
	p.accessHead(h)
	typeAt = p.offset()
	p.accessedType(h)
	p.checkValueType(h.accessed, typeAt)
	if h.typ.isVector() {
		p.wrongType(typeAt, "a pointer", h.typ)
	}
	return typeAt
}

func (p *parser) load(h *head, at int) operand {
	g, t, properties := p.g, h.accessed, h.access
	p.newSyntax = p.newSyntax || h.namesAccessed
	address := p.first(h)
	if h.isAtomic {
		properties |= p.accessScope()
		ordering := p.ordering(memorder.Release)
		a := p.atomicAccess(t, address, at) | properties
		v := g.Make(op.AtomicLoad, a.Type(), 0, uint64(a), address.value, g.Bits(prim.I8, ordering))
		return operand{t, g.Op(op.Bitcast, t.prim(), v)}
	}
	a := p.access(t, address, at) | properties
	if p.sees(',') {
		attached := p.attachments()
		if attached.invariant && properties == 0 {
			a |= dag.Invariant
		}
		if attached.nonTemporal && t.isSimple() {
			if v := p.loadNonTemporal(a, address.value); v != 0 {
				return operand{t, v}
			}
		}
	}
	if t.isSimple() {
		return operand{t, g.Load(a, address.value)}
	}
	return operand{t, p.assemble(t, func(_ int, l leaf) dag.Value {
		return g.Load(a.Part(l.typ.prim(), l.offset), g.Offset(address.value, l.offset))
	})}
}

func (p *parser) storeHead(h *head) (typeAt int) {
	p.accessHead(h)
	typeAt = p.offset()
	h.typ = p.parseType()
	return typeAt
}

func (p *parser) store(h *head, at int) {
	g, properties := p.g, h.access
	x := operand{typ: h.typ}
	// Zeroing a large aggregate needs no value for each of its leaves.
	const manyLeaves = 16
	clears := x.typ.isComposite() && p.peek() == tZero && p.laidOut(x.typ, at).leaves > manyLeaves
	if clears {
		p.next()
		p.need(',')
	} else {
		p.checkValueType(x.typ, at)
		x.value = p.valueAndComma(x.typ)
	}
	address := p.address()
	if h.isAtomic {
		properties |= p.accessScope()
		ordering := p.ordering(memorder.Acquire)
		a := p.atomicAccess(x.typ, address, at) | properties
		g.Make(op.AtomicStore, prim.Void, 0, uint64(a), g.Op(op.Bitcast, a.Type(), x.value), address.value, g.Bits(prim.I8, ordering))
		return
	}
	switch a := p.access(x.typ, address, at) | properties; {
	case x.typ.isSimple():
		if p.attachments().nonTemporal && p.storeNonTemporal(a, x.value, address.value) {
			return
		}
		g.Make(op.Store, prim.Void, 0, uint64(a), x.value, address.value)
	case clears:
		g.Make(op.Memset, prim.Void, 0, uint64(a), address.value, g.Bits(prim.I8, 0), g.Int(address.typ.prim(), p.types.at(x.typ).size))
	default:
		for i, l := range p.leaves(x.typ) {
			g.Store(a.Part(l.typ.prim(), l.offset), p.part(x, i), g.Offset(address.value, l.offset))
		}
	}
}

func (p *parser) allocaHead(h *head) (typeAt int) {
	p.skipKeyword()
	if k := p.peek(); k == tTypeAttribute || k == tParamAttribute {
		p.unsupported(p.offset(), "the attribute '"+p.spelling()+"'")
	}
	typeAt = p.offset()
	h.typ = p.parseType()
	return typeAt
}

func (p *parser) alloca(h *head, at int) operand {
	g, word, content := p.g, p.g.Module.Pointer, h.typ
	p.refuseAttribute(p.function.attributes.refused.withStackVariables, at-int(h.typeAt))
	size, natural := p.sizeOf(content, at)
	t := p.pointer
	align := p.usualAlignment()
	count := dag.Value(0)
	for p.takeComma() {
		switch {
		case p.peek() == tAlign:
			align = p.alignment()
		case p.peek() == tAddrspace:
			t = p.layout.pointer(p.addressSpace())
		case count == 0:
			count = g.Resize(p.typedIf(irType.isScalarInt, "an integer").value, word, op.ZeroBits)
		default:
			p.missing(tAlign)
		}
	}
	if align == 0 {
		align = int(natural)
	} else if align > 1<<30 {
		p.unsupported(at, "an alloca aligned to more than 2^30 bytes")
	}
	n, fixed := uint64(1), true
	if count != 0 {
		n, fixed = g.Uint(count)
	}
	over, bytes := bits.Mul64(n, uint64(size))
	var v dag.Value
	switch {
	case !fixed:
		sum := addressSum{word: word}
		sum.addScaled(g, count, max(size, 1))
		v = g.Op(op.DynamicAlloca, word, sum.scalar, g.Int(prim.I32, int64(align)))
	case over != 0 || bytes > maxSize:
		p.tooLarge(at)
	case p.block == entryBlock:
		v = g.NewSlot(module.Slot{Size: max(int64(bytes), 1), Align: align, Role: p.slotRole(content, n)})
	default:
		v = g.Op(op.DynamicAlloca, word, g.Bits(word, max(bytes, 1)), g.Int(prim.I32, int64(align)))
	}
	return operand{t, g.Resize(v, t.prim(), op.ZeroBits)}
}

func (p *parser) vaArg() operand {
	p.next()
	list := p.address()
	p.need(',')
	at := p.offset()
	t := p.valueType()
	if !t.isSimple() {
		p.unsupported(at, "va_arg of an aggregate")
	}
	return operand{t, p.g.Op(op.VaArg, t.prim(), list.value)}
}

// scope reads which threads an atomic operation concerns. Any scope but one thread counts as the whole system.
func (p *parser) scope() uint64 {
	if p.peek() != tSyncScope {
		return memorder.SystemScope
	}
	name := p.spelling()
	p.next()
	if name == "syncscope" {
		p.need('(')
		name = p.stringLiteral()
		p.need(')')
	}
	if name == "singlethread" {
		return memorder.ThreadScope
	} else if p.isGroupScope(name) {
		return memorder.GroupScope
	}
	return memorder.SystemScope
}

func (p *parser) ordering(forbidden uint64) uint64 {
	if p.peek() != tOrdering {
		p.expected("an ordering")
	}
	ordering := p.number
	if ordering&forbidden != 0 {
		p.fail(p.offset(), "this instruction cannot be '%s'", p.spelling())
	}
	p.next()
	return ordering
}

// atomicAccess reads the alignment of an atomic operation, and describes it as one on an integer.
func (p *parser) atomicAccess(t irType, address operand, at int) dag.Access {
	width := t.prim().Bits()
	if width < 8 || bits.OnesCount(uint(width)) != 1 {
		p.fail(at, "an atomic operation needs a scalar or vector whose size is a power of two, not %s", p.types.spell(t))
	} else if width > maxIntWidth {
		p.unsupported(at, "an atomic operation on "+t.String())
	}
	if p.takeComma() && p.alignment() < width/8 {
		p.unsupported(at, "an atomic operation that is aligned to less than its size")
	}
	return dag.NewAccess(prim.Int(width), width/8).WithSpace(address.typ.space())
}

func (p *parser) fence() {
	p.next()
	scope := p.scope()
	at := p.offset()
	ordering := p.ordering(0)
	if ordering == memorder.Relaxed {
		p.fail(at, "a fence cannot be '%s'", p.spellingAt(at))
	}
	p.effect(op.Fence, p.g.Bits(prim.I8, ordering), p.g.Bits(prim.I8, scope))
}

func (p *parser) cmpxchg() operand {
	g := p.g
	p.next()
	if p.spelling() == "weak" {
		p.next()
	}
	properties := p.volatile()
	address := p.address()
	p.need(',')
	at := p.offset()
	expected := p.typed()
	if !expected.typ.isScalarInt() && !expected.typ.isScalarPointer() {
		p.wrongType(at, "an integer or a pointer", expected.typ)
	}
	p.need(',')
	v := p.typedAs(expected.typ)
	properties |= p.accessScope()
	ordering := p.ordering(0)
	// Until 2014 there was one ordering, and the result was only the old value.
	paired := p.peek() == tOrdering
	if paired {
		ordering = min(ordering|p.ordering(memorder.Release), memorder.SequentiallyConsistent)
	}
	a := p.atomicAccess(expected.typ, address, at) | properties | p.atomicPromises()
	old := g.Make(op.Cmpxchg, a.Type(), 0, uint64(a), address.value, expected.value, v, g.Bits(prim.I8, ordering))
	if !paired {
		return operand{expected.typ, old}
	}
	t := p.types.pair(expected.typ, boolType)
	p.laidOut(t, at)
	return operand{t, p.pair(old, g.Op(op.Eq, prim.I1, old, expected.value))}
}

type atomicUpdate struct {
	name string
	code op.Code
}

var atomicUpdates = []atomicUpdate{
	{"xchg", op.AtomicSwap}, {"add", op.AtomicAdd}, {"sub", op.AtomicSub}, {"and", op.AtomicAnd}, {"nand", op.AtomicNand},
	{"or", op.AtomicOr}, {"xor", op.AtomicXor}, {"max", op.AtomicSmax}, {"min", op.AtomicSmin},
	{"umax", op.AtomicUmax}, {"umin", op.AtomicUmin}, {"uinc_wrap", op.AtomicUincWrap}, {"udec_wrap", op.AtomicUdecWrap},
	{"usub_cond", op.AtomicUsubCond}, {"usub_sat", op.AtomicUsubSat}, {"fadd", op.AtomicFadd}, {"fsub", op.AtomicFsub},
	{"fmax", op.AtomicMaxnum}, {"fmin", op.AtomicMinnum}, {"fmaximum", op.AtomicMaximum}, {"fminimum", op.AtomicMinimum},
}

func (p *parser) atomicRMW() operand {
	g := p.g
	p.next()
	properties := p.volatile()
	name := p.spelling()
	i := slices.IndexFunc(atomicUpdates, func(u atomicUpdate) bool { return u.name == name })
	if i < 0 {
		p.expected("an atomic operation")
	}
	code := atomicUpdates[i].code
	floats := name[0] == 'f'
	p.next()
	address := p.address()
	p.need(',')
	at := p.offset()
	x := p.typed()
	if floats && !x.typ.isFloat() {
		p.wrongType(at, "a float", x.typ)
	} else if !floats && code != op.AtomicSwap && !x.typ.isScalarInt() {
		p.wrongType(at, "an integer", x.typ)
	}
	properties |= p.accessScope()
	ordering := g.Bits(prim.I8, p.ordering(0))
	a := p.atomicAccess(x.typ, address, at) | properties | p.atomicPromises()
	if floats {
		a = a.WithType(x.typ.prim())
	}
	old := g.Make(code, a.Type(), 0, uint64(a), address.value, g.Op(op.Bitcast, a.Type(), x.value), ordering)
	return operand{x.typ, g.Op(op.Bitcast, x.typ.prim(), old)}
}
