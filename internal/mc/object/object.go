// Package object builds sections, symbols and relocations from a stream. It knows no file format.
//
// A Builder encodes a part of the stream, such as one function, into a Piece. Pieces do not depend
// on each other, so they are built side by side. Join then lays them out, one after another:
//
//	fragment    head (its size is open)     fixed bytes
//	0           padding to 16               pushq %rbx; testl %edi, %edi
//	1           je .LBB0_2, 2 or 6 bytes    callq f (with a fixup); .LBB0_2: popq %rbx; retq
//
// Every branch starts in its shortest form, and grows until all reach. What is known by then is
// filled in, and the rest becomes relocations. Most compiled functions have done that with their own
// branches already, and so come as one fragment.
package object

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// Object is relocatable code and data.
type Object struct {
	Description *target.Description
	SourceName  string
	// Flags are those of the ELF header.
	Flags    uint32
	Sections []*Section
	Groups   []*Group
	// Symbols holds those that others may look for, and those that relocations name.
	Symbols []*Symbol

	lineRows    [][]placedRow // by section
	sourceFiles []sourceFile  // by number
}

// Section is a section with its contents.
type Section struct {
	*stream.Section
	Index       int // in Object.Sections
	Align, Size int64
	// Bytes is empty if the type is SHT_NOBITS.
	Bytes []byte
	// Relocations are in the order of their offsets.
	Relocations []Relocation
	// Within is its group, or nil. NextInGroup then leads through the later sections of that.
	Within      *Group
	NextInGroup *Section
	// Follows is the section that holds the Linked symbol, if there is one.
	Follows *Section

	runs   []run
	symbol *Symbol // that stands for its start, once a relocation needs one
	// shrinks lists, in order, where the linker may take out bytes.
	shrinks    []int64
	lastShrink int // the one that was last looked up
}

// Group is sections that the linker keeps or drops together.
type Group struct {
	Name   string
	Comdat bool
	Index  int // in Object.Groups
	// Signature is the symbol that has its name, if there is one.
	Signature *Symbol
	// It has Count sections, from First on.
	Count       int
	First, last *Section
}

// Relocation asks the linker to fill in an address.
type Relocation struct {
	Offset int32
	Type   uint32
	Symbol *Symbol // nil for the address zero
	// Addend is zero if the description has ImplicitAddends.
	Addend    int64
	site      target.Site
	isOperand bool
}

// OperandOf returns the field through which a loader fills in a relocation, unless that is for data.
func (o *Object) OperandOf(r *Relocation) (encode.Field, bool) {
	if !r.isOperand {
		return encode.Field{}, false
	}
	return encode.FieldAt(o.Description, r.site), true
}

// Symbol is a name for an address. One of the type STT_SECTION has no name.
type Symbol struct {
	Name    string
	Index   int // in Object.Symbols
	Section *Section
	// Value is an offset in the section, a number, or the alignment of a common symbol.
	Value, Size int64
	Binding     elf.SymBind
	Type        elf.SymType
	Visibility  elf.SymVis
	Home        Home

	piece *Piece // that defines it, or nil
	label int32  // in that piece
	pos   module.Pos
	// version is the symbol that stands for this one in relocations, if that is undefined.
	version *Symbol
	// private symbols are listed only for relocations, and lack the private prefix until then.
	private bool
	sized   bool
	// used is set if a relocation names it, and needed if one does so other than through a weak reference.
	used, needed bool
	weakAlias    bool
	settled      bool
	// isDerived is set if its Section and its Value do not say where references to it go.
	isDerived bool
}

// Home says where a symbol lies.
type Home uint8

// The homes.
const (
	Undefined Home = iota
	InSection
	Absolute
	Common
)

func failf(pos module.Pos, format string, args ...any) {
	panic(&module.Error{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Check says why a description gives no objects, or returns nil.
func Check(d *target.Description) error {
	if d.Objects.Machine == 0 {
		return fmt.Errorf("the description %s has no ObjectFormat, so it gives only assembly", d.Name)
	}
	return nil
}

// AppendNumber appends the low bytes of a number in a target's order.
func AppendNumber(out []byte, d *target.Description, bytes int, n int64) []byte {
	word := uint64(n)
	if d.BigEndian {
		word = bits.ReverseBytes64(word << (64 - 8*bytes))
	}
	return binary.LittleEndian.AppendUint64(grow.Room(out, 8), word)[:len(out)+bytes]
}

func putNumber(out []byte, d *target.Description, n int64) {
	for i := range out {
		if d.BigEndian {
			i = len(out) - 1 - i
		}
		out[i] = byte(n)
		n >>= 8
	}
}

// checkFits takes a number with or without a sign.
func checkFits(n int64, bytes int, pos module.Pos) {
	if bits := 8 * bytes; bits < 64 && n>>bits != 0 && n>>(bits-1) != -1 {
		failf(pos, "%d does not fit in %d bits", n, bits)
	}
}

func appendULEB(out []byte, n int64) []byte { return stream.AppendLEB(out, n, false, 1) }

func appendSLEB(out []byte, n int64) []byte { return stream.AppendLEB(out, n, true, 1) }
