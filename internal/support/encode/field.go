package encode

import (
	"math/bits"

	"github.com/tdgen/tdgen/runtime/target"
)

// Field is the bits of an instruction that a fixup fills in.
type Field struct {
	*target.Fixup
	kind *target.Kind
	part *target.Part // that holds it as it is, or nil
	holding
}

type holding struct {
	operand   uint8
	bigEndian bool
}

// FieldAt returns the field of a fixup's site.
func FieldAt(d *target.Description, site target.Site) Field {
	tables := &d.Encodings
	f := Field{kind: &tables.Kinds[site.Kind], holding: holding{site.Slot, d.BigEndian}}
	f.Fixup = &tables.Fixups[f.kind.Fixup]
	if site.Part != 0 {
		f.part = &tables.Parts[site.Part]
	}
	return f
}

// Longer returns the reach that rules out the fixup's form.
func (f Field) Longer() Reach { return Reach(f.kind.Max) }

// Fits reports whether Patch can give the operand a value.
func (f Field) Fits(value int64) bool {
	_, ok := numberOf(f.kind, value)
	return f.part != nil && ok
}

// Range bounds the values that fit.
func (f Field) Range() (least, greatest int64) {
	if f.part == nil {
		return 0, -1
	}
	return f.kind.Min, f.kind.Max
}

// Patch gives the operand a value if that fits, once. The bytes start at the fixup's place.
func (f Field) Patch(bytes []byte, value int64) bool {
	number, ok := numberOf(f.kind, value)
	if !ok || f.part == nil {
		return false
	}
	var word uint64
	for _, field := range f.part.Fields {
		if field.Operand == f.operand {
			word |= bits.RotateLeft64(number&field.Mask, int(field.Rotate))
		}
	}
	word = inOrder(word, f.part.Bytes, f.bigEndian)
	for i := range bytes[:f.part.Bytes] {
		bytes[i] ^= byte(word)
		word >>= 8
	}
	return true
}

// PatchAddend puts a relocation's addend in the operand, and reports whether that can hold it.
// Under a Bias, an addend of zero sets bits too.
func (f Field) PatchAddend(bytes []byte, addend int64) bool {
	return f.Patch(bytes, addend) || addend == 0
}

// inOrder converts between a word of some bytes and those bytes, with the first in the lowest place.
func inOrder(word uint64, bytes uint8, bigEndian bool) uint64 {
	if bigEndian {
		return bits.ReverseBytes64(word) >> (64 - 8*bytes)
	}
	return word
}
