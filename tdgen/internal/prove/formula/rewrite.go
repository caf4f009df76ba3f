package formula

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
)

// substitution maps nodes to those that take their places. It also receives the nodes that are rebuilt.
type substitution map[*Node]*Node

// substitute returns n with the replacements made, simplified anew.
func (b *Builder) substitute(n *Node, s substitution) *Node {
	if s[n] == nil {
		s[n] = b.substituteOperands(n, s)
	}
	return s[n]
}

func (b *Builder) substituteOperands(n *Node, s substitution) *Node {
	var args [3]*Node
	count := len(n.operands())
	for i, a := range n.operands() {
		args[i] = b.substitute(a, s)
	}
	switch {
	case args == n.Args:
		return n
	case n.Kind == Extract:
		return b.Slice(args[0], n.Low, n.Width)
	case n.Kind == Concat:
		return b.Join(args[0], args[1])
	case n.Op == prim.Sext || n.Op >= prim.Fpext:
		return b.Convert(n.Op, n.Width, args[0])
	}
	return b.Op(n.Op, args[:count]...)
}

func (n *Node) operands() []*Node {
	if end := slices.Index(n.Args[:], nil); end >= 0 {
		return n.Args[:end]
	}
	return n.Args[:]
}

// conjuncts returns truth values that all hold just where the condition does.
func (b *Builder) conjuncts(condition *Node) (parts []*Node) {
	seen := map[*Node]bool{}
	var add func(n *Node)
	add = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		switch {
		case n.Op == prim.And:
			add(n.Args[0])
			add(n.Args[1])
		case isNot(n) && n.Args[0].Op == prim.Or:
			add(b.Not(n.Args[0].Args[0]))
			add(b.Not(n.Args[0].Args[1]))
		default:
			parts = append(parts, n)
		}
	}
	add(condition)
	return parts
}

// propagate simplifies each conjunct of a condition, given that the others hold. The result is equivalent:
//
//	!p && select(p, y, x) != x   is   !p && x != x   is   false
func (b *Builder) propagate(condition *Node) *Node {
	const rounds = 4
	for range rounds {
		parts := b.conjuncts(condition)
		known := substitution{}
		for _, part := range parts {
			atom, holds := literalOf(part)
			if known[atom] == b.Bool(!holds) {
				return b.Bool(false)
			}
			known[atom] = b.Bool(holds)
		}
		simpler := b.Bool(true)
		for _, part := range parts {
			atom, holds := literalOf(part)
			simpler = b.All(simpler, b.Op(prim.Xor, b.substituteOperands(atom, known), b.Bool(!holds)))
		}
		if simpler == condition || simpler.Kind == Constant {
			return simpler
		}
		condition = simpler
	}
	return condition
}

// literalOf takes the negation off a truth value, if it has one.
func literalOf(n *Node) (atom *Node, holds bool) {
	if isNot(n) {
		return n.Args[0], false
	}
	return n, true
}

// withoutEquations replaces each variable that a conjunct defines. The result can hold just if the condition can.
func (b *Builder) withoutEquations(condition *Node) *Node {
	for _, part := range b.conjuncts(condition) {
		if part.Op != prim.Eq {
			continue
		}
		for i, v := range part.operands() {
			if value := part.Args[1-i]; v.Kind == Variable && !slices.Contains(inUseOrder(value), v) {
				return b.withoutEquations(b.propagate(b.substitute(condition, substitution{v: value})))
			}
		}
	}
	return condition
}
