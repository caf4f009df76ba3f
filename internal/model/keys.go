package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// TypesAt gives the types of an operation's result and parameters at the types of its key,
// or nil if it has no such form.
func (m *Model) TypesAt(o *Op, key [2]prim.Type) func(*Term) prim.Type {
	var anchor func(t *Term) prim.Type
	anchor = func(t *Term) prim.Type {
		if typ, ok := o.KeyType(t, key); ok {
			return typ
		}
		// As the result of a comparison follows from its operands.
		if at := slices.IndexFunc(o.Checks, func(c TypeCheck) bool { return c.How.derives() && c.A.Term == t }); at >= 0 {
			return o.Checks[at].How.Of(o.Checks[at].B.Eval(anchor))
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
	failsToNarrow := o.Narrowing && !key[0].Wider(key[1])
	if failsToNarrow || slices.ContainsFunc(o.Checks, func(c TypeCheck) bool { return !c.Holds(typeOf) }) {
		return nil
	}
	return typeOf
}

// KeyOf returns the types on which the legality of a term depends, given the types of terms and of accesses.
func KeyOf(t *Term, typeOf, memoryOf func(*Term) prim.Type) (key [2]prim.Type) {
	for i, source := range t.Op.Key {
		if source == opdef.MemoryType {
			key[i] = memoryOf(t)
		} else if keyed := t.Keyed(source); keyed != nil {
			key[i] = typeOf(keyed)
		}
	}
	return key
}

// KeyTypes is KeyOf for a term with concrete types.
func (t *Term) KeyTypes() [2]prim.Type {
	return KeyOf(t, func(t *Term) prim.Type { return t.Type.Type }, func(t *Term) prim.Type { return t.Memory })
}

// Keyed returns t or the operand whose type is meant, or nil for a type that no term has.
func (t *Term) Keyed(source opdef.TypeSource) *Term { return opdef.Pick(source, t, t.Args) }

// KeyType returns the type that a key gives to the operation's result or one of its parameters, if it gives one.
func (o *Op) KeyType(t *Term, key [2]prim.Type) (prim.Type, bool) {
	for i, source := range o.Key {
		if opdef.Pick(source, o.Result, o.Params) == t {
			return key[i], true
		}
	}
	return prim.Void, false
}
