package legalize

import (
	"math/big"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

// dividesBySum reports whether n has two words, and the odd part of d divides the greatest word, as 3 and 5 do.
func (l *Legalizer) dividesBySum(n dag.Value, d *big.Int) bool {
	odd := new(big.Int).Rsh(d, d.TrailingZeroBits())
	greatest := powerOfTwo(l.word.Width())
	greatest.Sub(greatest, big.NewInt(1))
	return l.g.Type(n).Width() == 2*l.word.Width() && greatest.Mod(greatest, odd).Sign() == 0
}

// quotientBySum finds the remainder from the sum of the two words, as a sum of digits gives that by nine.
// Without it the division is exact, and so a product with the inverse.
func (l *Legalizer) quotientBySum(n dag.Value, d *big.Int) dag.Value {
	g := l.g
	t := g.Type(n)
	twos := d.TrailingZeroBits()
	odd := new(big.Int).Rsh(d, twos)
	n = l.shift(op.Lshr, n, int(twos))
	low := g.Op(op.Trunc, l.word, n)
	high := g.Op(op.Trunc, l.word, l.shift(op.Lshr, n, l.word.Width()))
	sum := l.binary(op.Add, low, high)
	sum = l.binary(op.Add, sum, g.Op(op.Zext, l.word, l.carryOf(low, high)))
	rest := g.Op(op.Zext, t, l.binary(op.Urem, sum, l.number(l.word, odd)))
	inverse := new(big.Int).ModInverse(odd, powerOfTwo(t.Width()))
	return l.binary(op.Mul, l.binary(op.Sub, n, rest), l.number(t, inverse))
}
