package isel

// The optimizer often leaves the steps of many computations side by side, so that their values are all
// live at once. In a long block, a node that its only user is far from is selected at that user instead.

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

const (
	// maxUserDistance is how many nodes may lie between a node and its only user before it moves there.
	maxUserDistance = 12
	// minSinkingBlock is the size from which a block is likely to run out of registers.
	minSinkingBlock = 64
	// maxSinking bounds the depth of what moves.
	maxSinking = 8
)

// maySink reports whether selecting v at its user is safe, and likely to free a register until then.
func (s *Selector) maySink(v dag.Value) bool {
	g := s.g
	n, info := &g.Nodes[v], g.Info(v)
	if s.repeated || s.shared || s.nesting >= maxSinking {
		return false
	}
	hasOneLocalUser := n.Uses == 1 && n.Block == s.block && s.marks[v]&carried == 0
	if !hasOneLocalUser || s.crossesEffect(v) || info.Is(dag.Impure&^op.Reads) || g.Essential(v) {
		return false
	}
	// A frozen condition saves the flags where they are, and elsewhere they would be computed anew.
	if n.Op == op.Freeze && g.Info(g.Arg(v, 0)).Is(op.Recomputed) {
		return false
	}
	// An operand that no later instruction reads would be kept in its stead.
	kept := 0
	for _, a := range g.Args(v) {
		operand := &g.Nodes[a]
		diesHere := operand.Block == s.block && s.nodes[a].reg == 0
		if diesHere && (operand.Uses > 1 || g.Info(a).Is(op.Pinned|op.Recomputed)) {
			kept++
		}
	}
	return kept <= 1
}

// lookThrough notes that the root's instructions read the operands of v. If v is computed elsewhere too, those must stay where they are.
func (s *Selector) lookThrough(v dag.Value) {
	s.shared = s.shared || s.g.Nodes[v].Uses > 1 || s.nodes[v].reg != 0
}
