package dag

// Each operand is linked into a list of the uses of its value. So Replace can rewrite the
// users at once, reading an operand is a load, and a change can mark the nodes that it concerns.

import "iter"

// use goes with the element of Graph.args that has the same index. Index zero ends a list.
type use struct {
	user       Value
	prev, next int32
}

type useLists []use

// link puts a use first in the list of the value n.
func (uses useLists) link(n *Node, at int32, user Value) {
	next := n.firstUse
	uses[at] = use{user: user, next: next}
	uses[next].prev = at
	n.firstUse = at
	n.Uses++
}

func (uses useLists) unlink(n *Node, at int32) {
	prev, next := uses[at].prev, uses[at].next
	uses[next].prev = prev
	uses[prev].next = next
	if prev == 0 {
		n.firstUse = next
	}
	n.Uses--
}

// Users yields the node of each use of v. The graph must not change meanwhile.
func (g *Graph) Users(v Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for at := g.Nodes[v].firstUse; at != 0 && yield(g.uses[at].user); {
			at = g.uses[at].next
		}
	}
}

// attach makes a the operand of user that lies at an index of g.args.
func (g *Graph) attach(user Value, at int32, a Value) {
	g.args[at] = a
	g.uses.link(&g.Nodes[a], at, user)
}

// detach undoes attach, but leaves the operand readable.
func (g *Graph) detach(at int32) { g.uses.unlink(&g.Nodes[g.args[at]], at) }

// release ends the uses at some indices of g.args.
func (g *Graph) release(first, count int32) {
	for at := first; at < first+count; at++ {
		v := g.args[at]
		n := &g.Nodes[v]
		g.uses.unlink(n, at)
		switch {
		case n.Uses > 1 || n.Block == 0:
		case n.Uses == 1: // which many rules wait for
			g.Nodes[g.uses[n.firstUse].user].marks |= Changed
		case n.Uses == 0:
			g.maybeDead = append(g.maybeDead, v)
		}
	}
}

// moveUses makes the users of old use with.
func (g *Graph) moveUses(old, with Value) {
	nodes, args, uses := g.Nodes, g.args, g.uses
	at, to := nodes[old].firstUse, &nodes[with]
	nodes[old].firstUse = 0
	for at != 0 {
		user, next := uses[at].user, uses[at].next
		args[at] = with
		uses.link(to, at, user)
		nodes[user].marks = nodes[user].marks.edited()
		at = next
	}
}
