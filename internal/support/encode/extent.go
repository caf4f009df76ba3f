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

// Extents measures each line.
func (a *Assembled) Extents() (extents []Extent) {
	for _, lines := range a.variants {
		for i, ways := range lines {
			line := lineExtent(a.tables, ways)
			if i == len(extents) {
				extents = append(extents, line)
			}
			extents[i] = extents[i].or(line)
		}
	}
	return extents
}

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

// lineExtent measures a line, or a list of cases.
func lineExtent(tables *target.Encodings, ways []way) Extent {
	line := wayExtent(tables, &ways[0])
	for i := 1; i < len(ways); i++ {
		line = line.or(wayExtent(tables, &ways[i]))
	}
	return line
}

func wayExtent(tables *target.Encodings, w *way) Extent {
	var few [8]Extent
	pieces := append(few[:0], Extent{HasLabel: w.label != 0})
	for _, ways := range w.lines {
		pieces = append(pieces, lineExtent(tables, ways))
	}
	form := &tables.Forms[w.form]
	if w.form == 0 || form.Is(target.IsAlias) {
		return Sum(pieces)
	}
	own := Extent{Bytes: partBytes(tables, form.Head)}
	if form.Is(target.Shared) {
		own.sharedBytes = partBytes(tables, form.Parts)
	} else {
		own.Bytes += partBytes(tables, form.Parts)
	}
	for i := range w.args {
		switch arg := &w.args[i]; arg.source {
		case fromCases:
			pieces = append(pieces, lineExtent(tables, arg.cases.ways))
		case fromTarget:
			own.Reach = math.MaxInt32
			if kind := &tables.Kinds[form.Operands[arg.slot]]; tables.Fixups[kind.Fixup].InPlace {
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
