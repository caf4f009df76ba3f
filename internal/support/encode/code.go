// Package encode turns instructions into bytes and back, by the forms of a description.
//
// A line of text is matched against the forms, which gives a plan: the ways to encode it, the best
// first. The texts of a description's instructions are matched when the target is generated, with
// holes for their operands, so compiled code is encoded without any text. The package knows no
// sections or symbols: what refers to one is left as a Fixup.
//
// Branches grow by reach. An instruction is first encoded with a Reach of zero. If one of its
// fixups does not fit, or is Short and has a target at an unknown distance, it is encoded again
// with that fixup's Longer, until that gives ErrReach.
package encode

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/tdgen/tdgen/runtime/target"
)

// Code is where instructions are appended.
type Code struct {
	Bytes  []byte
	Fixups []Fixup
}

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
	*target.Fixup
	// At is the relocation's place in Code.Bytes.
	At int
	// Value has the relocation's addend for its Offset. So the operand is the symbol's address
	// plus Offset, less the address of At if it is PCRelative.
	Value Value

	kind      *target.Kind
	part      *target.Part // that holds it as it is, or nil
	operand   uint8
	bigEndian bool
}

// Reach rules out the forms whose InPlace operands go no further than so many bytes.
type Reach int64

// ErrReach says that no form of an instruction has the reach that was asked for.
var ErrReach = errors.New("the target is out of reach")

// Longer returns the reach that rules out the fixup's form.
func (f *Fixup) Longer() Reach { return Reach(f.kind.Max) }

// Fits reports whether Patch can give the operand a value.
func (f *Fixup) Fits(value int64) bool {
	_, ok := numberOf(f.kind, value)
	return f.part != nil && ok
}

// Patch gives the operand a value that fits, once. The bytes start at the fixup's place.
func (f *Fixup) Patch(bytes []byte, value int64) {
	number, _ := numberOf(f.kind, value)
	var word uint64
	for _, field := range f.part.Fields {
		if field.Operand == f.operand {
			word |= bits.RotateLeft64(number&field.Mask, int(field.Rotate))
		}
	}
	var flipped [8]byte
	binary.LittleEndian.PutUint64(flipped[:], inOrder(word, f.part.Bytes, f.bigEndian))
	for i := range f.part.Bytes {
		bytes[i] ^= flipped[i]
	}
}

// PatchAddend puts a relocation's addend in the operand, and reports whether that can hold it.
// Under a Bias, an addend of zero sets bits too.
func (f *Fixup) PatchAddend(bytes []byte, addend int64) bool {
	if !f.Fits(addend) {
		return addend == 0
	}
	f.Patch(bytes, addend)
	return true
}

// inOrder converts between a word of some bytes and those bytes, with the first in the lowest place.
func inOrder(word uint64, bytes uint8, bigEndian bool) uint64 {
	if bigEndian {
		return bits.ReverseBytes64(word) >> (64 - 8*bytes)
	}
	return word
}
