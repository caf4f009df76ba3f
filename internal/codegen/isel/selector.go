package isel

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

// Covers reports whether the root's instructions may compute the inner node v themselves.
func (s *Selector) Covers(v dag.Value) bool {
	n, info := &s.g.Nodes[v], s.g.Info(v)
	switch {
	case info.Is(op.Recomputed):
		s.noteRepeats(v)
		return true
	case n.Uses != 1 || n.Block != s.block:
		return s.isModifier(n)
	case info.Is(op.Reads):
		return !s.repeated && s.nodes[v].reg == 0 && !s.crossesEffect(v) && !s.g.Essential(v)
	}
	s.lookThrough(v)
	return true
}

// Pooled returns the address of read-only memory that holds the constant v.
func (s *Selector) Pooled(v dag.Value) dag.Value { return s.g.Pooled(s.g.BytesOf(v)) }

// Alias ends a pattern whose result is in the register of v already.
func (s *Selector) Alias(v dag.Value) {
	result, from := s.result, s.regOf(v)
	s.setAlias(result, from)
}
