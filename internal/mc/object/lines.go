package object

// .debug_line holds a program whose machine adds a row to the table at each step. Each section has one sequence of rows.

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// lineRow is a row at a place in a piece.
type lineRow struct {
	stream.Line
	spot spot
	pos  module.Pos
}

type sourceFile struct {
	number          uint32
	directory, name string
	pos             module.Pos
}

// maxSourceFiles bounds their numbers, as the table has no gaps.
const maxSourceFiles = 1 << 20

// SourceFile gives a file its number in the line table. The directory of the number zero is that of the compilation.
func (b *Builder) SourceFile(number uint32, directory, name string) {
	if number >= maxSourceFiles {
		failf(b.pos, "a file number above %d is not supported", maxSourceFiles-1)
	}
	b.piece.files = append(b.piece.files, sourceFile{number, directory, name, b.pos})
}

// Line adds a row to the line table.
func (b *Builder) Line(row stream.Line) {
	b.piece.lines = append(grow.Room(b.piece.lines, 1), lineRow{row, b.here(), b.pos})
}

func (b *Builder) anchor(id int32) ref {
	r := b.anchors[id]
	if r == 0 {
		r = b.byName(string(stream.AppendAnchorName([]byte(b.description.Syntax.PrivatePrefix), id)))
		b.anchors[id] = r
	}
	return r
}

// The opcodes of the line program. Those from firstSpecial on advance both the line and the address, and add a row.
const (
	lineExtended      = 0
	lineAdvancePC     = 2
	lineAdvanceLine   = 3
	lineSetFile       = 4
	lineSetColumn     = 5
	lineNegateStmt    = 6
	lineBasicBlock    = 7
	lineFixedAdvance  = 9
	linePrologueEnd   = 10
	lineEpilogueBegin = 11
	firstSpecial      = 13

	// These follow lineExtended and a length.
	lineEndSequence      = 1
	lineSetAddress       = 2
	lineSetDiscriminator = 4

	// A special opcode advances the line by one of lineRange numbers from lineBase on.
	lineBase  = -5
	lineRange = 14
)

// placedRow is a row at an offset in its section.
type placedRow struct {
	*lineRow
	offset int64
}

type lineWriter struct {
	unwindWriter
	files []sourceFile // by number
}

func (j *joiner) addLineTable() {
	w := lineWriter{unwindWriter: unwindWriter{joiner: j}}
	var rows [][]placedRow // by section
	for _, p := range j.pieces {
		for _, f := range p.files {
			w.addFile(f)
		}
		if len(p.lines) > 0 && rows == nil {
			rows = make([][]placedRow, len(j.Sections))
		}
		for i := range p.lines {
			at := p.locate(p.lines[i].spot)
			list := &rows[at.section.Index]
			*list = append(grow.Room(*list, 1), placedRow{&p.lines[i], at.offset})
		}
	}
	if len(w.files)+len(rows) == 0 {
		return
	}
	j.lineRows = rows
	j.sourceFiles = w.files
	w.out = j.ownSection(stream.LineTable.Name, uint32(stream.LineTable.Type), 0)
	start := w.startRecord()
	w.header()
	for index, list := range rows {
		if len(list) > 0 {
			w.sequence(j.Sections[index], list)
		}
	}
	w.fillLength(start)
	w.out.Size = int64(len(w.out.Bytes))
}

// SourceLine says where the code from an offset on comes from. Its Line is zero for no place.
type SourceLine struct {
	Section      *Section
	Offset       int64
	File         string
	Line, Column int
}

// SourceLines yields what the line table holds, for a loader.
func (o *Object) SourceLines(yield func(SourceLine) bool) {
	for index, rows := range o.lineRows {
		for _, row := range rows {
			line := SourceLine{Section: o.Sections[index], Offset: row.offset, Line: int(row.Line.Line), Column: int(row.Column)}
			if int(row.File) < len(o.sourceFiles) {
				line.File = o.sourceFiles[row.File].name
			}
			if !yield(line) {
				return
			}
		}
	}
}

func (w *lineWriter) addFile(f sourceFile) {
	w.pos = f.pos
	w.files = append(w.files, make([]sourceFile, max(0, int(f.number)+1-len(w.files)))...)
	if old := w.files[f.number]; old.name != "" && (old.name != f.name || old.directory != f.directory) {
		failf(f.pos, "the number %d stands for another file already", f.number)
	}
	w.files[f.number] = f
}

func (w *lineWriter) fillLength(start point) {
	w.fillNumber(start, lengthBytes, int64(len(w.out.Bytes))-start.offset-lengthBytes, w.pos)
}

func (w *lineWriter) unsigned(n int64) { w.out.Bytes = appendULEB(w.out.Bytes, n) }

func (w *lineWriter) text(s string) { w.out.Bytes = append(append(w.out.Bytes, s...), 0) }

func (w *lineWriter) header() {
	const version, instructionBytes, operationsInInstruction, startsAsStatement = 5, 1, 1, 1
	const contentPath, contentDirectory, formString, formUnsigned = 1, 2, 0x08, 0x0f
	w.value(2, sum{addend: version})
	w.bytes(byte(w.Description.Pointer.Bytes()), 0)
	start := w.startRecord()
	w.bytes(instructionBytes, operationsInInstruction, startsAsStatement, lineBase&0xff, lineRange, firstSpecial)
	w.bytes(0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1) // how many operands each standard opcode has

	files := slices.Clone(w.files)
	if len(files) == 0 {
		files = []sourceFile{{}}
	}
	if files[0].name == "" { // before DWARF 5, numbers started at one
		files[0].name = files[min(1, len(files)-1)].name
	}
	directories := []string{files[0].directory}
	indices := map[string]int{"": 0, files[0].directory: 0}
	for i := range files {
		f := &files[i]
		if path.IsAbs(f.name) { // not every reader would leave out the directory
			f.directory, f.name = path.Split(f.name)
			f.directory = cmp.Or(strings.TrimRight(f.directory, "/"), "/")
		}
		if _, known := indices[f.directory]; !known {
			indices[f.directory] = len(directories)
			directories = append(directories, f.directory)
		}
	}
	w.bytes(1, contentPath, formString)
	w.unsigned(int64(len(directories)))
	for _, directory := range directories {
		w.text(directory)
	}
	w.bytes(2, contentPath, formString, contentDirectory, formUnsigned)
	w.unsigned(int64(len(files)))
	for _, f := range files {
		w.text(f.name)
		w.unsigned(int64(indices[f.directory]))
	}
	w.fillLength(start)
}

func (w *lineWriter) sequence(s *Section, rows []placedRow) {
	// Subsections may have changed the order.
	if byOffset := func(a, b placedRow) int { return cmp.Compare(a.offset, b.offset) }; !slices.IsSortedFunc(rows, byOffset) {
		slices.SortStableFunc(rows, byOffset)
	}
	last := stream.Line{File: 1, Line: 1, Flags: stream.IsStatement}
	at := point{section: s, offset: rows[0].offset}
	w.pos = rows[0].pos
	w.setAddress(at)
	for _, row := range rows {
		w.pos = row.pos
		if int(row.File) >= len(w.files) || w.files[row.File].name == "" {
			failf(row.pos, "no .file has the number %d", row.File)
		}
		w.setRegisters(last, row.Line)
		lines := int64(row.Line.Line) - int64(last.Line)
		if lines < lineBase || lines >= lineBase+lineRange {
			w.out.Bytes = appendSLEB(append(w.out.Bytes, lineAdvanceLine), lines)
			lines = 0
		}
		special := firstSpecial + lines - lineBase
		next := point{section: s, offset: row.offset}
		w.bytes(byte(special + lineRange*w.advanceTo(at, next, (math.MaxUint8-special)/lineRange)))
		last = row.Line
		at = next
	}
	w.advanceTo(at, point{section: s, offset: s.Size}, 0)
	w.bytes(lineExtended, 1, lineEndSequence)
}

// setRegisters sets all but the line and the address.
func (w *lineWriter) setRegisters(last, row stream.Line) {
	if row.File != last.File {
		w.bytes(lineSetFile)
		w.unsigned(int64(row.File))
	}
	if row.Column != last.Column {
		w.bytes(lineSetColumn)
		w.unsigned(int64(row.Column))
	}
	if row.Discriminator != 0 {
		operand := appendULEB(nil, int64(row.Discriminator))
		w.bytes(lineExtended, byte(1+len(operand)), lineSetDiscriminator)
		w.bytes(operand...)
	}
	if (row.Flags^last.Flags)&stream.IsStatement != 0 {
		w.bytes(lineNegateStmt)
	}
	if row.Flags&stream.StartsBlock != 0 {
		w.bytes(lineBasicBlock)
	}
	if row.Flags&stream.EndsPrologue != 0 {
		w.bytes(linePrologueEnd)
	}
	if row.Flags&stream.StartsEpilogue != 0 {
		w.bytes(lineEpilogueBegin)
	}
}

// advanceTo moves the address on. If the distance is known and within some bytes, it leaves that to the caller and returns it.
func (w *lineWriter) advanceTo(from, to point, within int64) int64 {
	switch distance := w.distance(from, to); {
	case distance.isNumber() && distance.addend <= within:
		return distance.addend
	case distance.isNumber():
		w.bytes(lineAdvancePC)
		w.unsigned(distance.addend)
	case to.offset-from.offset <= math.MaxUint16:
		w.bytes(lineFixedAdvance)
		w.value(2, distance)
	default:
		w.setAddress(to)
	}
	return 0
}

func (w *lineWriter) setAddress(at point) {
	bytes := w.Description.Pointer.Bytes()
	w.bytes(lineExtended, byte(1+bytes), lineSetAddress)
	w.value(bytes, sum{plus: at})
}
