package object

// .eh_frame holds a record for each function, its FDE, with the steps of its unwind table.
// What several have in common is in a record before them, their CIE.

import (
	"debug/elf"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// DWARF's encodings of pointers have the size in their low bits, and above those what the value is relative to.
const (
	pointerSize     = 0x07
	pointerBase     = 0x70
	relativePointer = 0x10
	// codePointer is four bytes with a sign, relative to their own place.
	codePointer = relativePointer | 0x0b
)

// pointerBytes returns the size of a pointer, or zero if its encoding is not supported.
func pointerBytes(d *target.Description, encoding uint8) int {
	if encoding&pointerBase > relativePointer {
		return 0
	}
	return [pointerSize + 1]int{0: d.Pointer.Bytes(), 2: 2, 3: 4, 4: 8}[encoding&pointerSize]
}

type cieKey struct {
	frameTraits
	personality sum
	hasTable    bool
}

type unwindWriter struct {
	*joiner
	out  *Section
	cies map[cieKey]int64
	pos  module.Pos
	// Most frames have the CIE of the one before.
	lastKey cieKey
	lastCIE int64
}

func (j *joiner) addUnwindTables() {
	// Room for the usual: a header and padding for each frame, and a byte to advance by for each step.
	const cieBytes, fdeBytes = 64, 24
	frames, bytes, relocations := 0, cieBytes, 1
	for _, p := range j.pieces {
		frames += len(p.frames)
		bytes += fdeBytes*len(p.frames) + len(p.frameSteps) + len(p.frameBytes)
		for i := range p.frames {
			if relocations++; p.frames[i].table != 0 {
				relocations++
			}
		}
	}
	if frames == 0 {
		return
	}
	w := unwindWriter{joiner: j, cies: map[cieKey]int64{}}
	w.out = j.ownSection(".eh_frame", j.format.UnwindSectionType, elf.SHF_ALLOC)
	w.out.Align = max(w.out.Align, int64(j.Description.Pointer.Bytes()))
	grow.Reserve(&w.out.Bytes, bytes)
	grow.Reserve(&w.out.Relocations, relocations)
	for _, p := range j.pieces {
		for i := range p.frames {
			w.pos = p.frames[i].pos
			w.fde(p, &p.frames[i])
		}
	}
}

func (w *unwindWriter) here() point { return point{section: w.out, offset: int64(len(w.out.Bytes))} }

func (w *unwindWriter) bytes(data ...byte) {
	w.out.Bytes = append(grow.Room(w.out.Bytes, len(data)), data...)
}

func (w *unwindWriter) value(bytes int, v sum) {
	if v.isNumber() {
		w.number(bytes, v.addend)
		return
	}
	at := w.here()
	w.number(bytes, 0)
	w.fillData(at, bytes, &v, w.pos)
}

func (w *unwindWriter) number(bytes int, n int64) {
	checkFits(n, bytes, w.pos)
	w.out.Bytes = AppendNumber(w.out.Bytes, w.Description, bytes, n)
}

func (w *unwindWriter) pointer(encoding uint8, v sum) {
	switch {
	case encoding&pointerBase != relativePointer:
	case v.plus.section != w.out && !v.minus.exists():
		v.minus = w.here()
	default:
		v = w.add(v, sum{minus: w.here()}, w.pos)
	}
	w.value(pointerBytes(w.Description, encoding), v)
}

const lengthBytes = 4

// startRecord leaves room for the length, which endRecord fills in.
func (w *unwindWriter) startRecord() point {
	start := w.here()
	w.number(lengthBytes, 0)
	return start
}

func (w *unwindWriter) endRecord(start point) {
	w.number(-len(w.out.Bytes)&(lengthBytes-1), 0)
	w.out.Size = int64(len(w.out.Bytes))
	w.fillNumber(start, lengthBytes, w.out.Size-start.offset-lengthBytes, w.pos)
}

// cie returns the offset of a frame's CIE, which it adds if it is new.
func (w *unwindWriter) cie(p *Piece, f *frame) int64 {
	key := cieKey{f.traits, w.evaluate(p, value{plus: f.personality}, w.pos), f.table != 0}
	if key != w.lastKey || len(w.cies) == 0 {
		offset, exists := w.cies[key]
		if !exists {
			offset = w.addCIE(key, f.personality != 0)
		}
		w.lastKey, w.lastCIE = key, offset
	}
	return w.lastCIE
}

func (w *unwindWriter) addCIE(key cieKey, hasPersonality bool) int64 {
	d := w.Description
	letters, extraBytes := "z", 1
	if hasPersonality {
		letters += "P"
		extraBytes += 1 + pointerBytes(d, key.personalityEncoding)
	}
	if key.hasTable {
		letters += "L"
		extraBytes++
	}
	letters += "R"
	if key.isSignal {
		letters += "S"
	}
	const version, codeFactor = 1, 1
	start := w.startRecord()
	w.number(lengthBytes, 0)
	w.bytes(version)
	w.bytes([]byte(letters + "\x00")...)
	w.bytes(codeFactor)
	w.bytes(appendSLEB(nil, dataFactor(d))...)
	w.bytes(byte(key.returnColumn), byte(extraBytes))
	if hasPersonality {
		w.bytes(key.personalityEncoding)
		w.pointer(key.personalityEncoding, key.personality)
	}
	if key.hasTable {
		w.bytes(key.tableEncoding)
	}
	w.bytes(codePointer)
	if !key.isSimple {
		w.stateAfterCall()
	}
	w.endRecord(start)
	w.cies[key] = start.offset
	return start.offset
}

func (w *unwindWriter) stateAfterCall() {
	d := w.Description
	event := func(kind stream.FrameEventKind, reg int, offset int64) {
		w.out.Bytes = appendEvent(w.out.Bytes, stream.FrameEvent{Kind: kind, Reg: reg, Offset: offset}, dataFactor(d), w.pos)
	}
	pushed := pushedBytes(d)
	event(stream.DefineCFA, d.Registers[d.Frame.StackPointer].DwarfNumber, pushed)
	if pushed != 0 {
		event(stream.SaveRegister, w.format.ReturnColumn, -pushed)
	}
}

func (w *unwindWriter) fde(p *Piece, f *frame) {
	cie := w.cie(p, f)
	start := w.startRecord()
	w.number(lengthBytes, w.here().offset-cie)
	at := p.locate(f.start)
	w.pointer(codePointer, sum{plus: at})
	w.value(pointerBytes(w.Description, codePointer), w.distance(at, p.locate(f.end)))
	if f.table == 0 {
		w.bytes(0)
	} else {
		w.bytes(byte(pointerBytes(w.Description, f.traits.tableEncoding)))
		w.pointer(f.traits.tableEncoding, w.evaluate(p, value{plus: f.table}, w.pos))
	}
	first, reached := f.firstByte, f.start
	for _, step := range p.frameSteps[f.firstStep:f.endStep] {
		switch distance, isKnown := p.distance(reached, step.spot); {
		case reached == step.spot:
		case isKnown && 0 < distance && distance < cfaLowOperands:
			w.out.Bytes = append(w.out.Bytes, cfaAdvance|byte(distance))
		default:
			w.advance(p.locate(reached), p.locate(step.spot))
		}
		reached = step.spot
		w.bytes(p.frameBytes[first:step.end]...)
		first = step.end
	}
	w.endRecord(start)
}

func (w *unwindWriter) distance(from, to point) sum {
	if from.section != to.section || to.offset < from.offset {
		failf(w.pos, "the .cfi directives of a function must follow each other in one section")
	}
	if from.section.shrinksBetween(from.offset, to.offset) {
		return sum{plus: to, minus: from}
	}
	return sum{addend: to.offset - from.offset}
}

// advance takes the shortest instruction that holds the distance. The linker only ever makes that less.
func (w *unwindWriter) advance(from, to point) {
	if from == to {
		return
	}
	v, most := w.distance(from, to), to.offset-from.offset
	const lowBits = 6
	if most < cfaLowOperands && (v.isNumber() || w.relocateDifference(w.here(), lowBits, v, w.pos)) {
		w.bytes(cfaAdvance | byte(v.addend))
		return
	}
	code, bytes := byte(cfaAdvance1), 1
	for most>>(8*bytes) != 0 && bytes < 4 {
		code++
		bytes *= 2
	}
	w.bytes(code)
	w.value(bytes, v)
}
