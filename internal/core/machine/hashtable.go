package machine

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

type key struct {
	code          op.Code
	first, second prim.Type
}

// hashTable is asked about every node, for which a Go map is several times too slow.
// The zero key marks a free entry.
type hashTable[V comparable] struct {
	entries []hashEntry[V]
}

type hashEntry[V comparable] struct {
	key   key
	value V
}

func newHashTable[V comparable](rows int) hashTable[V] {
	return hashTable[V]{grow.Zeroed[hashEntry[V]](nil, 2<<bits.Len(uint(rows)))}
}

func (t hashTable[V]) find(k key) *hashEntry[V] {
	mask := uint64(len(t.entries) - 1)
	hash := (uint64(k.first)<<32 | uint64(k.second) + uint64(k.code)<<8) * 0x9E3779B97F4A7C15
	for i := (hash>>32 ^ hash>>52) & mask; ; i = (i + 1) & mask {
		if e := &t.entries[i]; e.key == k || e.key == (key{}) {
			return e
		}
	}
}

func (t hashTable[V]) get(k key) V { return t.find(k).value }

func (t hashTable[V]) set(k key, value V) { *t.find(k) = hashEntry[V]{k, value} }
