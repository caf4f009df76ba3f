package object

import (
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
)

// Piece is an encoded part of a stream. It can be joined once.
type Piece struct {
	bytes     []byte
	fragments []fragment
	fixups    []fixup
	gaps      []gap
	labels    []label // the first is unused
	marks     []mark
	sections  []sectionUse

	frames     []frame
	frameSteps []frameStep
	frameBytes []byte

	// features holds those of all its instructions.
	features target.FeatureSet
	*seldom
}

// seldom is what a compiled function without debug information mostly lacks.
type seldom struct {
	branches   []*branch
	lines      []lineRow
	files      []sourceFile
	terms      []term
	attributes []target.Attribute
	sourceName string
}

// nothingSeldom serves all pieces that have none of that. It never changes.
var nothingSeldom seldom

// ref is a symbol of the whole file if it is positive, and the negated index of a piece's label otherwise. Zero is none.
type ref int32

// value is plus - minus + addend.
type value struct {
	plus, minus ref
	addend      int64
}

// fragment is a head, whose size depends on the layout, and then fixed bytes. Those and their fixups
// end where the next fragment's start.
type fragment struct {
	address, headSize int64
	start, firstFixup int32
	head              int32 // in Piece.branches or Piece.gaps
	section           int32 // in Piece.sections
	kind              headKind
	shrinks           bool // the linker may shorten its fixed bytes
}

type headKind uint8

const (
	noHead headKind = iota
	branchHead
	// alignHead pads to a multiple of the gap's value, and originHead up to the offset that it gives.
	alignHead
	originHead
	// repeatHead has the gap's pattern as often as its value says.
	repeatHead
	unsignedHead
	signedHead
)

// gap is a head that is no instruction.
type gap struct {
	value   value
	pattern string // empty for nops in code, and for zeros elsewhere
	limit   int64  // on the size of padding, beyond which there is none; zero for no limit
	pos     module.Pos
}

// fixup is an operand or some data whose value comes later: a symbol plus the addend.
type fixup struct {
	addend int64
	at     int32 // in Piece.bytes
	symbol ref
	pos    module.Pos
	kind   fixupKind
	// Data has a size, and perhaps 1 + the index of its relocation and a symbol to subtract.
	dataBytes, relocation uint8
	relaxes               bool // the linker may shorten the instruction
	minus                 ref
	site                  target.Site // of an operand
}

type fixupKind uint8

const (
	operandFixup fixupKind = iota
	// innerFixup is an operand that refers to a label within its instruction. Its symbol is the distance to that.
	innerFixup
	// externalFixup is an operand that has an index into Encodings.Externals for its symbol.
	externalFixup
	dataFixup
	// paddingFixup has as many bytes of nops as its addend says.
	paddingFixup
)

// limitsReach reports whether the operand holds the distance to something outside its instruction.
func (f *fixup) limitsReach(field encode.Field) bool { return field.InPlace && f.kind != innerFixup }

// spot is a place among the fixed bytes of a piece.
type spot struct{ fragment, at int32 }

// label is a symbol as one piece knows it.
type label struct {
	name string // as assembly spells it; empty for the module's symbols and for the compiler's labels
	// shared is the file's symbol, or zero. Join finds it for a label with a name.
	shared ref
	kind   labelKind
	// superseded is set if a later label has taken over the name.
	superseded bool
	spot       spot
	term       int32
	pos        module.Pos
}

type labelKind uint8

const (
	undefinedLabel labelKind = iota
	placedLabel
	computedLabel
	// commonLabel has its size and its alignment for the two sides of its term.
	commonLabel
)

// mark says something about a symbol.
type mark struct {
	symbol    ref
	kind      markKind
	attribute stream.Attribute
	pos       module.Pos
	value     value
}

type markKind uint8

const (
	attributeMark markKind = iota
	sizeMark
	weakAliasMark
	// versionMark has the symbol with the version in its name for its value.
	versionMark
	// descriptorMark has the function that the symbol describes.
	descriptorMark
)

// sectionUse is a section as a piece names it.
type sectionUse struct {
	stream.Section
	// implied is set if only the name was stated.
	implied    bool
	subsection int64
	pos        module.Pos
	joined     *Section
}

// fixed returns the bytes and the fixups that follow a fragment's head.
func (p *Piece) fixed(index int32) ([]byte, []fixup) {
	f := &p.fragments[index]
	if int(index)+1 == len(p.fragments) {
		return p.bytes[f.start:], p.fixups[f.firstFixup:]
	}
	next := &p.fragments[index+1]
	return p.bytes[f.start:next.start], p.fixups[f.firstFixup:next.firstFixup]
}

// origin returns the address that the piece's first byte would have if it lay in the fragment.
func (f *fragment) origin() int64 { return f.address + f.headSize - int64(f.start) }

// locate returns where a spot lies in the layout.
func (p *Piece) locate(s spot) point {
	f := &p.fragments[s.fragment]
	return point{section: p.sections[f.section].joined, offset: f.origin() + int64(s.at)}
}

// distance returns how far it is from one spot to another, if nothing between them can change its size.
func (p *Piece) distance(from, to spot) (int64, bool) {
	return int64(to.at - from.at), from.fragment == to.fragment && !p.fragments[from.fragment].shrinks
}
