package interp

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
)

const (
	// gap is left after each region, so that a stray access meets no other.
	gap = 1 << 12
	// maxRegion bounds what a program can allocate at once.
	maxRegion = 1 << 28
)

// Byte is a byte of memory.
type Byte struct {
	Bits  uint8
	State prim.State
}

// Memory is a set of regions. An access outside them is undefined behaviour.
type Memory struct {
	// Frozen makes a load of undef or poison give defined bits, as a processor does.
	// That is the meaning of memory once a function is legal.
	Frozen bool

	regions   []region // by rising address
	next      uint64
	bigEndian bool
}

type region struct {
	address  uint64
	bytes    []Byte
	readOnly bool
}

// Allocate adds a region that holds the bytes, and returns its address. That is an
// odd multiple of align, so that a claim to more alignment is found out.
func (m *Memory) Allocate(bytes []Byte, align int) uint64 {
	step := uint64(max(align, 1))
	address := (m.next+gap+step-1)/step*step | step
	m.regions = append(m.regions, region{address: address, bytes: bytes})
	m.next = address + uint64(len(bytes))
	return address
}

// Defined returns memory that holds the bytes.
func Defined(bytes []byte) []Byte {
	result := make([]Byte, len(bytes))
	for i, b := range bytes {
		result[i].Bits = b
	}
	return result
}

// find returns the index of the last region that starts at or before the address, or -1.
func (m *Memory) find(address uint64) int {
	i, exact := slices.BinarySearchFunc(m.regions, address, func(r region, a uint64) int { return cmp.Compare(r.address, a) })
	if exact {
		return i
	}
	return i - 1
}

func (m *Memory) free(address uint64) {
	i := m.find(address)
	m.regions = slices.Delete(m.regions, i, i+1)
}

// span returns the bytes of an access.
func (m *Memory) span(pointer prim.Scalar, size uint64, align int, writing bool) []Byte {
	address := defined(pointer, "the address").Bits()
	i := m.find(address)
	if i < 0 || size > maxRegion || address-m.regions[i].address > maxRegion ||
		address-m.regions[i].address+size > uint64(len(m.regions[i].bytes)) {
		fail(ErrUndefined, "%d bytes at %#x are outside all objects", size, address)
	}
	if address%uint64(align) != 0 {
		fail(ErrUndefined, "%#x is not a multiple of %d", address, align)
	}
	if writing && m.regions[i].readOnly {
		fail(ErrUndefined, "%#x is read-only", address)
	}
	return m.regions[i].bytes[address-m.regions[i].address:][:size]
}

// unit returns the pieces in which a value goes to memory: bytes or, where its lanes
// do not fill bytes, one integer.
func unit(t prim.Type) prim.Type {
	if t.Width()%8 == 0 {
		return t
	}
	return prim.Int(8 * t.Bytes())
}

func (m *Memory) load(pointer prim.Scalar, t prim.Type, align int) (lanes Lanes) {
	whole := unit(t)
	pieces := make(Lanes, whole.Elem().Bytes())
	for bytes := range slices.Chunk(m.span(pointer, uint64(t.Bytes()), align, false), len(pieces)) {
		for i, b := range bytes {
			pieces[i] = prim.FromBits(prim.I8, uint64(b.Bits))
			if b.State != prim.Defined && !m.Frozen {
				pieces[i] = prim.Undefined(prim.I8, b.State)
			}
		}
		lanes = append(lanes, prim.Reinterpret(pieces, whole.Elem(), m.bigEndian)...)
	}
	if whole != t {
		lanes = prim.Reinterpret(Lanes{prim.Trunc.To(prim.Int(t.Bits()), lanes[0])}, t, m.bigEndian)
	}
	return lanes
}

func (m *Memory) store(pointer prim.Scalar, t prim.Type, align int, lanes Lanes) {
	whole := unit(t)
	if whole != t {
		packed := prim.Reinterpret(lanes, prim.Int(t.Bits()), m.bigEndian)[0]
		lanes = Lanes{prim.Anyext.To(whole, packed)}
	}
	bytes := m.span(pointer, uint64(t.Bytes()), align, true)[:0]
	for i := range lanes {
		for _, piece := range prim.Reinterpret(lanes[i:i+1], prim.Vector(prim.I8, whole.Elem().Bytes()), m.bigEndian) {
			bytes = append(bytes, Byte{uint8(piece.Bits()), piece.State})
		}
	}
}
