package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// Findings returns an error for each verdict that fails, and a warning for each rule that is
// only tested or can never apply.
func Findings(results []Result) (findings tdlang.ErrorList) {
	unjudged := 0
	for _, r := range results {
		if r.Verdict == Unjudged {
			unjudged++
		}
		if r.Verdict == Unjudged && unjudged > maxUnjudgedFindings {
			continue
		}
		if severity, message := r.finding(); message != "" {
			record := r.Rule.Record
			findings = append(findings, &tdlang.Diagnostic{Severity: severity, Pos: record.Pos(), Message: message, Notes: slices.Concat(r.notes(), record.Origins())})
		}
	}
	return findings
}

// maxUnjudgedFindings keeps a missing file of verdicts from being reported once for each rule.
const maxUnjudgedFindings = 5

func (r Result) finding() (tdlang.Severity, string) {
	name := r.Rule.Name
	switch {
	case r.Verdict == Refuted:
		return tdlang.Error, fmt.Sprintf("%s is wrong: %s", name, r.Reason)
	case r.Verdict == Unsettled:
		return tdlang.Error, fmt.Sprintf("%s is not proved: %s", name, r.Reason)
	case r.Verdict == Unjudged:
		return tdlang.Error, fmt.Sprintf("%s has no stored verdict; run go generate, and commit the .proofs file", name)
	case r.Verdict == Tested && r.Rule.Kind != target.NativeRule:
		return tdlang.Warning, fmt.Sprintf("%s is only tested: %s", name, r.Reason)
	case r.NeverApplies:
		return tdlang.Warning, fmt.Sprintf("the condition of %s can never hold", name)
	}
	return tdlang.Remark, ""
}

func (r Result) notes() []tdlang.Note {
	switch {
	case r.Example != nil:
		notes := []tdlang.Note{{Message: "for example\n  " + strings.Join(r.Example.Lines(), "\n  ")}}
		if r.Remedy != "" {
			notes = append(notes, tdlang.Note{Message: r.Remedy})
		}
		return notes
	case r.Verdict == Unsettled && r.SolverGaveUp:
		return []tdlang.Note{{Message: `keep the rule from those types, give it more effort with 'tdgen prove -retry', or add Trusted<"why it is right">`}}
	}
	return nil
}
