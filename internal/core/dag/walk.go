package dag

// A pass is a walk over the blocks, and most passes have to do with few of the nodes. So a node carries
// marks, and a pass has a filter that says for each operation which marks call for a visit:
//
//	lowering       Any for the roots of its rules, and nothing for other operations
//	legalizing     Due: the nodes that it found illegal, and those that it builds
//	recombining    Changed: the nodes that are new, or whose operands are, since the first combine
//
// Passing a node costs a load and a test.

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/op"
)

// Marks say what has happened to a node.
type Marks uint8

// The marks.
const (
	// Any is on every node.
	Any Marks = 1 << iota
	// Due is on a node that was built or got other operands, until a walk passes it.
	Due
	// Changed is like Due, and also on the only user that is left to a value. It stays until Unmark.
	Changed
	// Requested is for a pass to set, and stays until Unmark.
	Requested
	essential // it stays even without a use
	pure      // it can be shared
	stale     // it is pure, and may fold, or equal another node
	visited   // but nodes were built before it, so the walk has not passed it

	built = Any | Due | Changed
)

// edited returns the marks of a node once its operands have changed.
func (m Marks) edited() Marks { return m | Due | Changed | m&pure*(stale/pure) }

// Marks returns v's marks.
func (g *Graph) Marks(v Value) Marks { return g.Nodes[v].marks }

// Mark adds marks to v.
func (g *Graph) Mark(v Value, marks Marks) { g.Nodes[v].marks |= marks }

// Unmark takes marks off v.
func (g *Graph) Unmark(v Value, marks Marks) { g.Nodes[v].marks &^= marks }

// Settle takes Due off a node, unless the next walk is to drop it.
func (n *Node) Settle() {
	if n.marks&Due != 0 && !n.isDead() {
		n.marks &^= Due
	}
}

// UnmarkAll takes marks off all nodes.
func (g *Graph) UnmarkAll(marks Marks) {
	nodes := g.Nodes
	for v := range nodes {
		nodes[v].marks &^= marks
	}
}

// MarkUsers adds marks to the nodes that use v.
func (g *Graph) MarkUsers(v Value, marks Marks) {
	for user := range g.Users(v) {
		g.Mark(user, marks)
	}
}

// A Filter has, for each operation, the marks of which a node needs one to be visited.
type Filter []Marks

// NewFilter returns a filter that has the same marks for all operations.
func (g *Graph) NewFilter(marks Marks) Filter { return slices.Repeat(Filter{marks}, len(g.Ops)) }

type walk struct {
	number uint32 // which no node has while no walk is under way
	cursor Value  // the node being visited, or the one after it once that is gone
	resume Value  // the last node that is done with
	again  bool
}

// Walk visits the nodes block by block, operands before their users (phis aside),
// with the cursor before the visited node.
//
// Before a visit the node is dropped if unused, folded if its operands have become
// constants, and replaced if an equal node precedes it in the block. Nodes that a
// visit builds at the cursor, or in later blocks, are visited in their turn; nodes
// that it builds further back are not. The node itself is visited again if its
// operands were set.
func (g *Graph) Walk(visit func(v Value)) { g.WalkSome(g.everything, visit) }

// WalkSome is Walk, but visits only the nodes that the filter picks. The others are dropped, folded and replaced all the same.
func (g *Graph) WalkSome(filter Filter, visit func(v Value)) { g.walkBlocks(filter, nil, visit) }

// WalkBlocks is WalkSome with a filter for each block, which it asks for on entering that.
func (g *Graph) WalkBlocks(enter func(b BlockID) Filter, visit func(v Value)) {
	g.walkBlocks(nil, enter, visit)
}

func (g *Graph) walkBlocks(filter Filter, enter func(b BlockID) Filter, visit func(v Value)) {
	g.removeDead()
	g.unswept = Value(len(g.Nodes))
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		if enter != nil {
			filter = enter(b)
		}
		for v := g.First(b); ; {
			nodes, number := g.Nodes, g.walk.number
			n := &nodes[v]
			// A head stops this loop, as it is always due and has no use.
			for n.marks&(filter[n.Op]|stale) == 0 && n.Block == b {
				if n.marks&Due != 0 {
					if n.isDead() {
						break
					}
					n.marks &^= Due | visited
				}
				n.passedBy = number
				v = n.Next
				n = &nodes[v]
			}
			if n.Op == op.Invalid {
				break
			}
			g.Before(v)
			g.Pos = n.Pos
			g.walk.cursor = v
			g.walk.resume = n.Prev
			g.walk.again = false
			if n.isDead() || n.marks&stale != 0 || n.Block != b {
				n = g.freshen(v, b)
			}
			if n.marks&filter[n.Op] != 0 && n.marks&visited == 0 && n.Op != op.Invalid {
				visit(v)
			}
			g.leave(v)
			if len(g.maybeDead) > 0 {
				g.removeDead()
			}
			v = g.Nodes[g.walk.resume].Next
		}
	}
	g.walk = walk{number: g.walk.number + 1}
	g.sinceMoved = Value(len(g.Nodes))
}

// freshen drops, folds or shares a node of b if it can, and returns where the node now lies.
func (g *Graph) freshen(v Value, b BlockID) *Node {
	n := &g.Nodes[v]
	isStale := n.marks&stale != 0 || n.Block != b && n.marks&pure != 0
	n.Block = b
	n.marks &^= stale
	switch {
	case n.isDead():
		g.Remove(v)
	case isStale:
		if same := g.refresh(v); same != v {
			g.Replace(v, same)
		}
	}
	return &g.Nodes[v]
}

// leave passes v, unless there is more to do at it or before it.
func (g *Graph) leave(v Value) {
	switch n, w := &g.Nodes[v], &g.walk; {
	case n.Op == op.Invalid || w.again:
	case n.Prev == w.resume:
		n.marks &^= Due | visited
		n.passedBy = w.number
		w.resume = v
	default:
		n.marks |= Due | visited
	}
}

// Split ends the visited node's block right before that node, which moves with all
// later nodes, and the successors, to a new block. The old block is left without a
// terminator, with the cursor at its end. Blocks added after the old one come before
// the new one; once they are linked up, Before returns the cursor to the node.
func (g *Graph) Split() (old, rest BlockID) {
	v := g.walk.cursor
	old = g.Nodes[v].Block
	rest = g.NewBlock(old)
	head, restHead := g.Blocks[old].Head, g.Blocks[rest].Head
	before, last := g.Nodes[v].Prev, g.Nodes[head].Prev
	g.Nodes[before].Next, g.Nodes[head].Prev = head, before
	g.Nodes[restHead].Next, g.Nodes[v].Prev = v, restHead
	g.Nodes[restHead].Prev, g.Nodes[last].Next = last, restHead
	// The walk corrects the other nodes' Block as it reaches them.
	g.Nodes[v].Block, g.Nodes[last].Block = rest, rest

	from, to := &g.Blocks[old], &g.Blocks[rest]
	from.Succs, to.Succs = to.Succs, from.Succs
	from.Weights, to.Weights = to.Weights, from.Weights
	for _, s := range to.Succs {
		g.Blocks[s].Preds[g.PredIndex(s, old)] = rest
	}
	g.AtEnd(old)
	return old, rest
}
