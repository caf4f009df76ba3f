package vectors

import "math/bits"

const maxBytes = 64

// Besides these, a byte of a layout is an index into both sources.
const (
	anyByte  = -1
	zeroByte = -2
)

// A layout says what each byte of a vector must hold. It packs their complements into words, so that
// the zero layout asks for nothing, and the planner can treat a lane at a time.
type layout [maxBytes / 8]uint64

const (
	lowBits = 0x0101010101010101
	// topBits marks the bytes of a word that come from a source.
	topBits = lowBits << 7
	// firstInPlace is the first word of the layout of the first source.
	firstInPlace = ^uint64(0x0706050403020100)
)

// word returns the word that holds byte i.
func (w *layout) word(i int) *uint64 { return &w[uint(i)/8%uint(len(w))] }

// from returns byte i, and above it the rest of its word.
func (w *layout) from(i int) uint64 { return *w.word(i) >> (i & 7 * 8) }

func (w *layout) at(i int) int { return int(^int8(w.from(i))) }

// set fills a byte that was anyByte.
func (w *layout) set(i, index int) { *w.word(i) |= uint64(^uint8(index)) << (i & 7 * 8) }

// fill sets the bytes of a lane, from i on, to indices that rise from first by a step of zero or one.
func (w *layout) fill(i, size, first, step int) {
	for ; size > 0; i, size, first = i+8, size-8, first+8*step {
		indices := uint64(uint8(first))*lowBits + uint64(step)*^firstInPlace
		*w.word(i) |= ^indices & (1<<uint(8*size) - 1) << (i & 7 * 8)
	}
}

// askedBytes returns the low bit of each byte of a word that is not anyByte.
func askedBytes(word uint64) uint64 { return (word | word>>7) & lowBits }

// zeroBytes returns the bytes of a word that are zeroByte.
func zeroBytes(word uint64) uint64 { return word &^ (word >> 7) & lowBits }

// disagree reports whether two words ask for different things in some byte.
func disagree(a, b uint64) bool { return (a^b)&(askedBytes(a)&askedBytes(b)*0xff) != 0 }

// asked returns a bit for each of the first bytes that is not anyByte.
func (w *layout) asked(bytes int) (set uint64) {
	const gather = 0x0102040810204080 // multiplies the low bits into the top byte
	for i := 0; i < bytes; i += 8 {
		set |= askedBytes(*w.word(i)) * gather >> 56 << (i & 63)
	}
	return set
}

// firstSource returns the first byte of a word that comes from a source, or else zeroByte or anyByte.
func firstSource(word uint64) int {
	switch {
	case word&topBits != 0:
		return int(^uint8(word >> (bits.TrailingZeros64(word&topBits) & 56)))
	case word != 0:
		return zeroByte
	}
	return anyByte
}

// equals is faster than == where the first words differ.
func (w *layout) equals(other *layout) bool {
	return w[0] == other[0] && w[1] == other[1] && *w == *other
}

// merge adds what another layout asks for, and reports whether the two agree.
func (w *layout) merge(other *layout, bytes int) bool {
	for i := 0; i < bytes; i += 8 {
		if disagree(*w.word(i), *other.word(i)) {
			return false
		}
		*w.word(i) |= *other.word(i)
	}
	return true
}

func (w *layout) hasZeros(bytes int) bool {
	for i := 0; i < bytes; i += 8 {
		if zeroBytes(*w.word(i)) != 0 {
			return true
		}
	}
	return false
}

// withoutZeros returns the layout with anyByte for each zeroByte.
func (w *layout) withoutZeros() (rest layout) {
	for i, word := range w {
		rest[i] = word &^ zeroBytes(word)
	}
	return rest
}
