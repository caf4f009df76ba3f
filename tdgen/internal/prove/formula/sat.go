package formula

import (
	"math/big"
	"slices"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/logic"
	"github.com/go-air/gini/z"

	"github.com/tdgen/tdgen/runtime/prim"
)

// SAT is a Solver that needs only Go. It turns integers into circuits for gini, and knows
// neither floats nor choices. Only the clock bounds it, so z3 is preferred where it is installed.
type SAT struct{ Timeout time.Duration }

// maxMultiplierBits keeps out the circuits that take longer to build than a query may run.
const maxMultiplierBits = 128

// Solve implements Solver.
func (s SAT) Solve(condition *Node, thorough bool) (Answer, Model) {
	isBeyond := func(n *Node) bool { return isFloat(n) || isHard(n) && n.Width > maxMultiplierBits }
	if condition.Chosen || has(condition, isBeyond) {
		return Unknown, nil
	}
	c := circuit{logic.NewC()}
	words := map[*Node]word{}
	for _, n := range inUseOrder(condition) {
		words[n] = c.blast(n, words[n.Args[0]], words[n.Args[1]], words[n.Args[2]])
	}
	solver := gini.New()
	c.ToCnfFrom(solver, words[condition][0])
	for _, unit := range []z.Lit{c.T, words[condition][0]} {
		solver.Add(unit)
		solver.Add(z.LitNull)
	}
	timeout := s.Timeout
	if !thorough {
		timeout /= quickShare
	}
	switch solver.Try(timeout) {
	case -1:
		return Never, nil
	case 0:
		return Unknown, nil
	}
	model := Model{}
	for n, w := range words {
		if n.Kind == Variable {
			model[n] = w.valueIn(solver)
		}
	}
	return Sometimes, model
}

// A word is the wires of a number, from the lowest bit on.
type word []z.Lit

func (w word) valueIn(solver *gini.Gini) prim.Scalar {
	number := new(big.Int)
	for i, wire := range w {
		if wire.Var() <= solver.MaxVar() && solver.Value(wire) {
			number.SetBit(number, i, 1)
		}
	}
	return prim.FromBig(prim.Int(len(w)), number)
}

func (w word) sign() z.Lit { return w[len(w)-1] }

func (w word) not() word { return wordOf(len(w), func(i int) z.Lit { return w[i].Not() }) }

func (w word) reversed() word { return wordOf(len(w), func(i int) z.Lit { return w[len(w)-1-i] }) }

func wordOf(width int, bit func(i int) z.Lit) word {
	w := make(word, width)
	for i := range w {
		w[i] = bit(i)
	}
	return w
}

func repeated(wire z.Lit, count int) word { return slices.Repeat(word{wire}, count) }

type circuit struct{ *logic.C }

func (c circuit) blast(n *Node, x, y, third word) word {
	switch n.Kind {
	case Constant:
		return c.number(n.Width, n.Value.Big())
	case Variable:
		return wordOf(n.Width, func(int) z.Lit { return c.Lit() })
	case Extract:
		return x[n.Low : n.Low+n.Width]
	case Concat:
		return slices.Concat(y, x)
	}
	switch n.Op {
	case prim.And:
		return bitwise(c.And, x, y)
	case prim.Or:
		return bitwise(c.Or, x, y)
	case prim.Xor:
		return bitwise(c.Xor, x, y)
	case prim.Select:
		return c.choose(x[0], y, third)
	case prim.Sext:
		return slices.Concat(x, repeated(x.sign(), n.Width-len(x)))
	case prim.Eq:
		return word{c.Ors(bitwise(c.Xor, x, y)...).Not()}
	case prim.Ult:
		return word{c.below(x, y)}
	case prim.Slt:
		return word{c.Xor(c.below(x, y), c.Xor(x.sign(), y.sign()))}
	case prim.Shl:
		return c.shiftRight(x.reversed(), y, c.F).reversed()
	case prim.Lshr:
		return c.shiftRight(x, y, c.F)
	case prim.Ashr:
		return c.shiftRight(x, y, x.sign())
	case prim.Ctpop:
		return c.countOnes(x, n.Width)
	case prim.Ctlz:
		return c.trailingZeros(x.reversed())
	case prim.Cttz:
		return c.trailingZeros(x)
	}
	return c.arithmetic(n.Op, x, y)
}

func (c circuit) arithmetic(o prim.Op, x, y word) (result word) {
	switch o {
	case prim.Add:
		result, _ = c.add(x, y, c.F)
	case prim.Sub:
		result, _ = c.add(x, y.not(), c.T)
	case prim.Mul:
		result = c.multiply(x, y)
	case prim.Udiv:
		result, _ = c.divide(x, y)
	case prim.Urem:
		_, result = c.divide(x, y)
	case prim.Sdiv:
		quotient, _ := c.divide(c.negateIf(x.sign(), x), c.negateIf(y.sign(), y))
		result = c.negateIf(c.Xor(x.sign(), y.sign()), quotient)
	case prim.Srem:
		_, remainder := c.divide(c.negateIf(x.sign(), x), c.negateIf(y.sign(), y))
		result = c.negateIf(x.sign(), remainder)
	default:
		panic("no circuit for " + o.String())
	}
	return result
}

func (c circuit) number(width int, n *big.Int) word {
	return wordOf(width, func(i int) z.Lit { return [2]z.Lit{c.F, c.T}[n.Bit(i)] })
}

func bitwise(gate func(a, b z.Lit) z.Lit, x, y word) word {
	return wordOf(len(x), func(i int) z.Lit { return gate(x[i], y[i]) })
}

func (c circuit) choose(condition z.Lit, x, y word) word {
	return bitwise(func(a, b z.Lit) z.Lit { return c.Choice(condition, a, b) }, x, y)
}

func (c circuit) add(x, y word, carry z.Lit) (sum word, carryOut z.Lit) {
	for i := range x {
		half := c.Xor(x[i], y[i])
		sum = append(sum, c.Xor(half, carry))
		carry = c.Or(c.And(x[i], y[i]), c.And(half, carry))
	}
	return sum, carry
}

func (c circuit) below(x, y word) z.Lit {
	_, carry := c.add(x, y.not(), c.T)
	return carry.Not()
}

func (c circuit) negateIf(condition z.Lit, x word) word {
	sum, _ := c.add(bitwise(c.Xor, x, repeated(condition, len(x))), repeated(c.F, len(x)), condition)
	return sum
}

func (c circuit) multiply(x, y word) word {
	product := repeated(c.F, len(x))
	for i, bit := range y {
		row := bitwise(c.And, x[:len(x)-i], repeated(bit, len(x)))
		upper, _ := c.add(product[i:], row, c.F)
		copy(product[i:], upper)
	}
	return product
}

// divide is restoring division.
func (c circuit) divide(x, y word) (quotient, remainder word) {
	quotient, remainder = make(word, len(x)), repeated(c.F, len(x))
	for i, bit := range slices.Backward(x) {
		doubled := slices.Concat(word{bit}, remainder[:len(x)-1])
		difference, fits := c.add(doubled, y.not(), c.T)
		quotient[i] = c.Or(fits, remainder.sign())
		remainder = c.choose(quotient[i], difference, doubled)
	}
	return quotient, remainder
}

func (c circuit) shiftRight(x, amount word, fill z.Lit) word {
	places := 1
	for _, bit := range amount {
		x = c.choose(bit, slices.Concat(x[places:], repeated(fill, places)), x)
		places = min(2*places, len(x))
	}
	return x
}

func (c circuit) countOnes(x word, width int) word {
	if len(x) == 1 {
		return slices.Concat(x, repeated(c.F, width-1))
	}
	sum, _ := c.add(c.countOnes(x[:len(x)/2], width), c.countOnes(x[len(x)/2:], width), c.F)
	return sum
}

func (c circuit) trailingZeros(x word) word {
	count := c.number(len(x), big.NewInt(int64(len(x))))
	for i, bit := range slices.Backward(x) {
		count = c.choose(bit, c.number(len(x), big.NewInt(int64(i))), count)
	}
	return count
}
