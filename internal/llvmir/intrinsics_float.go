package llvmir

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

var floatIntrinsics = []intrinsic{
	{"is.fpclass", "mfk", 0, classify}, {"canonicalize", "ff", 0, canonicalize},
	{"fptosi.sat", "jf", op.Fptosi, saturate}, {"fptoui.sat", "jf", op.Fptoui, saturate},
	{"minimumnum", "fff", op.Minimum, preferNumber}, {"maximumnum", "fff", op.Maximum, preferNumber},
	{"pow", "fff", op.Fpow, power}, {"atan2", "fff", 0, mathRoutine},
	{"powi", "ffn", 0, integerPower}, {"ldexp", "ffj", 0, scaleByPower},
	{"frexp", ".f", 0, splitFloat}, {"modf", ".f", 0, splitFloat}, {"sincos", ".f", 0, sineAndCosine},
	{"lround", "jf", 0, roundToInteger("llround")}, {"llround", "jf", 0, roundToInteger("llround")},
	{"lrint", "jf", 0, roundToInteger("llrint")}, {"llrint", "jf", 0, roundToInteger("llrint")},
	{"sin", "ff", 0, mathRoutine}, {"cos", "ff", 0, mathRoutine}, {"tan", "ff", 0, mathRoutine},
	{"asin", "ff", 0, mathRoutine}, {"acos", "ff", 0, mathRoutine}, {"atan", "ff", 0, mathRoutine},
	{"sinh", "ff", 0, mathRoutine}, {"cosh", "ff", 0, mathRoutine}, {"tanh", "ff", 0, mathRoutine},
	{"exp", "ff", 0, mathRoutine}, {"exp2", "ff", 0, mathRoutine}, {"exp10", "ff", 0, mathRoutine},
	{"log", "ff", 0, mathRoutine}, {"log2", "ff", 0, mathRoutine}, {"log10", "ff", 0, mathRoutine},
}

func (p *parser) float(t prim.Type, f float64) dag.Value {
	return p.g.Const(t, prim.Float(t, f))
}

// inLibrary returns the type in which C's library computes with a scalar t.
func inLibrary(t prim.Type) prim.Type {
	if t.IsFloat() && prim.F32.Wider(t) {
		return prim.F32
	}
	return t
}

// mathName returns the name that C gives a function on the floats of a call's first argument.
func (p *parser) mathName(name string, c *callSite) string {
	x := p.arguments[0].typ.elem()
	t := inLibrary(x.prim())
	for _, row := range slices.Backward(p.unit.options.MathSuffixes) {
		if row.Type == t {
			return name + row.Suffix
		}
	}
	if t == prim.F32 {
		return name + "f"
	}
	if t != prim.F64 {
		p.unsupported(c.at, "llvm."+c.intrinsic.name+" on "+x.String())
	}
	return name
}

// callMath calls a routine of one or two scalars, with narrow floats widened.
func (p *parser) callMath(name string, result irType, args ...operand) dag.Value {
	var wide [2]operand
	for i, x := range args {
		t := inLibrary(x.typ.prim())
		wide[i] = operand{x.typ.withPrim(t), p.toWidth(x.value, t)}
	}
	v := p.callRoutine(name, irType(inLibrary(result.prim())), wide[:len(args)]...)
	return p.toWidth(v, result.prim())
}

// toWidth converts a float or a signed integer to another width.
func (p *parser) toWidth(v dag.Value, t prim.Type) dag.Value {
	switch from := p.g.Type(v); {
	case t.IsFloat() && t.Wider(from):
		return p.g.Op(op.Fpext, t, v)
	case t.IsFloat() && from.Wider(t):
		return p.g.Op(op.Fptrunc, t, v)
	}
	return p.g.Resize(v, t, op.SignBits)
}

// lane returns a lane of a vector, or a scalar itself.
func (p *parser) lane(x operand, i int) operand {
	if !x.typ.isVector() {
		return x
	}
	return operand{x.typ.elem(), p.extract(x.value, i)}
}

// byLane builds a scalar, or a vector lane by lane.
func (p *parser) byLane(t irType, build func(i int) dag.Value) dag.Value {
	if !t.isVector() {
		return build(0)
	}
	lanes := make([]dag.Value, t.prim().Lanes())
	for i := range lanes {
		lanes[i] = build(i)
	}
	return p.g.Op(op.Build, t.prim(), lanes...)
}

// callByLane calls a routine of one or two arguments for each lane.
func (p *parser) callByLane(name string, result irType, args ...operand) dag.Value {
	return p.byLane(result, func(i int) dag.Value {
		var lanes [2]operand
		for j, x := range args {
			lanes[j] = p.lane(x, i)
		}
		return p.callMath(name, result.elem(), lanes[:len(args)]...)
	})
}

func mathRoutine(p *parser, c *callSite) dag.Value {
	args := [2]operand{p.arguments[0].operand, p.arguments[len(p.arguments)-1].operand}
	return p.callByLane(p.mathName(c.intrinsic.name, c), c.result, args[:len(p.arguments)]...)
}

func power(p *parser, c *callSite) dag.Value {
	return p.byLane(c.result, func(i int) dag.Value {
		base, exponent := p.lane(p.arguments[0].operand, i), p.lane(p.arguments[1].operand, i)
		return p.g.Make(op.Fpow, base.typ.prim(), graphFlags(c.flags), 0, base.value, exponent.value)
	})
}

func roundToInteger(routine string) expander {
	return func(p *parser, c *callSite) dag.Value {
		x := p.arguments[0].operand
		t := c.result.prim()
		return p.g.Resize(p.callByLane(p.mathName(routine, c), irType(t.WithElem(prim.I64)), x), t, op.SignBits)
	}
}

// exponent converts argument 1 to C's int, without wrapping.
func (p *parser) exponent() operand {
	g, v := p.g, p.arg(1)
	t := g.Type(v)
	if t.Width() > 32 {
		v = p.binaryOp(op.Smax, p.binaryOp(op.Smin, v, g.Int(t, math.MaxInt32)), g.Int(t, math.MinInt32))
	}
	t = t.WithElem(prim.I32)
	return operand{irType(t), g.Resize(v, t, op.SignBits)}
}

func scaleByPower(p *parser, c *callSite) dag.Value {
	return p.callByLane(p.mathName("ldexp", c), c.result, p.arguments[0].operand, p.exponent())
}

func callIntegerPower(p *parser, c *callSite) dag.Value {
	p.mathName("", c) // a target without the type's library has not this routine either
	routine := map[prim.Type]string{prim.F32: "__powisf2", prim.F64: "__powidf2", prim.F80: "__powixf2", prim.F128: "__powitf2"}[inLibrary(c.result.prim().Elem())]
	return p.callByLane(routine, c.result, p.arguments[0].operand, p.exponent())
}

// integerPower multiplies by repeated squaring where the exponent is known.
func integerPower(p *parser, c *callSite) dag.Value {
	x := p.arguments[0].operand
	t := c.result.prim()
	n, known := p.g.Sint(p.arg(1))
	if !known {
		return callIntegerPower(p, c)
	}
	unit := p.float(t, 1)
	product, square := unit, x.value
	for rest := uint64(max(n, -n)); rest != 0; rest, square = rest>>1, p.binaryOp(op.Fmul, square, square) {
		if rest&1 != 0 && product == unit {
			product = square
		} else if rest&1 != 0 {
			product = p.binaryOp(op.Fmul, product, square)
		}
	}
	if n < 0 {
		return p.binaryOp(op.Fdiv, unit, product)
	}
	return product
}

// splitFloat calls frexp or modf, which return their second result through a pointer.
func splitFloat(p *parser, c *callSite) dag.Value {
	g := p.g
	x := p.arguments[0].operand
	second := x.typ
	stored := inLibrary(x.typ.prim().Elem())
	if c.intrinsic.name == "frexp" && p.types.leafCount(c.result) == 2 {
		second = p.leaves(c.result)[1].typ
		stored = prim.I32
	}
	if !p.isPair(c.result, x.typ, second) || second.prim().Kind() != stored.Kind() || !second.prim().SameShape(x.typ.prim()) {
		p.badIntrinsic(c)
	}
	name := p.mathName(c.intrinsic.name, c)
	size := 1 << bits.Len(uint(stored.Bytes()-1))
	slot := operand{p.pointer, g.NewSlot(module.Slot{Size: int64(size), Align: size})}
	var seconds []dag.Value
	first := p.byLane(x.typ, func(i int) dag.Value {
		v := p.callMath(name, x.typ.elem(), p.lane(x, i), slot)
		seconds = append(seconds, p.toWidth(g.Load(dag.NewAccess(stored, size), slot.value), second.prim().Elem()))
		return v
	})
	return p.pair(first, p.byLane(second, func(i int) dag.Value { return seconds[i] }))
}

func sineAndCosine(p *parser, c *callSite) dag.Value {
	x := p.arguments[0].operand
	if !p.isPair(c.result, x.typ, x.typ) {
		p.badIntrinsic(c)
	}
	sine, cosine := p.mathName("sin", c), p.mathName("cos", c)
	return p.pair(p.callByLane(sine, x.typ, x), p.callByLane(cosine, x.typ, x))
}

// canonicalize quiets a NaN by a multiplication that no rule can drop.
func canonicalize(p *parser, c *callSite) dag.Value {
	t := c.result.prim()
	return p.binaryOp(op.Fmul, p.arg(0), p.opaque(p.float(t, 1)))
}

func preferNumber(p *parser, c *callSite) dag.Value {
	a := p.freeze(p.arg(0))
	b := p.freeze(p.arg(1))
	return p.binaryOp(c.intrinsic.code, p.pick(p.test(op.Funo, a, a), b, a), p.pick(p.test(op.Funo, b, b), a, b))
}

// saturate compares with powers of two, which are exact or else infinite.
func saturate(p *parser, c *callSite) dag.Value {
	g, x := p.g, p.freeze(p.arg(0))
	from := g.Type(x)
	t := c.result.prim()
	power := func(sign int64, exponent int) dag.Value {
		n := prim.FromBig(prim.Int(exponent+2), new(big.Int).Lsh(big.NewInt(sign), uint(exponent)))
		return g.Const(from, prim.Sitofp.To(from, n))
	}
	v := g.Op(c.intrinsic.code, t, x)
	zero := g.Int(t, 0)
	if c.intrinsic.code == op.Fptoui {
		v = p.pick(p.test(op.Foge, x, power(1, t.Width())), g.Int(t, -1), v)
		return p.pick(p.test(op.Fogt, x, p.float(from, 0)), v, zero)
	}
	least := p.binaryOp(op.Shl, g.Int(t, 1), g.Int(t, int64(t.Width()-1)))
	v = p.pick(p.test(op.Foge, x, power(1, t.Width()-1)), p.binaryOp(op.Xor, least, g.Int(t, -1)), v)
	v = p.pick(p.test(op.Fole, x, power(-1, t.Width()-1)), least, v)
	return p.pick(p.test(op.Funo, x, x), zero, v)
}

// classify tests a float's bits. Ordered by those, the classes of one sign are
// zero, subnormal, normal, infinity, signalling NaN and quiet NaN, so that
// neighbouring classes take one test of a range.
func classify(p *parser, c *callSite) dag.Value {
	g := p.g
	x := p.withoutLeadingBit(p.arg(0))
	t := g.Type(x)
	wanted := uint(p.constantArg(1))
	fraction := g.Type(p.arg(0)).Format().Fraction
	zero, one := prim.Number(t, 0), prim.Number(t, 1)
	bit := func(at int) prim.Scalar { return prim.Shl.Of(one, prim.Number(t, int64(at))) }
	sign := bit(t.Width() - 1)
	infinity := prim.Sub.Of(sign, bit(fraction))
	bounds := [...]prim.Scalar{zero, one, bit(fraction), infinity, prim.Add.Of(infinity, one), prim.Add.Of(infinity, bit(fraction-1)), sign}
	nans := wanted & 3 << 4
	positive := wanted>>6&15 | nans
	negative := uint(bits.Reverse8(uint8(wanted>>2&15))>>4) | nans

	var tests []dag.Value
	addRanges := func(classes uint, v dag.Value, base prim.Scalar) {
		for classes != 0 {
			first := bits.TrailingZeros(classes)
			end := first + bits.TrailingZeros(^(classes >> first))
			classes = classes >> end << end
			low := g.Const(t, prim.Add.Of(base, bounds[first]))
			size := prim.Sub.Of(bounds[end], bounds[first])
			if size.Is(1) {
				tests = append(tests, p.test(op.Eq, v, low))
			} else {
				tests = append(tests, p.test(op.Ult, p.binaryOp(op.Sub, v, low), g.Const(t, size)))
			}
		}
	}
	addRanges(positive&negative, p.binaryOp(op.And, x, g.Const(t, prim.Sub.Of(sign, one))), zero)
	addRanges(positive&^negative, x, zero)
	addRanges(negative&^positive, x, sign)
	if len(tests) == 0 {
		return g.Int(c.result.prim(), 0)
	}
	result := tests[0]
	for _, test := range tests[1:] {
		result = p.binaryOp(op.Or, result, test)
	}
	return result
}

// withoutLeadingBit returns a float's bits as IEEE 754 lays them out. A stored
// leading bit that contradicts the exponent makes a signalling NaN.
func (p *parser) withoutLeadingBit(v dag.Value) dag.Value {
	g := p.g
	f := g.Type(v).Format()
	t := g.Type(v).AsInt()
	x := p.freeze(g.Op(op.Bitcast, t, v))
	if !f.Explicit {
		return x
	}
	top := p.binaryOp(op.Lshr, x, g.Int(t, int64(f.ExponentAt())))
	exponents := g.Int(t, 1<<f.Exponent-1)
	isLeading := p.test(op.Ne, p.binaryOp(op.And, x, g.Bits(t, 1<<f.Fraction)), g.Int(t, 0))
	isValid := p.test(op.Eq, isLeading, p.test(op.Ne, p.binaryOp(op.And, top, exponents), g.Int(t, 0)))
	fraction := p.pick(isValid, p.binaryOp(op.And, x, g.Bits(t, 1<<f.Fraction-1)), g.Int(t, 1))
	high := p.binaryOp(op.Shl, p.pick(isValid, top, exponents), g.Int(t, int64(f.Fraction)))
	return g.Op(op.Trunc, t.WithElem(prim.Int(t.Width()-1)), p.binaryOp(op.Or, high, fraction))
}
