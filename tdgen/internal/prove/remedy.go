package prove

// Many wrong rules only let poison or undef go further than the source does. So a refuted rule
// is judged again without the flags of its result, and with its operands frozen.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// An edit drops a flag from a node of the result, or else freezes a variable.
type edit struct {
	term *model.Term
	flag int // an index into model.FlagNames
}

func (e edit) String() string {
	if e.term.Kind == model.Variable {
		return fmt.Sprintf("with (freeze $%s) for $%[1]s", e.term.Name)
	}
	return fmt.Sprintf("without %s on %s", model.FlagNames[e.flag], e.term.Op.Name)
}

// withRemedy adds to a refutation the edits that make the rule right, if there are such.
func (p *prover) withRemedy(r Result) Result {
	rule := r.Rule
	if p.OnlyStored || rule.Kind == target.SelectionRule || !rule.Record.IsA("Rewrite") {
		return r
	}
	isRight := func(edits []edit) bool {
		return !slices.ContainsFunc(allGoalsOf(p.model, p.edited(rule, edits)), func(g goal) bool {
			status := p.decide(g).status
			return status == refuted || status == unsettled
		})
	}
	edits := editsOf(rule)
	if len(edits) == 0 || !isRight(edits) {
		return r
	}
	// Freezes come last, so they are the first to be spared.
	for i := len(edits) - 1; i >= 0 && len(edits) > 1; i-- {
		if fewer := slices.Delete(slices.Clone(edits), i, i+1); isRight(fewer) {
			edits = fewer
		}
	}
	var parts []string
	for _, e := range edits {
		parts = append(parts, e.String())
	}
	r.Remedy = "it is right " + strings.Join(parts, " and ") + " in the result"
	return r
}

func editsOf(rule *model.Rule) []edit {
	var flags, freezes []edit
	for _, built := range rule.Builds() {
		for i := range model.FlagNames {
			if built.Flags>>i&1 != 0 {
				flags = append(flags, edit{built, i})
			}
		}
		for _, a := range built.Args {
			if a.Kind == model.Variable && a.Immediate == nil && !slices.Contains(freezes, edit{term: a}) {
				freezes = append(freezes, edit{term: a})
			}
		}
	}
	return append(flags, freezes...)
}

// edited returns a copy of the rule with another result.
func (p *prover) edited(rule *model.Rule, edits []edit) *model.Rule {
	built := rule.Builds()
	copies := map[*model.Term]*model.Term{}
	var copyOf func(t *model.Term) *model.Term
	copyOf = func(t *model.Term) *model.Term {
		switch {
		case copies[t] != nil:
		case t.Kind == model.Variable && slices.Contains(edits, edit{term: t}):
			copies[t] = &model.Term{Kind: model.Apply, Op: p.model.Op("freeze"), Args: []*model.Term{t}, Type: t.Type}
		case slices.Contains(built, t):
			changed := *t
			changed.Args = nil
			for _, a := range t.Args {
				changed.Args = append(changed.Args, copyOf(a))
			}
			for _, e := range edits {
				if e.term == t {
					changed.Flags &^= prim.Flags(1) << e.flag
				}
			}
			copies[t] = &changed
		default:
			return t
		}
		return copies[t]
	}
	changed := *rule
	changed.Result = copyOf(rule.Result)
	return &changed
}
