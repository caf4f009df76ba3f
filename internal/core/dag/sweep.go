package dag

// Counting uses finds all that is dead but for cycles, and those pass through phis. So Sweep looks
// from each phi for a user that is live, and seldom has to go far:
//
//	i    = phi 0, next
//	next = add i, 1      nothing but i uses it, so both go

import (
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
)

// sweep is Sweep's memory.
type sweep struct {
	states []liveness // by node
	path   []int32    // of the search, as indices into Graph.uses
	// doubtful has the nodes whose users were all searched without success.
	doubtful []Value
}

type liveness uint8

const (
	unsearched liveness = iota
	searched
	live
)

// Sweep removes every node that no effect depends on, cycles of phis included.
func (g *Graph) Sweep() {
	nodes := g.Nodes
	for v := g.unswept; int(v) < len(nodes); v++ {
		if n := &nodes[v]; n.isDead() && n.Op != op.Invalid && n.Block != 0 {
			g.maybeDead = append(g.maybeDead, v)
		}
	}
	g.unswept = Value(len(nodes))
	g.removeDead()

	s := &g.sweep
	s.states = grow.Zeroed(s.states, len(g.Nodes))
	s.doubtful = s.doubtful[:0]
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		for v := g.First(b); g.Code(v) == op.Phi; v = g.Nodes[v].Next {
			if s.states[v] == unsearched {
				g.searchUsers(v)
			}
		}
	}
	for _, v := range s.doubtful {
		for user := range g.Users(v) {
			if s.states[user] == live {
				g.revive(v)
				break
			}
		}
	}
	for _, v := range s.doubtful {
		if s.states[v] != live {
			g.Remove(v)
		}
	}
	g.removeDead()
}

// searchUsers goes depth first until it meets a live node, which makes the whole path live.
func (g *Graph) searchUsers(phi Value) {
	s := &g.sweep
	path := s.path[:0]
	s.states[phi] = searched
	v, at := phi, g.Nodes[phi].firstUse
	for at != 0 || len(path) > 0 {
		if at == 0 {
			s.doubtful = append(s.doubtful, v)
			at, path = path[len(path)-1], path[:len(path)-1]
			v, at = g.args[at], g.uses[at].next
			continue
		}
		user := g.uses[at].user
		switch n := &g.Nodes[user]; {
		case s.states[user] == searched:
			at = g.uses[at].next
		case s.states[user] == live || n.marks&essential != 0:
			s.states[v] = live
			for _, at := range path {
				s.states[g.args[at]] = live
			}
			s.path = path
			return
		default:
			s.states[user] = searched
			path = append(path, at)
			v, at = user, n.firstUse
		}
	}
	s.doubtful = append(s.doubtful, phi)
	s.path = path
}

// revive makes a doubtful node live, with those that it depends on.
func (g *Graph) revive(v Value) {
	states := g.sweep.states
	work := append(g.maybeDead, v)
	for len(work) > 0 {
		v, work = work[len(work)-1], work[:len(work)-1]
		if states[v] == searched {
			states[v] = live
			work = append(work, g.Args(v)...)
		}
	}
	g.maybeDead = work
}
