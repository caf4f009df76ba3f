package prove

// Fast-math flags let an operation of the source be computed in other forms:
//
//	contract   a*b + c   is fma(a, b, c), and likewise with a difference; both operations need the flag
//	reassoc    (a + b) + c   is a + (b + c) or b + (a + c), and likewise with products; both need the flag
//	arcp       a / b   is a * (1 / b)
//	afn        pow(a, 0.5)   is sqrt(a), if nsz and ninf hold too
//
// The source may take whichever suits the result. A search among them would cost a quantifier over
// floats, so it takes the form that the result has computed, if there is one.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
)

// form is a primitive with its operands.
type form struct {
	op   prim.Op
	args []value
}

// relax returns a form of t that the result has computed too, or else its plain value.
func (s *side) relax(t *model.Term, plain value, f *frame) value {
	v := value{plain.typ, slices.Clone(plain.lanes)}
	for _, other := range s.formsOf(t, plain.typ, f) {
		for i := range v.lanes {
			if l, ok := s.computedLane(other, i); ok {
				l.poison = s.Any(l.poison, plain.lanes[i].poison)
				l.anyZero = plain.lanes[i].anyZero
				v.lanes[i] = l
			}
		}
	}
	return v
}

// computedLane returns a lane of a form if the result has it, perhaps with its operands commuted.
func (s *side) computedLane(f form, i int) (lane, bool) {
	var x []lane
	for _, a := range f.args {
		x = append(x, a.lanes[i])
	}
	for range min(len(x), 2) {
		var bits []*node
		for _, l := range x {
			bits = append(bits, l.bits)
		}
		if raw := s.Op(f.op, bits...); s.payloads[raw] != nil && raw.ID < s.resultNodes {
			return s.primitive(f.op, f.args[0].typ, 0, x), true
		}
		if len(x) > 1 {
			x[0], x[1] = x[1], x[0]
		}
	}
	return lane{}, false
}

// formsOf lists the other forms of t. Each has one operand, or its first two commute.
func (s *side) formsOf(t *model.Term, typ prim.Type, f *frame) (forms []form) {
	add := func(o prim.Op, args ...value) { forms = append(forms, form{o, args}) }
	arg := func(of *model.Term, i int) value { return s.eval(of.Args[i], f) }
	negated := func(v value) value { return s.named("fneg", typ, v) }
	if t.Is("fdiv") && t.Flags&prim.Reciprocal != 0 {
		add(prim.Fmul, arg(t, 0), s.named("fdiv", typ, s.number(typ, 1), arg(t, 1)))
	}
	const likeSqrt = prim.Approximate | prim.NoSignedZeros | prim.NoInfs
	if t.Is("fpow") && t.Flags&likeSqrt == likeSqrt {
		half := s.Const(prim.Fdiv.Of(prim.Number(typ, 1), prim.Number(typ, 2)))
		if !slices.ContainsFunc(arg(t, 1).lanes, func(l lane) bool { return l.bits != half }) {
			add(prim.Sqrt, arg(t, 0))
		}
	}
	for i, inner := range t.Args {
		shared := t.Flags & inner.Flags
		fuses := shared&prim.Contract != 0 && inner.Is("fmul")
		switch {
		case fuses && t.Is("fadd"):
			add(prim.Fma, arg(inner, 0), arg(inner, 1), arg(t, 1-i))
		case fuses && t.Is("fsub") && i == 0:
			add(prim.Fma, arg(inner, 0), arg(inner, 1), negated(arg(t, 1)))
		case fuses && t.Is("fsub"):
			add(prim.Fma, negated(arg(inner, 0)), arg(inner, 1), arg(t, 0))
		case shared&prim.Reassociate != 0 && inner.Op == t.Op && (t.Is("fadd") || t.Is("fmul")):
			for j := range inner.Args {
				add(t.Op.Prim, arg(inner, j), s.apply(t.Op, typ, 0, arg(inner, 1-j), arg(t, 1-i)))
			}
		}
	}
	return forms
}

// power gives pow its exact value where the exponent is -1, 0, 1 or 2. Of others it knows only that it is a function.
func (s *side) power(base, exponent value) value {
	t := base.typ.Elem()
	v := value{typ: base.typ}
	for i := range base.lanes {
		x, n := uniform(t, base.lanes[i]), uniform(t, exponent.lanes[i])
		one := s.number(t, 1)
		result := value{t, s.uninterpreted("fpow", t, []value{x, n})}
		for j, exact := range []value{s.named("fdiv", t, one, x), one, s.named("fmul", t, x, one), s.named("fmul", t, x, x)} {
			result = s.either(s.Op(prim.Eq, n.lanes[0].bits, s.number(t, int64(j-1)).lanes[0].bits), exact, result)
		}
		l := result.lanes[0]
		l.poison = s.Any(x.lanes[0].poison, n.lanes[0].poison)
		v.lanes = append(v.lanes, l)
	}
	return v
}
