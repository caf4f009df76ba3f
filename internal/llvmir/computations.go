package llvmir

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func (p *parser) negate() operand {
	p.next()
	flags := p.flags(fastMath)
	p.openOperands()
	x := p.typedIf(irType.isFloat, "a float")
	return operand{x.typ, p.g.Make(op.Fneg, x.typ.prim(), flags&fastMath, 0, x.value)}
}

// typeIf reads a type that passes a test.
func (p *parser) typeIf(test func(irType) bool, want string) irType {
	at := p.offset()
	t := p.valueType()
	if !test(t) {
		p.wrongType(at, want, t)
	}
	return t
}

// typedIf reads a value after it too.
func (p *parser) typedIf(test func(irType) bool, want string) operand {
	t := p.typeIf(test, want)
	return operand{t, p.value(t)}
}

func (p *parser) flags(allowed prim.Flags) (flags prim.Flags) {
	for ; p.peek() == tFlag; p.skipKeyword() {
		flags |= prim.Flags(p.number)
		if flags&^allowed != 0 {
			p.fail(p.offset(), "this instruction cannot be '%s'", p.spelling())
		}
	}
	return flags
}

// allowedFlags returns the flags that an instruction may have in the IR.
func allowedFlags(code op.Code) prim.Flags {
	switch code {
	case op.Add, op.Sub, op.Mul, op.Shl, op.Trunc:
		return prim.NSW | prim.NUW
	case op.Udiv, op.Sdiv, op.Lshr, op.Ashr:
		return prim.Exact
	case op.Or:
		return prim.Disjoint
	case op.Zext, op.Uitofp:
		return prim.NonNeg
	case op.Fadd, op.Fsub, op.Fmul, op.Fdiv, op.Frem, op.Fneg, op.Fpext, op.Fptrunc:
		return fastMath
	}
	return 0
}

// graphFlags drops the flags that nodes do not have.
func graphFlags(flags prim.Flags) prim.Flags {
	return flags &^ sameSign
}

func (p *parser) binaryHead(h *head) {
	h.code = op.Code(p.number)
	p.skipKeyword()
	h.flags = p.flags(allowedFlags(h.code))
	p.openOperands()
	if h.kind == tFloatBinary {
		h.typ = p.typeIf(irType.isFloat, "a float")
	} else {
		h.typ = p.typeIf(irType.isInt, "an integer")
	}
}

func (p *parser) binary(h *head) operand {
	code, flags, t := h.code, h.flags, h.typ
	a := p.valueAndComma(t)
	b := p.secondOperand(t)
	if code == op.Fdiv && p.unit.options.Wave != nil {
		return operand{t, p.divideOnWaves(flags, operand{t, a}, operand{t, b})}
	}
	if code == op.Fsub { // before fneg existed, negation was spelt so
		if bits, ok := p.g.Uint(a); ok && bits == 1<<(t.prim().Width()-1) {
			return operand{t, p.g.Make(op.Fneg, t.prim(), flags, 0, b)}
		}
	}
	return operand{t, p.g.Make(code, t.prim(), flags, 0, a, b)}
}

// floatPredicateShift is where a predicate's token has the operation on floats.
const floatPredicateShift = 16

func (p *parser) comparisonHead(h *head) {
	floats := h.kind == tFcmp
	allowed := sameSign
	shift := 0
	if floats {
		allowed = fastMath
		shift = floatPredicateShift
	}
	p.skipKeyword()
	h.flags = graphFlags(p.flags(allowed))
	k := p.peek()
	h.code = op.Code(p.number >> shift)
	if floats && k == tBoolean {
		h.code = op.Const
		h.holds = p.number != 0
	} else if k != tPredicate || h.code == op.Invalid {
		p.expected("a comparison")
	}
	p.skipKeyword()
	p.openOperands()
	if floats {
		h.typ = p.typeIf(irType.isFloat, "a float")
	} else {
		h.typ = p.typeIf(func(t irType) bool { return t.prim().IsInt() }, "an integer or a pointer")
	}
}

func (p *parser) compare(h *head) operand {
	a := p.valueAndComma(h.typ)
	b := p.secondOperand(h.typ)
	result := h.typ.prim().Bool()
	switch {
	case h.code != op.Const:
		return operand{irType(result), p.g.Make(h.code, result, h.flags, 0, a, b)}
	case h.holds:
		return operand{irType(result), p.g.Bits(result, 1)}
	}
	return operand{irType(result), p.g.Bits(result, 0)}
}

func (p *parser) castHead(h *head) {
	h.code = op.Code(p.number)
	p.skipKeyword()
	h.flags = p.flags(allowedFlags(h.code))
	p.openOperands()
	h.typ = p.valueType()
}

func (p *parser) cast(h *head, at int) operand {
	g, which, code := p.g, h.kind, h.code
	x := p.first(h)
	p.needTo()
	t := p.valueType()
	if !canCast(which, code, x.typ, t) {
		p.fail(at, "%s cannot turn %s into %s", p.spellingAt(at), p.types.spell(x.typ), p.types.spell(t))
	}
	switch {
	case x.typ.prim() == t.prim():
		return operand{t, x.value}
	case which == tAddrSpaceCast:
		return operand{t, p.castSpace(x, t, at)}
	case which != tCast:
		return operand{t, g.Resize(x.value, t.prim(), op.ZeroBits)}
	}
	return operand{t, g.Make(code, t.prim(), h.flags, 0, x.value)}
}

// needTo moves past that keyword.
func (l *lexer) needTo() {
	if l.seesText("to ") {
		l.skip(len("to "))
	} else {
		l.expect(tTo)
	}
}

func canCast(which kind, code op.Code, from, to irType) bool {
	a, b := from.prim(), to.prim()
	switch {
	case !from.isSimple() || !to.isSimple():
		return false
	case code == op.Bitcast && (from.isPointer() || to.isPointer()):
		return from.elem() == to.elem() && a.Lanes() == b.Lanes()
	case code == op.Bitcast:
		return a.Bits() == b.Bits()
	case !a.SameShape(b):
		return false
	case which == tPtrToInt:
		return from.isPointer() && to.isInt()
	case which == tIntToPtr:
		return from.isInt() && to.isPointer()
	case which == tAddrSpaceCast:
		return from.isPointer() && to.isPointer() && from != to
	}
	switch code {
	case op.Trunc:
		return from.isInt() && to.isInt() && a.Wider(b)
	case op.Zext, op.Sext:
		return from.isInt() && to.isInt() && b.Wider(a)
	case op.Fptrunc:
		return from.isFloat() && to.isFloat() && a.Wider(b)
	case op.Fpext:
		return from.isFloat() && to.isFloat() && b.Wider(a)
	case op.Fptosi, op.Fptoui:
		return from.isFloat() && to.isInt()
	}
	return from.isInt() && to.isFloat()
}

func (p *parser) selectHead(h *head) (typeAt int) {
	p.skipKeyword()
	h.flags = p.flags(fastMath)
	p.openOperands()
	typeAt = p.offset()
	h.typ = p.valueType()
	return typeAt
}

func (p *parser) choose(h *head, at int) operand {
	g, flags := p.g, h.flags
	condition := operand{h.typ, p.valueAndComma(h.typ)}
	a := operand{typ: p.valueType()}
	a.value = p.valueAndComma(a.typ)
	b := operand{a.typ, p.typedAs(a.typ)}
	choosesLanes := a.typ.isVector() && condition.typ == irType(a.typ.prim().Bool())
	if condition.typ != boolType && !choosesLanes {
		p.wrongType(at, "a condition for "+p.types.spell(a.typ), condition.typ)
	}
	if !a.typ.isSimple() && p.inConstant > 0 {
		p.unsupported(at, "a constant select of aggregates")
	}
	if always, known := g.Uint(condition.value); known {
		return [...]operand{b, a}[always]
	}
	if !a.typ.isFloat() {
		flags = 0
	}
	if !a.typ.isSimple() {
		condition.value = p.freeze(condition.value) // all leaves come from one side
	}
	return operand{a.typ, p.assemble(a.typ, func(i int, l leaf) dag.Value {
		t := l.typ.prim()
		c := condition.value
		if t.IsVector() && condition.typ == boolType {
			c = g.Op(op.Splat, t.Bool(), c)
		}
		return g.Make(op.Select, t, flags, 0, c, p.part(a, i), p.part(b, i))
	})}
}

func (p *parser) freeze(v dag.Value) dag.Value { return p.g.Op(op.Freeze, p.g.Type(v), v) }

func (p *parser) extract(v dag.Value, lane int) dag.Value {
	return p.g.Op(op.Extract, p.g.Type(v).Elem(), v, p.g.Int(prim.I32, int64(lane)))
}

// element reads extractelement or insertelement.
func (p *parser) element(h *head) operand {
	g := p.g
	inserts := h.kind == tInsertElement
	vector := p.first(h)
	t := vector.typ.elem()
	lane := dag.Value(0)
	p.need(',')
	if inserts {
		t, lane = vector.typ, p.typedAs(t)
		p.need(',')
	}
	// Cutting the index can only turn poison into a value.
	index := g.Resize(p.typedIf(irType.isScalarInt, "an integer").value, prim.I32, op.ZeroBits)
	switch n, known := g.Uint(index); {
	case g.IsConstant(index) && (!known || n >= uint64(vector.typ.prim().Lanes())):
		return operand{t, g.Poison(t.prim())}
	case inserts:
		return operand{t, g.Op(op.Insert, t.prim(), vector.value, lane, index)}
	}
	return operand{t, g.Op(op.Extract, t.prim(), vector.value, index)}
}

func (p *parser) shuffleVector(h *head) operand {
	g := p.g
	a := p.first(h)
	p.need(',')
	b := p.typedAs(a.typ)
	p.need(',')
	at := p.offset()
	mask := operand{typ: p.valueType()}
	mask.value = p.onlyConstant(mask.typ)
	if !mask.typ.isVector() || mask.typ.elem() != irType(prim.I32) || !g.IsConstant(mask.value) {
		p.fail(at, "a shuffle's mask must be a constant vector of i32")
	}
	lanes := mask.typ.prim().Lanes()
	for i := range lanes {
		if index := g.Lane(mask.value, i); index.Bits() >= uint64(2*a.typ.prim().Lanes()) {
			p.fail(at, "the operands have no lane %d", index.Int())
		}
	}
	t := a.typ.vector(lanes)
	if from := a.typ.prim(); lanes > from.Lanes() && (from.Lanes() == 3 || from.Elem() == prim.I1) {
		mask.value = p.padWithUndef(mask.value, from.Lanes())
	}
	return operand{t, g.Op(op.Shuffle, t.prim(), a.value, b, mask.value)}
}

// padWithUndef turns the poison indices of a mask into undef, from a lane on. Clang pads vectors of three lanes
// or of bits with poison, and then treats the whole as one number. LLVM lets the other lanes survive that.
func (p *parser) padWithUndef(mask dag.Value, first int) dag.Value {
	g := p.g
	indices := g.Lanes(mask)
	for i := first; i < len(indices); i++ {
		if indices[i].State == prim.Poison {
			indices[i] = prim.Undefined(prim.I32, prim.Undef)
		}
	}
	return g.ConstLanes(g.Type(mask), indices)
}
