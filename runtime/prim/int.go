package prim

import (
	"math/big"
	"math/bits"
	"slices"
)

func (o Op) onInts(t Type, x, y Scalar) Scalar {
	a := x.low
	b := y.low
	width := x.Type.Width()
	if o >= Shl && o <= Ashr && b >= uint64(width) {
		return Undefined(t, Poison)
	}
	if (o == Sdiv || o == Srem) && a == 1<<(width-1) && y.Int() == -1 {
		return Undefined(t, Trap)
	}
	switch o {
	case Add:
		a += b
	case Sub:
		a -= b
	case Mul:
		a *= b
	case Udiv:
		a /= b
	case Urem:
		a %= b
	case Sdiv:
		a = uint64(x.Int() / y.Int())
	case Srem:
		a = uint64(x.Int() % y.Int())
	case And:
		a &= b
	case Or:
		a |= b
	case Xor:
		a ^= b
	case Shl:
		a <<= b
	case Lshr:
		a >>= b
	case Ashr:
		a = uint64(x.Int() >> b)
	case Ctpop:
		a = uint64(bits.OnesCount64(a))
	case Ctlz:
		a = uint64(width - bits.Len64(a))
	case Cttz:
		a = uint64(min(width, bits.TrailingZeros64(a)))
	case Bswap:
		a = bits.ReverseBytes64(a) >> (64 - width)
	case Bitreverse:
		a = bits.Reverse64(a) >> (64 - width)
	case Eq:
		return truth(a == b)
	case Ult:
		return truth(a < b)
	case Slt:
		return truth(x.Int() < y.Int())
	case Sext:
		a = uint64(x.Int())
	}
	return Scalar{Type: t, low: a & ones(t.Width())}
}

func (o Op) onWideInts(t Type, x, y Scalar) Scalar {
	a := x.Big()
	b := y.Big()
	r := new(big.Int)
	width := x.Type.Width()
	if o >= Shl && o <= Ashr && (!b.IsUint64() || y.low >= uint64(width)) {
		return Undefined(t, Poison)
	}
	if (o == Sdiv || o == Srem) && y.Is(-1) && a.Sign() != 0 && int(a.TrailingZeroBits()) == width-1 {
		return Undefined(t, Trap)
	}
	switch o {
	case Add:
		r.Add(a, b)
	case Sub:
		r.Sub(a, b)
	case Mul:
		r.Mul(a, b)
	case Udiv:
		r.Quo(a, b)
	case Urem:
		r.Rem(a, b)
	case Sdiv:
		r.Quo(x.signedBig(), y.signedBig())
	case Srem:
		r.Rem(x.signedBig(), y.signedBig())
	case And:
		r.And(a, b)
	case Or:
		r.Or(a, b)
	case Xor:
		r.Xor(a, b)
	case Shl:
		r.Lsh(a, uint(y.low))
	case Lshr:
		r.Rsh(a, uint(y.low))
	case Ashr:
		r.Rsh(x.signedBig(), uint(y.low))
	case Ctpop:
		count := 0
		for _, word := range a.Bits() {
			count += bits.OnesCount(uint(word))
		}
		r.SetInt64(int64(count))
	case Ctlz:
		r.SetInt64(int64(width - a.BitLen()))
	case Cttz:
		r.SetUint64(uint64(r.SetBit(a, width, 1).TrailingZeroBits()))
	case Bswap:
		bytes := a.FillBytes(make([]byte, t.Bytes()))
		slices.Reverse(bytes)
		r.SetBytes(bytes)
	case Bitreverse:
		for i := range width {
			r.SetBit(r, width-1-i, a.Bit(i))
		}
	case Eq:
		return truth(a.Cmp(b) == 0)
	case Ult:
		return truth(a.Cmp(b) < 0)
	case Slt:
		return truth(x.signedBig().Cmp(y.signedBig()) < 0)
	case Sext:
		r = x.signedBig()
	default:
		r = a
	}
	return FromBig(t, r)
}

// breaks reports whether the operation breaks a promise that its flags make.
func (o Op) breaks(flags Flags, t Type, a, b Scalar) bool {
	a.State = Defined
	b.State = Defined
	wraps := func(extend, undoShift Op) bool {
		switch o {
		case Add, Sub, Mul:
			wide := t.Twice()
			return !o.Of(extend.To(wide, a), extend.To(wide, b)).Equal(extend.To(wide, o.Of(a, b)))
		case Shl:
			return !undoShift.Of(Shl.Of(a, b), b).Equal(a)
		case Trunc:
			return !extend.To(a.Type, Trunc.To(t, a)).Equal(a)
		}
		return false
	}
	switch {
	case flags&NSW != 0 && wraps(Sext, Ashr), flags&NUW != 0 && wraps(Zext, Lshr):
		return true
	case flags&Exact != 0 && (o == Udiv || o == Sdiv):
		rest := (o + Urem - Udiv).Of(a, b)
		return rest.State == Defined && !rest.Is(0)
	case flags&Exact != 0 && (o == Lshr || o == Ashr):
		return !Shl.Of(o.Of(a, b), b).Equal(a)
	case flags&Disjoint != 0 && o == Or:
		return !And.Of(a, b).Is(0)
	}
	return flags&NonNeg != 0 && o == Zext && a.signedBig().Sign() < 0
}

// movedUp returns s's bits in type t, shifted left by places, or right if that is negative.
func movedUp(s Scalar, places int, t Type) Scalar {
	switch narrow := s.wide == nil && t.Width() <= 64; {
	case narrow && places >= 0:
		return FromBits(t, s.low<<places)
	case narrow:
		return FromBits(t, s.low>>-places)
	case places >= 0:
		return FromBig(t, new(big.Int).Lsh(s.Big(), uint(places)))
	}
	return FromBig(t, new(big.Int).Rsh(s.Big(), uint(-places)))
}
