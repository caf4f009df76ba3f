package check

import (
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/treematch"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// binding is a rule that matches a tree.
type binding struct {
	*checker
	rule  *model.Rule
	bound map[*model.Term]*tree
}

// bind returns nil unless the rule applies at the root of t.
func (c *checker) bind(p *processor, r *model.Rule, t *tree) *binding {
	if r.Also != nil || !r.When.Holds(p.Features) || !mayMatch(r.Source, t) {
		return nil
	}
	b := &binding{c, r, treematch.Match(onTrees{}, r.Source, t)}
	if b.bound == nil {
		return nil
	}
	for _, check := range r.Checks {
		if !check.Holds(b.anchor) {
			return nil
		}
	}
	for _, condition := range r.Conditions {
		if v := b.build(condition); v.constant == nil || !v.constant.True() {
			return nil
		}
	}
	for _, built := range c.builtBy(r) {
		if r.Kind != target.SelectionRule && !b.mayBuild(p, built) {
			return nil
		}
	}
	return b
}

// builtBy is Rule.Builds, found once.
func (c *checker) builtBy(r *model.Rule) []*model.Term {
	built, known := c.builds[r]
	if !known {
		built = r.Builds()
		c.builds[r] = built
	}
	return built
}

func (b *binding) mayBuild(p *processor, built *model.Term) bool {
	k := keyOf(built, b.typeOf)
	isDropped := k.op.IsConversion() && k.types[0] == k.types[1]
	if built.Legal && !isDropped && !p.selects(k) {
		return false
	}
	// The first type of such a key is the register's.
	return !k.op.Narrowing || b.rule.Reshapes || k.types[0].Wider(b.bound[b.rule.Access].memory)
}

// mayMatch looks only at operations, which rules out most rules without binding anything.
func mayMatch(pattern *model.Term, t *tree) bool {
	switch {
	case pattern.Kind == model.Literal || pattern.Immediate != nil || pattern.Kind == model.Apply && pattern.Op.Name == "const":
		return t.constant != nil
	case pattern.Kind == model.Variable:
		return true
	}
	return t.op == pattern.Op && (t.op.Is(opdef.Commutative) || slices.EqualFunc(pattern.Args, t.args, mayMatch))
}

// inputs returns what the variables of the pattern are bound to.
func (b *binding) inputs() (inputs []*tree) {
	for _, t := range b.rule.Matched {
		if t.Kind == model.Variable {
			inputs = append(inputs, b.bound[t])
		}
	}
	return inputs
}

func (b *binding) anchor(t *model.Term) prim.Type { return b.bound[t].typ }

func (b *binding) typeOf(t *model.Term) prim.Type { return t.Type.Eval(b.anchor) }

// onTrees matches patterns against trees.
type onTrees struct{}

func (onTrees) Fits(pattern *model.Term, t *tree, bound map[*model.Term]*tree) bool {
	if earlier := bound[pattern]; earlier != nil {
		return earlier.equals(t)
	}
	switch imm := pattern.Immediate; {
	case pattern.Kind == model.Literal:
		return t.constant != nil && t.constant.Is(pattern.Value)
	case imm != nil && (t.constant == nil || t.constant.State != prim.Defined):
		return false
	case imm != nil && imm.Ranged && imm.Unsigned:
		return uint64(imm.Min) <= t.constant.Bits() && t.constant.Bits() <= uint64(imm.Max)
	case imm != nil && imm.Ranged:
		return imm.Min <= t.constant.Int() && t.constant.Int() <= imm.Max
	case pattern.Kind == model.Variable:
		return true
	case pattern.Op.Name == "const":
		return t.constant != nil
	}
	return takesOperation(pattern, t.op, len(t.args), t.flags, t.memory)
}

func (onTrees) Operands(pattern *model.Term, t *tree) (patterns []*model.Term, values []*tree, commute bool) {
	return pattern.Args, t.args, commutes(pattern)
}

// takesOperation reports whether a node of a pattern matches an operation, whatever its operands are.
func takesOperation(pattern *model.Term, o *model.Op, operands int, flags prim.Flags, memory prim.Type) bool {
	takesMemory := pattern.Memory == prim.Void || pattern.Memory == memory
	return pattern.Op == o && len(pattern.Args) == operands && pattern.Flags&^flags == 0 && takesMemory
}

func commutes(t *model.Term) bool { return t.Kind == model.Apply && t.Op.Is(opdef.Commutative) }

// build makes a term of the rule's result or conditions. Nothing is known of any value's bits.
func (b *binding) build(term *model.Term) *tree {
	if t := b.bound[term]; t != nil {
		return t
	}
	t := tree{op: term.Op, typ: b.typeOf(term), flags: term.Flags, memory: term.Memory}
	n := term.Value
	switch term.Kind {
	case model.Apply:
		t.args = make([]*tree, len(term.Args))
		for i, a := range term.Args {
			t.args[i] = b.build(a)
		}
		if t.memory == prim.Void && term.Op.Is(opdef.Accesses) && b.rule.Access != nil {
			t.memory = b.bound[b.rule.Access].memory
		}
		b.bound[term] = b.node(t)
		return b.bound[term]
	case model.Width:
		n = int64(b.typeOf(term.Args[0]).Width())
	case model.LaneCount:
		n = int64(b.typeOf(term.Args[0]).Lanes())
	case model.SignBits:
		n = 1
	}
	return number(t.typ, n)
}
