package target

import (
	"slices"
	"strconv"
)

// Format says how an immediate is printed, if not in decimal.
type Format struct {
	// Each of Values prints as its text. If there are none, the rest applies.
	Values []int64
	Texts  []string
	// The number that is printed is the value / Divisor * Times + Plus.
	Divisor, Times, Plus int64
	Hex                  bool
}

// FormatOf returns the format of an operand, or nil.
func (d *Description) FormatOf(o *Operand) *Format {
	if o.Table == 0 || o.Kind != Signed && o.Kind != Unsigned {
		return nil
	}
	return &d.Formats[o.Table-1]
}

// Number returns the number that is printed for a value.
func (f *Format) Number(value int64) int64 { return value/f.Divisor*f.Times + f.Plus }

// Value undoes Number, and reports whether any value prints so.
func (f *Format) Value(number int64) (int64, bool) {
	value := (number - f.Plus) / f.Times * f.Divisor
	return value, f.Number(value) == number
}

// Append adds the text of a value that an operand of some kind holds.
func (f *Format) Append(text []byte, value int64, kind OperandKind) []byte {
	if f.Values != nil {
		return append(text, f.Texts[slices.Index(f.Values, value)]...)
	}
	n := f.Number(value)
	if n < 0 && (kind == Signed || n != value) {
		text = append(text, '-')
		n = -n
	}
	if f.Hex {
		return strconv.AppendUint(append(text, "0x"...), uint64(n), 16)
	}
	return strconv.AppendUint(text, uint64(n), 10)
}
