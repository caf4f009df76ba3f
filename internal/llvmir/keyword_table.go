package llvmir

// Keywords are hashed by their first three bytes, and compared under a mask. So the lexer finds one without looking for its end.

import (
	"math/bits"
	"strings"
)

const keywordSlotCount = 1024

// keywordEntry has the first sixteen bytes of a keyword as two numbers.
type keywordEntry struct {
	first, second uint64
	value         uint32
	kind          kind
	length        uint8
	long          uint8 // for one of sixteen bytes or more, its index in longKeywords
}

var (
	// keywords starts with the entry for all other words.
	keywords     [512]keywordEntry
	longKeywords [40]string
	// keywordSlots is a hash table of indices into keywords.
	keywordSlots [keywordSlotCount]uint16
	// prefixMasks keeps so many bytes of two numbers.
	prefixMasks [16][2]uint64
)

func keywordHash(first uint64) uint32 {
	return uint32(first) << 8 * 0x9E3779B1 >> (32 - bits.Len(keywordSlotCount-1))
}

// keywordKey returns the first sixteen bytes of a word, and its hash. For that a short one counts as followed by a space.
func keywordKey(word string) (first, second uint64, hash uint32) {
	first, second = pack(word), pack(word[min(8, len(word)):])
	return first, second, keywordHash(first | ' '<<(8*len(word)))
}

func init() {
	for n := range prefixMasks {
		prefixMasks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	keywords[0].kind = tWord
	var count, attributes, long int
	for _, group := range keywordGroups {
		for word := range strings.FieldsSeq(group.text) {
			first, second, slot := keywordKey(word)
			k := keywordEntry{first, second, group.value, group.kind, uint8(len(word)), 0}
			if group.kind.isAttribute() {
				attributes++
				k.value |= uint32(attributes) << serialShift
			}
			if len(word) >= 16 {
				long++
				k.long = uint8(long)
				longKeywords[long] = word
			}
			for keywordSlots[slot%keywordSlotCount] != 0 {
				slot++
			}
			count++
			keywordSlots[slot%keywordSlotCount] = uint16(count)
			keywords[count] = k
		}
	}
}

// findKeyword returns an entry of the kind tWord for a word that is none.
func findKeyword(word string) *keywordEntry {
	first, second, slot := keywordKey(word)
	for ; ; slot++ {
		index := keywordSlots[slot%keywordSlotCount]
		k := &keywords[index]
		if index == 0 || k.first == first && k.second == second && (len(word) < 16 || longKeywords[k.long] == word) {
			return k
		}
	}
}
