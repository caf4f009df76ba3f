package simt

// Some computations are put off until their first user in the block. What needs only one operand always
// is: the vector legalizer computes all lanes of one operation before the next, which would keep them all
// in registers. What needs the result of a load waits while further loads start, so that their times overlap.
//
//	a = load; x = a+k; b = load; y = b+k   =>   a = load; b = load; x = a+k; y = b+k

import (
	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

const (
	// maxChain bounds a chain of nodes that wait for each other.
	maxChain = 32
	// maxLoadedWords bounds the registers that one batch of loads fills.
	maxLoadedWords = 12
)

type scheduler struct {
	g *dag.Graph
	// These are indexed by dag.Value: the length of a waiting node's chain, and the last batch whose results a node needs.
	chain []uint8
	batch []int32

	current      int32
	loadedWords  int
	waiting, due []dag.Value // all that wait, and those that do so only for the current batch
}

func (p *Passes) schedule() {
	s := scheduler{g: p.g, chain: make([]uint8, len(p.g.Nodes)), batch: make([]int32, len(p.g.Nodes)), current: 1}
	p.eachNode(s.visit)
}

func (s *scheduler) visit(v dag.Value) {
	g := s.g
	info := g.Info(v)
	operands := 0
	longest := uint8(0)
	for _, a := range g.Args(v) {
		if g.Nodes[a].Block != 0 {
			operands++
			longest = max(longest, s.chain[a])
			s.batch[v] = max(s.batch[v], s.batch[a])
		}
	}
	cheap := operands <= 1 || isel.Regroups(g, v)
	movable := !info.Is(dag.Impure) && longest < maxChain
	awaitsLoad := s.batch[v] == s.current
	if movable && (cheap || awaitsLoad) {
		s.chain[v] = longest + 1
		s.waiting = append(s.waiting, v)
		if !cheap {
			s.due = append(s.due, v)
		}
		return
	}
	loads := dag.IsLoad(g.Code(v))
	if info.Is(op.Writes|op.Ends) || loads && s.loadedWords >= maxLoadedWords {
		s.due = s.bringAll(s.due, v)
		s.loadedWords = 0
		s.current++
	}
	if info.Is(op.Ends) {
		s.waiting = s.bringAll(s.waiting, v)
	}
	for _, a := range g.Args(v) {
		s.bring(a, v)
	}
	if loads {
		s.batch[v] = s.current
		s.loadedWords += g.Type(v).Bytes() / wordBytes
	}
}

func (s *scheduler) bringAll(list []dag.Value, before dag.Value) []dag.Value {
	for _, v := range list {
		s.bring(v, before)
	}
	return list[:0]
}

// bring moves a node that waits, after its operands.
func (s *scheduler) bring(v, before dag.Value) {
	g := s.g
	if s.chain[v] == 0 {
		return
	}
	s.chain[v] = 0
	for _, a := range g.Args(v) {
		s.bring(a, before)
	}
	n := &g.Nodes[v]
	g.Nodes[n.Prev].Next = n.Next
	g.Nodes[n.Next].Prev = n.Prev
	n.Prev = g.Nodes[before].Prev
	n.Next = before
	g.Nodes[n.Prev].Next = v
	g.Nodes[before].Prev = v
}
