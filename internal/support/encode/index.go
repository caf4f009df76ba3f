package encode

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// formIndex finds the few forms that some bytes may start with.
type formIndex struct {
	// all finds forms by the bytes from their start on, and headed by those after their head.
	all, headed node
	// headStarts holds the bytes that a head may start with.
	headStarts  byteSet
	longestHead int
	fixedBits   []int // by form
	unit        int
}

// outline holds the fixed bits among a form's first eight bytes, with the first in the lowest place.
// A form has one for each way of leaving parts out.
type outline struct {
	mask, value uint64
	form        target.FormID
}

// node holds the outlines that agree with some bits. If they are many, it splits them by one more
// byte. Nodes are made as the code leads to them.
type node struct {
	outlines []outline
	tested   uint64
	isReady  bool
	shift    int
	mask     byte
	children []*node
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
		x.addHead(d, form)
		if len(form.Parts) == 0 || form.Is(target.IsCase|target.NotDecoded) {
			continue
		}
		x.fixedBits[i] = fixedBits(tables, form)
		parts, earlier := form.Parts, len(x.all.outlines)
		isHeaded := tables.Parts[parts[0]].Role == target.HeadOf
		if isHeaded {
			parts = parts[1:]
		}
		x.all.outlines = appendOutlines(x.all.outlines, d, outline{form: target.FormID(i)}, parts, 0, maxOmissions)
		if isHeaded {
			x.headed.outlines = append(x.headed.outlines, x.all.outlines[earlier:]...)
		}
	}
	return x
}

// addHead takes note of a case's head, if it has one.
func (x *formIndex) addHead(d *target.Description, c *target.Form) {
	tables := &d.Encodings
	x.longestHead = max(x.longestHead, mostBytes(tables, c, c.Head))
	for _, id := range c.Head {
		part := &tables.Parts[id]
		if part.Role == target.HeadOf {
			continue // that case is added in its turn
		}
		var numbers []int64
		if len(part.Fields) == 1 {
			numbers = tables.Kinds[c.Operands[part.Fields[0].Operand]].Numbers
		}
		for _, n := range numbers {
			word := part.Fixed ^ bits.RotateLeft64(uint64(n)&part.Fields[0].Mask, int(part.Fields[0].Rotate))
			x.headStarts.add(byte(inOrder(word, part.Bytes, d.BigEndian)))
		}
		mask, value := fixedBytes(part, d.BigEndian)
		for b := 0; b < 256 && numbers == nil; b++ {
			if byte(b)&byte(mask) == byte(value) {
				x.headStarts.add(byte(b))
			}
		}
	}
}

// fixedBytes returns the bits of a part that no operand changes, with its first byte in the lowest place.
func fixedBytes(part *target.Part, bigEndian bool) (mask, value uint64) {
	mask = inOrder(^FieldBits(part)&(1<<(8*part.Bytes)-1), part.Bytes, bigEndian)
	return mask, inOrder(part.Fixed, part.Bytes, bigEndian) & mask
}

// maxOmissions bounds the parts that may be left out within an outline.
const maxOmissions = 4

// appendOutlines goes on with an outline from some byte on, up to the first part of unknown length.
func appendOutlines(out []outline, d *target.Description, o outline, ids []target.PartID, at, omissions int) []outline {
	parts := d.Encodings.Parts
	for ; len(ids) > 0 && at < 8; ids = ids[1:] {
		part := &parts[ids[0]]
		isOptional := len(part.IfAny)+len(part.IfNone) > 0
		if part.Role == target.HeadOf || part.Role == target.TailOf || isOptional && omissions == 0 {
			break
		}
		if isOptional {
			omissions--
			if len(ids) > 1 && areOpposite(part, &parts[ids[1]]) {
				ids = ids[1:]
				other := &parts[ids[0]]
				out = appendOutlines(out, d, o.with(other, at, d.BigEndian), ids[1:], at+int(other.Bytes), omissions)
			} else {
				out = appendOutlines(out, d, o, ids[1:], at, omissions)
			}
		}
		o = o.with(part, at, d.BigEndian)
		at += int(part.Bytes)
	}
	return append(out, o)
}

func (o outline) with(part *target.Part, at int, bigEndian bool) outline {
	mask, value := fixedBytes(part, bigEndian)
	return outline{o.mask | mask<<(8*at), o.value | value<<(8*at), o.form}
}

// areOpposite reports whether one of two parts is there just where the other is left out.
func areOpposite(a, b *target.Part) bool {
	return len(a.IfAny) == 0 != (len(a.IfNone) == 0) && slices.Equal(a.IfAny, b.IfNone) && slices.Equal(a.IfNone, b.IfAny)
}

// appendForms appends the forms whose outlines agree with the start of some code.
func (n *node) appendForms(out []target.FormID, code []byte) []target.FormID {
	var first [8]byte
	copy(first[:], code)
	word := binary.LittleEndian.Uint64(first[:])
	for n.splits() {
		n = n.child(word)
	}
	for _, o := range n.outlines {
		if word&o.mask == o.value {
			out = append(out, o.form)
		}
	}
	return out
}

// splits reports whether the node has children. The first call picks the byte that fixes the most bits.
func (n *node) splits() bool {
	const few = 12
	if n.isReady || len(n.outlines) <= few {
		return n.children != nil
	}
	n.isReady = true
	// A byte that fixes less than a bit of each is not worth a node.
	best := len(n.outlines)
	for shift := 0; shift < 64; shift += 8 {
		count, union := 0, byte(0)
		for _, o := range n.outlines {
			mask := byte(o.mask &^ n.tested >> shift)
			count += bits.OnesCount8(mask)
			union |= mask
		}
		if count > best {
			best, n.shift, n.mask = count, shift, union
		}
	}
	if n.mask != 0 {
		n.children = make([]*node, int(n.mask)+1)
	}
	return n.children != nil
}

func (n *node) child(word uint64) *node {
	child := &n.children[byte(word>>n.shift)&n.mask]
	if *child == nil {
		c := &node{tested: n.tested | uint64(n.mask)<<n.shift}
		for _, o := range n.outlines {
			if (word^o.value)&o.mask&c.tested == 0 {
				c.outlines = append(c.outlines, o)
			}
		}
		*child = c
	}
	return *child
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
	out = x.all.appendForms(out, code)
	if x.headStarts.has(code[0]) {
		for skipped := 1; skipped <= min(x.longestHead, len(code)); skipped++ {
			out = x.headed.appendForms(out, code[skipped:])
		}
	}
	slices.SortFunc(out, func(a, b target.FormID) int { return cmp.Or(x.fixedBits[b]-x.fixedBits[a], int(a)-int(b)) })
	return slices.Compact(out)
}
