package formula

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tdgen/tdgen/runtime/prim"
)

// expression is a node beside its value for each input, which the primitives compute without the builder.
type expression struct {
	*Node
	values []prim.Scalar
}

// generator makes random expressions of two variables, whose bits together number an input.
type generator struct {
	Builder
	random    *rand.Rand
	variables [2]expression
	made      []expression
}

const variableBits, inputCount = 4, 1 << (2 * variableBits)

func newGenerator(seed uint64) *generator {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0))}
	for i := range g.variables {
		g.variables[i] = tabulate(g.Var(variableBits, false), func(input int) prim.Scalar {
			return prim.FromBits(prim.Int(variableBits), uint64(input>>(i*variableBits)))
		})
		g.made = append(g.made, g.variables[i])
	}
	return g
}

func tabulate(n *Node, value func(input int) prim.Scalar) expression {
	e := expression{Node: n}
	for input := range inputCount {
		e.values = append(e.values, value(input))
	}
	return e
}

func (g *generator) constant(width int, n int64) expression {
	return tabulate(g.Int(width, n), func(int) prim.Scalar { return prim.Number(prim.Int(width), n) })
}

func (g *generator) apply(o prim.Op, x ...expression) expression {
	var nodes []*Node
	for _, e := range x {
		nodes = append(nodes, e.Node)
	}
	return tabulate(g.Op(o, nodes...), func(input int) prim.Scalar {
		var args []prim.Scalar
		for _, e := range x {
			args = append(args, e.values[input])
		}
		return o.Of(args...)
	})
}

// operand returns a constant, or an earlier expression at the width.
func (g *generator) operand(width int) expression {
	if g.random.IntN(4) == 0 {
		high, low := g.random.IntN(width), g.random.IntN(width)
		return g.constant(width, 1<<high-1<<low+g.random.Int64N(3)-1)
	}
	x := g.made[len(g.made)-1-g.random.IntN(min(len(g.made), 5))]
	o := []prim.Op{prim.Zext, prim.Sext}[g.random.IntN(2)]
	if width <= x.Width {
		o = prim.Trunc
	}
	return tabulate(g.Convert(o, width, x.Node), func(input int) prim.Scalar { return o.To(prim.Int(width), x.values[input]) })
}

// next makes only expressions that are defined for every input.
func (g *generator) next() expression {
	ops := []prim.Op{prim.Add, prim.Add, prim.Mul, prim.Mul, prim.Sub, prim.Lshr, prim.Lshr}
	o := ops[g.random.IntN(len(ops))]
	if g.random.IntN(2) == 0 {
		o = []prim.Op{prim.And, prim.And, prim.Or, prim.Xor, prim.Shl, prim.Ashr, prim.Udiv, prim.Urem, prim.Sdiv, prim.Srem,
			prim.Ctpop, prim.Ctlz, prim.Cttz, prim.Eq, prim.Ult, prim.Slt, prim.Select}[g.random.IntN(17)]
	}
	width := []int{1, 3, 4, 8, 8, 12}[g.random.IntN(6)]
	args := []expression{g.operand(width), g.operand(width)}
	switch {
	case o >= prim.Shl && o <= prim.Ashr && g.random.IntN(4) > 0:
		args[1] = g.constant(width, g.random.Int64N(int64(width)))
	case o >= prim.Ctpop && o <= prim.Cttz:
		args = args[:1]
	case o == prim.Select:
		args = append([]expression{g.operand(1)}, args...)
	}
	e := g.apply(o, args...)
	for _, value := range e.values {
		if value.State != prim.Defined {
			return g.next()
		}
	}
	g.made = append(g.made, e)
	return e
}

func (g *generator) evaluate(n *Node) expression {
	cone, values := g.Cone(n), make(Values, len(g.Nodes))
	return tabulate(n, func(input int) prim.Scalar {
		for _, v := range g.variables {
			values[v.ID] = v.values[input]
		}
		values.Eval(cone)
		return values[n.ID]
	})
}

func (g *generator) expectSame(t *testing.T, what string, n *Node, want expression) {
	t.Helper()
	for input, got := range g.evaluate(n).values {
		if !got.Equal(want.values[input]) {
			text, _ := script(n)
			t.Fatalf("%s gives %s for input %#x, want %s:\n%s", what, got, input, want.values[input], text)
		}
	}
}

// The normal form of each node is held against its value, which checks far more than the merges that happen to follow.
func TestSimplifierAndAlgebraKeepValues(t *testing.T) {
	for seed := range uint64(150) {
		g := newGenerator(seed)
		for range 10 {
			e := g.next()
			g.expectSame(t, "the builder", e.Node, e)
			g.expectSame(t, "merging", g.mergeEqualPolynomials(e.Node), e)
			a := newAlgebra(&g.Builder)
			exact := a.exact(e.Node)
			for input := int(seed % 16); input < inputCount; input += 17 {
				if got := a.evaluate(g, exact, input); got.Cmp(e.values[input].Big()) != 0 {
					t.Fatalf("seed %d: the polynomial is %s for input %#x, want %s", seed, got, input, e.values[input].Big())
				}
			}
		}
	}
}

// reluctant gives up unless it is to be thorough, if the condition is large. That sends it through lemmas and splits.
type reluctant struct{ Solver }

func (r reluctant) Solve(condition *Node, thorough bool) (Answer, Model) {
	if !thorough && has(condition, isHard) {
		return Unknown, nil
	}
	return r.Solver.Solve(condition, thorough)
}

func TestDecideAgreesWithExhaustion(t *testing.T) {
	counts := map[Answer]int{}
	for seed := range uint64(400) {
		g := newGenerator(seed)
		condition := g.constant(1, 1)
		for range 3 {
			g.next()
			x := g.next()
			o := []prim.Op{prim.Eq, prim.Ult, prim.Slt}[g.random.IntN(3)]
			condition = g.apply(prim.And, condition, g.apply(prim.Xor, g.apply(o, x, g.operand(x.Width)), g.constant(1, g.random.Int64N(2))))
		}
		g.expectSame(t, "propagation", g.propagate(condition.Node), condition)
		want := Never
		for _, value := range condition.values {
			if value.True() {
				want = Sometimes
			}
		}
		counts[want]++
		for _, solver := range []Solver{SAT{time.Minute}, reluctant{SAT{time.Minute}}} {
			got, model := g.Decide(solver, condition.Node)
			input := model[g.variables[0].Node].Bits() | model[g.variables[1].Node].Bits()<<variableBits
			if got != want || got == Sometimes && !condition.values[input].True() {
				t.Fatalf("seed %d: answer %d with input %#x, want %d", seed, got, input, want)
			}
		}
	}
	if min(counts[Never], counts[Sometimes]) < 50 {
		t.Errorf("the conditions are one-sided: %v", counts)
	}
}
