package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
)

// printGaps lists the sequences that are not held against their parts, with a line for those of one place.
func printGaps(w io.Writer, gaps []model.Gap) {
	for i, gap := range gaps {
		place := gap.Inst.Record.Pos()
		isBeside := func(other model.Gap) bool { return other.Inst.Record.Pos() == place && other.IsFault == gap.IsFault }
		if slices.IndexFunc(gaps, isBeside) != i {
			continue
		}
		name := gap.Inst.Name
		if more := len(gaps) - 1 - len(slices.DeleteFunc(slices.Clone(gaps), isBeside)); more > 0 {
			name += fmt.Sprintf(" and %d more", more)
		}
		verdict := "not proved from its parts"
		if gap.IsFault {
			verdict = "error"
		}
		fmt.Fprintf(w, "%s: %s: %s: %s\n", place, verdict, name, gap.Reason)
	}
}

func hasFault(gaps []model.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap model.Gap) bool { return gap.IsFault })
}
