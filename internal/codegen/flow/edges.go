package flow

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// mergeBlocks joins each block to its only predecessor if that has no other way to go.
func (p *Flow) mergeBlocks() {
	f := p.f
	// mergedInto holds 1 + the block, as the entry takes in others too.
	mergedInto := grow.Zeroed(p.redirect, len(f.Blocks))
	p.redirect = mergedInto
	for _, id := range f.Order {
		if b := &f.Blocks[id]; len(b.Preds) == 1 {
			for i := 0; i < len(b.Insts) && (b.Insts[i].Op == mir.Phi || b.Insts[i].Op == mir.Nop); i++ {
				if b.Insts[i].Op == mir.Phi {
					b.Insts[i].Op = mir.Copy
				}
			}
		}
	}
	kept := f.Order[:0]
	for _, id := range f.Order {
		if mergedInto[id] != 0 {
			continue
		}
		kept = append(kept, id)
		for b := &f.Blocks[id]; len(b.Succs) == 1 && f.Terminator(b) == nil; {
			next := &f.Blocks[b.Succs[0]]
			if len(next.Preds) != 1 || next.Label != 0 {
				break
			}
			mergedInto[b.Succs[0]] = id + 1
			b.Insts = append(b.Insts, next.Insts...)
			next.Insts = next.Insts[:0]
			// The blocks trade arrays, so that both can be used again.
			b.Succs, next.Succs = next.Succs, b.Succs
			next.Succs = next.Succs[:0]
			b.Weights, next.Weights = next.Weights, b.Weights
			next.Weights = next.Weights[:0]
			b.Guessed = next.Guessed
			b.JumpPos = next.JumpPos
			b.Table = next.Table
			next.Table = 0
			next.Preds = next.Preds[:0]
		}
	}
	if len(kept) == len(f.Order) {
		return
	}
	f.Order = kept
	for _, id := range kept {
		preds := f.Blocks[id].Preds
		for i, pred := range preds {
			if mergedInto[pred] != 0 {
				preds[i] = mergedInto[pred] - 1
			}
		}
	}
}

// split is a block that was put on an edge. Those from one source form a list.
type split struct {
	block mir.BlockID
	next  mir.BlockID // 1 + an index into Flow.splits
}

// splitEdges splits the critical edges: those from a terminator to a join. It visits the
// joins first and the sources afterwards, so that it never searches a list of edges.
func (p *Flow) splitEdges() {
	f := p.f
	most := 0
	for _, id := range f.Order {
		if count := len(f.Blocks[id].Preds); count > 1 {
			most += count
		}
	}
	f.Blocks = grow.Room(f.Blocks, most)
	p.blocks = grow.Room(p.blocks, most)
	p.splits = grow.Room(p.splits[:0], most)
	p.work = grow.Zeroed(p.work, len(f.Blocks))
	firstSplit := p.work
	for _, id := range f.Order {
		if len(f.Blocks[id].Preds) < 2 {
			continue
		}
		for i, pred := range f.Blocks[id].Preds {
			if source := &f.Blocks[pred]; len(source.Succs) == 1 && f.Terminator(source) == nil {
				continue
			}
			middle := f.NewBlock()
			b := &f.Blocks[middle]
			b.Preds = append(f.NewEdges(1)[:0], pred)
			b.Succs = append(f.NewEdges(1)[:0], id)
			f.Blocks[id].Preds[i] = middle
			p.blocks = append(p.blocks, block{deadEnd: p.blocks[id].deadEnd})
			p.splits = append(p.splits, split{middle, firstSplit[pred]})
			firstSplit[pred] = mir.BlockID(len(p.splits))
		}
	}
	for _, id := range f.Order {
		if firstSplit[id] == 0 {
			continue
		}
		b := &f.Blocks[id]
		for _, s := range b.Succs {
			p.redirect[s] = s
		}
		for i := firstSplit[id]; i != 0; i = p.splits[i-1].next {
			middle := p.splits[i-1].block
			p.redirect[f.Blocks[middle].Succs[0]] = middle
		}
		for i, s := range b.Succs {
			b.Succs[i] = p.redirect[s]
		}
		if b.Table != 0 {
			targets := f.JumpTables[b.Table-1].Targets
			for i, s := range targets {
				targets[i] = p.redirect[s]
			}
		}
	}
}
