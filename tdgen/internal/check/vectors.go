package check

// An operation on vectors can always be done lane by lane, through memory if need be. What can go wrong
// is a circle: a target's own operation that has no instruction becomes its meaning, and that may be
// the very operation which it was made for. With no pattern for from_first_lane,
//
//	(extract $v, 0)  =>  (from_first_lane $v)  =>  (extract $v, 0)

import (
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// shuffles makes sure that each Shuffle has a pattern or an expansion, as its meaning is a shuffle again.
func (c *checker) shuffles(p *processor) {
	for _, s := range c.Tables.Shuffles {
		k := key{op: c.Ops[s.Op]}
		if s.When.Holds(p.Features) && p.holds(s.Type) && !p.selects(k) && c.expansion(p, c.generic(k)) == nil {
			c.errorOn(p, "shuffle", k.op.Record, "no pattern or expansion takes the shuffle %s", k)
		}
	}
}

// predicates looks at the legal vectors of i1. Memory has no place for one of their lanes, so lanes are
// reached through the bits of an integer, and those bits cannot be reached through lanes in turn.
func (c *checker) predicates(p *processor) {
	for _, t := range p.types {
		if !isPredicate(t) {
			continue
		}
		bits := prim.Int(t.Lanes())
		toBits, fromBits := c.key("bitcast", bits, t), c.key("bitcast", t, bits)
		if !p.selects(c.key("extract", t)) && !c.movesBits(p, c.generic(toBits), 0) {
			c.errorOn(p, toBits.String(), c.target(), "nothing handles %s, and no pattern takes a lane out of %s", toBits, t)
		}
		if !p.selects(c.key("insert", t)) && !p.selects(c.key("build", t)) && !c.movesBits(p, c.generic(fromBits), 0) {
			c.errorOn(p, fromBits.String(), c.target(), "nothing handles %s, and no pattern puts a lane into %s", fromBits, t)
		}
	}
}

func isPredicate(t prim.Type) bool { return t.IsVector() && t.Width() == 1 }

// movesBits reports whether patterns, perhaps after expansions, take all of a tree's moves of such lanes.
func (c *checker) movesBits(p *processor, t *tree, depth int) bool {
	if t.op == nil {
		return true
	}
	if slices.ContainsFunc(t.args, func(a *tree) bool { return !c.movesBits(p, a, depth) }) {
		return false
	}
	touchesPredicate := isPredicate(t.typ) || len(t.args) > 0 && isPredicate(t.args[0].typ)
	if !touchesPredicate || t.op.Is(opdef.Lanewise) || p.selects(t.key()) {
		return true
	}
	b := c.expansion(p, t)
	return b != nil && depth < maxSpecialRules && c.movesBits(p, b.build(b.rule.Result), depth+1)
}

// vectorExpansions looks for an expansion that the meaning of what it builds undoes.
func (c *checker) vectorExpansions(p *processor) {
	for _, r := range c.undoable {
		if !r.When.Holds(p.Features) {
			continue
		}
		for _, source := range c.examplesOf(r) {
			// The source's types need not be legal: rules are tried before a vector is split or widened.
			if p.action(source.key()).How != target.Expand {
				continue
			}
			b := c.expansion(p, source)
			if b == nil || b.rule != r {
				continue
			}
			for _, term := range r.Builds() {
				built := b.build(term)
				isIllegal := func(t *tree) bool { return !p.holds(t.typ) }
				if built.op == nil || !c.mayUndo(r, term) || isIllegal(built) || slices.ContainsFunc(built.args, isIllegal) {
					continue
				}
				if !p.selects(built.key()) && c.expansion(p, built) == nil {
					c.errorOn(p, "undone", r.Record, "%s builds %s, which has no pattern, and whose meaning leads back to %s", r.Name, built.key(), source.op.Name)
				}
			}
		}
	}
}

// mayUndo reports whether an expansion builds an operation of the target's that cannot be done
// lane by lane, and whose meaning has the operation that is expanded.
func (c *checker) mayUndo(r *model.Rule, built *model.Term) bool {
	o := built.Op
	splits := o.Is(opdef.Lanewise) && o.Static == 0
	if int(o.Code) < c.FirstTargetOp || built.Legal || splits {
		return false
	}
	return means(o, r.Source.Op) || c.isPlanned(r.Source.Op) && means(o, c.key("shuffle").op)
}

// isPlanned reports whether the legalizer makes an operation out of shuffles.
func (c *checker) isPlanned(o *model.Op) bool {
	return slices.ContainsFunc(c.Tables.Shuffles, func(s target.Shuffle) bool { return s.Op == o.Code })
}

// means reports whether the meaning of an operation comes down to another, among others.
func means(o, other *model.Op) (found bool) {
	if o.Body != nil {
		o.Body.Walk(func(t *model.Term) {
			found = found || t.Kind == model.Apply && (t.Op == other || means(t.Op, other))
		})
	}
	return found
}

func (c *checker) undoableExpansions() (rules []*model.Rule) {
	for _, r := range c.RulesOf(target.ExpansionRule) {
		if slices.ContainsFunc(r.Builds(), func(t *model.Term) bool { return c.mayUndo(r, t) }) {
			rules = append(rules, r)
		}
	}
	return rules
}
