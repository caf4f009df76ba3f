package model

import (
	"slices"

	"github.com/tdgen/tdgen/internal/opdef"
	"github.com/tdgen/tdgen/runtime/prim"
)

// TypesAt gives the types of an operation's result and parameters at the types of its key,
// or nil if it has no such form.
func (m *Model) TypesAt(o *Op, key [2]prim.Type) func(*Term) prim.Type {
	anchor := func(t *Term) prim.Type {
		for i, source := range o.Key {
			if source == opdef.ResultType && t == o.Result || source >= opdef.FirstOperand && t == o.Params[source-opdef.FirstOperand] {
				return key[i]
			}
		}
		if t.Type.Allows(m.Tables.Pointer) {
			return m.Tables.Pointer
		}
		return prim.Vector(m.Tables.Pointer, key[0].Lanes())
	}
	typeOf := func(t *Term) prim.Type { return t.Type.Eval(anchor) }
	for _, t := range append([]*Term{o.Result}, o.Params...) {
		if t.Type.How == OfTerm && !t.Type.Allows(anchor(t.Type.Term)) {
			return nil
		}
	}
	if o.Narrowing && !key[0].Wider(key[1]) || slices.ContainsFunc(o.Checks, func(c TypeCheck) bool { return !c.Holds(typeOf) }) {
		return nil
	}
	return typeOf
}

// KeyOf returns the types on which the legality of a term depends, given the types of terms and of accesses.
func KeyOf(t *Term, typeOf, memoryOf func(*Term) prim.Type) (key [2]prim.Type) {
	for i, source := range t.Op.Key {
		switch source {
		case opdef.NoType:
		case opdef.ResultType:
			key[i] = typeOf(t)
		case opdef.MemoryType:
			key[i] = memoryOf(t)
		default:
			key[i] = typeOf(t.Args[source-opdef.FirstOperand])
		}
	}
	return key
}
