// Package meaning computes the terms of a model on concrete values, straight from
// the description: it needs no generated code.
package meaning

import (
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/lanes"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Value has a scalar for each lane of its type.
type Value struct {
	Type  prim.Type
	Lanes []prim.Scalar
}

// Uniform returns the value that has one scalar in every lane.
func Uniform(t prim.Type, lane prim.Scalar) Value {
	return Value{t, lanes.Filled(t, lane)}
}

// Scalar returns the value that has one lane.
func Scalar(s prim.Scalar) Value { return Value{s.Type, []prim.Scalar{s}} }

// Evaluator applies operations.
type Evaluator struct {
	BigEndian bool
	// Noise gives the bits for which undef and anyext stand. If it is nil, undef stays undef.
	Noise func(t prim.Type) prim.Scalar
	// Effect computes an operation that is not pure, or that has no operands and is no constant.
	Effect func(t *model.Term, typ prim.Type, args []Value) Value
}

// Scope holds the terms whose values are known. It starts with the variables.
type Scope map[*model.Term]Value

// Eval computes a term, once in a scope. Anchor gives the type of a term that the scope lacks.
func (e *Evaluator) Eval(t *model.Term, scope Scope, anchor func(*model.Term) prim.Type) Value {
	if v, ok := scope[t]; ok {
		return v
	}
	typ := t.Type.Eval(anchor)
	var v Value
	switch t.Kind {
	case model.Literal:
		v = Uniform(typ, prim.Number(typ, t.Value))
	case model.Width:
		v = Uniform(typ, prim.Number(typ, int64(t.Args[0].Type.Eval(anchor).Width())))
	case model.Apply:
		args := make([]Value, len(t.Args))
		for i, a := range t.Args {
			args[i] = e.Eval(a, scope, anchor)
		}
		v = e.apply(t, typ, args)
	default:
		panic("meaning: no value for " + t.String())
	}
	scope[t] = v
	return v
}

func (e *Evaluator) apply(t *model.Term, typ prim.Type, args []Value) Value {
	if v, ok := e.Apply(t.Op, typ, t.Flags, args...); ok {
		return v
	}
	return e.Effect(t, typ, args)
}

// Apply computes an operation, and reports false if it is one for Effect.
func (e *Evaluator) Apply(o *model.Op, t prim.Type, flags prim.Flags, args ...Value) (Value, bool) {
	switch {
	case o.IsConversion() && args[0].Type == t:
		return args[0], true
	case o.Prim == prim.Bitcast:
		return Value{t, prim.Reinterpret(args[0].Lanes, t, e.BigEndian)}, true
	case o.Prim != prim.None:
		return e.primitive(o.Prim, t, flags, args), true
	case o.Body != nil:
		scope := make(Scope, 2*len(args))
		for i, p := range o.Params {
			if scope[p] = args[i]; o.Repeats>>i&1 != 0 {
				scope[p] = withoutUndef(args[i])
			}
		}
		return e.Eval(o.Body, scope, func(anchor *model.Term) prim.Type {
			if anchor == o.Result {
				return t
			}
			return scope[anchor].Type
		}), true
	case o.Name == "undef" && e.Noise != nil:
		v := Uniform(t, prim.Scalar{})
		for i := range v.Lanes {
			v.Lanes[i] = e.Noise(t)
		}
		return v, true
	}
	operands := make([][]prim.Scalar, len(args))
	for i, a := range args {
		operands[i] = a.Lanes
	}
	moved := lanes.Move(o.Name, t, operands)
	return Value{t, moved}, moved != nil
}

// Updated returns what an atomic update leaves where memory held old. The update is the one that
// Model.UpdateOf gives, and the operands are those after the address.
func (e *Evaluator) Updated(update *model.Op, old Value, operands []Value) Value {
	args := append([]Value{old}, operands[:len(update.Params)-1]...)
	v, _ := e.Apply(update, old.Type, 0, args...)
	return v
}

// withoutUndef picks zero for each undef lane, so that all uses of an operand see one value.
func withoutUndef(v Value) Value {
	if !slices.ContainsFunc(v.Lanes, func(s prim.Scalar) bool { return s.State == prim.Undef }) {
		return v
	}
	v.Lanes = slices.Clone(v.Lanes)
	for i, lane := range v.Lanes {
		if lane.State == prim.Undef {
			v.Lanes[i].State = prim.Defined
		}
	}
	return v
}

func (e *Evaluator) primitive(o prim.Op, t prim.Type, flags prim.Flags, args []Value) Value {
	v := Value{t, make([]prim.Scalar, t.Lanes())}
	var x [3]prim.Scalar
	for i := range v.Lanes {
		for j, a := range args {
			x[j] = a.Lanes[i]
		}
		v.Lanes[i] = o.Apply(t, flags, x[:len(args)]...)
		if o == prim.Anyext && e.Noise != nil {
			v.Lanes[i] = prim.Or.Of(v.Lanes[i], prim.Shl.Of(e.Noise(t), prim.Number(t, int64(x[0].Type.Width()))))
		}
	}
	return v
}
