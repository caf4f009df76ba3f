package simt

// An irreducible loop, which has several entries, gets a new header. Every edge to an entry goes there
// instead, with the entry's number, and the header passes each lane on:
//
//	start: goto a or b        start: goto h(0) or h(1)
//	a: goto b            =>   h(n): if n == 0 goto a else b
//	b: goto a or end          a: goto h(1)
//	                          b: goto h(0) or end
//
// Nothing within the loop dominated an entry, so only the entries' phis have to move.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// maxRepairEffort bounds the blocks that are searched, and the operands that are added, for all such loops of a function.
const maxRepairEffort = 1 << 22

// findHeaders returns the blocks to which an edge goes back, outer ones first, once each dominates its loop.
func (p *Passes) findHeaders() (headers []dag.BlockID) {
	g := p.g
	for effort := 0; ; {
		g.Reorder()
		p.number()
		p.dominators.Compute(len(g.Blocks), g.Entry,
			func(b dag.BlockID) []dag.BlockID { return g.Blocks[b].Preds }, func(b dag.BlockID) []dag.BlockID { return g.Blocks[b].Succs })
		headers = headers[:0]
		b := g.Entry
		for ; b != 0; b = g.Blocks[b].Next {
			goesBack := func(pred dag.BlockID) bool { return p.place[pred] >= p.place[b] }
			if slices.ContainsFunc(g.Blocks[b].Preds, func(pred dag.BlockID) bool { return goesBack(pred) && !p.dominators.Dominates(b, pred) }) {
				break
			}
			if slices.ContainsFunc(g.Blocks[b].Preds, goesBack) {
				headers = append(headers, b)
			}
		}
		if b == 0 {
			return headers
		}
		entries := p.entriesOf(b)
		edges := 0
		phis := 0
		for _, entry := range entries {
			edges += len(g.Blocks[entry].Preds)
			for v := g.First(entry); g.Code(v) == op.Phi; v = g.Nodes[v].Next {
				phis++
			}
		}
		effort += len(g.Blocks) + edges*phis
		if effort > maxRepairEffort {
			p.refuse("a function with so many ways into its loops")
		}
		p.joinEntries(entries, edges)
	}
}

// entriesOf returns the blocks at which the loop that starts at first is entered.
func (p *Passes) entriesOf(first dag.BlockID) (entries []dag.BlockID) {
	g := p.g
	flood := func(next func(b *dag.Block) []dag.BlockID) []bool {
		reached := make([]bool, len(g.Blocks))
		for work := []dag.BlockID{first}; len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if !reached[b] && p.place[b] >= p.place[first] {
				reached[b] = true
				work = append(work, next(&g.Blocks[b])...)
			}
		}
		return reached
	}
	after := flood(func(b *dag.Block) []dag.BlockID { return b.Succs })
	before := flood(func(b *dag.Block) []dag.BlockID { return b.Preds })
	isOutside := func(b dag.BlockID) bool { return !after[b] || !before[b] }
	for b := first; b != 0; b = g.Blocks[b].Next {
		if !isOutside(b) && slices.ContainsFunc(g.Blocks[b].Preds, isOutside) {
			entries = append(entries, b)
		}
	}
	return entries
}

func (p *Passes) joinEntries(entries []dag.BlockID, edges int) {
	g := p.g
	header := g.NewBlock(0)
	var numbers []dag.Value
	for i, entry := range entries {
		first := len(numbers)
		preds := g.Blocks[entry].Preds
		for _, pred := range preds {
			// A block of its own keeps apart two edges from one branch.
			b := g.NewBlock(0)
			g.Blocks[pred].Succs[slices.Index(g.Blocks[pred].Succs, entry)] = b
			g.Blocks[b].Preds = append(g.Blocks[b].Preds, pred)
			g.AtEnd(b)
			g.Op(op.Br, prim.Void)
			g.AddEdge(b, header)
			numbers = append(numbers, g.Int(prim.I32, int64(i)))
		}
		g.Blocks[entry].Preds = preds[:0]
		g.AtEnd(header)
		for v := g.First(entry); g.Code(v) == op.Phi; v = g.First(entry) {
			values := slices.Repeat([]dag.Value{g.Undef(g.Type(v))}, edges)
			copy(values[first:], g.Args(v))
			g.Replace(v, g.Make(op.Phi, g.Type(v), 0, 0, values...))
		}
	}
	number := g.Make(op.Phi, prim.I32, 0, 0, numbers...)
	b := header
	for i, entry := range entries[:len(entries)-1] {
		next := entries[len(entries)-1]
		if i < len(entries)-2 {
			next = g.NewBlock(0)
		}
		g.AtEnd(b)
		g.Op(op.Brcond, prim.Void, g.Op(op.Eq, prim.I1, number, g.Int(prim.I32, int64(i))))
		g.AddEdge(b, entry)
		g.AddEdge(b, next)
		b = next
	}
}
