package object

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// Builder makes pieces of one file, on one goroutine. It takes all of a stream's items but Assembly.
type Builder struct {
	description *target.Description
	piece       Piece // its memory is reused, and its bytes are in code
	code        encode.Code
	encoder     encode.Encoder
	features    target.FeatureSet
	mayRelax    bool // the features let the linker shorten code
	pos         module.Pos
	named       map[string]ref
	anchors     map[int32]ref // those of named
	frame       frameState
	temporaries []place
	hasEnded    bool // the piece is the file's last

	// These belong to the function at hand.
	f             *mir.Function
	body          body
	blocks, sites []place
	own           []ref // indexed by the negated ID of one of the function's own symbols

	kept pieceMemory
}

// pieceMemory holds the pieces that have been taken.
type pieceMemory struct {
	pieces     grow.Slab[Piece]
	bytes      grow.Slab[byte]
	fragments  grow.Slab[fragment]
	fixups     grow.Slab[fixup]
	branches   grow.Slab[branch]
	gaps       grow.Slab[gap]
	labels     grow.Slab[label]
	marks      grow.Slab[mark]
	sections   grow.Slab[sectionUse]
	frames     grow.Slab[frame]
	frameSteps grow.Slab[frameStep]
}

// NewBuilder returns a builder for a description that Check accepts.
func NewBuilder(d *target.Description) *Builder {
	b := &Builder{description: d, named: map[string]ref{}, anchors: map[int32]ref{}}
	b.piece.labels = make([]label, 1)
	b.piece.seldom = new(seldom)
	b.SetFeatures(0)
	return b
}

// Take returns the items since the last call as a piece. The next one owes nothing to it.
func (b *Builder) Take() *Piece {
	if b.frame.isOpen {
		failf(b.openFrame().pos, "this .cfi_startproc has no .cfi_endproc")
	}
	p, kept := &b.piece, &b.kept
	taken := &kept.pieces.Take(1)[0]
	taken.bytes = drain(b, &b.code.Bytes, &kept.bytes)
	taken.fragments = drain(b, &p.fragments, &kept.fragments)
	taken.fixups = drain(b, &p.fixups, &kept.fixups)
	taken.gaps = drain(b, &p.gaps, &kept.gaps)
	taken.labels = drain(b, &p.labels, &kept.labels)
	taken.marks = drain(b, &p.marks, &kept.marks)
	taken.sections = drain(b, &p.sections, &kept.sections)
	taken.frames = drain(b, &p.frames, &kept.frames)
	taken.frameSteps = drain(b, &p.frameSteps, &kept.frameSteps)
	taken.frameBytes = drain(b, &p.frameBytes, &kept.bytes)
	taken.features = p.features
	taken.seldom = p.seldom.take()
	p.labels = append(p.labels, label{})
	p.features = 0
	if len(b.named) > 0 {
		clear(b.named)
		clear(b.anchors)
	}
	if b.hasEnded {
		b.kept = pieceMemory{}
	}
	b.hasEnded = false
	b.temporaries = b.temporaries[:0]
	b.f = nil
	b.pos = 0
	b.SetFeatures(0)
	return taken
}

// drain returns the items of a list, and empties that. A long one of the header or of the data, which no later piece will need, is not copied.
func drain[T any](b *Builder, list *[]T, memory *grow.Slab[T]) []T {
	const long = 256
	items := *list
	if b.f == nil && len(items) >= long {
		*list = nil
		return items
	}
	*list = items[:0]
	return memory.Copy(items)
}

// take returns a copy, and empties s.
func (s *seldom) take() *seldom {
	if len(s.branches)+len(s.lines)+len(s.files)+len(s.terms)+len(s.attributes)+len(s.sourceName) == 0 {
		return &nothingSeldom
	}
	taken := *s
	taken.lines = slices.Clone(s.lines)
	*s = seldom{lines: s.lines[:0]}
	return &taken
}

// StartFile names the source.
func (b *Builder) StartFile(sourceName string) {
	if !strings.Contains(sourceName, "\x00") {
		b.piece.sourceName = sourceName
	}
}

// EndFile says that the stack need not be executable.
func (b *Builder) EndFile() {
	b.Section(&stream.StackNote)
	b.hasEnded = true
}

// StartFunction takes on the function's features and place.
func (b *Builder) StartFunction(f *mir.Function) {
	b.f = f
	b.pos = f.Scope.Function.Pos
	b.blocks = grow.Zeroed(b.blocks, len(f.Blocks))
	b.sites = b.sites[:0]
	b.own = b.own[:0]
	b.temporaries = b.temporaries[:0]
	b.SetFeatures(f.Machine.Enabled)
	b.piece.features |= b.features
}

// EndFunction has nothing to do.
func (b *Builder) EndFunction() {}

// Place is where faults in the next items are reported.
func (b *Builder) Place(pos module.Pos) { b.pos = pos }

// Section starts a fragment in a section.
func (b *Builder) Section(s *stream.Section) { b.enter(sectionUse{Section: *s}) }

func (b *Builder) enter(use sectionUse) {
	if strings.IndexByte(use.Name, 0) >= 0 || strings.IndexByte(use.Group, 0) >= 0 {
		failf(b.pos, "a zero byte in the name of a section or of its group is not supported")
	}
	use.pos = b.pos
	b.piece.sections = append(b.piece.sections, use)
	b.Resume(Position(len(b.piece.sections) - 1))
}

// Position stands for a section of the piece at hand.
type Position int32

// Current returns the section that items go to.
func (b *Builder) Current() Position { return Position(b.last().section) }

// Resume goes back to a section.
func (b *Builder) Resume(section Position) { b.addFragment(fragment{section: int32(section)}) }

func (b *Builder) last() *fragment { return &b.piece.fragments[len(b.piece.fragments)-1] }

func (b *Builder) addFragment(f fragment) {
	f.start = b.offset()
	f.firstFixup = int32(len(b.piece.fixups))
	b.piece.fragments = append(grow.Room(b.piece.fragments, 1), f)
}

func (b *Builder) addGap(kind headKind, g gap) {
	g.pos = b.pos
	b.addFragment(fragment{kind: kind, head: int32(len(b.piece.gaps)), section: b.last().section})
	b.piece.gaps = append(b.piece.gaps, g)
}

// maxContents bounds the bytes of an object's sections, but for those that hold only zeros.
const maxContents = 1<<31 - 1

func failTooLarge(pos module.Pos) {
	failf(pos, "an object of more than %d bytes is not supported", maxContents)
}

func (b *Builder) offset() int32 {
	if len(b.code.Bytes) > maxContents {
		failTooLarge(b.pos)
	}
	return int32(len(b.code.Bytes))
}

func (b *Builder) here() spot {
	if b.body.isOpen {
		return spot{int32(len(b.body.jumps)), b.offset()}
	}
	return spot{int32(len(b.piece.fragments) - 1), b.offset()}
}

// Align pads code with nops, and anything else with zeros.
func (b *Builder) Align(bytes int) {
	if b.body.isOpen {
		b.addPadding(bytes)
	} else {
		b.Pad(int64(bytes), "", 0)
	}
}

// Label defines a symbol as the place of the next item.
func (b *Builder) Label(s stream.Symbol) {
	p := b.placeOf(s)
	if p == nil {
		p = &place{label: b.define(s, placedLabel)}
	}
	b.putPlace(p)
}

// Set defines a symbol as a value.
func (b *Builder) Set(s stream.Symbol, v stream.Value) {
	b.defineBy(s, computedLabel, term{left: b.value(v)})
}

// Common defines a symbol as zeros that the linker places.
func (b *Builder) Common(s stream.Symbol, size int64, align int) {
	b.defineBy(s, commonLabel, term{left: value{addend: size}, right: value{addend: int64(align)}})
}

func (b *Builder) defineBy(s stream.Symbol, kind labelKind, t term) {
	t.pos = b.pos
	r := b.define(s, kind)
	b.piece.labels[-r].term = int32(len(b.piece.terms))
	b.piece.terms = append(b.piece.terms, t)
}

func (b *Builder) define(s stream.Symbol, kind labelKind) ref {
	r := b.ref(s)
	if r > 0 {
		r = b.newLabel(label{shared: r})
	}
	l := &b.piece.labels[-r]
	if l.kind != undefinedLabel {
		failf(b.pos, "the symbol %.200q is defined already", l.name)
	}
	l.kind = kind
	l.pos = b.pos
	return r
}

func (b *Builder) newLabel(l label) ref {
	b.piece.labels = append(grow.Room(b.piece.labels, 1), l)
	return ref(1 - len(b.piece.labels))
}

// Mark gives a symbol an attribute.
func (b *Builder) Mark(s stream.Symbol, a stream.Attribute) {
	b.addMark(s, mark{kind: attributeMark, attribute: a})
}

// Size gives a symbol its size.
func (b *Builder) Size(s stream.Symbol, v stream.Value) {
	b.addMark(s, mark{kind: sizeMark, value: b.value(v)})
}

func (b *Builder) addMark(s stream.Symbol, m mark) {
	m.symbol = b.ref(s)
	m.pos = b.pos
	b.piece.marks = append(b.piece.marks, m)
}

// Expect makes room.
func (b *Builder) Expect(bytes, values, labels int) {
	const spare = 256
	grow.Reserve(&b.code.Bytes, min(bytes, maxContents)+spare)
	grow.Reserve(&b.piece.fixups, values)
	grow.Reserve(&b.piece.labels, labels)
}

// Bytes appends data.
func (b *Builder) Bytes(data []byte) {
	b.code.Bytes = append(grow.Room(b.code.Bytes, len(data)), data...)
}

// Words appends data.
func (b *Builder) Words(data string) {
	b.code.Bytes = append(grow.Room(b.code.Bytes, len(data)), data...)
}

// Zeros appends zeros.
func (b *Builder) Zeros(n int64) { b.Repeat(stream.Value{Addend: n}, "\x00") }

// Data appends a number, or room for a value that comes later.
func (b *Builder) Data(bytes int, v stream.Value) {
	v = b.folded(v)
	if v.IsNumber() {
		checkFits(v.Addend, bytes, b.pos)
		b.code.Bytes = AppendNumber(b.code.Bytes, b.description, bytes, v.Addend)
		return
	}
	b.addData(bytes, v, 0)
}

func (b *Builder) addData(bytes int, v stream.Value, relocation uint8) {
	f := fixup{kind: dataFixup, addend: v.Addend, at: b.offset(), pos: b.pos, dataBytes: uint8(bytes), relocation: relocation}
	f.minus = b.ref(v.Minus)
	f.symbol = b.ref(v.Plus)
	b.addFixup(f)
	b.code.Bytes = AppendNumber(b.code.Bytes, b.description, bytes, 0)
}

func (b *Builder) value(v stream.Value) value { return value{b.ref(v.Plus), b.ref(v.Minus), v.Addend} }

func (b *Builder) ref(s stream.Symbol) ref {
	switch s.Kind {
	case stream.Declared:
		return b.declared(module.SymbolID(s.ID))
	case stream.Block, stream.Temporary, stream.Site, stream.TypePointer:
		return b.labelOf(b.placeOf(s))
	case stream.Anchor:
		return b.anchor(s.ID)
	case stream.Here:
		var here place
		b.putPlace(&here)
		return b.labelOf(&here)
	}
	return ref(s.ID)
}

// declared returns a symbol of the module or of the function. The latter is private data, or a routine of the library.
func (b *Builder) declared(id module.SymbolID) ref {
	if id > 0 {
		return ref(id)
	}
	return b.ownSymbol(id)
}

func (b *Builder) ownSymbol(id module.SymbolID) ref {
	b.own = append(b.own, make([]ref, max(0, int(-id)+1-len(b.own)))...)
	switch s := b.f.Scope.Symbol(id); {
	case b.own[-id] != 0:
	case s.Defined:
		b.own[-id] = b.newLabel(label{})
	default:
		b.own[-id] = b.byName(stream.Unmarked(s.Name))
	}
	return b.own[-id]
}

// HasNamed reports whether an item has named one of the function's own symbols.
func (b *Builder) HasNamed(id module.SymbolID) bool { return int(-id) < len(b.own) && b.own[-id] != 0 }

func (b *Builder) byName(name string) ref {
	r := b.named[name]
	if r == 0 {
		r = b.newLabel(label{name: name, pos: b.pos})
		b.named[name] = r
	}
	return r
}
