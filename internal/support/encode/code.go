// Package encode turns instructions into bytes and back, by the forms of a description.
//
// A line of text is matched against the forms, which gives the ways to encode it, the best first.
// Those are flattened into a target.Program, and the Encoder runs that:
//
//	text ─ match ─ ways ─ flatten ─ recipes ─ sieve and follow ─ bytes
//
// The texts of a description's instructions are matched and flattened when the target is generated,
// with holes for their operands, so compiled code needs only the last stage. An assembler's line goes
// through all of them. The package knows no sections or symbols: what refers to one is left as a Fixup.
//
// Branches grow by reach. An instruction is first encoded with a Reach of zero. If one of its
// fixups does not fit, or is Short and has a target at an unknown distance, it is encoded again
// with the Longer of that fixup's Field, until that gives ErrReach.
package encode

import (
	"errors"

	"github.com/tdgen/tdgen/runtime/target"
)

// Code is where instructions are appended.
type Code struct {
	Bytes  []byte
	Fixups []Fixup
}

func (c *Code) truncate(bytes, fixups int) { c.Bytes, c.Fixups = c.Bytes[:bytes], c.Fixups[:fixups] }

// Value is a number, or an address plus a number.
type Value struct {
	Kind   ValueKind
	Symbol int32
	Offset int64
}

// ValueKind says what a Value's Symbol is.
type ValueKind uint8

// The kinds of value.
const (
	// Constant has no symbol.
	Constant ValueKind = iota
	// Symbol is the ID of a machine instruction's operand, or whatever an Expressions gave.
	Symbol
	// Target is the block that a machine instruction goes to.
	Target
	// Local is a label within the instruction, at Code.Bytes[Symbol]. The encoder resolves these
	// itself, unless they need a relocation or the instruction has a Relaxable fixup.
	Local
	// External is Encodings.Externals[Symbol].
	External
)

// Fixup is an operand whose value comes later. Its bits are those of zero until then.
type Fixup struct {
	// Value has the relocation's addend for its Offset. So the operand is the symbol's address
	// plus Offset, less the address of At if it is PCRelative.
	Value Value
	// At is the relocation's place in Code.Bytes.
	At   int
	Site target.Site
}

// Reach rules out the forms whose InPlace operands go no further than so many bytes.
type Reach int64

// ErrReach says that no form of an instruction has the reach that was asked for.
var ErrReach = errors.New("the target is out of reach")
