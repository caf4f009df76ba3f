package vectors

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// divideByConstants multiplies by reciprocals, lane by lane, in the way of Granlund and
// Montgomery. It returns zero where single lanes are better.
func (l *Legalizer) divideByConstants(code op.Code, n, divisor dag.Value) dag.Value {
	g := l.g
	t := g.Type(n)
	if g.Code(divisor) != op.Const || t.Width() < 8 || t.Width() > 64 {
		return 0
	}
	if part := l.partType(t); !part.IsVector() || !l.someHalfHasArithmetic(part) {
		return 0
	}
	signed := code == op.Sdiv || code == op.Srem
	sizes := make([]uint64, t.Lanes())
	powers := true
	for i, d := range g.Lanes(divisor) {
		if d.State != prim.Defined || d.Bits() == 0 {
			return 0
		}
		sizes[i] = d.Bits()
		if signed && d.Int() < 0 {
			sizes[i] = uint64(-d.Int())
		}
		powers = powers && bits.OnesCount64(sizes[i]) == 1
	}
	each := func(of func(d uint64) uint64) dag.Value {
		lanes := make([]prim.Scalar, len(sizes))
		for i, d := range sizes {
			lanes[i] = prim.FromBits(t, of(d))
		}
		return g.ConstLanes(t, lanes)
	}
	do := func(code op.Code, a, b dag.Value) dag.Value {
		if g.IsInt(b, 0) && code != op.And && code != op.Mulhu && code != op.Mulhs {
			return a
		}
		return l.op(code, t, a, b)
	}
	log := func(d uint64) uint64 { return uint64(bits.Len64(d - 1)) } // rounded up
	mostPlaces := func(d uint64) uint64 { return max(log(d), 1) - 1 }
	width := uint64(t.Width())
	if !powers && (width > 32 || !l.c.Optimize) {
		return 0
	}
	// Where the freeze gives more than this, the dividend was poison, and so any result will do.
	var greatest uint64
	for _, part := range l.parts(n) {
		zeros, _ := known.Bits(g, part)
		greatest |= ^zeros & (1<<width - 1)
	}
	n = l.freeze(n)
	sign := func(v dag.Value) dag.Value { return l.withInt(op.Ashr, v, int64(width-1)) }

	var quotient dag.Value
	switch {
	case powers && signed:
		bias := do(op.And, sign(n), each(func(d uint64) uint64 { return d - 1 }))
		quotient = do(op.Ashr, do(op.Add, n, bias), each(log))
	case powers:
		quotient = do(op.Lshr, n, each(log))
	case signed:
		factor, places, short := l.reciprocals(t, sizes, 1<<(width-1), true)
		if !short {
			factor = each(func(d uint64) uint64 { return 1<<(width+mostPlaces(d))/d + 1 })
			places = each(mostPlaces)
		}
		quotient = do(op.Mulhs, n, factor)
		if !short {
			quotient = do(op.Add, quotient, n)
		}
		quotient = do(op.Sub, do(op.Ashr, quotient, places), sign(n))
	default:
		factor, places, short := l.reciprocals(t, sizes, greatest, false)
		if !short {
			factor = each(func(d uint64) uint64 { return (1<<log(d)-d)<<width/d + 1 })
			places = each(mostPlaces)
		}
		quotient = do(op.Mulhu, n, factor)
		if !short {
			rest := do(op.Sub, n, quotient)
			half := do(op.Lshr, rest, each(func(d uint64) uint64 { return min(log(d), 1) }))
			quotient = do(op.Add, quotient, half)
		}
		quotient = do(op.Lshr, quotient, places)
	}
	switch {
	case (code == op.Urem || code == op.Srem) && powers:
		return do(op.Sub, n, do(op.Shl, quotient, each(log)))
	case code == op.Urem || code == op.Srem:
		return do(op.Sub, n, do(op.Mul, quotient, each(func(d uint64) uint64 { return d })))
	case signed:
		return do(op.Sub, do(op.Xor, quotient, sign(divisor)), sign(divisor))
	}
	return quotient
}

// reciprocals returns, for each divisor, a factor that a lane holds and the fewest places by which the upper half of
// the product must be shifted, for dividends of up to the greatest size. It reports whether all have one.
func (l *Legalizer) reciprocals(t prim.Type, divisors []uint64, greatest uint64, signed bool) (factors, places dag.Value, ok bool) {
	factorLanes := make([]prim.Scalar, len(divisors))
	placeLanes := make([]prim.Scalar, len(divisors))
	for i, d := range divisors {
		for shift := 0; ; shift++ {
			if t.Width()+shift > 63 {
				return 0, 0, false
			}
			one := uint64(1) << (t.Width() + shift)
			factor, limit := (one+d-1)/d, uint64(1)<<t.Width()
			if signed { // the product of a negative multiple must fall short of its quotient
				factor, limit = one/d+1, limit/2
			}
			if factor >= limit {
				return 0, 0, false
			}
			// Rounding the factor up must add too little to matter.
			if excess := (factor*d - one) * greatest; excess < one || signed && excess == one {
				factorLanes[i] = prim.FromBits(t, factor)
				placeLanes[i] = prim.FromBits(t, uint64(shift))
				break
			}
		}
	}
	return l.g.ConstLanes(t, factorLanes), l.g.ConstLanes(t, placeLanes), true
}
