package check

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdlang"
)

// poisonedConditions warns where a rule is kept from applying by poison, which its author will hardly have meant.
func (c *checker) poisonedConditions() {
	asked := map[string]bool{}
	for _, r := range c.Rules {
		if r.InPrelude || !slices.ContainsFunc(r.Conditions, mayGivePoison) {
			continue
		}
		key := fmt.Sprint(r.Place, r.Conditions)
		if asked[key] {
			continue
		}
		asked[key] = true
		if values, found := prove.PoisonedCondition(c.Model, r); found {
			c.report(tdlang.Warning, "poison", r.Record, fmt.Sprintf("the condition of %s is poison%s, and so does not hold; guard that part with a select", r.Name, forValues(values)))
		}
	}
}

// mayGivePoison spares the solver the terms without a flag, a float conversion, or a shift or division by a variable.
func mayGivePoison(condition *model.Term) (may bool) {
	condition.Walk(func(t *model.Term) {
		switch {
		case t.Kind != model.Apply:
		case t.Flags != 0, t.Op.Prim == prim.Fptosi, t.Op.Prim == prim.Fptoui:
			may = true
		case t.Op.Prim >= prim.Udiv && t.Op.Prim <= prim.Srem, t.Op.Prim >= prim.Shl && t.Op.Prim <= prim.Ashr:
			may = may || t.Args[1].Kind != model.Literal
		case t.Op.Prim == prim.None && t.Op.Body != nil:
			may = may || mayGivePoison(t.Op.Body)
		}
	})
	return may
}

func forValues(values string) string {
	if values == "" {
		return ""
	}
	return " for " + values
}

// warnOfOverlap reports whether two rules of one rank and shape, with different results, have conditions that hold at once.
// The instances of one def are in the order of its loop, which is taken to be meant.
func (c *checker) warnOfOverlap(first, r *model.Rule, earlier []*model.Rule) bool {
	if r.InPrelude || len(first.Conditions) == 0 || len(r.Conditions) == 0 || first.Record.Pos() == r.Record.Pos() || !tieInRank(first, r) {
		return false
	}
	// Of the ways to build a constant with as many instructions, any will do.
	if r.Source.Kind == model.Variable {
		return false
	}
	pairs := pairShapes(r, first)
	if pairs == nil || !testsOnlyConstants(first) || !testsOnlyConstants(r) || first.Result.String() == r.Result.String() {
		return false
	}
	var before []prove.Rival
	for _, other := range earlier[:slices.Index(earlier, first)] {
		if pairs := pairShapes(other, first); pairs != nil && runTogether(other, first) && testsOnlyConstants(other) {
			before = append(before, prove.Rival{Rule: other, Pairs: pairs})
		}
	}
	values, found := prove.BothApply(c.Model, first, prove.Rival{Rule: r, Pairs: pairs}, before)
	if found {
		c.report(tdlang.Warning, "overlap", r.Record, fmt.Sprintf("the conditions of %s and %s both hold%s, and only their order decides between them; give one a Priority",
			first.Name, r.Name, forValues(values)), noteAt(first.Record, "this is %s", first.Name))
	}
	return found
}

// testsOnlyConstants is false for a rule that asks what is legal, or what is known of a value. Nearly any two of those overlap.
func testsOnlyConstants(r *model.Rule) bool {
	only := !mayBeRefused(r)
	for _, condition := range r.Conditions {
		condition.Walk(func(t *model.Term) { only = only && (t.Kind != model.Variable || t.Immediate != nil) })
	}
	return only
}
