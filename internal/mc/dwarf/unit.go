// Package dwarf writes debug information, in DWARF 5, as items of the stream.
//
// All that does not depend on code is laid out before any function is compiled: the types, the
// globals, and each subprogram as an abstract instance, with its blocks and variables. A function
// then adds only addresses, in entries that name those by their offsets. So workers write their
// functions' entries side by side, and nothing is left to do in the end but to close the unit.
//
//	header      compile_unit
//	            0x2a subprogram "f"
//	            0x35   variable "x", of the type 0x40
//	            0x40 base_type "int"
//	function         subprogram 0x2a, from .L1 to .L2
//	                   variable 0x35, 20 bytes below the frame's address
//	end         the unit's ranges
//
// The line table is left to whatever reads the stream, as only that knows the sizes of instructions.
package dwarf

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	di "github.com/tdgen/tdgen/internal/core/debuginfo"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	version     = 5
	offsetBytes = 4
)

var (
	infoSection          = stream.Section{Name: ".debug_info", Type: elf.SHT_PROGBITS}
	abbreviationsSection = stream.Section{Name: ".debug_abbrev", Type: elf.SHT_PROGBITS}
	rangesSection        = stream.Section{Name: ".debug_rnglists", Type: elf.SHT_PROGBITS}
	locationsSection     = stream.Section{Name: ".debug_loclists", Type: elf.SHT_PROGBITS}
	stringsSection       = stream.Section{Name: ".debug_str", Type: elf.SHT_PROGBITS, Flags: elf.SHF_MERGE | elf.SHF_STRINGS, EntryBytes: 1}
)

// The anchors. Each function has two more, from firstCode on.
const (
	infoStart = iota
	infoEnd
	rangesStart
	rangesEnd
	unitRanges
	locationsStart
	locationsEnd
	abbreviationsStart
	linesStart
	firstCode
)

func anchor(id int) stream.Symbol { return stream.Symbol{Kind: stream.Anchor, ID: int32(id)} }

func temporary(id int) stream.Symbol { return stream.Symbol{Kind: stream.Temporary, ID: int32(id)} }

// codeOf returns the labels around the code of a function.
func codeOf(f *module.Function) span {
	return span{anchor(firstCode + 2*f.Index), anchor(firstCode + 2*f.Index + 1)}
}

// Unit is the debug information of one file. The compile units of a module that was linked become one.
type Unit struct {
	info        *di.Info
	module      *module.Module
	description *target.Description
	fileNumbers []uint32 // by node
	tree
	// described is indexed by function. Each element belongs to the worker that has the function.
	described        []bool
	hasLocationLists atomic.Bool
}

// Supports reports whether a description has what debug information needs.
func Supports(d *target.Description) bool {
	relocates := func(bytes int) bool {
		return d.Objects.Machine == 0 || slices.ContainsFunc(d.Objects.Data, func(r target.DataRelocation) bool {
			return r.Bytes == bytes && !r.PCRelative && r.Suffix == ""
		})
	}
	return d.Frame.Unwinds && d.Wave.Lanes == 0 && relocates(offsetBytes) && relocates(d.Pointer.Bytes())
}

// Start writes all that precedes the functions of a module that has debug information.
// It panics with a *module.Error at a fault.
func Start(out stream.Reader, d *target.Description, mod *module.Module) *Unit {
	u := &Unit{info: mod.Debug, module: mod, description: d, described: make([]bool, len(mod.Functions))}
	u.writeFiles(out)
	b := newBuilder(u)
	b.build()
	b.layOut()
	b.announce(out)
	b.writeAbbreviations(out)
	b.writeStrings(out)
	b.writeEntries(out)

	out.Section(&stream.LineTable)
	out.Label(anchor(linesStart))

	u.startLists(out, &rangesSection, rangesStart, rangesEnd)
	out.Section(&stream.Text)
	return u
}

// Prepend comes once the functions are written, but its items go before theirs. Tools complain of a header without lists.
func (u *Unit) Prepend(out stream.Reader) {
	if u.hasLocationLists.Load() {
		u.startLists(out, &locationsSection, locationsStart, locationsEnd)
	}
}

func (u *Unit) startLists(out stream.Reader, s *stream.Section, start, end int) {
	out.Section(s)
	startRecord(out, start, end)
	out.Bytes([]byte{byte(u.pointerBytes()), 0, 0, 0, 0, 0}) // no segments, and no table of offsets
}

// End follows the functions.
func (u *Unit) End(out stream.Reader) {
	out.Section(&infoSection)
	out.Bytes([]byte{0})
	out.Label(anchor(infoEnd))

	out.Section(&rangesSection)
	out.Label(anchor(unitRanges))
	for i, f := range u.module.Functions {
		if u.described[i] {
			u.writeRange(out, codeOf(f))
		}
	}
	out.Bytes([]byte{endOfList})
	out.Label(anchor(rangesEnd))

	if u.hasLocationLists.Load() {
		out.Section(&locationsSection)
		out.Label(anchor(locationsEnd))
	}
}

// startRecord writes the length and the version with which a section's contents start.
func startRecord(out stream.Reader, start, end int) {
	out.Data(offsetBytes, stream.Value{Plus: anchor(end), Minus: anchor(start)})
	out.Label(anchor(start))
	out.Data(2, stream.Value{Addend: version})
}

func (u *Unit) pointerBytes() int { return u.description.Pointer.Bytes() }

// text returns that of a field, up to a zero byte.
func (u *Unit) text(id di.ID, key di.Key) string {
	text, _, _ := strings.Cut(u.info.Text(id, key), "\x00")
	return text
}

// mainFile returns the directory of the compilation, and the name of its source.
func (u *Unit) mainFile() (directory, name string) {
	file := u.info.Node(u.info.Units[0], di.File)
	return cmp.Or(u.text(file, di.Directory), "."), cmp.Or(u.text(file, di.Name), "<unknown>")
}

// writeFiles gives each path one number. That of the unit's own source is zero.
func (u *Unit) writeFiles(out stream.Reader) {
	within := func(directory, name string) string {
		if directory == "" || path.IsAbs(name) {
			return name
		}
		return strings.TrimSuffix(directory, "/") + "/" + name // cleaning would be wrong behind a link
	}
	home, source := u.mainFile()
	out.SourceFile(0, home, source)
	numbers := map[string]uint32{within(home, source): 0}
	u.fileNumbers = make([]uint32, len(u.info.Nodes))
	for id := range di.ID(len(u.info.Nodes)) {
		if u.info.Kind(id) != di.FileNode {
			continue
		}
		name := cmp.Or(u.text(id, di.Name), "<unknown>")
		if directory := u.text(id, di.Directory); directory != home {
			name = within(directory, name)
		}
		number, known := numbers[within(home, name)]
		if !known {
			number = uint32(len(numbers))
			numbers[within(home, name)] = number
			out.SourceFile(number, "", name)
		}
		u.fileNumbers[id] = number
	}
}

// fileOf returns the number of a node's file.
func (u *Unit) fileOf(id di.ID) uint32 { return u.fileNumbers[u.info.Node(id, di.File)] }

// describeUnit gives the root its attributes.
func (b *builder) describeUnit() {
	unit := b.info.Units[0]
	directory, name := b.mainFile()
	b.textAttribute(dwarf.AttrProducer, b.text(unit, di.Producer))
	b.numberIfAny(dwarf.AttrLanguage, b.info.Number(unit, di.Language))
	b.textAttribute(dwarf.AttrName, name)
	b.textAttribute(dwarf.AttrCompDir, directory)
	b.sectionOffset(dwarf.AttrStmtList, linesStart)
	b.attribute(dwarf.AttrLowpc, formAddress)
	b.values = append(b.values, make([]byte, b.pointerBytes())...)
	b.sectionOffset(dwarf.AttrRanges, unitRanges)
}
