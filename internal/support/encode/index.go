package encode

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// formIndex finds the few forms that some bytes may start with.
type formIndex struct {
	// byFirst holds the forms that start with a plain part, under each first byte that they can have.
	// byKey holds the others under a byte that they all have, if there is one, and else they are in rest.
	byFirst, byKey [256][]target.FormID
	rest           []target.FormID
	// keyWithin bounds how far into an instruction a key lies.
	keyWithin   int
	longestHead int
	fixedBits   []int // by form
	unit        int
}

func newFormIndex(d *target.Description) *formIndex {
	tables := &d.Encodings
	x := &formIndex{fixedBits: make([]int, len(tables.Forms))}
	for _, part := range tables.Parts {
		for n := int(part.Bytes); n != 0; {
			x.unit, n = n, x.unit%n
		}
	}
	x.unit = max(x.unit, 1)
	for i := range tables.Forms {
		form := &tables.Forms[i]
		x.longestHead = max(x.longestHead, mostBytes(tables, form, form.Head))
		if len(form.Parts) > 0 && !form.Is(target.IsCase|target.NotDecoded) {
			x.fixedBits[i] = fixedBits(tables, form)
			x.add(d, target.FormID(i))
		}
	}
	return x
}

func (x *formIndex) add(d *target.Description, id target.FormID) {
	tables := &d.Encodings
	form := &tables.Forms[id]
	firstByte := func(part *target.Part) (fixed, free byte) {
		return byte(inOrder(part.Fixed, part.Bytes, d.BigEndian)), byte(inOrder(FieldBits(part), part.Bytes, d.BigEndian))
	}
	// The last fixed byte is mostly an opcode, where earlier ones are prefixes that many share.
	for i, partID := range slices.Backward(form.Parts) {
		part := &tables.Parts[partID]
		if part.Role != target.Plain {
			continue
		}
		fixed, free := firstByte(part)
		if i == 0 {
			for b := range x.byFirst {
				if (byte(b)^fixed)&^free == 0 {
					x.byFirst[b] = append(x.byFirst[b], id)
				}
			}
			return
		}
		if free == 0 {
			x.byKey[fixed] = append(x.byKey[fixed], id)
			x.keyWithin = max(x.keyWithin, 1+mostBytes(tables, form, form.Parts[:i]))
			return
		}
	}
	x.rest = append(x.rest, id)
}

// mostBytes bounds the length of some parts of a form.
func mostBytes(tables *target.Encodings, form *target.Form, ids []target.PartID) (total int) {
	for _, id := range ids {
		part := &tables.Parts[id]
		most := int(part.Bytes)
		if part.Role == target.HeadOf || part.Role == target.TailOf {
			for _, caseID := range tables.Kinds[form.Operands[part.Operand]].Cases {
				c := &tables.Forms[caseID]
				most = max(most, mostBytes(tables, c, CaseParts(c, part.Role)))
			}
		}
		total += most
	}
	return total
}

// LeastBytes is the length of some parts of a form, less all that may be left out.
func LeastBytes(tables *target.Encodings, form *target.Form, ids []target.PartID) (total int) {
	for _, id := range ids {
		part := &tables.Parts[id]
		if part.Role == target.HeadOf || part.Role == target.TailOf {
			least := math.MaxInt
			for _, caseID := range tables.Kinds[form.Operands[part.Operand]].Cases {
				c := &tables.Forms[caseID]
				least = min(least, LeastBytes(tables, c, CaseParts(c, part.Role)))
			}
			total += least
		} else if len(part.IfAny)+len(part.IfNone) == 0 {
			total += int(part.Bytes)
		}
	}
	return total
}

// CaseParts returns the head or the tail of a case.
func CaseParts(c *target.Form, role target.PartRole) []target.PartID {
	if role == target.HeadOf {
		return c.Head
	}
	return c.Parts
}

// fixedBits counts the bits of a form's plain parts that no operand is free to choose.
func fixedBits(tables *target.Encodings, form *target.Form) (count int) {
	var free [slots]uint64
	for _, id := range form.Parts {
		if part := &tables.Parts[id]; part.Role == target.Plain {
			count += 8 * int(part.Bytes)
			for _, f := range part.Fields {
				free[f.Operand] |= f.Mask
			}
		}
	}
	for _, mask := range free {
		count -= bits.OnesCount64(mask)
	}
	if form.Is(target.IsPrefix) {
		return -1 // it stands alone only where nothing longer applies
	}
	return count
}

func (x *formIndex) candidates(out []target.FormID, code []byte) []target.FormID {
	if len(code) == 0 {
		return out
	}
	out = append(append(out, x.byFirst[code[0]]...), x.rest...)
	for i, b := range code[:min(len(code), x.keyWithin)] {
		if slices.Index(code, b) == i {
			out = append(out, x.byKey[b]...)
		}
	}
	slices.SortFunc(out, func(a, b target.FormID) int { return cmp.Or(x.fixedBits[b]-x.fixedBits[a], int(a)-int(b)) })
	return out
}
