package mir

import (
	"math/bits"

	"github.com/tdgen/tdgen/runtime/target"
)

// RegSet is a set of physical registers.
type RegSet [FirstVirtual / 64]uint64

// SetOf returns the set of some registers.
func SetOf(regs []target.Reg) (s RegSet) {
	for _, r := range regs {
		s.Add(r)
	}
	return s
}

// Add puts r in the set.
func (s *RegSet) Add(r target.Reg) { s[r/64] |= 1 << (r % 64) }

// Remove takes r out.
func (s *RegSet) Remove(r target.Reg) { s[r/64] &^= 1 << (r % 64) }

// Has reports whether r is in the set.
func (s *RegSet) Has(r target.Reg) bool { return s[r/64]&(1<<(r%64)) != 0 }

// Count returns the size of the set.
func (s *RegSet) Count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// Intersect keeps the registers that another set has too.
func (s *RegSet) Intersect(other *RegSet) {
	for i := range s {
		s[i] &= other[i]
	}
}

// Includes reports whether the set has all of another.
func (s *RegSet) Includes(other *RegSet) bool {
	common := *other
	common.Intersect(s)
	return common == *other
}

// AddOverlaps adds the registers that share a unit with one of the set.
func (s *RegSet) AddOverlaps(d *target.Description) {
	if !d.HasTuples {
		return
	}
	for i, word := range *s {
		for ; word != 0; word &= word - 1 {
			for _, other := range d.Registers[64*i+bits.TrailingZeros64(word)].Overlaps {
				s.Add(other)
			}
		}
	}
}
