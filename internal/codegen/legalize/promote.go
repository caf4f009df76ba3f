package legalize

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// promote does an integer operation in a wider type. It returns zero where that does not work.
func (l *Legalizer) promote(v dag.Value, wide prim.Type) dag.Value {
	if !l.planner.CanPromote(l.g.Code(v)) {
		return 0
	}
	g := l.g
	code := g.Code(v)
	info := g.Info(v)
	args := g.Args(v)
	t := g.Type(args[len(args)-1])
	spare := wide.Width() - t.Width()
	extended := func(i int, e op.Extension) dag.Value { return l.resize(args[i], wide, e) }
	// At the top of the wider type a value overflows and saturates as it would in its own.
	atTop := func(i int) dag.Value { return l.shift(op.Shl, extended(i, op.AnyBits), spare) }

	var result dag.Value
	switch code {
	case op.Select:
		result = g.Op(code, wide, args[0], extended(1, op.AnyBits), extended(2, op.AnyBits))
	case op.Ctlz:
		result = l.binaryInt(op.Sub, g.Op(code, wide, extended(0, op.ZeroBits)), int64(spare))
	case op.CtlzNonzero:
		result = g.Op(code, wide, atTop(0))
	case op.Cttz:
		result = g.Op(op.CttzNonzero, wide, l.binary(op.Or, extended(0, op.AnyBits), l.shift(op.Shl, g.Int(wide, 1), t.Width())))
	case op.Bswap, op.Bitreverse:
		result = l.shift(op.Lshr, g.Op(code, wide, extended(0, op.AnyBits)), spare)
	case op.Uaddo, op.Saddo, op.Ssubo:
		return g.Op(code, prim.I1, atTop(0), atTop(1))
	case op.Umulo, op.Smulo:
		return g.Op(code, prim.I1, atTop(0), extended(1, extensionOf(code)))
	case op.Mulhu, op.Mulhs:
		e := extensionOf(code)
		if spare >= t.Width() {
			result = l.shift(op.Lshr, l.binary(op.Mul, extended(0, e), extended(1, e)), t.Width())
		} else {
			result = g.Op(code, wide, atTop(0), extended(1, e))
		}
	case op.UaddSat, op.SaddSat, op.SsubSat:
		result = l.shift(op.Lshr, g.Op(code, wide, atTop(0), atTop(1)), spare)
	case op.UshlSat, op.SshlSat:
		result = l.shift(op.Lshr, g.Op(code, wide, atTop(0), extended(1, op.ZeroBits)), spare)
	default:
		operands := l.scratchList(len(args))
		for i := range args {
			operands[i] = extended(i, info.Promotion[i])
		}
		if compares := info.Key[0] != opdef.ResultType; compares {
			return g.Op(code, prim.I1, operands...)
		}
		result = g.Op(code, wide, operands...)
	}
	if l.isLegal(wide) {
		return l.resize(result, t, op.AnyBits)
	}
	return g.Op(op.Trunc, t, result)
}

// promoteFloat does a float operation in a wider type.
func (l *Legalizer) promoteFloat(v dag.Value, wide prim.Type) dag.Value {
	g := l.g
	operands := l.scratchList(g.NumArgs(v))
	for i, a := range g.Args(v) {
		operands[i] = a
		if g.Type(a).IsFloat() {
			operands[i] = g.Op(op.Fpext, wide, a)
		}
	}
	if t := g.Type(v); t.IsFloat() {
		return g.Op(op.Fptrunc, t, g.Op(g.Code(v), wide, operands...))
	}
	return g.Op(g.Code(v), g.Type(v), operands...)
}
