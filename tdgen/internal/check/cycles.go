package check

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdlang"
)

// Cycles are found by running the rules on an example of each one's source. So every
// cycle that is reported is real; one that needs rarer constants is left to the run-time budget.

var (
	exampleTypes     = []prim.Type{prim.I32, prim.I64, prim.I8, prim.I1, prim.F32, prim.F64, prim.Vector(prim.I32, 4), prim.Vector(prim.F32, 4)}
	exampleConstants = [][]int64{{3, 5}, {4, 2}, {1, 1}, {-1, 31}, {255, 8}}
)

const (
	exampleTypings = 2
	maxRewrites    = 100
)

type step struct {
	rule   *model.Rule
	before *tree
}

func (c *checker) cycles() {
	// The poorest and the richest processor between them switch on nearly every rule.
	processors := slices.Compact([]*processor{c.processors[0], c.processors[len(c.processors)-1]})
	for _, r := range c.Rules {
		if r.Kind == target.NativeRule || r.Kind == target.SelectionRule {
			continue
		}
		for _, typing := range prove.Typings(c.Model, r, exampleTypes, exampleTypings) {
			for _, p := range processors {
				c.tryExamples(p, r, typing)
			}
		}
	}
}

// constantsFor returns values for a rule's immediates: common ones, and the numbers that its conditions name.
func constantsFor(r *model.Rule) [][]int64 {
	constants := slices.Clip(exampleConstants)
	for _, condition := range r.Conditions {
		condition.Walk(func(t *model.Term) {
			if t.Kind == model.Literal {
				constants = append(constants, []int64{t.Value})
			}
		})
	}
	return constants
}

func (c *checker) tryExamples(p *processor, r *model.Rule, typing prove.Typing) {
	for _, constants := range constantsFor(r) {
		start := c.example(r, typing, constants)
		if start.op == nil || c.bind(p, r, start) == nil {
			continue
		}
		end := c.rewrite(p, r.Kind, start, r.Before)
		isEarlyCombine := r.Kind == target.CombineRule && r.Before
		isRichest := p == c.processors[len(c.processors)-1]
		if isEarlyCombine && isRichest && end != nil && end.op != nil && p.holdsAll(end) {
			c.undoneByExpansion(p, r, start, end)
		}
		return
	}
}

// holdsAll reports whether all values of a tree are in registers.
func (p *processor) holdsAll(t *tree) bool {
	return (t.constant != nil || p.holds(t.typ)) && !slices.ContainsFunc(t.args, func(a *tree) bool { return !p.holdsAll(a) })
}

func (c *checker) undoneByExpansion(p *processor, r *model.Rule, start, end *tree) {
	if next, by := c.rewriteOnce(p, target.ExpansionRule, end, true); by != nil && next.equals(start) {
		c.report(tdlang.Warning, "undone", r.Record, fmt.Sprintf("%s and %s undo each other: %s becomes %s, which is not legal and is expanded again; "+
			"put the result in (legal ...)", r.Name, by.Name, start, end), noteAt(by.Record, "this is %s", by.Name))
	}
}

func (c *checker) example(r *model.Rule, typing prove.Typing, constants []int64) *tree {
	made, used := map[*model.Term]*tree{}, 0
	var example func(term *model.Term) *tree
	example = func(term *model.Term) *tree {
		t := &tree{op: term.Op, typ: typing.Of(term), flags: term.Flags, name: term.Name}
		switch {
		case made[term] != nil:
			return made[term]
		case term.Kind == model.Literal:
			t = number(t.typ, term.Value)
		case term.Immediate != nil || term.Kind == model.Apply && term.Op.Name == "const":
			t = number(t.typ, constants[used%len(constants)])
			used++
		case term.Kind == model.Apply:
			for _, a := range term.Args {
				t.args = append(t.args, example(a))
			}
			if term.Op.Is(opdef.Accesses) {
				t.memory = typing.MemoryOf(term)
			}
			t = c.node(*t)
		}
		made[term] = t
		return t
	}
	return example(r.Source)
}

// rewrite applies rules of a kind until none applies, and returns nil if that never happens.
func (c *checker) rewrite(p *processor, kind target.RuleKind, t *tree, before bool) *tree {
	var steps []step
	for len(steps) < maxRewrites && t.size() < maxTreeSize {
		next, by := c.rewriteOnce(p, kind, t, before)
		if by == nil {
			return t
		}
		steps = append(steps, step{by, t})
		t = next
		if first := slices.IndexFunc(steps, func(s step) bool { return s.before.equals(t) }); first >= 0 {
			c.reportCycle(steps[first:], "go in a circle")
			return nil
		}
	}
	// A sound expansion may well be large, but takes few steps.
	if last := steps[max(len(steps)-1, 0):]; len(last) > 0 && (kind != target.ExpansionRule || len(steps) == maxRewrites) {
		c.reportCycle(last, "never come to an end")
	}
	return nil
}

func (c *checker) reportCycle(steps []step, what string) {
	// The target's own rule, or the later one, is the likelier culprit.
	culprit := slices.MaxFunc(steps, func(a, b step) int { return int(a.rule.ID - b.rule.ID) }).rule
	var notes []tdlang.Note
	var names []string
	for _, s := range steps {
		if !slices.Contains(names, s.rule.Name) {
			names = append(names, s.rule.Name)
			notes = append(notes, noteAt(s.rule.Record, "%s rewrites %.200s", s.rule.Name, s.before))
		}
	}
	c.report(tdlang.Error, "cycle", culprit.Record, fmt.Sprintf("the rules %s: %s", what, joinNames(names)), notes...)
}

// rewriteOnce applies the first rule that fits, operands before their users.
func (c *checker) rewriteOnce(p *processor, kind target.RuleKind, t *tree, before bool) (*tree, *model.Rule) {
	if t.op == nil {
		return t, nil
	}
	for i, a := range t.args {
		if next, by := c.rewriteOnce(p, kind, a, before); by != nil {
			return c.node(*t.with(i, next)), by
		}
	}
	if kind == target.ExpansionRule && (p.action(t.key()).How != target.Expand || !p.holdsAll(t)) {
		return t, nil
	}
	for _, r := range c.byRoot[rootKey{kind, t.op}] {
		if before && !r.Before || !before && !r.After {
			continue
		}
		b := c.bind(p, r, t)
		isIllegal := func(built *model.Term) bool { return !p.selects(keyOf(built, b.typeOf)) }
		if b != nil && (before || !slices.ContainsFunc(c.builtBy(r), isIllegal)) {
			return b.build(r.Result), r
		}
	}
	return t, nil
}
