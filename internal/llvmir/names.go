package llvmir

import (
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tdgen/tdgen/internal/support/grow"
)

// name is what follows % or @, ready to be looked up.
type name struct {
	text string
	hash uint32 // its lowest bit tells %0 from %"0"
}

// The hashes are random, so that no text can make a table slow.
var (
	nameSeed       = maphash.MakeSeed()
	shortNameSeeds = [2]uint64{rand.Uint64(), rand.Uint64()}
)

// shortName is the length of the longest name that shortHash takes, as two numbers.
const shortName = 15

func shortHash(first, second uint64) uint32 {
	high, low := bits.Mul64(first^shortNameSeeds[0], second^shortNameSeeds[1])
	return uint32((high^low)*spread>>32) &^ 1
}

func newName(text string, numbered bool) name {
	n := name{text: text}
	if len(text) <= shortName {
		n.hash = shortHash(pack(text), pack(text[min(8, len(text)):]))
	} else {
		n.hash = uint32(maphash.String(nameSeed, text)) &^ 1
	}
	if numbered {
		n.hash++
	}
	return n
}

func (l *lexer) name() name {
	text := l.text()
	for l.numbered && len(text) > 1 && text[0] == '0' {
		text = text[1:]
	}
	return newName(text, l.numbered)
}

// plainName returns the name from byte i of the cursor on, if that is short, no number and needs no quotes. Otherwise its text is empty.
func (l *lexer) plainName(i int) name {
	first, second := l.eight(i), uint64(0)
	length := 0
	others := unusualInNames(first)
	if others != 0 {
		first &= (others ^ (others - 1)) >> 8
	} else {
		second = l.eight(i + 8)
		length = 8
		others = unusualInNames(second) | 1<<63
		second &= (others ^ (others - 1)) >> 8
	}
	length += bits.TrailingZeros64(others) >> 3
	if isDigit(byte(first)) || nameChars[l.ahead(i+length)] {
		return name{}
	}
	start := l.offset() + i
	return name{l.src[start : start+length], shortHash(first, second)}
}

// nameTable maps names to numbers other than zero. It is emptied in constant time.
// Its slots are small and its entries in order of arrival, so that a large one stays in the cache.
type nameTable struct {
	slots   []nameSlot
	entries []nameEntry
	// forgotten counts the names that were added before the table was last emptied.
	forgotten uint32
}

type nameSlot struct {
	hash   uint32
	serial uint32 // counts names from 1; the slot is empty if that name is forgotten
}

type nameEntry struct {
	text  string
	hash  uint32
	value int32
}

func (t *nameTable) clear() {
	t.forgotten += uint32(len(t.entries))
	if t.forgotten > math.MaxUint32-MaxSource {
		*t = nameTable{}
	}
	t.entries = t.entries[:0]
}

func (t *nameTable) clone() nameTable {
	return nameTable{slices.Clone(t.slots), slices.Clone(t.entries), t.forgotten}
}

// get returns zero for a name that is not in the table.
func (t *nameTable) get(n name) int32 {
	for i := n.hash >> 1; len(t.entries) > 0; i++ {
		s := t.slots[int(i)&(len(t.slots)-1)]
		if s.serial <= t.forgotten {
			break
		}
		if s.hash == n.hash {
			if e := &t.entries[s.serial-t.forgotten-1]; e.text == n.text {
				return e.value
			}
		}
	}
	return 0
}

// add takes a name that is not in the table.
func (t *nameTable) add(n name, value int32) {
	if len(t.entries) == cap(t.entries) {
		t.entries = roomy(t.entries)
	}
	t.entries = append(t.entries, nameEntry{n.text, n.hash, value})
	if 2*len(t.entries) > len(t.slots) {
		t.grow()
	}
	t.place(nameSlot{n.hash, t.forgotten + uint32(len(t.entries))})
}

func (t *nameTable) grow() {
	old := t.slots
	t.slots = make([]nameSlot, max(128, 2*len(old)))
	for _, s := range old {
		if s.serial > t.forgotten {
			t.place(s)
		}
	}
}

func (t *nameTable) place(s nameSlot) {
	for i := s.hash >> 1; ; i++ {
		if at := &t.slots[int(i)&(len(t.slots)-1)]; at.serial <= t.forgotten {
			*at = s
			return
		}
	}
}

// roomy makes room for another element. It starts with 64, as every size that a list goes through costs memory.
func roomy[T any](list []T) []T { return grow.Room(list, max(1, 64-len(list))) }
