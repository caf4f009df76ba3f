package formula

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"math/big"
	"slices"
)

// An atom is an unknown of a polynomial: a bit if it is positive, and a quotient if it is negative.
type atom int32

// A monomial is a product of atoms. They are sorted, and zeros fill the rest.
type monomial [4]atom

// A polynomial gives each monomial its integer coefficient, which is not zero and never changed in place.
type polynomial map[monomial]*big.Int

// maxProducts bounds the work of one multiplication. Two numbers of 256 bits stay within it.
const maxProducts = 1 << 17

func power(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

func constantPolynomial(n *big.Int) polynomial {
	p := polynomial{}
	p.addTerm(monomial{}, n)
	return p
}

func (p polynomial) addTerm(m monomial, coefficient *big.Int) {
	if old := p[m]; old != nil {
		coefficient = new(big.Int).Add(old, coefficient)
	}
	if coefficient.Sign() == 0 {
		delete(p, m)
	} else {
		p[m] = coefficient
	}
}

// number returns the value of a polynomial without unknowns.
func (p polynomial) number() (*big.Int, bool) {
	if len(p) == 0 {
		return new(big.Int), true
	}
	return p[monomial{}], len(p) == 1 && p[monomial{}] != nil
}

// plus returns p + factor*q.
func (p polynomial) plus(factor *big.Int, q polynomial) polynomial {
	sum := maps.Clone(p)
	for m, coefficient := range q {
		sum.addTerm(m, new(big.Int).Mul(factor, coefficient))
	}
	return sum
}

// times returns nil if the product is too large, or of too high a degree.
func (p polynomial) times(q polynomial) polynomial {
	if len(p)*len(q) > maxProducts {
		return nil
	}
	product := polynomial{}
	for m, c := range p {
		for n, d := range q {
			both, ok := m.times(n)
			if !ok {
				return nil
			}
			product.addTerm(both, new(big.Int).Mul(c, d))
		}
	}
	return product
}

func (m monomial) times(n monomial) (product monomial, ok bool) {
	degree := 0
	for _, factor := range [...]monomial{m, n} {
		for _, a := range factor {
			isOwnSquare := a > 0 && slices.Contains(product[:degree], a)
			if a == 0 || isOwnSquare {
				continue
			}
			if degree == len(product) {
				return product, false
			}
			product[degree] = a
			degree++
		}
	}
	slices.Sort(product[:degree])
	return product, true
}

// divide returns the polynomials with p = quotient<<places + remainder, where the
// remainder's coefficients are positive and have no more bits than places.
func (p polynomial) divide(places int) (quotient, remainder polynomial) {
	quotient, remainder = polynomial{}, polynomial{}
	mask := allOnes(places)
	for m, coefficient := range p {
		quotient.addTerm(m, new(big.Int).Rsh(coefficient, uint(places)))
		remainder.addTerm(m, new(big.Int).And(coefficient, mask))
	}
	return quotient, remainder
}

func allOnes(width int) *big.Int { return new(big.Int).Sub(power(width), big.NewInt(1)) }

func (p polynomial) monomials() []monomial {
	return slices.SortedFunc(maps.Keys(p), func(m, n monomial) int {
		return cmp.Or(cmp.Compare(m[0], n[0]), cmp.Compare(m[1], n[1]), cmp.Compare(m[2], n[2]), cmp.Compare(m[3], n[3]))
	})
}

// residue names a polynomial modulo a power of two.
type residue struct {
	digest [sha256.Size]byte
	bits   int
}

// residue takes the remainder that divide gives for as many places.
func (p polynomial) residue(bits int) residue {
	var text []byte
	coefficient := make([]byte, bits/8+1)
	for _, m := range p.monomials() {
		for _, a := range m {
			text = binary.LittleEndian.AppendUint32(text, uint32(a))
		}
		text = append(text, p[m].FillBytes(coefficient)...)
	}
	return residue{sha256.Sum256(text), bits}
}
