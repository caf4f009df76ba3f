package model

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// formatTable returns what target.Operand.Table has for an immediate that is not named.
func (b *builder) formatTable(imm *Immediate) uint8 {
	return uint8(1 + slices.Index(b.records.DerivedFrom("ImmediateFormat"), imm.Record))
}

func (b *builder) readFormat(r *tdlang.Record) {
	if !r.IsA("Immediate") || r.IsA("NamedImmediate") {
		failf("only an Immediate without names has a format")
	}
	if len(b.Tables.Formats) == math.MaxUint8 {
		failf("a target has at most %d immediates with a format", math.MaxUint8)
	}
	format := target.Format{Divisor: 1, Times: 1, Hex: flag(r, "Hex")}
	if r.IsA("Computed") {
		readComputation(r, &format)
	}
	if r.IsA("TableImmediate") {
		format.Values, format.Texts = numbers(r, "Values"), texts(r, "Texts")
		isDistinct := len(slices.Compact(slices.Sorted(slices.Values(format.Values)))) == len(format.Values) &&
			len(slices.Compact(slices.Sorted(slices.Values(format.Texts)))) == len(format.Texts)
		if len(format.Texts) != len(format.Values) || !isDistinct || slices.Contains(format.Texts, "") {
			failf("a TableImmediate needs values that differ, and a text of its own for each")
		}
		if format.Hex || r.IsA("Computed") {
			failf("a TableImmediate would ignore any other format")
		}
	}
	b.Tables.Formats = append(b.Tables.Formats, format)
}

// readComputation sees that no two values print alike.
func readComputation(r *tdlang.Record, format *target.Format) {
	const limit = 1 << 24
	format.Times = int64(ranged(r, "Times", -limit, limit))
	format.Plus = int64(ranged(r, "Plus", math.MinInt32, math.MaxInt32))
	format.Divisor = int64(ranged(r, "Divisor", 1, limit))
	bounds := numbers(r, "Range")
	switch {
	case format.Times == 0:
		failAt(r, "Times", "Times cannot be zero")
	case len(bounds) != 2 || bounds[0] < -1<<32 || bounds[1] > 1<<32:
		failf("an immediate that is Computed needs a range of at most 32 bits")
	case format.Divisor > 1 && (!r.IsA("MultipleRange") || number(r, "Multiple")%format.Divisor != 0):
		failAt(r, "Divisor", "this needs a MultipleRange whose values %d divides", format.Divisor)
	}
}

func (imm *Immediate) printsItsValue() bool {
	return !imm.Record.IsA("NamedImmediate") && !imm.Record.IsA("Computed") && !imm.Record.IsA("TableImmediate")
}
