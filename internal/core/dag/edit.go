package dag

import "github.com/tdgen/tdgen/runtime/op"

// Replace makes every user of old use with instead, and removes old. With must
// not depend on old, and must be available wherever old was used.
func (g *Graph) Replace(old, with Value) {
	with = g.Resolve(with)
	if old == with {
		return
	}
	g.Remove(old)
	g.moveUses(old, with)
	g.Nodes[old].Aux = uint64(with)
	if g.Names == nil {
		return
	}
	if name, ok := g.Names[old]; ok && g.Names[with] == "" && g.Nodes[with].Block != 0 {
		g.Names[with] = name
	}
}

// Remove takes out a node that nothing uses. Operands that lose their last use
// follow when the visit ends, so the visitor can still use them.
func (g *Graph) Remove(v Value) {
	n := &g.Nodes[v]
	first, count := n.first, n.count
	if n.Block != 0 {
		prev, next := n.Prev, n.Next
		g.Nodes[prev].Next = next
		g.Nodes[next].Prev = prev
		if g.walk.resume == v {
			g.walk.resume = prev
		}
		if g.walk.cursor == v {
			g.walk.cursor = next
		}
		if g.cursor == v {
			g.cursor = next
		}
	}
	n.Op = op.Invalid
	n.Aux = 0
	n.Uses = 0
	n.count = 0
	n.marks &^= essential
	g.release(first, count)
}

// RemoveFrom takes out the nodes of blocks from the given one on, which nothing older may use.
func (g *Graph) RemoveFrom(first Value) {
	for v := Value(len(g.Nodes) - 1); v >= first; v-- {
		if n := &g.Nodes[v]; n.Block != 0 && n.Op != op.Invalid {
			g.Remove(v)
		}
	}
}

// SetArg changes operand i of v. A walk that is at v will visit it again.
func (g *Graph) SetArg(v Value, i int, a Value) {
	at := g.Nodes[v].first + int32(i)
	a = g.Resolve(a)
	if g.args[at] == a {
		return
	}
	g.release(at, 1)
	g.attach(v, at, a)
	g.Touch(v)
}

// SetArgs changes all operands of v, and perhaps their number.
func (g *Graph) SetArgs(v Value, args ...Value) {
	g.reserveArgs(len(args))
	n := &g.Nodes[v]
	oldFirst, oldCount := n.first, n.count
	first := len(g.args)
	n.first = int32(first)
	n.count = int32(len(args))
	g.args = g.args[:first+len(args)]
	nodes, stored, uses := g.Nodes, g.args, g.uses
	for i, a := range args {
		if nodes[a].Op == op.Invalid {
			a = g.Resolve(a)
		}
		stored[first+i] = a
		uses.link(&nodes[a], int32(first+i), v)
	}
	if oldCount > 0 {
		g.release(oldFirst, oldCount)
	}
	g.Touch(v)
}

// Touch says that v was changed in place. A walk that is at v will visit it again.
func (g *Graph) Touch(v Value) {
	g.Nodes[v].marks = g.Nodes[v].marks.edited()
	g.walk.again = g.walk.again || v == g.walk.cursor
}

func (g *Graph) exchangeArgs(v Value) {
	at := g.Nodes[v].first
	a, b := g.args[at], g.args[at+1]
	g.detach(at)
	g.detach(at + 1)
	g.attach(v, at, b)
	g.attach(v, at+1, a)
}

// Essential reports whether v must stay even if nothing uses it.
func (g *Graph) Essential(v Value) bool { return g.Nodes[v].marks&essential != 0 }

func isEssential(n *Node, traits op.Traits) bool {
	isVolatile := traits&op.Accesses != 0 && Access(n.Aux).Is(Volatile)
	return traits&(op.Writes|op.Ends) != 0 || isVolatile || n.Op == op.VaArg
}

func (n *Node) isDead() bool { return n.Uses == 0 && n.marks&essential == 0 }

func (g *Graph) removeDead() {
	for len(g.maybeDead) > 0 {
		v := g.maybeDead[len(g.maybeDead)-1]
		g.maybeDead = g.maybeDead[:len(g.maybeDead)-1]
		if n := &g.Nodes[v]; n.Op != op.Invalid && n.isDead() {
			g.Remove(v)
		}
	}
}
