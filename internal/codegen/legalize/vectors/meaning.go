package vectors

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// expandMeaning replaces an operation by its definition.
func (l *Legalizer) expandMeaning(v dag.Value) dag.Value {
	info, x := l.g.Info(v), l.operands(v)
	for i, a := range x {
		if info.Repeats>>i&1 != 0 {
			x[i] = l.freeze(a)
		}
	}
	return info.Meaning(builder{l}, l.g.Type(v), x)
}

// builder states a meaning to the graph.
type builder struct{ l *Legalizer }

func (b builder) Type(v dag.Value) prim.Type         { return b.l.g.Type(v) }
func (b builder) Int(t prim.Type, n int64) dag.Value { return b.l.g.Int(t, n) }

func (b builder) Op(code op.Code, t prim.Type, x ...dag.Value) dag.Value {
	if code == op.Urem { // as the amounts of rotations are reduced
		if n, ok := b.l.g.Uint(x[1]); ok && n != 0 && n&(n-1) == 0 {
			return b.l.withInt(op.And, x[0], int64(n-1))
		}
	}
	return b.l.op(code, t, x...)
}

// expandMeaningIfCheaper is meaning, or zero if doing the live lanes one by one costs less.
func (l *Legalizer) expandMeaningIfCheaper(v dag.Value, x []dag.Value, live int) dag.Value {
	e := estimator{l: l, values: make([]estimate, 1, 32)}
	operands := make([]dag.Value, len(x))
	for i, a := range x {
		operands[i] = e.add(l.g.Type(a), l.g.IsConstant(a))
	}
	l.g.Info(v).Meaning(&e, l.g.Type(v), operands)
	// The scalar operation may well need its meaning too.
	perLane := len(x) + 2
	if key := l.g.KeyTypes(v); !l.m.Selects(l.g.Code(v), key[0].Elem(), key[1].Elem()) {
		perLane += e.operations / 2
	}
	if e.cost > live*perLane {
		return 0
	}
	return l.expandMeaning(v)
}

// estimator guesses how many instructions a meaning takes, without building it.
// It cannot see the target's rules, so it trusts that a machine with arithmetic on
// a type can also compare, choose, resize and shift by constants.
type estimator struct {
	l                *Legalizer
	values           []estimate
	cost, operations int
}

type estimate struct {
	t        prim.Type
	constant bool
}

// laneCost is for taking out two lanes, computing, and putting one back.
const laneCost = 4

func (e *estimator) add(t prim.Type, constant bool) dag.Value {
	e.values = append(e.values, estimate{t, constant})
	return dag.Value(len(e.values) - 1)
}

func (e *estimator) Type(v dag.Value) prim.Type         { return e.values[v].t }
func (e *estimator) Int(t prim.Type, _ int64) dag.Value { return e.add(t, true) }

func (e *estimator) Op(code op.Code, t prim.Type, x ...dag.Value) dag.Value {
	if !slices.ContainsFunc(x, func(a dag.Value) bool { return !e.values[a].constant }) {
		return e.add(t, true)
	}
	l := e.l
	info := &e.l.g.Ops[code]
	last := e.values[x[len(x)-1]]
	widest := t
	if last.t.Width() > t.Width() {
		widest = last.t
	}
	part := l.partType(widest)
	cost := 0
	switch {
	case code == op.Bitcast || code == op.Freeze:
		return e.add(t, false)
	case isBool(widest):
		cost = 1
	case !part.IsVector() || !l.hasArithmetic(part) && !l.someHalfHasArithmetic(l.splitType(part)):
		cost = laneCost * t.Lanes()
	case l.has(code, part), code == op.And, code == op.Or, code == op.Xor,
		last.constant && (isShift(code) || code == op.Urem):
		cost = widest.Bits() / part.Bits()
	case info.Mask != op.Invalid, code == op.Select, code == op.Mul, code == op.Trunc, code == op.Zext, code == op.Sext:
		cost = 2 * widest.Bits() / part.Bits()
	case isShift(code) && stagesPay(t, t.Lanes()):
		cost = 2 * t.Width()
	case info.Meaning != nil:
		return info.Meaning(e, t, x)
	default:
		cost = laneCost * t.Lanes()
	}
	e.cost += max(cost, 1)
	e.operations++
	return e.add(t, false)
}
