package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdlang"
)

func joinNames(names []string) string { return strings.Join(names, ", ") }

func (c *checker) unusedOperands() {
	for _, o := range c.Ops[1:] {
		for _, p := range o.Params {
			if o.Body != nil && o.Body != p && o.Body.Uses(p) == 0 {
				c.report(tdlang.Warning, "unused", o.Record, fmt.Sprintf("the meaning of %s does not use $%s", o.Name, p.Name))
			}
		}
	}
	for _, r := range c.Rules {
		if r.Kind != target.SelectionRule {
			continue
		}
		used := map[*model.Term]bool{}
		r.Result.Walk(func(t *model.Term) { used[t] = true })
		for _, t := range r.Matched {
			if t.Kind == model.Variable && t.Immediate == nil && t.Name != "" && !used[t] {
				c.report(tdlang.Warning, "unused", r.Record, fmt.Sprintf("the pattern binds $%s, but its instructions do not use it", t.Name))
			}
		}
	}
}

func (c *checker) deadRules() {
	for _, r := range c.Rules {
		if r.Kind == target.NativeRule {
			continue
		}
		if why, notes := c.whyDead(r); why != "" {
			c.report(tdlang.Warning, "dead", r.Record, fmt.Sprintf("%s can never fire: %s", r.Name, why), notes...)
		}
	}
}

func (c *checker) whyDead(r *model.Rule) (string, []tdlang.Note) {
	features := c.Implied(r.When.Has)
	if features&r.When.Lacks != 0 && !c.hasLiveSibling(r) {
		return "it forbids a feature that it requires", nil
	}
	if !r.Before && !r.After {
		return "it runs neither before nor after legalization", nil
	}
	for _, t := range r.Matched {
		switch {
		case t.Kind != model.Apply || len(t.Args) == 0:
		case t.IsScalarConstant() && concrete(t).Kind() != prim.FlagsKind:
			return fmt.Sprintf("%s is folded to a constant as it is built", t), nil
		case t.Op.Swapped != 0 && !t.Op.Is(opdef.Commutative) && t.Args[0].IsConstant() && !t.Args[1].IsConstant():
			return fmt.Sprintf("%s is built as %s, with the constant on the right", t, c.Ops[t.Op.Swapped].Name), nil
		}
		if r.Kind >= target.LoweringRule && !t.IsConstant() && !c.isEverHeld(concrete(t)) {
			return fmt.Sprintf("%s is never legal", concrete(t)), nil
		}
	}
	if r.Kind == target.SelectionRule && r.Source.Kind == model.Apply {
		for _, lowering := range c.byRoot[rootKey{target.LoweringRule, r.Source.Op}] {
			if c.subsumes(lowering, r) {
				return lowering.Name + " replaces all that it matches", []tdlang.Note{noteAt(lowering.Record, "this is %s", lowering.Name)}
			}
		}
	}
	return "", nil
}

// hasLiveSibling reports whether the rule's line also makes one for features that can be had.
// A loop over features is bound to make some impossible pairs.
func (c *checker) hasLiveSibling(r *model.Rule) bool {
	return slices.ContainsFunc(c.Rules, func(other *model.Rule) bool {
		return other.Place == r.Place && c.Implied(other.When.Has)&other.When.Lacks == 0
	})
}

// isEverHeld reports whether a value of a type can reach selection on some processor.
func (c *checker) isEverHeld(t prim.Type) bool {
	isTuple := c.hasWaves() && t.Elem() == prim.I32
	isListed := slices.ContainsFunc(c.Tables.Types, func(legal target.LegalType) bool { return legal.Type == t })
	return t == prim.Void || t.Kind() == prim.FlagsKind || isTuple || isListed
}
