package isel

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
)

// edgeIndex lists, for each block, the edges that lead from it to phis. It spares a
// search among predecessors, of which there may be very many.
type edgeIndex struct {
	order []dag.BlockID
	first []int32 // by dag.BlockID: 1 + an index into edges, or zero
	edges []phiEdge
}

type phiEdge struct {
	to        dag.BlockID
	predIndex int32
	next      int32
}

// makeBlocks copies the control flow and makes the phis, whose inputs are filled in later.
func (s *Selector) makeBlocks() []dag.BlockID {
	g, f, e := s.g, s.f, &s.edges
	s.blocks = grow.Zeroed(s.blocks, len(g.Blocks))
	grow.Reserve(&f.Blocks, 2*len(g.Blocks)) // splitting edges adds more
	e.order = e.order[:0]
	e.edges = e.edges[:0]
	e.first = grow.Zeroed(e.first, len(g.Blocks))
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		s.blocks[b] = f.NewBlock()
		e.order = append(e.order, b)
		f.Order = append(f.Order, s.blocks[b])
	}
	for _, b := range e.order {
		from, to := &g.Blocks[b], &f.Blocks[s.blocks[b]]
		to.Label = from.Label
		to.Guessed = from.Guessed
		to.Weights = from.Weights[:len(from.Weights):len(from.Weights)]
		to.Preds = s.translate(from.Preds)
		to.Succs = s.translate(from.Succs)
		if last := g.Last(b); g.Code(last) == op.IndirectBr {
			to.Table = int32(g.Nodes[last].Aux)
		} else if g.Code(last) == op.Br {
			to.JumpPos = g.Nodes[last].Pos
		}
		s.makePhis(b)
	}
	f.JumpTables = append(f.JumpTables, make([]mir.JumpTable, len(g.JumpTables))...)
	for _, b := range f.Order {
		if i := f.Blocks[b].Table - 1; i >= 0 {
			f.JumpTables[i] = mir.JumpTable{Symbol: g.JumpTables[i].Symbol, Targets: s.translate(g.JumpTables[i].Targets)}
		}
	}
	f.UsesFramePointer = g.Function.KeepFramePointer
	return e.order
}

func (s *Selector) translate(from []dag.BlockID) []mir.BlockID {
	to := s.f.NewEdges(len(from))
	for i, b := range from {
		to[i] = s.blocks[b]
	}
	return to
}

func (s *Selector) makePhis(b dag.BlockID) {
	g := s.g
	e := &s.edges
	block := &s.f.Blocks[s.blocks[b]]
	for v := g.First(b); g.Code(v) == op.Phi; v = g.Nodes[v].Next {
		class := s.classOf(g.Type(v))
		s.operands = append(s.operands[:0], mir.RegOperand(mir.Def, s.regOf(v), class))
		for _, a := range g.Args(v) {
			s.nodes[a].carried = true
		}
		for range block.Preds {
			s.operands = append(s.operands, mir.RegOperand(mir.Use, 0, class))
		}
		s.f.Append(block, s.f.NewInst(mir.Phi, s.operands...))
	}
	if len(block.Insts) > 0 {
		for i, pred := range g.Blocks[b].Preds {
			e.edges = append(e.edges, phiEdge{b, int32(i), e.first[pred]})
			e.first[pred] = int32(len(e.edges))
		}
	}
}

// setPhiInputs gives the phis of b's successors their inputs from b.
func (s *Selector) setPhiInputs(b dag.BlockID) {
	g := s.g
	for at := s.edges.first[b]; at != 0; at = s.edges.edges[at-1].next {
		edge := s.edges.edges[at-1]
		phis := s.f.Blocks[s.blocks[edge.to]].Insts
		for i, v := 0, g.First(edge.to); g.Code(v) == op.Phi; i, v = i+1, g.Nodes[v].Next {
			input := s.regOf(g.Arg(v, int(edge.predIndex)))
			s.f.OperandsOf(&phis[i])[1+edge.predIndex].ID = int32(input)
		}
	}
}
