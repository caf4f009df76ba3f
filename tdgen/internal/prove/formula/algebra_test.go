package formula

import (
	"math/big"
	"testing"

	"github.com/tdgen/tdgen/runtime/prim"
)

// evaluate gives each bit the value of the node that it stands for.
func (a *algebra) evaluate(g *generator, p polynomial, input int) *big.Int {
	values := make(Values, len(g.Nodes))
	for _, v := range g.variables {
		values[v.ID] = v.values[input]
	}
	values.Eval(g.Nodes)
	atoms := map[atom]*big.Int{0: plusOne}
	for i, b := range a.bits {
		atoms[atom(1+i)] = big.NewInt(int64(values[b.of.ID].Big().Bit(b.index)))
	}
	sum := func(p polynomial) *big.Int {
		total := new(big.Int)
		for m, term := range p {
			for _, factor := range m {
				term = new(big.Int).Mul(term, atoms[factor])
			}
			total.Add(total, term)
		}
		return total
	}
	for i, q := range a.quotients {
		atoms[atom(-1-i)] = new(big.Int).Rsh(sum(q.dividend), uint(q.places))
	}
	return sum(p)
}

type helpless struct{}

func (helpless) Solve(*Node, bool) (Answer, Model) { return Unknown, nil }

func TestLongMultiplicationNeedsNoSolver(t *testing.T) {
	for _, dropsCarry := range []bool{false, true} {
		var b Builder
		x, y := b.Var(64, false), b.Var(64, false)
		low := func(n *Node) *Node { return b.Op(prim.And, n, b.Int(64, 1<<32-1)) }
		high := func(n *Node) *Node { return b.Op(prim.Lshr, n, b.Int(64, 32)) }
		middle := b.Op(prim.Mul, high(x), low(y))
		if !dropsCarry {
			middle = b.Op(prim.Add, middle, high(b.Op(prim.Mul, low(x), low(y))))
		}
		cross := b.Op(prim.Add, b.Op(prim.Mul, low(x), high(y)), low(middle))
		byHalves := b.Op(prim.Add, b.Op(prim.Mul, high(x), high(y)), b.Op(prim.Add, high(middle), high(cross)))
		whole := b.Slice(b.Op(prim.Mul, b.Convert(prim.Zext, 128, x), b.Convert(prim.Zext, 128, y)), 64, 64)
		if answer, _ := b.Decide(helpless{}, b.Differ(whole, byHalves)); (answer == Never) == dropsCarry {
			t.Errorf("with dropsCarry = %t, the answer is %d", dropsCarry, answer)
		}
	}
}

func TestCountsAreSumsOfBits(t *testing.T) {
	var b Builder
	x := b.Var(64, false)
	zeros := b.Op(prim.Sub, b.Int(64, 64), b.Op(prim.Ctpop, x))
	if answer, _ := b.Decide(helpless{}, b.Differ(b.Op(prim.Ctpop, b.Not(x)), zeros)); answer != Never {
		t.Errorf("the answer is %d", answer)
	}
}
