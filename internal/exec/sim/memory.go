package sim

import (
	"math/big"
	"slices"
	"sort"

	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
)

// memory is a set of regions with gaps between them, all below 2 GiB.
type memory struct {
	regions   []region
	bigEndian bool
}

type region struct {
	start    uint64
	bytes    []byte
	readOnly bool
}

const (
	dataStart = 0x1000_0000
	dataEnd   = 0x7000_0000
	regionGap = 64
)

func (m *memory) allocate(size int64, align int) *region {
	start := uint64(dataStart)
	if n := len(m.regions); n > 0 {
		start = m.regions[n-1].start + uint64(len(m.regions[n-1].bytes)) + regionGap
	}
	mask := uint64(max(align, 1) - 1)
	start = (start + mask) &^ mask
	if uint64(size) > dataEnd || start+uint64(size) > dataEnd {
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
	if at < 0 || size > dataEnd || address-m.regions[at].start > dataEnd || address-m.regions[at].start+size > uint64(len(m.regions[at].bytes)) {
		failf("an access to %d bytes at %#x is out of bounds", size, address)
	}
	r := &m.regions[at]
	if writing && r.readOnly {
		failf("the memory at %#x is read-only", address)
	}
	return r.bytes[address-r.start:][:size]
}

func (m *memory) load(address uint64, t prim.Type) meaning.Value {
	return fromBytes(m.span(address, uint64(t.Bytes()), false), t, m.bigEndian)
}

func (m *memory) store(address uint64, v meaning.Value) {
	toBytes(m.span(address, uint64(v.Type.Bytes()), true), v, m.bigEndian)
}

// fromBytes reads a value that takes up the bytes. Lanes narrower than a byte are packed.
func fromBytes(bytes []byte, t prim.Type, bigEndian bool) meaning.Value {
	if t.IsVector() && t.Width()%8 != 0 {
		return meaning.Value{Type: t, Lanes: prim.Reinterpret(fromBytes(bytes, prim.Int(t.Bits()), bigEndian).Lanes, t, bigEndian)}
	}
	v := meaning.Value{Type: t, Lanes: make([]prim.Scalar, t.Lanes())}
	size := t.Elem().Bytes()
	for i := range v.Lanes {
		lane := slices.Clone(bytes[i*size:][:size])
		if !bigEndian {
			slices.Reverse(lane)
		}
		if size > 8 {
			v.Lanes[i] = prim.FromBig(t, new(big.Int).SetBytes(lane))
			continue
		}
		var bits uint64
		for _, b := range lane {
			bits = bits<<8 | uint64(b)
		}
		v.Lanes[i] = prim.FromBits(t, bits)
	}
	return v
}

func toBytes(bytes []byte, v meaning.Value, bigEndian bool) {
	if t := v.Type; t.IsVector() && t.Width()%8 != 0 {
		v = meaning.Value{Type: prim.Int(t.Bits()), Lanes: prim.Reinterpret(v.Lanes, prim.Int(t.Bits()), bigEndian)}
	}
	size := v.Type.Elem().Bytes()
	for i, scalar := range v.Lanes {
		lane := bytes[i*size:][:size]
		if size > 8 {
			scalar.Big().FillBytes(lane)
		} else {
			for j := range lane {
				lane[j] = byte(scalar.Bits() >> (8 * (size - 1 - j)))
			}
		}
		if !bigEndian {
			slices.Reverse(lane)
		}
	}
}
