package encode

import "math/bits"

// Link does what a linker would with the fixup's relocation, and reports whether the operand can hold the result.
// The bytes start at the fixup's place, whose address is at. The address to includes the addend.
func (f Field) Link(bytes []byte, at, to int64) bool {
	if f.PageBits != 0 {
		return f.linkByPages(bytes, at, to)
	}
	if f.PCRelative {
		to -= at
	}
	return f.Patch(bytes, to)
}

// linkByPages serves operands that state no range, since only a linker fills them. Their fields say what they hold.
func (f Field) linkByPages(bytes []byte, at, to int64) bool {
	if f.part == nil {
		return false
	}
	var held uint64
	for _, field := range f.part.Fields {
		if field.Operand == f.operand {
			held |= field.Mask
		}
	}
	inPage := int64(1)<<f.PageBits - 1
	value := to & inPage
	kept := value & int64(held)
	if f.PCRelative {
		value = to&^inPage - at&^inPage
		spare := bits.LeadingZeros64(held)
		kept = (value & int64(held)) << spare >> spare
	}
	if kept != value {
		return false
	}
	kind := *f.kind
	kind.Min = value
	kind.Max = value
	f.kind = &kind
	f.Patch(bytes, value)
	return true
}
