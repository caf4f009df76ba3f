package isel

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
)

type blockState struct {
	id   mir.BlockID
	phis phiTable
	// firstEdge is 1 + the index of the first edge that leads from the block to phis, or zero.
	// The list spares a search among predecessors, of which there may be very many.
	firstEdge int32
	end       int32 // of its instructions in Selector.code, before that is turned round
}

// phiTable is where the operands of a block's phis lie, in rows of equal length.
type phiTable struct{ first, count, stride int32 }

// phiEdge is a column of a phiTable.
type phiEdge struct {
	inputs phiTable
	next   int32
}

// makeBlocks copies the control flow and makes the operands of phis.
func (s *Selector) makeBlocks() {
	g, f := s.g, s.f
	s.blocks = grow.Zeroed(s.blocks, len(g.Blocks))
	s.edges = s.edges[:0]
	order := grow.Room(s.order[:0], len(g.Blocks))
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		s.blocks[b].id = mir.BlockID(len(order))
		order = append(order, b)
	}
	s.order = order
	// Splitting edges adds more.
	f.Blocks = grow.Zeroed(grow.Room(f.Blocks, 2*len(order)), len(order))
	f.Order = grow.Room(f.Order, 2*len(order))[:len(order)]
	f.JumpTables = append(f.JumpTables, make([]mir.JumpTable, len(g.JumpTables))...)
	for id, b := range order {
		f.Order[id] = mir.BlockID(id)
		from, to := &g.Blocks[b], &f.Blocks[id]
		to.Label = from.Label
		to.Guessed = from.Guessed
		to.Weights = slices.Clip(from.Weights)
		preds := len(from.Preds)
		edges := f.NewEdges(preds + len(from.Succs))
		to.Preds = s.translate(edges[:preds:preds], from.Preds)
		to.Succs = s.translate(edges[preds:], from.Succs)
		head := &g.Nodes[from.Head]
		if last := &g.Nodes[head.Prev]; last.Op == op.Br {
			to.JumpPos = last.Pos
		} else if last.Op == op.IndirectBr && last.Aux != 0 {
			to.Table = int32(last.Aux)
			table := &g.JumpTables[to.Table-1]
			targets := s.translate(f.NewEdges(len(table.Targets)), table.Targets)
			f.JumpTables[to.Table-1] = mir.JumpTable{Symbol: table.Symbol, Targets: targets}
		}
		if g.Code(head.Next) == op.Phi {
			s.makePhis(b)
		}
	}
	s.endOfPhis = int32(len(f.Operands))
	f.UsesFramePointer = g.Function.KeepFramePointer
}

func (s *Selector) translate(to []mir.BlockID, from []dag.BlockID) []mir.BlockID {
	for i, b := range from {
		to[i] = s.blocks[b].id
	}
	return to
}

// makePhis gives each input its node for now, in place of a register.
func (s *Selector) makePhis(b dag.BlockID) {
	g, f := s.g, s.f
	preds := g.Blocks[b].Preds
	phis := phiTable{first: int32(len(f.Operands)), stride: int32(1 + len(preds))}
	for v := g.First(b); g.Code(v) == op.Phi; v = g.Nodes[v].Next {
		class := s.classOf(g.Type(v))
		r := s.newReg(class)
		s.nodes[v].reg = r
		s.reg(r).definer = mir.Phi
		args := g.Args(v)
		first := s.addOperands(1 + len(args))
		row := f.Operands[first:]
		row[0].Set(mir.Def, class, 0, int32(r), 0)
		for i, a := range args {
			s.marks[a] |= carried
			row[1+i].Set(mir.Use, class, 0, int32(a), 0)
		}
		phis.count++
	}
	s.blocks[b].phis = phis
	for _, pred := range preds {
		phis.first++
		s.edges = append(s.edges, phiEdge{phis, s.blocks[pred].firstEdge})
		s.blocks[pred].firstEdge = int32(len(s.edges))
	}
}

// setPhiInputs gives the phis of b's successors their inputs from b.
func (s *Selector) setPhiInputs(b dag.BlockID) {
	f := s.f
	for e := s.blocks[b].firstEdge; e != 0; e = s.edges[e-1].next {
		inputs := s.edges[e-1].inputs
		for i := range inputs.count {
			at := inputs.first + i*inputs.stride
			r := s.regOf(dag.Value(f.Operands[at].ID))
			f.Operands[at].ID = int32(r)
			s.addUse(r, at)
		}
	}
}

// endBlock adds the block's phis to its instructions.
func (s *Selector) endBlock(b dag.BlockID) {
	block := &s.blocks[b]
	for i := block.phis.count - 1; i >= 0; i-- {
		s.code = append(s.code, mir.Inst{})
		phi := &s.code[len(s.code)-1]
		phi.Op = mir.Phi
		phi.First = block.phis.first + i*block.phis.stride
		phi.Count = block.phis.stride
	}
	block.end = int32(len(s.code))
}

// fillBlocks gives each block its part of the code.
func (s *Selector) fillBlocks() {
	code, blocks := s.code, s.f.Blocks
	slices.Reverse(code)
	for _, b := range slices.Backward(s.order) {
		first := len(s.code) - int(s.blocks[b].end)
		blocks[s.blocks[b].id].Insts = slices.Clip(code[first:])
		code = code[:first]
	}
}
