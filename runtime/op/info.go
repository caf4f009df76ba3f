// Package op numbers and describes the operations of the prelude.
// The numbers change between versions; only the names are stable.
package op

import "github.com/tdgen/tdgen/runtime/target/opdef"

type (
	// Code identifies an operation. A target's own operations start at FirstTarget.
	Code = opdef.Code
	// Value identifies a node of a graph. Zero is no value.
	Value = opdef.Value
	// Info describes an operation.
	Info = opdef.Info
	// Traits are the yes-or-no properties of an operation.
	Traits = opdef.Traits
	// Extension says what fills the upper bits of a widened value.
	Extension = opdef.Extension
	// TypeSource names one of a node's types: operand i is FirstOperand + i.
	TypeSource = opdef.TypeSource
	// Builder is what a meaning is stated to: a graph, or an interpreter.
	Builder = opdef.Builder
)

// The traits are the bit fields of the prelude's class Op, which documents them.
const (
	Commutative = opdef.Commutative
	Lanewise    = opdef.Lanewise
	MayTrap     = opdef.MayTrap
	Reads       = opdef.Reads
	Writes      = opdef.Writes
	Accesses    = opdef.Accesses
	Ends        = opdef.Ends
	Floating    = opdef.Floating
	Pinned      = opdef.Pinned
	Recomputed  = opdef.Recomputed
	Variadic    = opdef.Variadic
)

// The extensions.
const (
	AnyBits  = opdef.AnyBits
	ZeroBits = opdef.ZeroBits
	SignBits = opdef.SignBits
)

// The sources of a type.
const (
	NoType       = opdef.NoType
	ResultType   = opdef.ResultType
	MemoryType   = opdef.MemoryType
	FirstOperand = opdef.FirstOperand
)

// Table returns the descriptions of the prelude's operations followed by a target's own.
func Table(own []Info) []Info { return append(infos[:len(infos):len(infos)], own...) }
