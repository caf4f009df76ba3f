package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// shuffleKinds are the prelude's names for target.ShuffleKind.
var shuffleKinds = []string{"Fixed", "Field", "Down", "Up", "Table"}

const maxShuffleBytes = 64

func (b *builder) readShuffles() {
	b.each("Shuffle", func(r *tdlang.Record) {
		kind := slices.Index(shuffleKinds, text(r, "Kind"))
		if kind < 0 {
			failf("%q is no kind of shuffle", text(r, "Kind"))
		}
		s := target.Shuffle{
			Op:      b.ops[r].Code,
			Type:    typeOf(ref(r, "Result")),
			Kind:    target.ShuffleKind(kind),
			Vectors: ranged(r, "Vectors", 1, 2),
			Cost:    ranged(r, "Cost", 2, 100),
			When:    b.condition(r),
		}
		n := s.Type.Lanes()
		if size := s.Type.Bytes(); s.Type.Width()%8 != 0 || size&(size-1) != 0 || size > maxShuffleBytes {
			failf("a shuffle moves whole bytes, a power of two of them up to %d, but %s has the type %s", maxShuffleBytes, r, s.Type)
		}
		perLane := func(name string, greatest int) []int {
			values := listOf(r, name, func(n tdlang.Int) int { return int(n) })
			if len(values) != n || slices.Min(values) < 0 || slices.Max(values) > greatest {
				failf("%s of %s needs %d numbers between 0 and %d", name, r, n, greatest)
			}
			return values
		}
		switch s.Kind {
		case target.FixedShuffle:
			s.Lanes = perLane("Lanes", 2*n-1)
		case target.FieldShuffle:
			s.Lanes, s.Shifts = perLane("Lanes", 2*n-1), perLane("Shifts", 8)
			s.Bits, s.Stride = ranged(r, "Bits", 1, 8), ranged(r, "Stride", 1, n)
			for i, shift := range s.Shifts {
				if shift < 8 && (shift+s.Bits > 8 || s.Lanes[i]+s.Stride*(1<<s.Bits-1) >= 2*n) {
					failf("the field of lane %d of %s reaches past the immediate or the vectors", i, r)
				}
			}
		default:
			s.Group = alignment(r, "Group")
			whole := s.Kind == target.TableShuffle && s.Vectors == 2
			if whole && s.Group != 2*n || !whole && n%s.Group != 0 {
				failf("the lanes of %s do not make groups of %d", r, s.Group)
			}
			s.Zeroes = s.Kind == target.TableShuffle && flag(r, "Zeroes")
			if s.Zeroes && whole {
				failf("a table that picks from two vectors cannot give zeros")
			}
		}
		b.Tables.Shuffles = append(b.Tables.Shuffles, s)
	})
}
