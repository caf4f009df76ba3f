package encode

import (
	"cmp"
	"math"

	"github.com/tdgen/tdgen/runtime/target"
)

// Extent bounds what some lines become, whatever their operands, their reach and the features.
type Extent struct {
	// Fewest and Most count real instructions.
	Fewest, Most int
	Bytes        int
	HasLabel     bool
	// Reach is how far they can go to their target, in either direction. It is zero if they have none.
	Reach int

	sharedBytes int // of a Shared case's tail, which a form has once
}

// Extents measures each line of an instruction that has bits.
func Extents(d *target.Description, opcode target.Opcode) (lines []Extent) {
	tables := &d.Encodings
	for _, start := range starts(d, opcode) {
		for i, line := range lineExtents(tables, start) {
			if i == len(lines) {
				lines = append(lines, line)
			}
			lines[i] = lines[i].or(line)
		}
	}
	return lines
}

// Longest bounds the bytes of an instruction that has bits.
func Longest(d *target.Description, opcode target.Opcode) int { return Sum(Extents(d, opcode)).Bytes }

// Sum measures lines that follow each other.
func Sum(lines []Extent) (total Extent) {
	for _, line := range lines {
		total.Fewest += line.Fewest
		total.Most += line.Most
		total.Bytes += line.Bytes
		total.HasLabel = total.HasLabel || line.HasLabel
		total.Reach = min(cmp.Or(total.Reach, line.Reach), cmp.Or(line.Reach, total.Reach))
		total.sharedBytes = max(total.sharedBytes, line.sharedBytes)
	}
	return total
}

// or measures a line that is encoded in one of two ways.
func (e Extent) or(other Extent) Extent {
	return Extent{
		Fewest:      min(e.Fewest, other.Fewest),
		Most:        max(e.Most, other.Most),
		Bytes:       max(e.Bytes, other.Bytes),
		HasLabel:    e.HasLabel || other.HasLabel,
		Reach:       max(e.Reach, other.Reach),
		sharedBytes: max(e.sharedBytes, other.sharedBytes),
	}
}

// lineExtents measures each line of a sequence. A list of cases is one line.
func lineExtents(tables *target.Encodings, at uint32) (lines []Extent) {
	if at == 0 {
		return nil
	}
	for next := target.AnotherLine; next != target.Done; at++ {
		s := &tables.Plan.Steps[at]
		way := stepExtent(tables, s)
		if next == target.AnotherLine {
			lines = append(lines, way)
		}
		lines[len(lines)-1] = lines[len(lines)-1].or(way)
		next = s.Next
	}
	return lines
}

func stepExtent(tables *target.Encodings, s *target.Step) Extent {
	pieces := append(lineExtents(tables, s.Lines), Extent{HasLabel: s.Label != 0})
	form := &tables.Forms[s.Form]
	if s.Form == 0 || form.Is(target.IsAlias) {
		return Sum(pieces)
	}
	own := Extent{Bytes: partBytes(tables, form.Head)}
	if form.Is(target.Shared) {
		own.sharedBytes = partBytes(tables, form.Parts)
	} else {
		own.Bytes += partBytes(tables, form.Parts)
	}
	for _, arg := range tables.Plan.Args[s.First:][:s.Count] {
		switch arg.Source {
		case target.FromCases:
			pieces = append(pieces, lineExtents(tables, arg.Index)...)
		case target.FromTarget:
			own.Reach = math.MaxInt32
			if kind := &tables.Kinds[form.Operands[arg.Slot]]; tables.Fixups[kind.Fixup].InPlace {
				own.Reach = int(min(math.MaxInt32, kind.Max, -kind.Min))
			}
		}
	}
	whole := Sum(append(pieces, own))
	if !form.Is(target.IsCase | target.IsPrefix) {
		whole.Fewest++
		whole.Most++
		whole.Bytes += whole.sharedBytes
		whole.sharedBytes = 0
	}
	return whole
}

func partBytes(tables *target.Encodings, parts []target.PartID) (bytes int) {
	for _, id := range parts {
		bytes += int(tables.Parts[id].Bytes)
	}
	return bytes
}
