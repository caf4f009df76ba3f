package check

import (
	"fmt"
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
	given       bool // it is in the graph already, and so has passed the legalizer
	parts       int  // what size returns, once known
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

func number(t prim.Type, n int64) *tree {
	constant := prim.Number(t, n)
	return &tree{typ: t, constant: &constant}
}

func (t *tree) markGiven() {
	t.given = true
	for _, a := range t.args {
		if !a.given {
			a.markGiven()
		}
	}
}

// with returns a copy of t with another operand i.
func (t *tree) with(i int, operand *tree) *tree {
	changed := *t
	changed.parts = 0
	changed.args = slices.Clone(t.args)
	changed.args[i] = operand
	return &changed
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
	isVariable := func(a *tree) bool { return a.constant == nil }
	isComputable := len(t.args) > 0 && t.op.Computable() && t.args[0].typ.SameShape(t.typ)
	if isComputable && !slices.ContainsFunc(t.args, isVariable) {
		return &tree{typ: t.typ, constant: c.fold(&t)}
	}
	hasConstantOnLeft := len(t.args) > 1 && !isVariable(t.args[0]) && isVariable(t.args[1])
	if hasConstantOnLeft && (t.op.Is(opdef.Commutative) || t.op.Swapped != 0) {
		t.args = slices.Concat([]*tree{t.args[1], t.args[0]}, t.args[2:])
		if t.op.Swapped != 0 {
			t.op = c.Ops[t.op.Swapped]
		}
	}
	return new(t)
}

// foldKey is a lanewise operation on a few constants.
type foldKey struct {
	op    *model.Op
	typ   prim.Type
	flags prim.Flags
	args  [4]prim.Scalar
}

// fold computes an operation on constants. A long meaning is costly, and comes again for each rule, length and processor.
func (c *checker) fold(t *tree) *prim.Scalar {
	key := foldKey{op: t.op, typ: t.typ.Elem(), flags: t.flags}
	if !t.op.Is(opdef.Lanewise) || len(t.args) > len(key.args) {
		return t.compute()
	}
	for i, a := range t.args {
		key.args[i] = *a.constant
	}
	if c.folds[key] == nil {
		c.folds[key] = t.compute()
	}
	return c.folds[key]
}

func (t *tree) compute() *prim.Scalar {
	args := make([]meaning.Value, 0, len(t.args))
	for _, a := range t.args {
		args = append(args, meaning.Uniform(t.foldedAs(a.typ), *a.constant))
	}
	v, _ := (&meaning.Evaluator{}).Apply(t.op, t.foldedAs(t.typ), t.flags, args...)
	return &v.Lanes[0]
}

// foldedAs returns the type in which an operand or the result is computed. All lanes of a constant are alike here, so one may do.
func (t *tree) foldedAs(typ prim.Type) prim.Type {
	if t.op.Is(opdef.Lanewise) {
		return typ.Elem()
	}
	return typ
}
