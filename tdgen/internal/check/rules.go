package check

import (
	"fmt"
	"maps"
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
		if typ := concrete(t); r.Kind >= target.LoweringRule && !t.IsConstant() && typ != prim.Void && typ.Kind() != prim.FlagsKind &&
			!(c.hasWaves() && typ.Elem() == prim.I32) && !slices.ContainsFunc(c.Tables.Types, func(legal target.LegalType) bool { return legal.Type == typ }) {
			return fmt.Sprintf("%s is never legal", typ), nil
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

// rivalRules compares each rule with those that are tried before it.
func (c *checker) rivalRules() {
	type group struct {
		rootKey
		types [2]prim.Type
	}
	earlier := map[group][]*model.Rule{}
	for _, kind := range []target.RuleKind{target.CombineRule, target.ExpansionRule, target.LoweringRule, target.SelectionRule} {
		for _, r := range c.RulesOf(kind) {
			g := group{rootKey: rootKey{kind, c.Root(r)}}
			if kind == target.SelectionRule {
				if g.types[0] = concrete(r.Source); r.Source.Kind == model.Apply {
					g.types = keyOf(r.Source, concrete).types
				}
			}
			c.compare(r, earlier[g])
			earlier[g] = append(earlier[g], r)
		}
	}
}

func (c *checker) compare(r *model.Rule, earlier []*model.Rule) {
	for _, first := range earlier {
		switch {
		case r.InPrelude && !first.InPrelude: // a target may override the prelude
		case c.subsumes(first, r):
			c.report(tdlang.Warning, "shadowed", r.Record, fmt.Sprintf("%s can never fire: %s is tried first, and takes all that it matches", r.Name, first.Name),
				noteAt(first.Record, "this is %s", first.Name))
			return
		case c.isUndecided(first, r):
			c.report(tdlang.Warning, "overlap", r.Record, fmt.Sprintf("%s and %s match some of the same nodes, and only their order decides between them; give one a Priority",
				first.Name, r.Name), noteAt(first.Record, "this is %s", first.Name))
			return
		}
	}
}

// subsumes reports whether a applies wherever b matches.
func (c *checker) subsumes(a, b *model.Rule) bool {
	if c.Implied(a.When.Has)&^c.Implied(b.When.Has) != 0 || a.When.Lacks&^b.When.Lacks != 0 || b.Before && !a.Before || b.After && !a.After || a.Align > max(b.Align, 1) {
		return false
	}
	bound := pairing{}
	if !bound.covers(a.Source, b.Source) || !bound.impliesBanks(b.Wave, a.Wave) {
		return false
	}
	for _, check := range a.Checks {
		if !bound.implies(b, check) {
			return false
		}
	}
	// A rule that may be refused as illegal leaves room for the next, unless that builds the same.
	for _, built := range a.Builds() {
		if (built.Legal || a.Kind == target.CombineRule && b.After) && !slices.ContainsFunc(b.Builds(), func(t *model.Term) bool { return t.Op == built.Op && t.Legal == built.Legal }) {
			return false
		}
	}
	return !slices.ContainsFunc(a.Conditions, func(condition *model.Term) bool {
		return !slices.ContainsFunc(b.Conditions, func(other *model.Term) bool { return bound.same(condition, other) })
	})
}

// pairing maps the terms of a general pattern to those of a specific one.
type pairing map[*model.Term]*model.Term

func (p pairing) covers(general, specific *model.Term) bool {
	if earlier := p[general]; earlier != nil {
		return earlier == specific
	}
	p[general] = specific
	switch imm, other := general.Immediate, specific.Immediate; {
	case general.OneUse && !specific.OneUse:
		return false
	case general.Kind == model.Literal:
		return specific.Kind == model.Literal && specific.Value == general.Value
	case imm != nil && specific.Kind == model.Literal:
		return !imm.Ranged || imm.Min <= specific.Value && specific.Value <= imm.Max
	case imm != nil:
		return other != nil && (!imm.Ranged || other.Ranged && imm.Min <= other.Min && other.Max <= imm.Max && (imm.Unsigned == other.Unsigned || other.Max < 1<<7 && other.Min >= 0))
	case general.Kind == model.Variable:
		return true
	case specific.Kind != model.Apply || general.Op != specific.Op || general.Flags&^specific.Flags != 0 || general.Memory != prim.Void && general.Memory != specific.Memory:
		return false
	}
	before := maps.Clone(p)
	if slices.EqualFunc(general.Args, specific.Args, p.covers) {
		return true
	}
	maps.DeleteFunc(p, func(t, _ *model.Term) bool { return before[t] == nil })
	return general.Op.Is(opdef.Commutative) && slices.EqualFunc(general.Args, slices.Concat([]*model.Term{specific.Args[1], specific.Args[0]}, specific.Args[2:]), p.covers)
}

func (p pairing) impliesBanks(specific, general model.WaveChecks) bool {
	within := func(wanted, given []*model.Term) bool {
		return !slices.ContainsFunc(wanted, func(t *model.Term) bool { return !slices.Contains(given, p[t]) })
	}
	return within(general.Scalar, specific.Scalar) && within(general.Vector, specific.Vector) &&
		(general.Space == nil || general.Space == specific.Space) && (!general.Volatile || specific.Volatile)
}

func (p pairing) same(a, b *model.Term) bool {
	if p[a] != nil {
		return p[a] == b
	}
	return a.Kind == b.Kind && a.Op == b.Op && a.Value == b.Value && a.Kind != model.Variable && slices.EqualFunc(a.Args, b.Args, p.same)
}

// implies reports whether the specific rule's types are sure to pass a check of the general one.
func (p pairing) implies(specific *model.Rule, check model.TypeCheck) bool {
	open := false
	holds := check.Holds(func(t *model.Term) prim.Type {
		open = open || p[t].Type.How != model.Concrete
		return concrete(p[t])
	})
	if !open {
		return holds
	}
	var same func(a, b *model.TypeExpr) bool
	same = func(a, b *model.TypeExpr) bool {
		if a == nil || b == nil {
			return a == b
		}
		return a.How == b.How && a.Type == b.Type && p[a.Term] == b.Term && same(a.From, b.From)
	}
	return slices.ContainsFunc(specific.Checks, func(other model.TypeCheck) bool {
		return other.How == check.How && other.Kinds == check.Kinds && other.Shapes == check.Shapes && same(check.A, other.A) && same(check.B, other.B)
	})
}

// isUndecided reports whether two rules of one rank have the same shape, with immediates
// whose ranges overlap, and different results of the same cost.
func (c *checker) isUndecided(a, b *model.Rule) bool {
	if a.Priority != b.Priority || a.Specificity != b.Specificity || a.InPrelude != b.InPrelude || len(a.Conditions)+len(b.Conditions) > 0 ||
		a.When != b.When || a.Wave.Space != b.Wave.Space || len(a.Wave.Vector) != len(b.Wave.Vector) || a.Align != b.Align || !(a.Before && b.Before || a.After && b.After) || a.Cost() != b.Cost() || c.subsumes(b, a) ||
		slices.ContainsFunc(slices.Concat(a.Builds(), b.Builds()), func(t *model.Term) bool { return t.Legal }) {
		return false
	}
	var overlaps func(x, y *model.Term) bool
	overlaps = func(x, y *model.Term) bool {
		if x.Type.How != y.Type.How || concrete(x) != concrete(y) || x.Kind != y.Kind || x.Op != y.Op || x.Value != y.Value || x.Memory != y.Memory ||
			x.Flags != y.Flags || (x.Immediate == nil) != (y.Immediate == nil) || a.Source.Uses(x) != b.Source.Uses(y) {
			return false
		}
		if i, j := x.Immediate, y.Immediate; i != nil && i.Ranged && j.Ranged && (i.Max < j.Min || j.Max < i.Min) {
			return false
		}
		return slices.EqualFunc(x.Args, y.Args, overlaps)
	}
	differ := slices.ContainsFunc(a.Matched, func(t *model.Term) bool { return t.Immediate != nil && t.Immediate.Ranged })
	return differ && len(a.Checks) == len(b.Checks) && overlaps(a.Source, b.Source) && a.Result.String() != b.Result.String()
}
