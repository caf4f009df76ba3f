package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
)

func printVerdicts(std streams, m *model.Model, results []prove.Result, gaps []model.Gap, listsTypes bool) {
	if findings := prove.Findings(results); len(findings) > 0 {
		fmt.Fprintln(std.err, findings)
	}
	counts := map[prove.Verdict]int{}
	declarative := 0
	for _, r := range results {
		if r.Rule.Kind == target.NativeRule {
			continue
		}
		counts[r.Verdict]++
		declarative++
		if r.Verdict == prove.Trusted {
			fmt.Fprintf(std.out, "%s: trusted: %s: %s\n", r.Rule.Place, r.Rule.Name, r.Reason)
		}
		if !listsTypes {
			continue
		}
		if types := prove.TypesOf(m, r.Rule); types != nil {
			fmt.Fprintf(std.out, "%s: %s applies at: %s\n", r.Rule.Place, r.Rule.Name, strings.Join(types, "; "))
		}
	}
	printGaps(std.out, gaps)
	share := 100 * float64(counts[prove.Proved]) / float64(max(declarative, 1))
	fmt.Fprintf(std.out, "%d proved (%.1f%% of the declarative rules), %d trusted, %d unsettled, %d tested, %d refuted\n",
		counts[prove.Proved], share, counts[prove.Trusted], counts[prove.Unsettled], counts[prove.Tested], counts[prove.Refuted])
}

func writeVerdicts(w io.Writer, results []prove.Result) error {
	type row struct {
		Rule         string                `json:"rule"`
		Place        string                `json:"place"`
		Native       bool                  `json:"native,omitempty"`
		Verdict      prove.Verdict         `json:"verdict"`
		Reason       string                `json:"reason,omitempty"`
		NeverApplies bool                  `json:"neverApplies,omitempty"`
		Example      *prove.Counterexample `json:"counterexample,omitempty"`
		Remedy       string                `json:"remedy,omitempty"`
	}
	rows := []row{}
	for _, r := range results {
		rows = append(rows, row{r.Rule.Name, r.Rule.Place, r.Rule.Kind == target.NativeRule, r.Verdict, r.Reason, r.NeverApplies, r.Example, r.Remedy})
	}
	return writeJSON(w, rows)
}
