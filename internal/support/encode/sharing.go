package encode

import (
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// sharing keeps the program of a description small: equal runs are written once, and so are
// the recipes of lines that differ only in their opcodes.
type sharing struct {
	seed maphash.Seed
	runs map[runKey]uint32
	// Shapes are known by a text with the numbers of their forms' layouts and of their bindings.
	shapes   map[string]shape
	forms    map[target.FormID]formLayout
	layouts  map[string]uint32
	bindings map[binding]uint32
	key      []byte

	// wideMasks holds the tables of the sieves with a mask for each key, until finish finds the classes.
	wideMasks []uint64
	table     []uint64
	// external returns the place among Encodings.Externals of a word that the matcher has numbered.
	external func(word int32) int32
}

type runKey struct {
	table any
	hash  uint64
}

// shape holds steps that serve any Base which differs from theirs only in so many low bits.
type shape struct {
	steps    []target.Step
	baseBits int
}

// formLayout has the first fixed bytes of a form's baseRun, and a number for all else about its bits.
type formLayout struct {
	base   uint64
	number uint32
}

func newSharing(external func(word int32) int32) *sharing {
	return &sharing{
		seed:     maphash.MakeSeed(),
		runs:     map[runKey]uint32{},
		shapes:   map[string]shape{},
		forms:    map[target.FormID]formLayout{},
		layouts:  map[string]uint32{},
		bindings: map[binding]uint32{},
		external: external,
	}
}

// keep appends a run to a table, unless that is shared and has it already. It returns where the run starts.
func keep[T comparable](s *sharing, table *[]T, run []T) uint32 {
	if len(run) == 0 {
		return 0
	}
	at := uint32(len(*table))
	if s != nil {
		key := runKey{table: table}
		for _, element := range run {
			key.hash = bits.RotateLeft64(key.hash, 1)*0x9e3779b97f4a7c15 + maphash.Comparable(s.seed, element)
		}
		if earlier, ok := s.runs[key]; ok && slices.Equal((*table)[earlier:min(earlier+uint32(len(run)), at)], run) {
			return earlier
		}
		s.runs[key] = at
	}
	*table = append(*table, run...)
	return at
}

// numbered gives each distinct key a number.
func numbered[K comparable](numbers map[K]uint32, key K) uint32 {
	n, ok := numbers[key]
	if !ok {
		n = uint32(len(numbers))
		numbers[key] = n
	}
	return n
}

// sharedSteps is appendSteps, with the opcode of the first form for a base.
func (w *programWriter) sharedSteps(steps []target.Step, ways []way) []target.Step {
	base := w.layoutOf(ways[0].form).base
	w.key = w.key[:0]
	for i := range ways {
		layout := w.layoutOf(ways[i].form)
		w.key = binary.LittleEndian.AppendUint32(w.key, layout.number)
		w.key = binary.LittleEndian.AppendUint64(w.key, layout.base^base)
		w.key = append(w.key, byte(len(ways[i].args)))
		for k := range ways[i].args {
			w.key = binary.LittleEndian.AppendUint32(w.key, numbered(w.bindings, ways[i].args[k].binding))
		}
	}
	known, ok := w.shapes[string(w.key)]
	if !ok || bits.Len64(known.steps[0].Base^base) > known.baseBits {
		known.steps, known.baseBits = w.appendSteps(nil, ways, base)
		w.shapes[string(w.key)] = known
	}
	for _, s := range known.steps {
		s.Base = base
		steps = append(steps, s)
	}
	return steps
}

func (w *programWriter) layoutOf(id target.FormID) formLayout {
	layout, ok := w.forms[id]
	if ok {
		return layout
	}
	form := &w.tables.Forms[id]
	first, end := baseRun(w.tables, form)
	text := fmt.Append(nil, form.When, form.Traits, form.Operands, form.Parts[:first], form.Parts[end:])
	fixed := make([]byte, 0, chunkBytes)
	for _, id := range form.Parts[first:end] {
		part := &w.tables.Parts[id]
		text = append(text, part.Bytes, byte(len(part.Fields)))
		for _, field := range part.Fields {
			text = binary.LittleEndian.AppendUint64(append(text, field.Operand, field.Rotate), field.Mask)
		}
		fixed = binary.LittleEndian.AppendUint64(fixed, inOrder(part.Fixed, part.Bytes, w.description.BigEndian))[:len(fixed)+int(part.Bytes)]
	}
	fixed = append(fixed, make([]byte, 8)...)
	layout = formLayout{binary.LittleEndian.Uint64(fixed), numbered(w.layouts, string(append(text, fixed[8:]...)))}
	w.forms[id] = layout
	return layout
}

func (w *programWriter) keyCount() int { return firstRegisterKey + len(w.description.Registers) }

// sieves writes those of the step at hand.
func (w *programWriter) sieves() (first uint32, count uint8) {
	var operands []uint8
	for _, d := range w.demands {
		for i := range d.needs {
			operands = append(operands, d.needs[i].operand)
		}
	}
	slices.Sort(operands)
	var sieves []target.Sieve
	for _, operand := range slices.Compact(operands) {
		w.table = append(w.table[:0], make([]uint64, w.keyCount())...)
		for recipe := range w.demands {
			keys := keysFor(w.demands[recipe].needs, operand)
			if keys == nil {
				keys = new(allKeys())
			}
			keys.each(len(w.table), func(key int) { w.table[key] |= 1 << recipe })
		}
		sieves = append(sieves, target.Sieve{Operand: operand, Masks: keep(w.sharing, &w.wideMasks, w.table)})
	}
	return keep(w.sharing, &w.program.Sieves, sieves), uint8(len(sieves))
}

// finish gives one class to the keys that no sieve tells apart, and narrows the tables to those.
func (w *programWriter) finish() {
	p, keys := w.program, w.keyCount()
	classes := map[string]uint32{}
	var samples []int // a key of each class
	for key := range keys {
		w.key = w.key[:0]
		for at := key; at < len(w.wideMasks); at += keys {
			w.key = binary.LittleEndian.AppendUint64(w.key, w.wideMasks[at])
		}
		class := numbered(classes, string(w.key))
		if int(class) == len(samples) {
			samples = append(samples, key)
		}
		p.Classes = append(p.Classes, uint16(class))
	}
	for table := range slices.Chunk(w.wideMasks, keys) {
		for _, key := range samples {
			p.Masks = append(p.Masks, table[key])
		}
	}
	for i := range p.Sieves {
		p.Sieves[i].Masks = p.Sieves[i].Masks / uint32(keys) * uint32(len(samples))
	}
}
