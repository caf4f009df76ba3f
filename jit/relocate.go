package jit

// Applying relocations, by the records of the description.

import (
	"fmt"
	"strconv"

	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/runtime/target"
)

// relocate fills in the bytes at an offset of the image, as the description's record for the relocation says.
func (l *loader) relocate(offset int64, r object.Relocation) error {
	bytes, at := l.image[offset:], l.base+offset
	to := l.addressOf(r.Symbol)
	link := link{stub: absent, entry: absent}
	if r.Symbol != nil {
		link = l.symbols[r.Symbol.Index]
	}
	// near is an address within the image that serves as well, if the symbol is a function.
	near := to
	if link.stub != absent {
		near = l.base + link.stub
	}

	var fits bool
	operand, isOperand := l.OperandOf(&r)
	switch row := l.dataRelocation(r); {
	case isOperand && operand.ThroughTable && link.entry != absent:
		fits = operand.Link(bytes, at, l.base+link.entry+r.Addend)
	case isOperand && !operand.ThreadLocal:
		fits = operand.Link(bytes, at, near+r.Addend)
	case row == nil:
		return fmt.Errorf("the relocation %d, for %s, is not supported by the JIT", r.Type, nameOf(r.Symbol))
	case row.PCRelative:
		fits = putNumber(bytes[:row.Bytes], near+r.Addend-at)
	default:
		fits = putNumber(bytes[:row.Bytes], to+r.Addend)
	}
	if !fits {
		return fmt.Errorf("a reference to %s cannot reach it", nameOf(r.Symbol))
	}
	return nil
}

func (l *loader) dataRelocation(r object.Relocation) *target.DataRelocation {
	if _, isOperand := l.OperandOf(&r); isOperand {
		return nil
	}
	rows := l.Description.Objects.Data
	for i := range rows {
		if rows[i].Relocation == r.Type && rows[i].Suffix == "" && !rows[i].ThreadLocal {
			return &rows[i]
		}
	}
	return nil
}

// putNumber reports whether the bytes hold n with its sign. Both hosts are little-endian.
func putNumber(bytes []byte, n int64) bool {
	for i := range bytes {
		bytes[i] = byte(n >> (8 * i))
	}
	spare := 64 - 8*len(bytes)
	return n<<spare>>spare == n
}

func nameOf(s *object.Symbol) string {
	switch {
	case s == nil:
		return "a fixed address"
	case s.Name == "":
		return "the section " + s.Section.Name
	}
	return strconv.Quote(s.Name)
}
