package llvmir

import "hash/maphash"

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
type nameTable struct {
	entries []nameEntry
	stale   uint32 // entries of this generation and older are empty
	used    int
}

type nameEntry struct {
	text             string
	hash, generation uint32
	value            int32
}

func (t *nameTable) clear() {
	if t.stale++; t.stale == ^uint32(0) {
		*t = nameTable{}
	}
	t.used = 0
}

func (t *nameTable) entry(n name) *nameEntry {
	for i := n.hash >> 1; ; i++ {
		e := &t.entries[int(i)&(len(t.entries)-1)]
		if e.generation <= t.stale || e.hash == n.hash && e.text == n.text {
			return e
		}
	}
}

// get returns zero for a name that is not in the table.
func (t *nameTable) get(n name) int32 {
	if t.used > 0 {
		if e := t.entry(n); e.generation > t.stale {
			return e.value
		}
	}
	return 0
}

func (t *nameTable) add(n name, value int32) {
	if t.used++; 2*t.used > len(t.entries) {
		old := t.entries
		t.entries = make([]nameEntry, max(64, 2*len(old)))
		for _, e := range old {
			if e.generation > t.stale {
				*t.entry(name{e.text, e.hash}) = e
			}
		}
	}
	*t.entry(n) = nameEntry{n.text, n.hash, t.stale + 1, value}
}
