package object

import (
	"math"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// encoding is an instruction with fixups, whose places count from its start. It does not change,
// so all branches that differ only in their blocks share one.
type encoding struct {
	bytes  []byte
	fixups []fixup
	// longer is the next encoding of a branch for targets further away, or nil.
	longer *encoding
}

// encodingMemory holds encodings.
type encodingMemory struct {
	encodingSlab grow.Slab[encoding]
	byteSlab     grow.Slab[byte]
	fixupSlab    grow.Slab[fixup]
}

// encoder appends one instruction to the builder's code, in the first form that goes beyond a reach.
type encoder func(encode.Reach) error

// encode appends an instruction if it has no fixups, and returns it otherwise.
func (b *Builder) encode(within encoder) *encoding {
	start := len(b.code.Bytes)
	if err := within(0); err != nil {
		failf(b.pos, "%v", err)
	}
	if len(b.code.Fixups) == 0 {
		return nil
	}
	return b.takeEncoding(start)
}

// addLonger gives a branch all its longer encodings.
func (b *Builder) addLonger(e *encoding, within encoder) {
	start := len(b.code.Bytes)
	for e.reach() != anyReach && within(e.reach()) == nil && len(b.code.Fixups) > 0 {
		e.longer = b.takeEncoding(start)
		e = e.longer
	}
	b.code.Bytes = b.code.Bytes[:start]
}

// takeEncoding takes the code's fixups, and its bytes from some offset on.
func (b *Builder) takeEncoding(start int) *encoding {
	fixups := b.fixupSlab.Take(len(b.code.Fixups))
	mayRelax := b.features&b.description.Objects.Relaxation.Feature != 0
	for i, f := range b.code.Fixups {
		field := encode.FieldAt(b.description, f.Site)
		fixups[i] = fixup{Fixup: f, Field: field, relaxes: field.Relaxable && mayRelax}
		fixups[i].move(-start)
	}
	e := b.encodingSlab.New(encoding{bytes: b.byteSlab.Copy(b.code.Bytes[start:]), fixups: fixups})
	b.code.Bytes = b.code.Bytes[:start]
	b.code.Fixups = b.code.Fixups[:0]
	return e
}

func (e *encoding) has(kind encode.ValueKind) bool {
	for i := range e.fixups {
		if e.fixups[i].Value.Kind == kind {
			return true
		}
	}
	return false
}

const anyReach = math.MaxInt64

// reach returns the least that rules the encoding out, or anyReach.
func (e *encoding) reach() encode.Reach {
	least := encode.Reach(anyReach)
	for i := range e.fixups {
		if f := &e.fixups[i]; f.limitsReach() {
			least = min(least, f.Longer())
		}
	}
	return least
}

// beyond returns the first longer encoding that a reach does not rule out, or nil.
func (e *encoding) beyond(reach encode.Reach) *encoding {
	e = e.longer
	for e != nil && e.reach() <= reach {
		e = e.longer
	}
	return e
}
