package legalize

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// expandToWords does an operation whose operands fill several words, or returns zero.
func (l *Legalizer) expandToWords(v dag.Value) dag.Value {
	g := l.g
	code, args := g.Code(v), g.Args(v)
	a, b := l.parts(args[0]), l.parts(args[len(args)-1])
	switch code {
	case op.And, op.Or, op.Xor:
		return l.partByPart(v)
	case op.Eq, op.Ne, op.Ult, op.Ule, op.Ugt, op.Uge, op.Slt, op.Sle, op.Sgt, op.Sge:
		return l.compareWords(code, a, b)
	case op.Udiv, op.Sdiv, op.Urem, op.Srem:
		return l.divideWords(v, a, b)
	case op.Add:
		l.addWords(a, b)
	case op.Uaddo:
		zero := g.Int(l.word, 0)
		sum := append(slices.Clip(a), zero)
		l.addWords(sum, append(slices.Clip(b), zero))
		return g.Op(op.Trunc, prim.I1, sum[len(a)])
	case op.Sub:
		l.subtractWords(a, b)
	case op.Mul:
		if l.planner.MultipliesInLibrary(l.keyOf(v)) {
			return l.callLibrary(v)
		}
		a = l.multiplyWords(a, b)
	case op.Shl, op.Lshr, op.Ashr:
		if !g.IsConstant(b[0]) && !l.selects(code, l.word) && l.m.ShiftsByOne(code, l.word) {
			return l.shiftInLoop(code, args[0], b[0])
		}
		l.shiftWords(code, a, b[0])
	case op.Bswap, op.Bitreverse:
		slices.Reverse(a)
		for i := range a {
			a[i] = g.Op(code, l.word, a[i])
		}
	case op.Ctpop:
		count := g.Int(l.word, 0)
		for _, word := range a {
			count = l.binary(op.Add, count, g.Op(code, l.word, word))
		}
		return l.resize(count, g.Type(v), op.ZeroBits)
	case op.Ctlz, op.CtlzNonzero:
		return l.resize(l.countZeros(code, op.CtlzNonzero, a), g.Type(v), op.ZeroBits)
	case op.Cttz, op.CttzNonzero:
		slices.Reverse(a)
		return l.resize(l.countZeros(code, op.CttzNonzero, a), g.Type(v), op.ZeroBits)
	default:
		return 0
	}
	return l.bundle(g.Type(v), a...)
}

// carryOf returns whether a + b overflows.
func (l *Legalizer) carryOf(a, b dag.Value) dag.Value {
	switch {
	case l.isZero(a) || l.isZero(b):
		return l.g.Int(prim.I1, 0)
	case l.selects(op.Uaddo, l.word):
		return l.g.Op(op.Uaddo, prim.I1, a, b)
	}
	return l.compare(op.Ult, l.binary(op.Add, a, b), a)
}

// addWords adds b to a. Words of b beyond a's are ignored.
func (l *Legalizer) addWords(a, b []dag.Value) {
	carry := l.g.Int(prim.I1, 0)
	for i := range a {
		sum := l.binary(op.Add, a[i], b[i])
		in := l.g.Op(op.Zext, l.word, carry)
		if i+1 < len(a) {
			carry = l.binary(op.Or, l.carryOf(a[i], b[i]), l.carryOf(sum, in))
		}
		a[i] = l.binary(op.Add, sum, in)
	}
}

// subtractWords subtracts b from a.
func (l *Legalizer) subtractWords(a, b []dag.Value) {
	borrow := l.g.Int(prim.I1, 0)
	for i := range a {
		difference := l.binary(op.Sub, a[i], b[i])
		in := l.g.Op(op.Zext, l.word, borrow)
		if i+1 < len(a) {
			borrow = l.binary(op.Or, l.compare(op.Ult, a[i], b[i]), l.compare(op.Ult, difference, in))
		}
		a[i] = l.binary(op.Sub, difference, in)
	}
}

// extendsSign reports whether the second of two words only repeats the sign of the first.
func (l *Legalizer) extendsSign(words []dag.Value) bool {
	g := l.g
	low := words[0]
	high := words[1]
	if n, ok := g.Sint(low); ok {
		return g.IsInt(high, n>>63)
	}
	return g.Code(high) == op.Ashr && g.Arg(high, 0) == low && g.IsInt(g.Arg(high, 1), int64(l.word.Width()-1))
}

// multiplyWords is long multiplication: each word of the product and each carry fit in two words.
func (l *Legalizer) multiplyWords(a, b []dag.Value) []dag.Value {
	g, n := l.g, len(a)
	product, zero := l.scratchList(n), g.Int(l.word, 0)
	isZeroExtended := n == 2 && l.isZero(a[1]) && l.isZero(b[1])
	if n == 2 && !isZeroExtended && l.extendsSign(a) && l.extendsSign(b) {
		product[0] = l.binary(op.Mul, a[0], b[0])
		product[1] = l.binary(op.Mulhs, a[0], b[0])
		return product
	}
	for i := range product {
		product[i] = zero
	}
	for i := range n {
		carry := zero
		for j := range n - i {
			low := l.binary(op.Mul, a[j], b[i])
			if i+j == n-1 {
				product[i+j] = l.binary(op.Add, l.binary(op.Add, low, carry), product[i+j])
				break
			}
			column := [2]dag.Value{low, l.binary(op.Mulhu, a[j], b[i])}
			l.addWords(column[:], []dag.Value{carry, zero})
			l.addWords(column[:], []dag.Value{product[i+j], zero})
			product[i+j], carry = column[0], column[1]
		}
	}
	return product
}

func (l *Legalizer) compareWords(code op.Code, a, b []dag.Value) dag.Value {
	g := l.g
	if code == op.Eq || code == op.Ne {
		difference := g.Int(l.word, 0)
		for i := range a {
			difference = l.binary(op.Or, difference, l.binary(op.Xor, a[i], b[i]))
		}
		return l.compareInt(code, difference, 0)
	}

	// Low words of a constant that nothing can be below, or above, do not count.
	limit := int64(0)
	if code == op.Ugt || code == op.Sgt || code == op.Ule || code == op.Sle {
		limit = -1
	}
	for len(b) > 1 && g.IsInt(b[0], limit) {
		a, b = a[1:], b[1:]
	}
	if len(a) == 1 {
		return l.compare(code, a[0], b[0])
	}

	top, inverted := op.Ult, false
	if g.Ops[code].Promotion[0] == op.SignBits {
		top = op.Slt
	}
	switch code {
	case op.Ugt, op.Sgt:
		a, b = b, a
	case op.Uge, op.Sge:
		inverted = true
	case op.Ule, op.Sle:
		a, b = b, a
		inverted = true
	}
	less := l.compare(op.Ult, a[0], b[0])
	for i := 1; i < len(a); i++ {
		here := op.Ult
		if i == len(a)-1 {
			here = top
		}
		lessHere := l.compare(here, a[i], b[i])
		lessBelow := l.binary(op.And, l.compare(op.Eq, a[i], b[i]), less)
		less = l.binary(op.Or, lessHere, lessBelow)
	}
	if inverted {
		return l.binaryInt(op.Xor, less, 1)
	}
	return less
}

// shiftWords shifts a in place: first by what the amount has within a word, then by whole
// words, with a choice for each further bit of the amount.
func (l *Legalizer) shiftWords(code op.Code, a []dag.Value, amount dag.Value) {
	g := l.g
	width := l.word.Width()
	last := len(a) - 1
	// Seen from the other end, a left shift also moves words towards index 0.
	if code == op.Shl {
		slices.Reverse(a)
		defer slices.Reverse(a)
	}
	filler := g.Int(l.word, 0)
	if code == op.Ashr {
		filler = l.extensionWord(a[last], op.SignBits)
	}
	zeros, ones := uint64(0), uint64(0)
	if n, ok := g.Uint(amount); ok {
		zeros, ones = ^n, n
	} else if l.c.Optimize && width <= 64 {
		zeros, ones = known.Bits(g, amount)
	}
	amount = l.freezeIfUndef(amount)

	if inWord := uint64(width - 1); zeros&inWord != inWord {
		within := l.binaryInt(op.And, amount, int64(inWord))
		for i := range last {
			a[i] = l.funnel(code, a[i], a[i+1], amount, within)
		}
		a[last] = l.binary(code, a[last], within)
	}
	for stage := range bits.Len(uint(last)) {
		words := 1 << stage
		bit := uint64(words * width)
		if zeros&bit != 0 {
			continue
		}
		moves := g.Int(prim.I1, 1)
		if ones&bit == 0 {
			moves = l.compareInt(op.Ne, l.binaryInt(op.And, amount, int64(bit)), 0)
		}
		for i := range a {
			from := filler
			if i+words <= last {
				from = a[i+words]
			}
			a[i] = l.choose(moves, from, a[i])
		}
	}
}

// funnel shifts a word, and takes the bits that come in from its neighbour.
func (l *Legalizer) funnel(code op.Code, word, neighbour, amount, within dag.Value) dag.Value {
	g := l.g
	funnel := op.Fshr
	forth := op.Lshr
	back := op.Shl
	high := neighbour
	low := word
	if code == op.Shl {
		funnel = op.Fshl
		forth = op.Shl
		back = op.Lshr
		high = word
		low = neighbour
	}
	n, constant := g.Uint(within)
	switch {
	case l.isZero(neighbour):
		return l.binary(forth, word, within)
	case constant && (l.isZero(word) || !l.selects(funnel, l.word)):
		return l.binary(op.Or, l.binary(forth, word, within), l.shift(back, neighbour, l.word.Width()-int(n)))
	case constant:
		amount = within
	}
	return g.Op(funnel, l.word, high, low, amount)
}

// countZeros counts from the last word towards the first.
func (l *Legalizer) countZeros(code, nonzero op.Code, words []dag.Value) dag.Value {
	g := l.g
	before := func(i int) int64 { return int64((len(words) - 1 - i) * l.word.Width()) }
	count := l.binaryInt(op.Add, g.Op(code, l.word, words[0]), before(0))
	for i := 1; i < len(words); i++ {
		word := l.freezeIfUndef(words[i])
		count = l.choose(l.compareInt(op.Ne, word, 0), l.binaryInt(op.Add, g.Op(nonzero, l.word, word), before(i)), count)
	}
	return count
}
