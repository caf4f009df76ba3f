package cover

import "github.com/tdgen/tdgen/internal/support/profile"

// Change says how a rule's coverage differs from that in a base profile.
type Change string

// The changes.
const (
	Gained Change = "gained"
	Lost   Change = "lost"
)

// CompareWith notes which rules fire only in the report's profile, and which only in the base.
func (r *Report) CompareWith(base profile.Profile) {
	firedBefore := map[*Rule]bool{}
	for key, counts := range base {
		if rule := r.ruleFor(key); rule != nil && counts.Applied > 0 {
			firedBefore[rule] = true
		}
	}
	r.Base = &Comparison{}
	for _, rule := range r.Rules {
		switch {
		case rule.Applied > 0 && !firedBefore[rule]:
			rule.Change = Gained
			r.Base.Gained++
		case rule.Applied == 0 && firedBefore[rule]:
			rule.Change = Lost
			r.Base.Lost++
		}
	}
}

// Comparison counts the changes.
type Comparison struct {
	Gained int `json:"gained"`
	Lost   int `json:"lost"`
}
