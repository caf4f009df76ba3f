package target

// AddressMode lists the ways in which an operand may be written as base + index*scale + displacement.
type AddressMode struct {
	Name  string
	Class ClassID // of the base
	// Forms starts with one that has a base and a displacement, which may be zero.
	Forms []AddressForm
}

// AddressParts says what an address is made of, besides a number.
type AddressParts uint8

// The parts.
const (
	HasBase AddressParts = 1 << iota
	HasIndex
	// HasSymbol is a symbol of the same image in the displacement.
	HasSymbol
	// SignedIndex extends an index that is narrower than a pointer with its sign, and not with zeros.
	SignedIndex
)

// AddressForm is one form of a mode.
type AddressForm struct {
	// Text has $b, $i, $s and $d for the base, the index, its scale and the displacement.
	Text       string
	Parts      AddressParts
	IndexClass ClassID
	Scales     uint8 // the sum of the powers of two that it has
	// OmitZero prints a displacement of zero as nothing.
	OmitZero     bool
	Displacement Range
}

// Has reports whether the form has all of some parts.
func (f *AddressForm) Has(parts AddressParts) bool { return f.Parts&parts == parts }

// ScaleList returns the scales, the least first.
func (f *AddressForm) ScaleList() (scales []int64) {
	for rest := f.Scales; rest != 0; rest &= rest - 1 {
		scales = append(scales, int64(rest&-rest))
	}
	return scales
}

// Range holds the numbers from Min to Max whose lowest bits are zero.
type Range struct {
	Min, Max int64
	LowZeros uint8
}

// Holds reports whether n is in the range.
func (r *Range) Holds(n int64) bool { return r.Min <= n && n <= r.Max && n&(1<<(r.LowZeros&63)-1) == 0 }

// RoundDown clears the lowest bits of n.
func (r *Range) RoundDown(n int64) int64 { return n & (-1 << (r.LowZeros % 64)) }

// AddressShape is all of an address that decides its form.
type AddressShape struct {
	Parts        AddressParts
	IndexClass   ClassID
	Scale        uint8
	Displacement int64
}

// TakesIndex reports whether the form has an index like that of the shape.
func (f *AddressForm) TakesIndex(s AddressShape) bool {
	return f.IndexClass == s.IndexClass && f.Scales&s.Scale != 0 && (f.Parts^s.Parts)&SignedIndex == 0
}

// Suits reports whether the form has just the parts of the shape, whatever the displacement.
func (f *AddressForm) Suits(s AddressShape) bool {
	return f.Parts == s.Parts && (s.Parts&HasIndex == 0 || f.TakesIndex(s))
}

// Find returns the index of the first form that holds an address, or -1.
func (m *AddressMode) Find(s AddressShape) int {
	for i := range m.Forms {
		if f := &m.Forms[i]; f.Suits(s) && f.Displacement.Holds(s.Displacement) {
			return i
		}
	}
	return -1
}

// FrameForm returns the first form in which an address of the shape can lie anywhere in the frame, or nil.
func (m *AddressMode) FrameForm(s AddressShape) *AddressForm {
	for i := range m.Forms {
		if f := &m.Forms[i]; f.Suits(s) && (i == 0 || f.Displacement.Min < f.Displacement.Max) {
			return f
		}
	}
	return nil
}
