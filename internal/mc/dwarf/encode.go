package dwarf

// An entry is the code of its abbreviation, which lists its attributes and their forms, and then their values.

import (
	"debug/dwarf"
	"encoding/binary"
	"math"
	"slices"

	di "github.com/tdgen/tdgen/internal/core/debuginfo"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
)

type form uint8

// DWARF's forms.
const (
	formAddress       form = 0x01
	formData4         form = 0x06
	formBlock1        form = 0x0a
	formSigned        form = 0x0d
	formStringOffset  form = 0x0e
	formUnsigned      form = 0x0f
	formReference     form = 0x13
	formSectionOffset form = 0x17
	formExpression    form = 0x18
	formPresent       form = 0x19
)

// unitHeaderBytes are the length, the version, the kind of unit, the size of an address and the offset of the abbreviations.
const unitHeaderBytes = offsetBytes + 2 + 1 + 1 + offsetBytes

// relocation is room for the address of a symbol among some bytes.
type relocation struct {
	at     int32
	symbol stream.Symbol
	bytes  uint8
	// row is 1 + the index of the description's DataRelocation that has its suffix, or zero for none.
	row uint8
}

// referrer is room for the offset of an entry.
type referrer struct {
	at int32
	to entryID
}

// shape is a tag and attributes, with its codes for entries without and with children, once they are in use.
type shape struct {
	tag        dwarf.Tag
	attributes string
	codes      [2]uint64
}

// encoder holds the attributes of all entries, in the order in which they were described.
type encoder struct {
	values      []byte
	relocations []relocation
	referrers   []referrer

	key           []byte // the tag and the attributes of the entry at hand
	shapes        []shape
	shapeIndices  map[string]int32
	abbreviations []byte
	lastCode      uint64

	strings       []string
	stringIndices map[string]int
}

func newEncoder() encoder {
	return encoder{shapeIndices: map[string]int32{}, stringIndices: map[string]int{}}
}

func appendUnsigned(out []byte, n uint64) []byte { return binary.AppendUvarint(out, n) }

func appendSigned(out []byte, n int64) []byte { return stream.AppendLEB(out, n, true, 1) }

func (u *Unit) appendOffset(out []byte, offset uint32) []byte {
	if u.description.BigEndian {
		return binary.BigEndian.AppendUint32(out, offset)
	}
	return binary.LittleEndian.AppendUint32(out, offset)
}

const keyTagBytes = 2

func (b *builder) startEntry(e entryID) {
	const usualBytes = 64
	b.values = grow.Room(b.values, usualBytes)
	b.entries[e].start = int32(len(b.values))
	b.entries[e].firstRelocation = int32(len(b.relocations))
	b.key = binary.LittleEndian.AppendUint16(b.key[:0], uint16(b.entries[e].tag))
}

func (b *builder) endEntry(e entryID) {
	if len(b.values) > math.MaxInt32/2 {
		b.refuse(b.entries[e].node, "more than 1 GB of debug information")
	}
	index, known := b.shapeIndices[string(b.key)]
	if !known {
		key := string(b.key)
		index = int32(len(b.shapes))
		b.shapeIndices[key] = index
		b.shapes = append(b.shapes, shape{tag: b.entries[e].tag, attributes: key[keyTagBytes:]})
	}
	b.entries[e].shape = index
	b.entries[e].end = int32(len(b.values))
}

func appendAttribute(out []byte, attr dwarf.Attr, f form) []byte {
	return append(appendUnsigned(out, uint64(attr)), byte(f))
}

func (b *builder) attribute(attr dwarf.Attr, f form) { b.key = appendAttribute(b.key, attr, f) }

func (b *builder) flagIf(attr dwarf.Attr, holds bool) {
	if holds {
		b.attribute(attr, formPresent)
	}
}

func (b *builder) number(attr dwarf.Attr, n uint64) {
	b.attribute(attr, formUnsigned)
	b.values = appendUnsigned(b.values, n)
}

func (b *builder) numberIfAny(attr dwarf.Attr, n uint64) {
	if n != 0 {
		b.number(attr, n)
	}
}

// integer adds the number in a field, if it has one.
func (b *builder) integer(attr dwarf.Attr, f di.Field, isUnsigned bool) {
	switch {
	case f.Form == di.Wide:
		bytes := []byte(b.info.TextOf(f))
		if b.description.BigEndian {
			slices.Reverse(bytes)
		}
		b.attribute(attr, formBlock1)
		b.values = append(append(b.values, byte(len(bytes))), bytes...)
	case f.Form != di.Number && f.Form != di.Negative && f.Form != di.Float:
	case isUnsigned && 0 < f.Bits && f.Bits < 64:
		b.number(attr, f.Value&(1<<f.Bits-1))
	case isUnsigned:
		b.number(attr, f.Value)
	default:
		b.attribute(attr, formSigned)
		b.values = appendSigned(b.values, int64(f.Value))
	}
}

// textAttribute adds nothing for the empty text.
func (b *builder) textAttribute(attr dwarf.Attr, text string) {
	if text == "" {
		return
	}
	index, known := b.stringIndices[text]
	if !known {
		index = len(b.strings)
		b.stringIndices[text] = index
		b.strings = append(grow.Room(b.strings, 1), text)
	}
	b.attribute(attr, formStringOffset)
	b.offsetOfLabel(temporary(index))
}

// reference adds nothing for a node that has no entry.
func (b *builder) reference(attr dwarf.Attr, id di.ID) {
	if e := b.entryOf(id); e != 0 {
		b.referenceEntry(attr, e)
	}
}

func (b *builder) referenceEntry(attr dwarf.Attr, e entryID) {
	b.attribute(attr, formReference)
	b.referrers = append(grow.Room(b.referrers, 1), referrer{int32(len(b.values)), e})
	b.values = b.appendOffset(b.values, 0)
}

func (b *builder) sectionOffset(attr dwarf.Attr, to int) {
	b.attribute(attr, formSectionOffset)
	b.offsetOfLabel(anchor(to))
}

func (b *builder) offsetOfLabel(label stream.Symbol) {
	b.relocations = append(grow.Room(b.relocations, 1), relocation{at: int32(len(b.values)), bytes: offsetBytes, symbol: label})
	b.values = b.appendOffset(b.values, 0)
}

func (b *builder) expression(attr dwarf.Attr, l location) {
	b.attribute(attr, formExpression)
	b.values = appendUnsigned(b.values, uint64(len(l.bytes)))
	for _, r := range l.relocations {
		r.at += int32(len(b.values))
		b.relocations = append(b.relocations, r)
	}
	b.values = append(b.values, l.bytes...)
}

// abbreviate adds an abbreviation, and returns its code.
func (b *builder) abbreviate(tag dwarf.Tag, children int, attributes string) uint64 {
	b.lastCode++
	b.abbreviations = appendUnsigned(appendUnsigned(b.abbreviations, b.lastCode), uint64(tag))
	b.abbreviations = append(append(append(b.abbreviations, byte(children)), attributes...), 0, 0)
	return b.lastCode
}

func (b *builder) codeOfEntry(e entryID) uint64 {
	s := &b.shapes[b.entries[e].shape]
	children := 0
	if e == 0 || b.entries[e].firstChild != 0 {
		children = 1
	}
	if s.codes[children] == 0 {
		s.codes[children] = b.abbreviate(s.tag, children, s.attributes)
	}
	return s.codes[children]
}

// walk visits the entries in their order in the file, and leaves each that has children. The root stays open.
func (b *builder) walk(visit func(entryID), leave func()) {
	for e := entryID(0); ; {
		visit(e)
		if child := b.entries[e].firstChild; child != 0 {
			e = child
			continue
		}
		for b.entries[e].next == 0 {
			e = b.entries[e].parent
			if e == 0 {
				return
			}
			leave()
		}
		e = b.entries[e].next
	}
}

// layOut gives the entries their abbreviations and offsets, and fills in the references.
func (b *builder) layOut() {
	b.abbreviateInstances()
	offset := uint32(unitHeaderBytes)
	var code [binary.MaxVarintLen64]byte
	b.walk(func(id entryID) {
		e := &b.entries[id]
		e.offset = offset
		offset += uint32(binary.PutUvarint(code[:], b.codeOfEntry(id))) + uint32(e.end-e.start)
	}, func() { offset++ })
	for _, r := range b.referrers {
		b.appendOffset(b.values[r.at:r.at], b.entries[r.to].offset)
	}
}

// announce says how much the abbreviations, the strings and the entries take.
func (b *builder) announce(out stream.Reader) {
	const perEntry, ownItems = 3, 16 // its code, and the end of its children
	bytes := len(b.abbreviations) + len(b.values) + perEntry*len(b.entries)
	for _, text := range b.strings {
		bytes += len(text) + 1
	}
	out.Expect(bytes, len(b.relocations)+ownItems, len(b.strings)+ownItems)
}

func (b *builder) writeAbbreviations(out stream.Reader) {
	out.Section(&abbreviationsSection)
	out.Label(anchor(abbreviationsStart))
	out.Bytes(append(b.abbreviations, 0))
}

// writeStrings gives each a label, so that the linker can merge it with its equals. There is no table
// of their offsets, since llvm-dwarfdump rejects one once GNU ld has merged the ends of strings.
func (b *builder) writeStrings(out stream.Reader) {
	out.Section(&stringsSection)
	var bytes []byte
	for i, text := range b.strings {
		out.Label(temporary(i))
		bytes = append(append(bytes[:0], text...), 0)
		out.Bytes(bytes)
	}
}

func (b *builder) writeEntries(out stream.Reader) {
	const compileUnit = 1
	out.Section(&infoSection)
	startRecord(out, infoStart, infoEnd)
	out.Bytes([]byte{compileUnit, byte(b.pointerBytes())})
	out.Data(offsetBytes, stream.Value{Plus: anchor(abbreviationsStart)})
	var pending []byte
	b.walk(func(id entryID) {
		e := &b.entries[id]
		pending = appendUnsigned(pending, b.codeOfEntry(id))
		at := e.start
		for _, r := range b.relocations[e.firstRelocation:] {
			if r.at >= e.end {
				break
			}
			pending = append(pending, b.values[at:r.at]...)
			out.Bytes(pending)
			pending = pending[:0]
			if r.row == 0 {
				out.Data(int(r.bytes), stream.Value{Plus: r.symbol})
			} else {
				out.SuffixedData(int(r.bytes), stream.Value{Plus: r.symbol}, b.description.Objects.Data[r.row-1].Suffix)
			}
			at = r.at + int32(r.bytes)
		}
		pending = append(pending, b.values[at:e.end]...)
	}, func() { pending = append(pending, 0) })
	out.Bytes(pending)
}
