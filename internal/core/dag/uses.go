package dag

// Each operand is linked into a list of the uses of its value. So Replace can rewrite the
// users at once, reading an operand is a load, and a change can mark the nodes that it concerns.

import "iter"

// use goes with the element of Graph.args that has the same index. Index zero ends a list.
type use struct {
	user       Value
	prev, next int32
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
	n, uses := &g.Nodes[a], g.uses
	g.args[at] = a
	uses[at] = use{user: user, next: n.firstUse}
	uses[n.firstUse].prev = at
	n.firstUse = at
	n.Uses++
}

// detach undoes attach, but leaves the operand readable.
func (g *Graph) detach(at int32) *Node {
	n, uses := &g.Nodes[g.args[at]], g.uses
	prev, next := uses[at].prev, uses[at].next
	uses[next].prev = prev
	uses[prev].next = next
	if prev == 0 {
		n.firstUse = next
	}
	n.Uses--
	return n
}

// release ends the use at an index of g.args.
func (g *Graph) release(at int32) {
	switch n := g.detach(at); {
	case n.Block == 0:
	case n.Uses == 0:
		g.maybeDead = append(g.maybeDead, g.args[at])
	case n.Uses == 1: // which many rules wait for
		g.Nodes[g.uses[n.firstUse].user].marks |= Changed
	}
}

// releaseArgs ends the uses that n makes.
func (g *Graph) releaseArgs(n *Node) {
	for at := n.first; at < n.first+n.count; at++ {
		g.release(at)
	}
}

// moveUses makes the users of old use with.
func (g *Graph) moveUses(old, with Value) {
	for at := g.Nodes[old].firstUse; at != 0; {
		u := g.uses[at]
		g.attach(u.user, at, with)
		g.Nodes[u.user].marks |= edited
		at = u.next
	}
	g.Nodes[old].firstUse = 0
}
