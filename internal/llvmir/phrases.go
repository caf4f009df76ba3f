package llvmir

// IR says the same few things over and over: a large module has a few hundred ways to start an instruction, and fewer
// to start an argument. The parser reads each such phrase once, and afterwards knows it by its text.
//
//	%5 = getelementptr inbounds nuw i8, ptr %4, i64 8
//	     └────────────── key ───────────────┘
//
// A key runs up to the first sigil and includes it. So it holds all that the parser has looked at,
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

const noPhrase = -1

// take moves past the phrase at the cursor and returns its number, if it is known.
func (t *phraseTable) take(l *lexer) int {
	text := (*[longestSkip]byte)(l.window[l.index : int(l.index)+longestSkip])
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(text[8*i : 8*i+8 : 8*i+8]) }
	var hash, last uint64
	n := 0
	for ; ; n++ {
		if n >= keyWords {
			t.missed.words = 0
			return noPhrase
		}
		last = word(n)
		if sigils := (((last ^ '%'*eachByte) - eachByte) | ((last ^ '@'*eachByte) - eachByte)) & topBits; sigils != 0 {
			last &= sigils ^ (sigils - 1)
			break
		}
		hash = bits.RotateLeft64(hash^last, 21)
	}
probing:
	for slot := (hash ^ last) * 0x9E3779B97F4A7C15 >> (64 - phraseBits); ; slot = (slot + 1) % phraseSlots {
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
		for i := range n {
			if at := int(known.start) + 8*i; load8(l.src[at:at+8]) != word(i) {
				continue probing
			}
		}
		l.skip(int(known.length))
		return number
	}
}

// add takes what has been read since take failed for a phrase, and returns its number. That is noPhrase if the key
// does not tell the phrase. A table that is full starts anew.
func (t *phraseTable) add(l *lexer) int {
	added := t.missed
	length := l.offset() - int(added.start)
	if sigil := 8*(int(added.words)-1) + (bits.Len64(added.last)-1)/8; added.words == 0 || length > sigil {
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
