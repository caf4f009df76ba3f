package llvmir

// IR says the same few things over and over: a large module has a few hundred ways to start an instruction, and fewer
// to start an argument. The parser reads each such phrase once, and afterwards knows it by its text.
//
//	%5 = getelementptr inbounds nuw i8, ptr %4, i64 8
//	     └────────────── key ───────────────┘
//
// A key runs up to the first % or @ and includes it. So it holds all that the parser has looked at,
// if the phrase does not go beyond the sigil.

import (
	"encoding/binary"
	"math/bits"
)

const (
	keyWords    = longestSkip / 8
	maxPhrases  = 255
	phraseBits  = 10
	phraseSlots = 1 << phraseBits
)

// phraseTable numbers phrases from 0. Its user keeps their meanings.
type phraseTable struct {
	slots   [phraseSlots]uint8 // 1 + a number
	phrases []phrase
	// missed has the key that was last not found, or no words if no sigil was near. It belongs in freeSlot.
	missed   phrase
	freeSlot uint64
}

type phrase struct {
	last          uint64 // word of the key, without the bytes after the sigil
	start         int32  // of the key in the source
	words, length uint8
}

// keyText starts with a key.
type keyText [longestSkip]byte

func (t *keyText) word(i int) uint64 { return binary.LittleEndian.Uint64(t[8*i : 8*i+8 : 8*i+8]) }

const noPhrase = -1

// take moves past the phrase at the cursor and returns its number, if it is known.
func (t *phraseTable) take(l *lexer) int {
	text := (*keyText)(l.window[l.index : int(l.index)+longestSkip])
	var hash, last uint64
	n := 0
	for ; ; n++ {
		if n >= keyWords {
			t.missed.words = 0
			return noPhrase
		}
		last = text.word(n)
		if sigils := (equal(last, '%') | equal(last, '@')) & topBits; sigils != 0 {
			last &= sigils ^ (sigils - 1)
			break
		}
		hash = bits.RotateLeft64(hash^last, 21)
	}
probing:
	for slot := (hash ^ last) * spread >> (64 - phraseBits); ; slot = (slot + 1) % phraseSlots {
		number := int(t.slots[slot%phraseSlots]) - 1
		if uint(number) >= uint(len(t.phrases)) {
			t.missed = phrase{last: last, start: int32(l.offset()), words: uint8(n + 1)}
			t.freeSlot = slot
			return noPhrase
		}
		known := &t.phrases[number]
		if known.last != last || int(known.words) != n+1 {
			continue
		}
		original := (*keyText)([]byte(l.src[known.start:][:longestSkip]))
		for i := range n {
			if original.word(i) != text.word(i) {
				continue probing
			}
		}
		l.skip(int(known.length))
		return number
	}
}

// add makes a phrase of what has been read since take failed, and returns its number. That is noPhrase if the key
// does not decide the phrase. A table that is full starts anew.
func (t *phraseTable) add(l *lexer) int {
	added := t.missed
	length := l.offset() - int(added.start)
	sigil := 8*(int(added.words)-1) + (bits.Len64(added.last)-1)/8
	if added.words == 0 || length > sigil || int(added.start)+longestSkip > len(l.src) {
		return noPhrase
	}
	if len(t.phrases) == maxPhrases {
		t.clear()
		return noPhrase
	}
	added.length = uint8(length)
	t.phrases = append(roomy(t.phrases), added)
	t.slots[t.freeSlot] = uint8(len(t.phrases))
	return len(t.phrases) - 1
}

func (t *phraseTable) clear() {
	t.phrases = t.phrases[:0]
	clear(t.slots[:])
}
