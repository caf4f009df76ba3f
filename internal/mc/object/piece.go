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
	branches  []branch
	gaps      []gap
	labels    []label // the first is unused
	marks     []mark
	sections  []sectionUse

	frames     []frame
	frameSteps []frameStep
	frameBytes []byte

	lines []lineRow
	files []sourceFile

	terms      []term
	attributes []target.Attribute
	sourceName string
	// features holds those of all its instructions.
	features target.FeatureSet
}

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

// branch is an instruction that has longer encodings for targets further away.
type branch struct {
	*encoding
	block ref // that its Target fixups refer to
	pos   module.Pos
}

// bind makes a copy of one of the encoding's fixups the branch's own.
func (br *branch) bind(f *fixup) {
	f.pos = br.pos
	if f.Value.Kind == encode.Target {
		f.Value.Symbol = int32(br.block)
	}
}

// fixup is an operand or some data whose value comes later. Its Value is Local, or has a ref for its Symbol.
type fixup struct {
	encode.Fixup
	encode.Field
	pos module.Pos
	// Data has a size, and perhaps a symbol to subtract or 1 + the index of its relocation.
	minus      ref
	dataBytes  uint8
	relocation uint8
	relaxes    bool // the linker may shorten the instruction
}

// move follows the fixup's instruction by some bytes.
func (f *fixup) move(by int) {
	f.At += by
	if f.Value.Kind == encode.Local {
		f.Value.Symbol += int32(by)
	}
}

// limitsReach reports whether the operand holds the distance to something outside its instruction.
func (f *fixup) limitsReach() bool { return f.InPlace && f.Value.Kind != encode.Local }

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
