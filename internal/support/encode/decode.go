package encode

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// Decoding reads a form's parts and learns some bits of each operand. It then looks for operands
// that have those bits, and accepts them only if they encode to the very same bytes. Like the
// matcher it backtracks: each function calls next for every reading, until that returns true.
// No closure is made within another, since Go would then put them all on the heap.

// Instruction is a form, or a case, with its operands.
type Instruction struct {
	Form     target.FormID
	Operands []Operand
	Size     int // in bytes; zero for a case
}

// Operand is an operand of an Instruction.
type Operand struct {
	// Value is a number, or the place of a name among its kind's.
	Value int64
	Case  *Instruction
	// Symbol, unless it is empty, is printed for the number. The decoder never sets it.
	Symbol string
	at     int // of the first part that holds it
}

// Decoder reads instructions from bytes. It serves one goroutine.
type Decoder struct {
	encoder Encoder
	tables  *target.Encodings
	index   *formIndex // built when it is first needed
	bytes   []byte
	again   Code
	tried   []target.FormID
	// sharedAt is where the tail of a Shared case starts, once one has been read.
	sharedAt int
	// The first of guesses, up to depth, are in use.
	guesses      []*guess
	depth        int
	instructions grow.Slab[Instruction]
	operandSlab  grow.Slab[Operand]
}

// NewDecoder returns a decoder for a processor.
func NewDecoder(d *target.Description, features target.FeatureSet) *Decoder {
	decoder := &Decoder{tables: &d.Encodings}
	decoder.encoder.Reset(d, features)
	return decoder
}

// SetFeatures turns to another processor.
func (d *Decoder) SetFeatures(features target.FeatureSet) { d.encoder.features = features }

// Decode returns the instruction that the bytes start with, or nil.
func (d *Decoder) Decode(bytes []byte) *Instruction {
	for _, id := range d.Candidates(bytes) {
		if inst := d.As(id, bytes); inst != nil {
			return inst
		}
	}
	return nil
}

// Candidates returns the forms that the bytes may start with, until the next call. Those that fix more bits come first.
func (d *Decoder) Candidates(bytes []byte) []target.FormID {
	d.tried = d.indexed().candidates(d.tried[:0], bytes)
	return d.tried
}

// Unit returns the number of bytes of which every instruction has a multiple.
func (d *Decoder) Unit() int { return d.indexed().unit }

func (d *Decoder) indexed() *formIndex {
	if d.index == nil {
		d.index = newFormIndex(d.encoder.description)
	}
	return d.index
}

// As returns the instruction that the bytes start with if it has a form, and else nil.
func (d *Decoder) As(id target.FormID, code []byte) (found *Instruction) {
	form := &d.tables.Forms[id]
	if !form.When.Holds(d.encoder.features) {
		return nil
	}
	d.bytes = code
	d.depth = 0
	top := d.push(id)
	d.parts(top, form.Parts, 0, func(end int) bool {
		found = d.encodedAs(top, code[:end])
		return found != nil
	})
	return found
}

// encodedAs returns the first instruction that fits a guess and has just these bytes, or nil.
func (d *Decoder) encodedAs(g *guess, code []byte) (found *Instruction) {
	d.instruction(g, func(inst *Instruction) bool {
		d.again.Bytes = d.again.Bytes[:0]
		if d.encoder.Instruction(&d.again, inst) && bytes.Equal(d.again.Bytes, code) {
			found, inst.Size = inst, len(code)
		}
		return found != nil
	})
	return found
}

// flipped returns the bits in which code differs from a part, and whether they all belong to its fields.
func (d *Decoder) flipped(part *target.Part, code []byte) (word uint64, ok bool) {
	if len(code) < int(part.Bytes) {
		return 0, false
	}
	for i, b := range code[:part.Bytes] {
		word |= uint64(b) << (8 * i)
	}
	word = inOrder(word, part.Bytes, d.encoder.description.BigEndian) ^ part.Fixed
	return word, word&^FieldBits(part) == 0
}

// FieldBits returns the bits of a part that come from operands.
func FieldBits(part *target.Part) (mask uint64) {
	for _, f := range part.Fields {
		mask |= bits.RotateLeft64(f.Mask, int(f.Rotate))
	}
	return mask
}

// guess is what is known of a form's or a case's operands. Each step that learns more works on a copy of facts.
type guess struct {
	form target.FormID
	facts
}

type facts [target.MaxFormOperands]struct {
	known, ones uint64
	at          int32
	taken       int32 // the place of its case among Decoder.guesses, or zero
}

// push returns a guess that knows nothing. It lasts until the depth falls below it.
func (d *Decoder) push(id target.FormID) *guess {
	if d.depth == len(d.guesses) {
		d.guesses = append(d.guesses, &guess{})
	}
	g := d.guesses[d.depth]
	d.depth++
	*g = guess{form: id}
	return g
}

// learn takes note of the known bits of a word that has the fields. It fails if they contradict earlier ones.
func (f *facts) learn(fields []target.Field, word, known uint64, at int32) bool {
	for _, field := range fields {
		o := &f[field.Operand]
		mask := bits.RotateLeft64(known, -int(field.Rotate)) & field.Mask
		ones := bits.RotateLeft64(word, -int(field.Rotate)) & mask
		if (o.ones^ones)&o.known&mask != 0 {
			return false
		}
		if o.at == 0 {
			o.at = at
		}
		o.known |= mask
		o.ones |= ones
	}
	return true
}

// mayHaveAny reports whether a bit of some fields may be set.
func (f *facts) mayHaveAny(fields []target.Field) bool {
	return slices.ContainsFunc(fields, func(field target.Field) bool {
		o := &f[field.Operand]
		return (o.ones|^o.known)&field.Mask != 0
	})
}

// parts reads parts from a place on.
func (d *Decoder) parts(g *guess, ids []target.PartID, at int, next func(end int) bool) bool {
	if len(ids) == 0 {
		return next(at)
	}
	part := &d.tables.Parts[ids[0]]
	if part.Role == target.HeadOf || part.Role == target.TailOf {
		return d.fromCase(g, ids, at, next)
	}
	const everything = ^uint64(0)
	word, matches := d.flipped(part, d.bytes[at:])
	end := at + int(part.Bytes)
	if part.Role == target.Plain && (!matches || len(part.Fields) == 0) {
		return matches && d.parts(g, ids[1:], end, next)
	}
	before := g.facts
	if matches && g.learn(part.Fields, word, everything, int32(at+1)) && g.learn(part.IfNone, 0, everything, 0) && d.parts(g, ids[1:], end, next) {
		return true
	}
	g.facts = before
	var found bool
	switch {
	case len(part.IfAny) > 0:
		found = (len(part.IfNone) > 0 || g.learn(part.IfAny, 0, everything, 0)) && d.parts(g, ids[1:], at, next)
	case len(part.IfNone) > 0:
		// Only later parts tell whether it is rightly left out.
		found = d.parts(g, ids[1:], at, func(end int) bool { return g.mayHaveAny(part.IfNone) && next(end) })
	}
	if !found {
		g.facts = before
	}
	return found
}

// fromCase is parts where the first is the head or the tail of a case.
func (d *Decoder) fromCase(g *guess, ids []target.PartID, at int, next func(end int) bool) bool {
	part := &d.tables.Parts[ids[0]]
	isOpen := g.facts[part.Operand].taken == 0
	// Little is known at a head, so the cases without one wait.
	if part.Role == target.HeadOf && isOpen {
		if d.parts(g, ids[1:], at, next) {
			return true
		}
		if at == len(d.bytes) || !d.indexed().headStarts.has(d.bytes[at]) {
			return false
		}
	}
	rest := next
	if len(ids) > 1 {
		rest = func(at int) bool { return d.parts(g, ids[1:], at, next) }
	}
	afterHead := func(end int) bool { return (end > at || !isOpen) && rest(end) }
	return d.cases(g, part.Operand, func(c *guess) bool {
		form := &d.tables.Forms[c.form]
		switch {
		case part.Role == target.HeadOf:
			return d.parts(c, form.Head, at, afterHead)
		case form.Is(target.Shared) && len(form.Parts) > 0:
			return d.sharedTail(c, at, rest)
		}
		return d.parts(c, form.Parts, at, rest)
	})
}

// cases goes through the cases that an operand may still take, and tells each what is known of its number.
func (d *Decoder) cases(g *guess, slot uint8, next func(*guess) bool) bool {
	o := g.facts[slot]
	try := func(id target.FormID) bool {
		form := &d.tables.Forms[id]
		value := &d.tables.Parts[form.Value]
		word := o.ones ^ value.Fixed
		if form.Is(target.NotDecoded) || word&o.known&^FieldBits(value) != 0 {
			return false
		}
		g.facts[slot].taken = int32(d.depth)
		c := d.push(id)
		if o.taken != 0 {
			c.facts = d.guesses[o.taken].facts
		}
		if c.learn(value.Fields, word, o.known, o.at) && next(c) {
			return true
		}
		d.depth--
		g.facts[slot].taken = o.taken
		return false
	}
	if o.taken != 0 {
		return try(d.guesses[o.taken].form)
	}
	return slices.ContainsFunc(d.tables.Kinds[d.tables.Forms[g.form].Operands[slot]].Cases, try)
}

// instruction goes through the values for a guess's operands.
func (d *Decoder) instruction(g *guess, next func(*Instruction) bool) bool {
	operands := d.operandSlab.Take(len(d.tables.Forms[g.form].Operands))
	return d.operands(g, d.instructions.New(Instruction{Form: g.form, Operands: operands}), 0, next)
}

// operands goes through the values for the operands from a slot on.
func (d *Decoder) operands(g *guess, inst *Instruction, slot int, next func(*Instruction) bool) bool {
	if slot == len(inst.Operands) {
		return next(inst)
	}
	kind, o := &d.tables.Kinds[d.tables.Forms[g.form].Operands[slot]], g.facts[slot]
	inst.Operands[slot] = Operand{at: int(max(o.at-1, 0))}
	if kind.Cases != nil {
		rest := func(taken *Instruction) bool {
			inst.Operands[slot].Case = taken
			return d.operands(g, inst, slot+1, next)
		}
		return d.cases(g, uint8(slot), func(c *guess) bool { return d.instruction(c, rest) })
	}
	try := func(value int64) bool {
		inst.Operands[slot].Value = value
		return d.operands(g, inst, slot+1, next)
	}
	if kind.Numbers == nil {
		value, ok := valueWith(kind, o.known, o.ones)
		return ok && IsDecoded(d.tables, kind) && try(value)
	}
	for i, number := range kind.Numbers {
		if uint64(number)&o.known != o.ones || slices.Index(kind.Numbers, number) != i {
			continue
		}
		value := int64(i)
		if kind.Values != nil {
			value = kind.Values[i]
		}
		if try(value) {
			return true
		}
	}
	return false
}

// IsDecoded reports whether an operand of a kind without cases can be told from its bits.
func IsDecoded(tables *target.Encodings, kind *target.Kind) bool {
	if kind.Is(target.OnlySymbols) {
		return tables.Fixups[kind.Fixup].PCRelative && kind.Before+kind.After == "" && kind.Min < kind.Max
	}
	return !kind.Is(target.Partial)
}

// valueWith returns the value in a kind's range whose number has some bits.
func valueWith(kind *target.Kind, known, ones uint64) (int64, bool) {
	above := ^uint64(0) << bits.Len64(known)
	signed := ones
	if ones&(above>>1) != 0 {
		signed |= above
	}
	for _, number := range [...]uint64{signed, ones, ones | uint64(kind.Min+kind.Bias)&above} {
		value := int64(number) - kind.Bias
		if again, ok := numberOf(kind, value); ok && again == number {
			return value, true
		}
	}
	return 0, false
}

// sharedTail reads the tail of a Shared case. If an earlier operand has one, this is that one again.
func (d *Decoder) sharedTail(c *guess, at int, next func(end int) bool) bool {
	parts := d.tables.Forms[c.form].Parts
	if d.sharedAt != 0 {
		return d.parts(c, parts, d.sharedAt, func(int) bool { return next(at) })
	}
	d.sharedAt = at
	found := d.parts(c, parts, at, next)
	d.sharedAt = 0
	return found
}
