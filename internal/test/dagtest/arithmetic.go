package dagtest

import (
	"math/rand/v2"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Arithmetic returns a function that computes a few random integer operations. Operands
// repeat and constants are mostly special, so that algebraic patterns come up often.
// It returns its last value or, if all is set, every value.
func Arithmetic(r *rand.Rand, all bool) *dag.Graph {
	widths := [][3]int{{1, 2, 3}, {1, 4, 8}, {8, 16, 32}, {1, 32, 64}, {5, 24, 33}, {8, 64, 128}}[r.IntN(6)]
	a := arithmetic{Rand: r}
	shape := pick(r, prim.I1, prim.I1, prim.I1, prim.Vector(prim.I1, 2))
	for i, width := range widths {
		a.types[i] = shape.WithElem(prim.Int(width))
	}
	a.g, a.values = Empty(a.types[0], a.types[0], a.types[1], a.types[1], a.types[2], a.types[2], shape)
	a.params = len(a.values)
	results := []dag.Value{a.operation(pick(r, a.types[0], a.types[1], a.types[1], a.types[2], shape), 1+r.IntN(4))}
	if all {
		results = a.values
	}
	a.g.Make(op.Ret, prim.Void, 0, 0, results...)
	return a.g
}

// Arguments returns random lanes for each of g's parameters. A few are poison.
func Arguments(r *rand.Rand, g *dag.Graph) (args [][]prim.Scalar) {
	for _, p := range g.Function.Params {
		lanes := make([]prim.Scalar, p.Type.Lanes())
		for i := range lanes {
			lanes[i] = number(r, p.Type)
			if r.IntN(16) == 0 {
				lanes[i] = prim.Undefined(p.Type, prim.Poison)
			}
		}
		args = append(args, lanes)
	}
	return args
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func number(r *rand.Rand, t prim.Type) prim.Scalar {
	width := t.Width()
	power := prim.Shl.Of(prim.Number(t, 1), prim.Number(t, int64(pick(r, r.IntN(width), width/2, width-1))))
	switch r.IntN(8) {
	case 0, 1:
		return prim.Number(t, r.Int64N(3)-1)
	case 2:
		return power
	case 3:
		return prim.Sub.Of(power, prim.Number(t, 1))
	case 4:
		return prim.Number(t, int64(r.IntN(width+1)))
	case 5:
		return prim.Number(t, int64(pick(r, width/2, width-1, width, width*3/4)))
	}
	return prim.Number(t, int64(r.Uint64())>>r.IntN(64))
}

type arithmetic struct {
	*rand.Rand
	g         *dag.Graph
	types     [3]prim.Type
	values    []dag.Value
	params    int
	constants []dag.Value
}

// operand prefers what was used already.
func (a *arithmetic) operand(t prim.Type, depth int) dag.Value {
	ofType := func(values []dag.Value) dag.Value {
		for _, i := range a.Perm(len(values)) {
			if a.g.Type(values[i]) == t {
				return values[i]
			}
		}
		return 0
	}
	switch n := a.IntN(10); {
	case n < 5 && depth > 0:
		return a.operation(t, depth)
	case n == 5:
		return ofType(a.values)
	case n%3 != 0:
		return ofType(a.values[:a.params])
	}
	if v := ofType(a.constants); v != 0 && a.IntN(2) == 0 {
		return v
	}
	a.constants = append(a.constants, a.g.Const(t, number(a.Rand, t)))
	return a.constants[len(a.constants)-1]
}

var (
	common      = []op.Code{op.Add, op.Sub, op.And, op.Or, op.Xor, op.Shl, op.Lshr, op.Ashr}
	rare        = []op.Code{op.Mul, op.Mul, op.Udiv, op.Urem, op.Sdiv, op.Srem, op.Umin, op.Umax, op.Smin, op.Smax, op.Rotl, op.Rotr, op.Mulhu, op.Mulhs, op.MaskSlt}
	comparisons = []op.Code{op.Eq, op.Ne, op.Eq, op.Ne, op.Ult, op.Ule, op.Ugt, op.Uge, op.Slt, op.Sle, op.Sgt, op.Sge, op.Uaddo}
	promises    = map[op.Code]prim.Flags{op.Add: prim.NSW | prim.NUW, op.Sub: prim.NSW | prim.NUW, op.Shl: prim.NSW | prim.NUW,
		op.Trunc: prim.NSW | prim.NUW, op.Lshr: prim.Exact, op.Ashr: prim.Exact, op.Sdiv: prim.Exact, op.Or: prim.Disjoint}
)

func (a *arithmetic) operation(t prim.Type, depth int) dag.Value {
	other := pick(a.Rand, a.types[0], a.types[1], a.types[2], t.Bool())
	var code op.Code
	var types []prim.Type
	switch n := a.IntN(20); {
	case t.Width() == 1 && n >= 8:
		code = pick(a.Rand, comparisons...)
		types = []prim.Type{other, other}
	case n < 4 && other.Wider(t):
		code, types = op.Trunc, []prim.Type{other}
	case (n < 4 || n == 19) && t.Wider(other):
		code = pick(a.Rand, op.Zext, op.Sext)
		types = []prim.Type{other}
	case n == 4, n == 5:
		code, types = op.Select, []prim.Type{t.Bool(), t, t}
	case n == 8:
		code = pick(a.Rand, op.Ctpop, op.Ctlz, op.CttzNonzero, op.Bitreverse)
		types = []prim.Type{t}
		if t.Width()%16 == 0 && a.IntN(2) == 0 {
			code = op.Bswap
		}
	case n == 9 && t.Width() > 1:
		code = pick(a.Rand, op.Fshl, op.Fshr)
		types = []prim.Type{t, t, t}
	case n >= 10 && n < 13:
		code, types = pick(a.Rand, rare...), []prim.Type{t, t}
	default:
		code, types = pick(a.Rand, common...), []prim.Type{t, t}
	}
	var args []dag.Value
	for _, t := range types {
		args = append(args, a.operand(t, depth-1))
	}
	v := a.g.Make(code, t, promises[code]&prim.Flags(a.Uint32()&a.Uint32()), 0, args...)
	a.values = append(a.values, v)
	return v
}
