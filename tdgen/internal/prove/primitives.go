package prove

import (
	"math/big"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/prove/formula"
)

type node = formula.Node

// lane is a scalar, or one lane of a vector.
type lane struct {
	bits, poison *node
	// anyNaN says that any NaN will do if bits is one, and anyZero the same of the two zeros.
	anyNaN, anyZero *node
}

type value struct {
	typ   prim.Type
	lanes []lane
}

func (q *query) lane(bits, poison *node) lane {
	return lane{bits, poison, q.Bool(false), q.Bool(false)}
}

func (q *query) defined(bits *node) lane { return q.lane(bits, q.Bool(false)) }

// primitive computes one lane of type t, and notes undefined behaviour in s.
func (s *side) primitive(o prim.Op, t prim.Type, flags prim.Flags, x []lane) lane {
	width := t.Width()
	a := x[0].bits
	b := x[len(x)-1].bits
	poison := s.Bool(false)
	var operands []*node
	for _, operand := range x {
		poison = s.Any(poison, operand.poison)
		operands = append(operands, operand.bits)
	}
	var bits *node
	switch o {
	case prim.Select:
		pick := func(p, q *node) *node { return s.Op(prim.Select, a, p, q) }
		return lane{pick(x[1].bits, b), s.Any(x[0].poison, pick(x[1].poison, x[2].poison)), pick(x[1].anyNaN, x[2].anyNaN), pick(x[1].anyZero, x[2].anyZero)}
	case prim.Freeze:
		return s.defined(s.settle(x[0]))
	case prim.Anyext:
		bits = s.Join(s.Slice(s.choose(width), a.Width, width-a.Width), a)
	case prim.Bswap, prim.Bitreverse:
		step := map[prim.Op]int{prim.Bswap: min(8, width), prim.Bitreverse: 1}[o]
		for bits = s.Slice(a, 0, step); bits.Width+step <= width; {
			bits = s.Join(bits, s.Slice(a, bits.Width, step))
		}
		bits = s.Resize(prim.Zext, width, bits)
	case prim.Trunc, prim.Zext, prim.Sext, prim.Fpext, prim.Fptrunc, prim.Fptosi, prim.Fptoui, prim.Sitofp, prim.Uitofp:
		bits = s.Convert(o, width, a)
	default:
		bits = s.Op(o, operands...)
	}
	if o >= prim.Fadd {
		return s.floatResult(o, t, flags, operands, s.lane(bits, poison))
	}
	if o >= prim.Udiv && o <= prim.Srem {
		s.undefinedIf(s.Any(x[1].poison, s.Op(prim.Eq, b, s.Int(width, 0))))
	}
	if o == prim.Sdiv || o == prim.Srem {
		s.undefinedIf(s.All(s.Op(prim.Eq, b, s.Int(width, -1)), s.Any(x[0].poison, s.Op(prim.Eq, a, s.signBit(width)))))
	}
	if o >= prim.Shl && o <= prim.Ashr {
		poison = s.Any(poison, s.Not(s.Op(prim.Ult, b, s.Int(width, int64(width)))))
	}
	return s.lane(bits, s.Any(poison, s.breaksPromise(o, flags, a, b, bits)))
}

func (q *query) signBit(width int) *node {
	return q.Const(prim.FromBig(prim.Int(width), new(big.Int).Lsh(big.NewInt(1), uint(width-1))))
}

func (q *query) breaksPromise(o prim.Op, flags prim.Flags, a, b, result *node) *node {
	wraps := func(extend, undoShift prim.Op) *node {
		exact := a.Width + 1
		if o == prim.Mul {
			exact = 2 * a.Width
		}
		wide := func(x *node) *node { return q.Convert(extend, exact, x) }
		switch o {
		case prim.Add, prim.Sub, prim.Mul:
			return q.Differ(q.Op(o, wide(a), wide(b)), wide(result))
		case prim.Shl:
			return q.Differ(q.Op(undoShift, result, b), a)
		case prim.Trunc:
			return q.Differ(q.Convert(extend, a.Width, result), a)
		}
		return q.Bool(false)
	}
	broken, zero := q.Bool(false), q.Int(a.Width, 0)
	if flags&prim.NSW != 0 {
		broken = wraps(prim.Sext, prim.Ashr)
	}
	if flags&prim.NUW != 0 {
		broken = q.Any(broken, wraps(prim.Zext, prim.Lshr))
	}
	switch {
	case flags&prim.Exact != 0 && (o == prim.Udiv || o == prim.Sdiv):
		return q.Differ(q.Op(o+prim.Urem-prim.Udiv, a, b), zero)
	case flags&prim.Exact != 0 && (o == prim.Lshr || o == prim.Ashr):
		return q.Differ(q.Op(prim.Shl, result, b), a)
	case flags&prim.Disjoint != 0 && o == prim.Or:
		return q.Differ(q.Op(prim.And, a, b), zero)
	case flags&prim.NonNeg != 0 && o == prim.Zext:
		return q.Op(prim.Slt, a, zero)
	}
	return broken
}

func floatType(width int) prim.Type { return prim.AFloat + prim.Type(width) }

func (q *query) isNaN(bits *node) *node {
	return q.Op(prim.Ult, q.infinity(bits.Width), q.magnitude(bits))
}

func (q *query) magnitude(bits *node) *node { return q.Slice(bits, 0, bits.Width-1) }

func (q *query) infinity(width int) *node {
	t := floatType(width)
	return q.magnitude(q.Const(prim.Fdiv.Of(prim.Number(t, 1), prim.Number(t, 0))))
}

func (s *side) floatResult(o prim.Op, t prim.Type, flags prim.Flags, operands []*node, result lane) lane {
	floats := operands
	if o == prim.Sitofp || o == prim.Uitofp {
		a := operands[0]
		if o == prim.Uitofp && flags&prim.NonNeg != 0 {
			return s.lane(result.bits, s.Any(result.poison, s.Op(prim.Slt, a, s.Int(a.Width, 0))))
		}
		return result
	}
	if t.IsFloat() {
		// Which NaN comes out is up to the processor. The same operation gives the same one.
		raw := result.bits
		if s.payloads[raw] == nil {
			s.payloads[raw] = s.Op(prim.Or, s.Var(raw.Width, false), s.Const(formula.QuietNaN(raw.Width)))
		}
		result.bits = s.Op(prim.Select, s.isNaN(raw), s.payloads[raw], raw)
		result.anyNaN = s.Bool(true)
		result.anyZero = s.Bool(flags&prim.NoSignedZeros != 0)
		floats = append(floats, raw)
	}
	for _, f := range floats {
		result.poison = s.Any(result.poison, s.isExcluded(f, flags))
	}
	if o == prim.Fptosi || o == prim.Fptoui {
		result.poison = s.Any(result.poison, s.Not(s.fitsInteger(operands[0], t.Width(), o == prim.Fptosi)))
	}
	return result
}

func (q *query) fitsInteger(x *node, width int, signed bool) *node {
	t, magnitudeBits := floatType(x.Width), width
	if signed {
		magnitudeBits--
	}
	limit := prim.Uitofp.To(t, prim.FromBig(prim.Int(width+1), new(big.Int).Lsh(big.NewInt(1), uint(magnitudeBits))))
	least := prim.Number(t, 0)
	if signed {
		least = prim.Fsub.Of(least, limit)
	}
	isFinite := q.Op(prim.Ult, q.magnitude(x), q.infinity(x.Width))
	return q.All(isFinite, q.Op(prim.Folt, x, q.Const(limit)), q.Not(q.Op(prim.Folt, q.Op(prim.Ftrunc, x), q.Const(least))))
}

// withFloatFlags applies the promises about floats to an operation that is no primitive.
func (q *query) withFloatFlags(v value, flags prim.Flags, args []value) value {
	if flags == 0 {
		return v
	}
	result := value{typ: v.typ}
	for i, l := range v.lanes {
		for _, a := range append(args[:len(args):len(args)], v) {
			if a.typ.IsFloat() && a.typ.SameShape(v.typ) {
				l.poison = q.Any(l.poison, q.isExcluded(a.lanes[i].bits, flags))
			}
		}
		l.anyZero = q.Any(l.anyZero, q.Bool(flags&prim.NoSignedZeros != 0 && v.typ.IsFloat()))
		result.lanes = append(result.lanes, l)
	}
	return result
}

func (q *query) isExcluded(f *node, flags prim.Flags) *node {
	return q.Any(q.All(q.Bool(flags&prim.NoNaNs != 0), q.isNaN(f)),
		q.All(q.Bool(flags&prim.NoInfs != 0), q.Op(prim.Eq, q.magnitude(f), q.infinity(f.Width))))
}
