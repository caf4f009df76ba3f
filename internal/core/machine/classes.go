package machine

import (
	"math/bits"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// spread mixes a key into the top bits of a product.
const spread = 0x9E3779B97F4A7C15

// classTable is asked about every node, for which a Go map is several times too slow.
type classTable []classEntry

// A classEntry is free while its type is void.
type classEntry struct {
	typ   prim.Type
	class target.ClassID
}

func newClassTable(types int) classTable { return make(classTable, 4<<bits.Len(uint(types))) }

func (t classTable) find(typ prim.Type) *classEntry {
	for i := int(uint64(typ) * spread >> 40); ; i++ {
		if e := &t[i&(len(t)-1)]; e.typ == typ || e.typ == prim.Void {
			return e
		}
	}
}
