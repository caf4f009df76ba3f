package formula

import (
	"sort"

	"github.com/tdgen/tdgen/runtime/prim"
)

// neverByLemmas tries to show that a condition with large circuits cannot hold, without the solver looking into them.
func (d decider) neverByLemmas(condition *Node) bool {
	if !has(condition, isHard) {
		return false
	}
	if d.never(d.uninterpreted(condition)) {
		return true
	}
	narrow := d.narrowed(condition)
	return narrow != condition && d.never(d.reduce(narrow))
}

// uninterpreted returns a condition that holds wherever this one does. All that it knows of a
// large circuit is that equal operands give equal results (Ackermann's reduction).
func (d decider) uninterpreted(condition *Node) *Node {
	condition = d.withUnsignedQuotients(condition)
	results := substitution{}
	var circuits []*Node
	for _, n := range inUseOrder(condition) {
		if isHard(n) {
			circuits = append(circuits, n)
			results[n] = d.Var(n.Width, false)
		}
	}
	weaker := d.substitute(condition, results)
	for i, m := range circuits {
		for _, n := range circuits[:i] {
			if m.Op == n.Op && m.Width == n.Width && m.Args[0].Width == n.Args[0].Width {
				weaker = d.All(weaker, d.Any(d.Not(d.sameOperands(m, n, results)), d.Op(prim.Eq, results[m], results[n])))
			}
		}
	}
	return weaker
}

func (d decider) sameOperands(m, n *Node, s substitution) *Node {
	equal := func(i, j int) *Node {
		if m.Args[i] == nil {
			return d.Bool(true)
		}
		return d.Op(prim.Eq, d.substitute(m.Args[i], s), d.substitute(n.Args[j], s))
	}
	firstTwo := d.All(equal(0, 0), equal(1, 1))
	if commutes(m.Op) {
		firstTwo = d.Any(firstTwo, d.All(equal(0, 1), equal(1, 0)))
	}
	return d.All(firstTwo, equal(2, 2))
}

// withUnsignedQuotients spells each signed quotient as that of the magnitudes, with its sign.
func (d decider) withUnsignedQuotients(condition *Node) *Node {
	negatedIf := func(negative, x *Node) *Node {
		return d.Op(prim.Select, negative, d.Op(prim.Sub, d.Int(x.Width, 0), x), x)
	}
	s := substitution{}
	for _, n := range inUseOrder(condition) {
		if n.Op == prim.Sdiv {
			x, y := d.substitute(n.Args[0], s), d.substitute(n.Args[1], s)
			magnitude := d.Op(prim.Udiv, negatedIf(d.sign(x), x), negatedIf(d.sign(y), y))
			s[n] = negatedIf(d.Op(prim.Xor, d.sign(x), d.sign(y)), magnitude)
		}
	}
	return d.substitute(condition, s)
}

func (b *Builder) sign(x *Node) *Node { return b.Slice(x, x.Width-1, 1) }

// narrowed replaces each input of a large circuit by the extension of as few of its bits as the
// rest of the condition allows. After "the upper half of x is zero", algebra needs no x1*y0.
func (d decider) narrowed(condition *Node) *Node {
	given := d.easyPart(condition)
	s := substitution{}
	for _, v := range hardInputs(condition) {
		for _, extend := range []prim.Op{prim.Zext, prim.Sext} {
			fromLow := func(bits int) *Node { return d.Convert(extend, v.Width, d.Slice(v, 0, bits)) }
			fits := func(bits int) bool { return d.never(d.All(given, d.Differ(v, fromLow(bits)))) }
			if fits(v.Width - 1) {
				s[v] = fromLow(1 + sort.Search(v.Width-2, func(i int) bool { return fits(1 + i) }))
				break
			}
		}
	}
	return d.propagate(d.substitute(condition, s))
}
