package encode

import "github.com/tdgen/tdgen/runtime/target"

// Instruction is a form, or a case, with its operands.
type Instruction struct {
	Form     target.FormID
	Operands []Operand
	Size     int // in bytes; zero for a case
}

// Operand is an operand of an Instruction.
type Operand struct {
	// Value is a number, or the place of a name among its kind's.
	Value int64
	Case  *Instruction
}

// Decoder reads instructions from bytes. It serves one goroutine.
type Decoder struct {
	description *target.Description
	features    target.FeatureSet
}

// NewDecoder returns a decoder for a processor.
func NewDecoder(d *target.Description, features target.FeatureSet) *Decoder {
	return &Decoder{d, features}
}

// Decode returns the instruction that the bytes start with, or nil.
func (d *Decoder) Decode(bytes []byte) *Instruction { return nil }

// Unit returns the number of bytes of which every instruction has a multiple.
func (d *Decoder) Unit() int { return 1 }

// Labels appends a name for the place at a distance from the start of an instruction.
type Labels func(out []byte, distance int64) []byte

// AppendText appends an instruction's text. Without labels, the target of a branch is like .+8.
func AppendText(out []byte, d *target.Description, inst *Instruction, labels Labels) []byte {
	return out
}
