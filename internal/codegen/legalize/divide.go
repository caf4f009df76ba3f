package legalize

import (
	"math/big"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func isRemainder(code op.Code) bool { return code == op.Urem || code == op.Srem }

// divideWords divides integers of several words.
func (l *Legalizer) divideWords(v dag.Value, a, b []dag.Value) dag.Value {
	g := l.g
	code := g.Code(v)
	narrow := extensionOf(code) == op.ZeroBits
	for i := 1; i < len(a); i++ {
		narrow = narrow && l.isZero(a[i]) && l.isZero(b[i])
	}
	if narrow {
		return l.resize(g.Op(code, l.word, a[0], b[0]), g.Type(v), op.ZeroBits)
	}
	if with := l.callLibrary(v); with != 0 {
		return with
	}
	return l.divideInLoop(v)
}

// divideInLoop finds one bit of the quotient in each round. The quotient enters
// at the bottom of the dividend as that leaves at the top.
func (l *Legalizer) divideInLoop(v dag.Value) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	n, d := l.freezeIfUndef(g.Arg(v, 0)), g.Arg(v, 1)
	sign := g.Int(t, 0)
	if extensionOf(code) == op.SignBits {
		divisorSign := l.extensionWord(d, op.SignBits)
		sign = l.extensionWord(n, op.SignBits)
		n, d = l.negateIf(sign, n), l.negateIf(divisorSign, d)
		if code == op.Sdiv {
			sign = l.binary(op.Xor, sign, divisorSign)
		}
	}

	lp := l.beginLoop()
	left := l.carried(g.Int(l.word, int64(t.Width())))
	quotient := l.carried(n)
	rest := l.carried(g.Int(t, 0))
	longer := l.binary(op.Or, l.shift(op.Shl, rest, 1), l.shift(op.Lshr, quotient, t.Width()-1))
	fits := l.compare(op.Uge, longer, d)
	nextRest := l.choose(fits, l.binary(op.Sub, longer, d), longer)
	nextQuotient := l.binary(op.Or, l.shift(op.Shl, quotient, 1), g.Op(op.Zext, t, fits))
	nextLeft := l.binaryInt(op.Add, left, -1)
	g.SetArg(left, 1, nextLeft)
	g.SetArg(quotient, 1, nextQuotient)
	g.SetArg(rest, 1, nextRest)
	l.endLoop(lp, l.compareInt(op.Eq, nextLeft, 0))

	if isRemainder(code) {
		return l.negateIf(sign, nextRest)
	}
	return l.negateIf(sign, nextQuotient)
}

// divideByConstant does without the division if the divisor is a constant and that pays. Otherwise it returns zero.
//
// A power of two is a shift. Any other divisor is a product with its reciprocal in fixed point, the
// "magic number" of Granlund and Montgomery. For 32 bits, 0xCCCCCCCD is 2^35 / 10 rounded up, and so
//
//	udiv n, 10  =>  lshr (mulhu n, 0xCCCCCCCD), 3
//
// A remainder is what the quotient's multiple leaves.
func (l *Legalizer) divideByConstant(v dag.Value) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	n, divisor := g.Arg(v, 0), g.Arg(v, 1)
	if g.Code(divisor) != op.Const || t.IsVector() || l.isZero(divisor) {
		return 0
	}
	signed := extensionOf(code) == op.SignBits
	d := g.Lane(divisor, 0).Big()
	negative := signed && d.Bit(t.Width()-1) != 0
	if negative {
		d = new(big.Int).Sub(powerOfTwo(t.Width()), d)
	}
	twos := int(d.TrailingZeroBits())
	isPower := twos == d.BitLen()-1
	if !isPower && !l.hasFastMulHigh(t) {
		return 0
	}

	var quotient dag.Value
	exact := g.Nodes[v].Flags&prim.Exact != 0 && !isRemainder(code)
	isPlainShift := isPower && (!signed || twos == 0)
	switch {
	case isPower && code == op.Urem:
		return l.binary(op.And, n, l.binaryInt(op.Sub, divisor, 1))
	case exact || isPlainShift:
		quotient = l.shift(rightShift(signed), n, twos)
		if !isPower {
			inverse := new(big.Int).ModInverse(new(big.Int).Rsh(d, uint(twos)), powerOfTwo(t.Width()))
			quotient = l.binary(op.Mul, quotient, l.number(t, inverse))
		}
	case isPower:
		// A negative number is raised by d - 1, so that it is rounded towards zero.
		n = l.freezeIfUndef(n)
		bias := l.shift(op.Lshr, l.shift(op.Ashr, n, twos-1), t.Width()-twos)
		quotient = l.shift(op.Ashr, l.binary(op.Add, n, bias), twos)
	case signed:
		n = l.freezeIfUndef(n)
		quotient = l.signedQuotient(n, d)
	case l.dividesBySum(n, d):
		n = l.freezeIfUndef(n)
		quotient = l.quotientBySum(n, d)
	default:
		significant := t.Width() - l.leadingZeros(n)
		n = l.freezeIfUndef(n)
		quotient = l.unsignedQuotient(n, significant, d)
	}
	switch {
	case isRemainder(code) && isPower:
		return l.binary(op.Sub, n, l.shift(op.Shl, quotient, twos))
	case isRemainder(code):
		return l.binary(op.Sub, n, l.binary(op.Mul, quotient, l.number(t, d)))
	case negative:
		return l.negate(quotient)
	}
	return quotient
}

// hasFastMulHigh reports whether the upper half of a product of two t comes faster than a quotient.
func (l *Legalizer) hasFastMulHigh(t prim.Type) bool {
	part, count := l.partsOfType(t)
	return l.c.Optimize && count <= 2 && (l.selects(op.Mul, part) || l.selects(op.Mul, l.word))
}

func rightShift(signed bool) op.Code {
	if signed {
		return op.Ashr
	}
	return op.Lshr
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func (l *Legalizer) number(t prim.Type, n *big.Int) dag.Value {
	return l.g.Const(t, prim.FromBig(t, n))
}

// magicNumber returns the least places, from least on, and the factor with which
// n * factor >> places is n / d for every n below 2^bits. d is no power of two.
func magicNumber(d *big.Int, bits, least int) (factor *big.Int, places int) {
	factor, excess := new(big.Int).QuoRem(powerOfTwo(least), d, new(big.Int))
	rest, one := new(big.Int).Set(excess), big.NewInt(1)
	for places = least; ; places++ {
		// Rounding the factor up adds n * (d - rest) / d, which must stay below 2^places / d.
		excess.Sub(d, rest)
		excess.Sub(excess, one)
		if excess.BitLen()+bits <= places {
			return factor.Add(factor, one), places
		}
		factor.Lsh(factor, 1)
		rest.Lsh(rest, 1)
		if rest.Cmp(d) >= 0 {
			rest.Sub(rest, d)
			factor.SetBit(factor, 0, 1)
		}
	}
}

// scaled returns n * factor >> places, worked out in the type wide.
func (l *Legalizer) scaled(n dag.Value, wide prim.Type, e op.Extension, factor *big.Int, places int) dag.Value {
	product := l.binary(op.Mul, l.g.Resize(n, wide, e), l.number(wide, factor))
	return l.g.Resize(l.shift(rightShift(e == op.SignBits), product, places), l.g.Type(n), e)
}

// unsignedQuotient divides an n that is below 2^bits.
func (l *Legalizer) unsignedQuotient(n dag.Value, bits int, d *big.Int) dag.Value {
	g := l.g
	t := g.Type(n)
	width := t.Width()
	if d.BitLen() >= bits {
		return g.Op(op.Zext, t, l.compare(op.Uge, n, l.number(t, d)))
	}
	factor, places := magicNumber(d, bits, width)
	if wide := l.planner.ProductType(max(bits+factor.BitLen(), places+1)); wide != prim.Void {
		return l.scaled(n, wide, op.ZeroBits, factor, places)
	}
	if factor.BitLen() <= width {
		return l.shift(op.Lshr, l.binary(op.Mulhu, n, l.number(t, factor)), places-width)
	}
	if room := l.word.Width() - places; room >= 0 && l.selects(op.Mulhu, l.word) {
		high := l.binary(op.Mulhu, g.Op(op.Zext, l.word, n), l.number(l.word, factor.Lsh(factor, uint(room))))
		return g.Op(op.Trunc, t, high)
	}
	if twos := int(d.TrailingZeroBits()); twos > 0 {
		return l.unsignedQuotient(l.shift(op.Lshr, n, twos), bits-twos, new(big.Int).Rsh(d, uint(twos)))
	}
	// The factor has one bit too many, which stands for adding n. Halving first keeps the sum in range.
	var high dag.Value
	if wide := l.planner.ProductType(2 * width); wide != prim.Void {
		high = l.scaled(n, wide, op.ZeroBits, factor.SetBit(factor, width, 0), width)
	} else {
		high = l.binary(op.Mulhu, n, l.number(t, factor))
	}
	half := l.binary(op.Add, l.shift(op.Lshr, l.binary(op.Sub, n, high), 1), high)
	return l.shift(op.Lshr, half, places-width-1)
}

// signedQuotient divides by a positive d.
func (l *Legalizer) signedQuotient(n dag.Value, d *big.Int) dag.Value {
	t := l.g.Type(n)
	width := t.Width()
	factor, places := magicNumber(d, width-1, width)
	var floor dag.Value
	if wide := l.planner.ProductType(2 * width); wide != prim.Void {
		floor = l.scaled(n, wide, op.SignBits, factor, places)
	} else {
		floor = l.binary(op.Mulhs, n, l.number(t, factor))
		if factor.BitLen() == width {
			floor = l.binary(op.Add, floor, n)
		}
		floor = l.shift(op.Ashr, floor, places-width)
	}
	return l.binary(op.Sub, floor, l.extensionWord(n, op.SignBits))
}
