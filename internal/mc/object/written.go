package object

// These items are for the assembler: written code may say more than compiled code does.

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

func written(r ref) stream.Symbol { return stream.Symbol{Kind: stream.Written, ID: int32(r)} }

// Named returns the symbol that assembly knows by a name. All pieces share it, and the module may have it too.
func (b *Builder) Named(name string) stream.Symbol { return written(b.byName(name)) }

// Spell lets a name stand for a symbol of the module or of the function, for the rest of the piece.
func (b *Builder) Spell(name string, s stream.Symbol) {
	r := b.ref(s)
	if r > 0 {
		r = b.newLabel(label{shared: r})
	}
	b.named[name] = r
}

// Renew returns a symbol that takes over a name. What has used the old one keeps its value.
func (b *Builder) Renew(name string) stream.Symbol {
	old := b.byName(name)
	b.piece.labels[-old].superseded = true
	delete(b.named, name)
	return b.Named(name)
}

// Temporary returns a new symbol without a name.
func (b *Builder) Temporary() stream.Symbol { return written(b.newLabel(label{})) }

// Here returns a symbol for the place of the next item.
func (b *Builder) Here() stream.Symbol { return written(b.ref(stream.Symbol{Kind: stream.Here})) }

// Compute returns a symbol for the result of an operation, which is done once the layout is known.
func (b *Builder) Compute(op Operator, left, right stream.Value) stream.Symbol {
	s := b.Temporary()
	b.defineBy(s, computedLabel, term{op: op, left: b.value(left), right: b.value(right)})
	return s
}

// Simplify gives a value the distance between its symbols, if nothing between them can change its size.
func (b *Builder) Simplify(v stream.Value) stream.Value {
	if v.Plus.Kind != stream.Written || v.Minus.Kind != stream.Written {
		return v
	}
	plus, minus := &b.piece.labels[-v.Plus.ID], &b.piece.labels[-v.Minus.ID]
	if plus == minus {
		return stream.Value{Addend: v.Addend}
	}
	if plus.kind != placedLabel || minus.kind != placedLabel {
		return v
	}
	if distance, isKnown := b.piece.distance(minus.spot, plus.spot); isKnown {
		return stream.Value{Addend: v.Addend + distance}
	}
	return v
}

// WeakAlias defines a symbol that stands for another, which is weak unless something else needs it.
func (b *Builder) WeakAlias(alias, of stream.Symbol) {
	b.Set(alias, stream.Value{Plus: of})
	b.addMark(alias, mark{kind: weakAliasMark})
}

// Version gives a symbol a further name, which has a version in it.
func (b *Builder) Version(s stream.Symbol, name string) {
	b.addMark(s, mark{kind: versionMark, value: value{plus: b.byName(name)}})
}

// Describes gives a descriptor the binding and the visibility that its function has in the end.
// The function becomes protected if it has no visibility, so that the linker can fix the distance to it.
func (b *Builder) Describes(descriptor, function stream.Symbol) {
	b.addMark(descriptor, mark{kind: descriptorMark, value: value{plus: b.ref(function)}})
}

// ImpliedSection is Section where only the name is stated. If the file has that section, it keeps its flags.
func (b *Builder) ImpliedSection(s *stream.Section) { b.enter(sectionUse{Section: *s, implied: true}) }

// Subsection goes to a part of the current section. The parts follow each other by their numbers.
func (b *Builder) Subsection(number int64) {
	use := b.piece.sections[b.Current()]
	use.subsection = number
	b.enter(use)
}

// Pad is Align with a pattern, unless that is empty. It does nothing if it takes more than a limit other than zero.
func (b *Builder) Pad(align int64, pattern string, limit int64) {
	b.addGap(alignHead, gap{value: value{addend: align}, pattern: pattern, limit: limit})
}

// Origin pads with a pattern up to an offset in the section.
func (b *Builder) Origin(offset stream.Value, pattern string) {
	b.addGap(originHead, gap{value: b.value(offset), pattern: pattern})
}

// Repeat appends a pattern a number of times.
func (b *Builder) Repeat(count stream.Value, pattern string) {
	const few = 64
	if !count.IsNumber() || uint64(count.Addend) > few {
		b.addGap(repeatHead, gap{value: b.value(count), pattern: pattern})
		return
	}
	for range count.Addend {
		b.Words(pattern)
	}
}

// LEB appends a LEB128 number.
func (b *Builder) LEB(v stream.Value, signed bool) {
	switch v = b.folded(v); {
	case v.IsNumber():
		b.code.Bytes = stream.AppendLEB(grow.Room(b.code.Bytes, binary.MaxVarintLen64), v.Addend, signed, 1)
	case signed:
		b.addGap(signedHead, gap{value: b.value(v)})
	default:
		b.addGap(unsignedHead, gap{value: b.value(v)})
	}
}

// SuffixedData is Data for a symbol with a suffix, which picks the relocation.
func (b *Builder) SuffixedData(bytes int, v stream.Value, suffix string) {
	index := slices.IndexFunc(b.description.Objects.Data, func(r target.DataRelocation) bool {
		return r.Bytes == bytes && strings.EqualFold(r.Suffix, suffix)
	})
	if index < 0 {
		failf(b.pos, "the description has no relocation for %.40q in %d bytes of data", suffix, bytes)
	}
	b.addData(bytes, v, uint8(index+1))
}

// Attribute sets a build attribute, whatever the description's rows say.
func (b *Builder) Attribute(a target.Attribute) { b.piece.attributes = append(b.piece.attributes, a) }

// Pos returns the place that the items have.
func (b *Builder) Pos() module.Pos { return b.pos }

// HasSection reports whether the piece at hand has entered one.
func (b *Builder) HasSection() bool { return len(b.piece.fragments) > 0 }

// CurrentSection describes the section that items go to.
func (b *Builder) CurrentSection() stream.Section { return b.piece.sections[b.Current()].Section }
