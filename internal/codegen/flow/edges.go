package flow

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// mergeBlocks joins each block to its only predecessor if that has no other way to go.
// It leaves redirect at 1 + the block that has taken one in, as the entry does that too.
func (p *Flow) mergeBlocks() {
	f := p.f
	merged := false
	for _, id := range f.Order {
		b := &f.Blocks[id]
		if len(b.Preds) == 1 {
			phisToCopies(b.Insts)
		}
		for len(b.Succs) == 1 && len(f.Blocks[b.Succs[0]].Preds) == 1 {
			next := &f.Blocks[b.Succs[0]]
			if next.Label != 0 || f.Terminator(b) != nil {
				break
			}
			merged = true
			p.blocks[b.Succs[0]].redirect = id + 1
			p.blocks[b.Succs[0]].offset = int32(len(b.Insts))
			phisToCopies(next.Insts)
			b.Calls = b.Calls || next.Calls
			f.Append(b, next.Insts...)
			b.Succs = next.Succs
			b.Weights = next.Weights
			b.Guessed = next.Guessed
			b.JumpPos = next.JumpPos
			b.Table = next.Table
			*next = mir.Block{}
		}
	}
	if !merged {
		return
	}
	kept := f.Order[:0]
	for _, id := range f.Order {
		if p.blocks[id].redirect != 0 {
			continue
		}
		kept = append(kept, id)
		preds := f.Blocks[id].Preds
		for i, pred := range preds {
			if into := p.blocks[pred].redirect; into != 0 {
				preds[i] = into - 1
			}
		}
	}
	f.Order = kept
	for i := range f.Constants {
		c := &f.Constants[i]
		if from := &p.blocks[c.Block]; from.redirect != 0 {
			c.Block = from.redirect - 1
			c.Index += from.offset
		}
	}
}

func phisToCopies(insts []mir.Inst) {
	for i := 0; i < len(insts) && (insts[i].Op == mir.Phi || insts[i].Op == mir.Nop); i++ {
		if insts[i].Op == mir.Phi {
			insts[i].Op = mir.Copy
		}
	}
}

// split is a block that was put on an edge. Those from one source form a list.
type split struct {
	to   mir.BlockID
	next int32       // like block.firstSplit
	loop mir.BlockID // the header of the innermost loop around it
}

// splitOf returns nil for a block that splits no edge.
func (p *Flow) splitOf(id mir.BlockID) *split {
	if i := uint(int(id) - len(p.blocks)); i < uint(len(p.splits)) {
		return &p.splits[i]
	}
	return nil
}

// splitEdges splits the critical edges: those from a terminator to a join. It visits the
// joins first and the sources afterwards, so that it never searches a list of edges.
func (p *Flow) splitEdges() {
	f, blocks := p.f, p.blocks
	p.splits = p.splits[:0]
	for _, id := range f.Order {
		preds := f.Blocks[id].Preds
		if len(preds) < 2 {
			continue
		}
		for i, pred := range preds {
			if source := &blocks[pred]; source.hasTerminator {
				preds[i] = p.newSplit(pred, id)
			}
		}
	}
	for _, id := range f.Order {
		if blocks[id].firstSplit == 0 {
			continue
		}
		b := &f.Blocks[id]
		for _, s := range b.Succs {
			blocks[s].redirect = s
		}
		for i := blocks[id].firstSplit; i != 0; i = p.splits[i-1].next {
			blocks[p.splits[i-1].to].redirect = p.middleOf(i)
		}
		p.redirect(b.Succs)
		if b.Table != 0 {
			p.redirect(f.JumpTables[b.Table-1].Targets)
		}
	}
}

func (p *Flow) newSplit(from, to mir.BlockID) mir.BlockID {
	source := &p.blocks[from]
	p.splits = append(p.splits, split{to: to, next: source.firstSplit})
	source.firstSplit = int32(len(p.splits))
	ends := p.f.NewEdges(2)
	ends[0], ends[1] = from, to
	id := p.f.NewBlock()
	b := &p.f.Blocks[id]
	b.Preds = ends[:1:1]
	b.Succs = ends[1:]
	return id
}

func (p *Flow) redirect(targets []mir.BlockID) {
	for i, s := range targets {
		targets[i] = p.blocks[s].redirect
	}
}

func (p *Flow) hasTerminatorWithResult() bool {
	f := p.f
	return slices.ContainsFunc(f.Order, func(id mir.BlockID) bool {
		if !p.blocks[id].hasTerminator {
			return false
		}
		last := f.Terminator(&f.Blocks[id])
		return last.Count > 0 && f.Operands[last.First].IsDef()
	})
}

// keepOrder leaves the blocks in their order, and puts those that split edges after their sources.
func (p *Flow) keepOrder() {
	f := p.f
	p.work = append(p.work[:0], f.Order...)
	f.Order = grow.Room(f.Order[:0], len(f.Blocks))
	for _, id := range p.work {
		f.Order = append(f.Order, id)
		for i := p.blocks[id].firstSplit; i != 0; i = p.splits[i-1].next {
			f.Order = append(f.Order, p.middleOf(i))
		}
	}
	for i := range f.Blocks {
		f.Blocks[i].Frequency = 1
	}
}

// middleOf returns the block of a split, which is counted from one.
func (p *Flow) middleOf(split int32) mir.BlockID {
	return mir.BlockID(len(p.blocks)) + mir.BlockID(split-1)
}
