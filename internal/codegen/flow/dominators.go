package flow

// In the order of the blocks, a block's immediate dominator is the nearest common ancestor of its earlier
// predecessors: an edge back adds no way into its loop. That fails only for the header of a loop that
// is also entered from the side, for which the entry must do. So one pass finds the tree, or in an
// irreducible function a flatter one. Myers's skew-binary jumps make the way to any ancestor logarithmic.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// dominators is a tree in which a block's ancestors dominate it.
type dominators struct {
	areKnown  bool    // many functions never ask
	positions []int32 // by mir.BlockID: 1 + its position in the order
	nodes     []node  // by those numbers
}

type node struct{ parent, jump, depth int32 }

func (p *Flow) findDominators() {
	f, d := p.f, &p.dominators
	d.areKnown = true
	d.positions = grow.Zeroed(d.positions, len(f.Blocks))
	d.nodes = grow.Zeroed(d.nodes, 1+len(f.Order))
	positions, nodes := d.positions, d.nodes
	var sideEntered []bool
	if p.isIrreducible {
		sideEntered = p.findSideEntries()
	}
	positions[0] = 1
	nodes[1] = node{parent: 1, jump: 1}
	for i, id := range f.Order[1:] {
		var parent int32
		for _, pred := range f.Blocks[id].Preds {
			if at := positions[pred]; parent == 0 {
				parent = at
			} else if at != 0 {
				parent = d.commonAncestor(parent, at)
			}
		}
		if int(id) < len(sideEntered) && sideEntered[id] {
			parent = 1
		}
		above := nodes[parent]
		jump := parent
		if far := nodes[above.jump]; above.depth-far.depth == far.depth-nodes[far.jump].depth {
			jump = far.jump
		}
		positions[id] = int32(i + 2)
		nodes[i+2] = node{parent, jump, above.depth + 1}
	}
}

// findSideEntries marks the headers of the loops that are also entered elsewhere.
func (p *Flow) findSideEntries() []bool {
	sideEntered := make([]bool, len(p.blocks))
	// lead is how far before a header the earliest edge starts that leads to another block of its loop.
	lead := make([]int32, len(p.blocks))
	for _, id := range slices.Backward(p.f.Order) {
		if p.splitOf(id) != nil {
			continue
		}
		b := &p.blocks[id]
		sideEntered[id] = lead[id] > 0
		earliest := b.position - lead[id]
		for _, pred := range p.f.Blocks[id].Preds {
			if p.splitOf(pred) != nil {
				pred = p.f.Blocks[pred].Preds[0]
			}
			earliest = min(earliest, p.blocks[pred].position)
		}
		lead[b.loop] = max(lead[b.loop], p.blocks[b.loop].position-earliest)
	}
	return sideEntered
}

// ancestorBy returns the nearest of a node and its ancestors whose number is at most limit.
func (d *dominators) ancestorBy(at, limit int32) int32 {
	for at > limit {
		n := &d.nodes[at]
		at = n.parent
		if n.jump >= limit {
			at = n.jump
		}
	}
	return at
}

func (d *dominators) commonAncestor(a, b int32) int32 {
	for a != b {
		a, b = min(a, b), max(a, b)
		b = d.ancestorBy(b, a)
	}
	return a
}

func (p *Flow) dominates(a, b mir.BlockID) bool {
	if a == b {
		return true
	}
	d := &p.dominators
	if !d.areKnown {
		p.findDominators()
	}
	return d.ancestorBy(d.positions[b], d.positions[a]) == d.positions[a]
}

// dominator returns a block's parent in the tree.
func (p *Flow) dominator(id mir.BlockID) mir.BlockID {
	d := &p.dominators
	if !d.areKnown {
		p.findDominators()
	}
	return p.f.Order[d.nodes[d.positions[id]].parent-1]
}
