package formula

// A SAT solver cannot see that two circuits multiply alike. Algebra can: each sum and product
// is written as a polynomial over the bits of its inputs, and nodes whose polynomials agree
// modulo their width are merged. With x = x1<<16 + x0, and y likewise, at 32 bits:
//
//	x*y   and   x0*y0 + (x0*y1 + x1*y0)<<16   are both   the sum of 2^(i+j) x[i] y[j] for i+j < 32
//
// The upper bits of a sum need one more kind of unknown, the quotient by a power of two.
// Quotients have a normal form too, which is enough to follow the carries of long multiplication.

import (
	"math/big"

	"github.com/tdgen/tdgen/runtime/prim"
)

// algebra gives nodes their polynomials.
type algebra struct {
	builder            *Builder
	congruents, exacts map[*Node]polynomial
	bounds             map[*Node]*big.Int
	bits               []bit      // that of atom 1 comes first
	quotients          []quotient // that of atom -1 comes first
	quotientAtoms      map[residue]atom
}

// bit is one of a node that algebra cannot look into.
type bit struct {
	of    *Node
	index int
}

// quotient is dividend >> places.
type quotient struct {
	dividend polynomial
	places   int
	most     *big.Int
}

var plusOne, minusOne = big.NewInt(1), big.NewInt(-1)

func newAlgebra(b *Builder) *algebra {
	return &algebra{
		builder:       b,
		congruents:    map[*Node]polynomial{},
		exacts:        map[*Node]polynomial{},
		bounds:        map[*Node]*big.Int{},
		quotientAtoms: map[residue]atom{},
	}
}

// mergeEqualPolynomials returns an equivalent condition in which nodes of equal polynomials are one.
func (b *Builder) mergeEqualPolynomials(condition *Node) *Node {
	a := newAlgebra(b)
	merged := substitution{}
	first := map[residue]*Node{}
	for _, old := range inUseOrder(condition) {
		n := b.substitute(old, merged)
		if n.Width == 1 || n.Kind == Constant {
			continue
		}
		_, remainder := a.congruent(n).divide(n.Width)
		if number, ok := remainder.number(); ok {
			n = b.Const(prim.FromBig(prim.Int(n.Width), number))
		}
		key := remainder.residue(n.Width)
		if first[key] == nil {
			first[key] = n
		}
		merged[old] = first[key]
	}
	return merged[condition]
}

// congruent returns a polynomial that equals n modulo two to its width.
func (a *algebra) congruent(n *Node) polynomial {
	if a.congruents[n] != nil {
		return a.congruents[n]
	}
	p := a.expand(n)
	if p == nil {
		p = a.bitsOf(n)
	}
	a.congruents[n] = p
	return p
}

// expand returns nil for a node that is no polynomial in its operands.
func (a *algebra) expand(n *Node) polynomial {
	x, y, z := n.Args[0], n.Args[1], n.Args[2]
	switch {
	case n.Kind == Constant:
		return constantPolynomial(n.Value.Big())
	case n.Kind == Extract:
		return a.shiftRight(a.congruent(x), n.Low)
	case n.Kind == Concat:
		return a.exact(y).plus(power(y.Width), a.congruent(x))
	case n.Op == prim.Sext:
		sign := a.shiftRight(a.exact(x), x.Width-1)
		return a.exact(x).plus(new(big.Int).Neg(power(x.Width)), sign)
	case isRing(n.Op):
		return combine(n.Op, a.congruent(x), a.congruent(y))
	case isNot(n):
		return constantPolynomial(minusOne).plus(minusOne, a.congruent(x))
	case n.Op == prim.And && isSpreadBit(x):
		return a.exact(x.Args[0]).times(a.congruent(y))
	case n.Op == prim.And && isSpreadBit(y):
		return a.exact(y.Args[0]).times(a.congruent(x))
	case n.Op == prim.Ctpop:
		sum := polynomial{}
		for i := range x.Width {
			sum = sum.plus(plusOne, a.exact(a.builder.Slice(x, i, 1)))
		}
		return sum
	case n.Op == prim.Select:
		if step := a.exact(x).times(a.congruent(y).plus(minusOne, a.congruent(z))); step != nil {
			return step.plus(plusOne, a.congruent(z))
		}
	}
	return nil
}

func isSpreadBit(n *Node) bool { return n.Op == prim.Sext && n.Args[0].Width == 1 }

func combine(o prim.Op, p, q polynomial) polynomial {
	switch o {
	case prim.Add:
		return p.plus(plusOne, q)
	case prim.Sub:
		return p.plus(minusOne, q)
	}
	return p.times(q)
}

func (a *algebra) bitsOf(n *Node) polynomial {
	p := polynomial{}
	for i := range n.Width {
		a.bits = append(a.bits, bit{n, i})
		p[monomial{atom(len(a.bits))}] = power(i)
	}
	return p
}

// exact returns a polynomial that equals n as an unsigned number.
func (a *algebra) exact(n *Node) polynomial {
	if a.exacts[n] != nil {
		return a.exacts[n]
	}
	var p polynomial
	x, y := n.Args[0], n.Args[1]
	switch {
	case n.Kind == Concat:
		p = a.exact(y).plus(power(y.Width), a.exact(x))
	case n.Kind == Extract && n.Low+n.Width == x.Width:
		p = a.shiftRight(a.exact(x), n.Low)
	case isNot(n):
		p = constantPolynomial(allOnes(n.Width)).plus(minusOne, a.exact(x))
	case a.unwrappedBound(n) != nil:
		p = combine(n.Op, a.exact(x), a.exact(y))
	}
	if p == nil {
		_, p = a.congruent(n).divide(n.Width)
		p = p.plus(new(big.Int).Neg(power(n.Width)), a.shiftRight(p, n.Width))
	}
	a.exacts[n] = p
	return p
}

// bound returns a number that n does not exceed.
func (a *algebra) bound(n *Node) *big.Int {
	if a.bounds[n] != nil {
		return a.bounds[n]
	}
	most := a.unwrappedBound(n)
	switch n.Kind {
	case Constant:
		most = n.Value.Big()
	case Extract:
		most = new(big.Int).Rsh(a.bound(n.Args[0]), uint(n.Low))
	case Concat:
		most = new(big.Int).Lsh(a.bound(n.Args[0]), uint(n.Args[1].Width))
		most.Add(most, a.bound(n.Args[1]))
	}
	if most == nil || most.BitLen() > n.Width {
		most = allOnes(n.Width)
	}
	a.bounds[n] = most
	return most
}

// unwrappedBound returns the bound of a sum or a product that cannot wrap, or nil.
func (a *algebra) unwrappedBound(n *Node) *big.Int {
	most := new(big.Int)
	switch n.Op {
	case prim.Add:
		most.Add(a.bound(n.Args[0]), a.bound(n.Args[1]))
	case prim.Mul:
		most.Mul(a.bound(n.Args[0]), a.bound(n.Args[1]))
	default:
		return nil
	}
	if most.BitLen() > n.Width {
		return nil
	}
	return most
}

// shiftRight returns p >> places in normal form, by these laws:
//
//	(p<<k + r) >> k   =  p + r>>k
//	(r + s>>j) >> k   =  (r<<j + s) >> (j+k)
//	r >> k            =  0, where r is never negative and below 1<<k
func (a *algebra) shiftRight(p polynomial, places int) polynomial {
	whole, remainder := p.divide(places)
	most := a.greatest(remainder)
	if most.Rsh(most, uint(places)).Sign() == 0 {
		return whole
	}
	for i, inner := range a.quotients {
		m := monomial{atom(-1 - i)}
		if remainder[m] != nil && remainder[m].Cmp(plusOne) == 0 {
			delete(remainder, m)
			flat := inner.dividend.plus(power(inner.places), remainder)
			return whole.plus(plusOne, a.shiftRight(flat, inner.places+places))
		}
	}
	key := remainder.residue(places)
	if a.quotientAtoms[key] == 0 {
		a.quotients = append(a.quotients, quotient{remainder, places, most})
		a.quotientAtoms[key] = atom(-len(a.quotients))
	}
	whole.addTerm(monomial{a.quotientAtoms[key]}, plusOne)
	return whole
}

// greatest bounds a polynomial whose coefficients are positive. No atom is ever negative.
func (a *algebra) greatest(p polynomial) *big.Int {
	sum := new(big.Int)
	for m, term := range p {
		for _, factor := range m {
			if factor < 0 {
				term = new(big.Int).Mul(term, a.quotients[-1-factor].most)
			}
		}
		sum.Add(sum, term)
	}
	return sum
}
