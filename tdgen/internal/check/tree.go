package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// tree is a small typed expression on which the checker tries rules, as the combiner would.
// It is an operation, a constant, or a named value of which nothing is known.
type tree struct {
	op          *model.Op
	args        []*tree
	typ, memory prim.Type
	flags       prim.Flags
	constant    *prim.Scalar
	name        string
	parts       int // what size returns, once known
}

// maxTreeSize bounds the work on trees, whose parts may be shared many times over.
const maxTreeSize = 250

// size counts the parts of the tree as written out, up to maxTreeSize.
func (t *tree) size() int {
	if t.parts == 0 {
		t.parts = 1
		for _, a := range t.args {
			t.parts = min(t.parts+a.size(), maxTreeSize)
		}
	}
	return t.parts
}

func (t *tree) equals(u *tree) bool {
	switch {
	case t == u:
		return true
	case t.op != u.op || t.typ != u.typ || t.flags != u.flags || t.size() != u.size() || t.size() == maxTreeSize:
		return false
	case t.op != nil:
		return t.memory == u.memory && slices.EqualFunc(t.args, u.args, (*tree).equals)
	case t.constant != nil && u.constant != nil:
		return *t.constant == *u.constant || t.typ.Width() > 64 && t.constant.String() == u.constant.String()
	}
	return t.constant == u.constant && t.name == u.name
}

func (t *tree) String() string {
	switch {
	case t.constant != nil:
		return t.constant.String()
	case t.op == nil:
		return t.typ.String() + ":$" + t.name
	case t.size() == maxTreeSize:
		return "(" + t.op.Name + " ...)"
	}
	var args []string
	for _, a := range t.args {
		args = append(args, a.String())
	}
	text := strings.TrimSpace("("+t.op.Name+" "+strings.Join(args, ", ")) + ")"
	if t.op.Key[1] != opdef.NoType {
		text = fmt.Sprintf("(%s %s)", t.typ, text)
	}
	for i, name := range model.FlagNames {
		if t.flags>>i&1 != 0 {
			text = fmt.Sprintf("(%s %s)", name, text)
		}
	}
	return text
}

func (t *tree) key() key {
	k := key{op: t.op}
	for i, source := range t.op.Key {
		if source == opdef.MemoryType {
			k.types[i] = t.memory
		} else if keyed := opdef.Pick(source, t, t.args); keyed != nil {
			k.types[i] = keyed.typ
		}
	}
	return k
}

// node does to an operation what the builder does: it folds constants, and puts one on the right.
func (c *checker) node(t tree) *tree {
	t.parts = 0
	if t.op.IsConversion() && t.args[0].typ == t.typ {
		return t.args[0]
	}
	if len(t.args) > 0 && t.op.Computable() && t.args[0].typ.SameShape(t.typ) && !slices.ContainsFunc(t.args, func(a *tree) bool { return a.constant == nil }) {
		var args []meaning.Value
		for _, a := range t.args {
			args = append(args, meaning.Uniform(a.typ, *a.constant))
		}
		v, _ := (&meaning.Evaluator{}).Apply(t.op, t.typ, t.flags, args...)
		return &tree{typ: t.typ, constant: &v.Lanes[0]}
	}
	if len(t.args) > 1 && t.args[0].constant != nil && t.args[1].constant == nil && (t.op.Is(opdef.Commutative) || t.op.Swapped != 0) {
		if t.args = slices.Concat([]*tree{t.args[1], t.args[0]}, t.args[2:]); t.op.Swapped != 0 {
			t.op = c.Ops[t.op.Swapped]
		}
	}
	return &t
}

// binding is a rule that matches a tree.
type binding struct {
	*checker
	rule  *model.Rule
	bound map[*model.Term]*tree
}

// bind returns nil unless the rule applies at the root of t.
func (c *checker) bind(p *processor, r *model.Rule, t *tree) *binding {
	if !r.When.Holds(p.Features) || !mayMatch(r.Source, t) {
		return nil
	}
	b := &binding{c, r, map[*model.Term]*tree{}}
	if !b.match(r.Source, t) {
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
	for _, built := range r.Builds() {
		if k := keyOf(built, b.typeOf); built.Legal && !p.selects(k) && !(k.op.IsConversion() && k.types[0] == k.types[1]) {
			return nil
		}
		if built.Op.Narrowing && !b.typeOf(append([]*model.Term{built}, built.Args...)[map[bool]int{true: 1}[built.Op.Is(opdef.Writes)]]).Wider(b.bound[r.Access].memory) {
			return nil
		}
	}
	return b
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

func (b *binding) anchor(t *model.Term) prim.Type { return b.bound[t].typ }

func (b *binding) typeOf(t *model.Term) prim.Type { return t.Type.Eval(b.anchor) }

func (b *binding) match(pattern *model.Term, t *tree) bool {
	if earlier := b.bound[pattern]; earlier != nil {
		return earlier.equals(t)
	}
	b.bound[pattern] = t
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
	case t.op != pattern.Op || len(t.args) != len(pattern.Args) || pattern.Flags&^t.flags != 0 || pattern.Memory != prim.Void && pattern.Memory != t.memory:
		return false
	}
	if !t.op.Is(opdef.Commutative) {
		return slices.EqualFunc(pattern.Args, t.args, b.match)
	}
	before := maps.Clone(b.bound)
	if slices.EqualFunc(pattern.Args, t.args, b.match) {
		return true
	}
	b.bound = before
	return slices.EqualFunc(pattern.Args, slices.Concat([]*tree{t.args[1], t.args[0]}, t.args[2:]), b.match)
}

// build makes a term of the rule's result or conditions. Nothing is known of any value's bits.
func (b *binding) build(term *model.Term) *tree {
	if t := b.bound[term]; t != nil {
		return t
	}
	t := tree{op: term.Op, typ: b.typeOf(term), flags: term.Flags, memory: term.Memory}
	number := term.Value
	switch term.Kind {
	case model.Apply:
		for _, a := range term.Args {
			t.args = append(t.args, b.build(a))
		}
		if t.memory == prim.Void && term.Op.Is(opdef.Accesses) && b.rule.Access != nil {
			t.memory = b.bound[b.rule.Access].memory
		}
		b.bound[term] = b.node(t)
		return b.bound[term]
	case model.Width:
		number = int64(b.typeOf(term.Args[0]).Width())
	case model.SignBits:
		number = 1
	}
	constant := prim.Number(t.typ, number)
	return &tree{typ: t.typ, constant: &constant}
}
