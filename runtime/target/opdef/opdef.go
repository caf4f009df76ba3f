// Package opdef defines how operations are described. It stands apart from
// runtime/op so that the generator can use it without importing generated code.
package opdef

import "github.com/tdgen/tdgen/runtime/prim"

// Code identifies an operation. A target's own operations start at op.FirstTarget.
// The numbers change between versions; only the names are stable.
type Code uint16

// Value identifies a node of a graph. Zero is no value.
type Value int32

// Traits are the yes-or-no properties of an operation.
type Traits uint16

// The traits are the bit fields of the prelude's class Op, which documents them.
const (
	Commutative Traits = 1 << iota
	Lanewise
	MayTrap
	Reads
	Writes
	Accesses
	Ends
	Floating
	Pinned
	Recomputed
	Variadic
)

// Extension says what fills the upper bits of a widened value.
type Extension uint8

// The extensions.
const (
	AnyBits Extension = iota
	ZeroBits
	SignBits
)

// TypeSource names one of a node's types: operand i is FirstOperand + i.
type TypeSource uint8

// The sources of a type.
const (
	NoType TypeSource = iota
	ResultType
	MemoryType
	FirstOperand
)

// Pick returns the result or the operand that a source names, and otherwise nil.
func Pick[Node any](source TypeSource, result *Node, operands []*Node) *Node {
	switch source {
	case NoType, MemoryType:
		return nil
	case ResultType:
		return result
	}
	return operands[source-FirstOperand]
}

// Builder is what a meaning is stated to: a graph, or an interpreter.
type Builder interface {
	// Type returns a value's type.
	Type(Value) prim.Type
	// Int returns n in every lane of t.
	Int(t prim.Type, n int64) Value
	// Op applies an operation.
	Op(code Code, t prim.Type, operands ...Value) Value
}

// Info describes an operation.
type Info struct {
	Name   string
	Prim   prim.Op // its meaning, if it is a primitive on lanes
	Traits Traits
	// Static has a bit for each operand that is part of the operation, such as a
	// shuffle's mask, and so needs no legal type.
	Static uint8
	// Repeats has a bit for each operand that Meaning uses more than once.
	Repeats uint8
	// Key names the two types on which the operation's legality depends.
	Key [2]TypeSource
	// Promotion says how to widen each operand so that the low bits of the result
	// stay the same. It is nil where that does not work.
	Promotion []Extension
	// For a comparison: the one with exchanged operands, the one with the other
	// result, and the one that fills each lane with its result.
	Swapped, Inverse, Mask Code
	// Meaning states the operation, with result type t, in other operations.
	Meaning func(b Builder, t prim.Type, x []Value) Value
	// WellTyped reports whether t and x are possible result and operand types.
	WellTyped func(t prim.Type, x []prim.Type) bool
}

// Is reports whether the operation has any of the traits.
func (i *Info) Is(traits Traits) bool { return i.Traits&traits != 0 }
