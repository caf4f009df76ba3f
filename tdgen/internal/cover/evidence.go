package cover

// Besides its counts, a rule has its verdict and the inputs that fired it.

import (
	"maps"
	"slices"

	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
)

// maxInputs bounds the inputs that are named for one rule, as a common one is fired by all.
const maxInputs = 20

// NameInputs notes which inputs fired each rule.
func (r *Report) NameInputs(inputs profile.ByInput) {
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		fired := map[*Rule]bool{}
		for key, counts := range inputs[name] {
			if rule := r.ruleFor(key); rule != nil && counts.Applied > 0 {
				fired[rule] = true
			}
		}
		for rule := range fired {
			if len(rule.Inputs) < maxInputs {
				rule.Inputs = append(rule.Inputs, name)
			} else {
				rule.MoreInputs++
			}
		}
	}
}

// AddVerdicts gives each rule the verdict that is stored for it. It runs no solver.
func (r *Report) AddVerdicts(store *prove.Store) error {
	m := r.description.Model
	results, err := prove.Rules(m, m.Rules, prove.Options{Store: store, OnlyStored: true})
	for _, result := range results {
		rule := r.byID[result.Rule]
		rule.Verdict = result.Verdict
		rule.Reason = result.Reason
	}
	return err
}
