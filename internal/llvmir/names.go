package llvmir

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/support/grow"
)

// name is what follows % or @, ready to be looked up.
type name struct {
	text string
	hash uint32 // its lowest bit tells %0 from %"0"
}

var nameSeed = maphash.MakeSeed()

func newName(text string, numbered bool) name {
	n := name{text, uint32(maphash.String(nameSeed, text)) &^ 1}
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
	t.entries = append(grow.Room(t.entries, 1), nameEntry{n.text, n.hash, value})
	if 2*len(t.entries) > len(t.slots) {
		old := t.slots
		t.slots = make([]nameSlot, max(64, 2*len(old)))
		for _, s := range old {
			if s.serial > t.forgotten {
				t.place(s)
			}
		}
	}
	t.place(nameSlot{n.hash, t.forgotten + uint32(len(t.entries))})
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
