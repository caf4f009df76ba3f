package sim

import (
	"sort"

	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
)

// memory is a set of regions with gaps between them, all below 2 GiB.
type memory struct {
	addressSpace
	regions   []region
	bigEndian bool
}

type region struct {
	start    uint64
	bytes    []byte
	readOnly bool
}

func (m *memory) allocate(size int64, align int) *region {
	start := m.dataStart
	if n := len(m.regions); n > 0 {
		start = m.regions[n-1].start + uint64(len(m.regions[n-1].bytes)) + m.regionGap
	}
	mask := uint64(max(align, 1) - 1)
	start = (start + mask) &^ mask
	if uint64(size) > m.dataEnd || start+uint64(size) > m.dataEnd {
		failf("the program's data does not fit in the simulator's memory")
	}
	m.regions = append(m.regions, region{start: start, bytes: make([]byte, size)})
	return &m.regions[len(m.regions)-1]
}

// span returns the bytes at an address, which must all lie in one region.
func (m *memory) span(address, size uint64, writing bool) []byte {
	if size == 0 {
		return nil
	}
	at := sort.Search(len(m.regions), func(i int) bool { return m.regions[i].start > address }) - 1
	if at < 0 || size > m.dataEnd || address-m.regions[at].start > m.dataEnd || address-m.regions[at].start+size > uint64(len(m.regions[at].bytes)) {
		failf("an access to %d bytes at %#x is out of bounds", size, address)
	}
	r := &m.regions[at]
	if writing && r.readOnly {
		failf("the memory at %#x is read-only", address)
	}
	return r.bytes[address-r.start:][:size]
}

func (m *memory) load(address uint64, t prim.Type) meaning.Value {
	return meaning.FromBytes(m.span(address, uint64(t.Bytes()), false), t, m.bigEndian)
}

func (m *memory) store(address uint64, v meaning.Value) {
	meaning.ToBytes(m.span(address, uint64(v.Type.Bytes()), true), v, m.bigEndian)
}
