package simt

// The wave goes through the blocks in one order. Each loop is a run of it that starts with its header,
// right after its one preheader, and ends with its one latch. All other edges go forward, and the one
// block that returns is last:
//
//	entry  preheader [header  preheader [header  body  latch]  latch]  exit

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// block is a place in the order. Places are indices into control.blocks, and the entry's, zero, stands for none.
type block struct {
	id dag.BlockID
	// loop is the header of the innermost loop that holds the block. Of a header,
	// outer is that of the loop around its own, and last is the end of its own.
	loop, outer, last int
	depth             int
	flow
}

func (b *block) isHeader(at int) bool { return at != 0 && b.loop == at }

func (p *Passes) orderBlocks() {
	g := p.g
	g.Reorder()
	exit := p.joinExits()
	headers := p.findHeaders()
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		for v := g.First(b); len(g.Blocks[b].Preds) == 1 && g.Code(v) == op.Phi; v = g.First(b) {
			g.Replace(v, g.Arg(v, 0))
		}
	}
	for _, h := range headers {
		p.addPreheaderAndLatch(h)
	}
	g.Reorder()
	p.nest(headers, exit)
}

func (p *Passes) number() {
	p.place = grow.Zeroed(p.place, len(p.g.Blocks))
	at := 0
	for b := p.g.Entry; b != 0; b = p.g.Blocks[b].Next {
		p.place[b] = at
		at++
	}
}

// joinExits sends all lanes to one return, since the wave can only leave as a whole. It returns that block, if any.
func (p *Passes) joinExits() dag.BlockID {
	g := p.g
	var ends []dag.Value
	var ret dag.Value
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		if last := g.Last(b); g.Code(last) == op.Ret {
			ends = append(ends, last)
			ret = last
		} else if g.Code(last) == op.Unreachable {
			ends = append(ends, last)
		}
	}
	switch len(ends) {
	case 0:
		return 0
	case 1:
		return g.Nodes[ends[0]].Block
	}
	exit := g.NewBlock(0)
	g.AtEnd(exit)
	if ret == 0 {
		g.Op(op.Unreachable, prim.Void)
	} else {
		results := slices.Clone(g.Args(ret))
		for i, result := range results {
			p.values = p.values[:0]
			for _, end := range ends {
				if g.Code(end) == op.Ret {
					p.values = append(p.values, g.Arg(end, i))
				} else if g.Code(result) == op.Incoming { // the return address stays scalar
					p.values = append(p.values, result)
				} else {
					p.values = append(p.values, g.Undef(g.Type(result)))
				}
			}
			results[i] = p.phiOf(p.values)
		}
		g.Make(op.Ret, prim.Void, 0, g.Nodes[ret].Aux, results...)
	}
	for _, end := range ends {
		p.at(end)
		g.Op(op.Br, prim.Void)
		g.AddEdge(g.Nodes[end].Block, exit)
		g.Remove(end)
	}
	return exit
}

// phiOf builds a phi, unless it has no choice.
func (p *Passes) phiOf(values []dag.Value) dag.Value {
	if !slices.ContainsFunc(values, func(v dag.Value) bool { return v != values[0] }) {
		return values[0]
	}
	return p.g.Make(op.Phi, p.g.Type(values[0]), 0, 0, values...)
}

// addPreheaderAndLatch gives a header two new predecessors in place of its own: one from outside its loop, and one from within.
func (p *Passes) addPreheaderAndLatch(header dag.BlockID) {
	g := p.g
	preds := slices.Clone(g.Blocks[header].Preds)
	sides := [2]dag.BlockID{g.NewBlock(0), g.NewBlock(0)}
	side := func(pred dag.BlockID) int {
		if p.place[pred] >= p.place[header] {
			return 1
		}
		return 0
	}
	for v := g.First(header); g.Code(v) == op.Phi; v = g.Nodes[v].Next {
		var joined [2]dag.Value
		for k, b := range sides {
			p.values = p.values[:0]
			for i, pred := range preds {
				if side(pred) == k {
					p.values = append(p.values, g.Arg(v, i))
				}
			}
			g.AtEnd(b)
			joined[k] = p.phiOf(p.values)
		}
		g.SetArgs(v, joined[:]...)
	}
	g.Blocks[header].Preds = g.Blocks[header].Preds[:0]
	for _, pred := range preds {
		b := sides[side(pred)]
		succs := g.Blocks[pred].Succs
		succs[slices.Index(succs, header)] = b
		g.Blocks[b].Preds = append(g.Blocks[b].Preds, pred)
	}
	for _, b := range sides {
		g.AtEnd(b)
		g.Op(op.Br, prim.Void)
		g.AddEdge(b, header)
	}
}

// nest finds each loop's blocks, inner loops first, and then places blocks in reverse postorder, where a header reserves room for its loop.
func (p *Passes) nest(headers []dag.BlockID, exit dag.BlockID) {
	g := p.g
	type member struct {
		// around is the innermost loop that holds it, other than its own, and outermost leads to the largest one found so far.
		around, outermost dag.BlockID
		size, next        int
	}
	members := make([]member, len(g.Blocks))
	outermost := func(b dag.BlockID) dag.BlockID {
		for members[b].outermost != 0 {
			if further := members[members[b].outermost].outermost; further != 0 {
				members[b].outermost = further
			}
			b = members[b].outermost
		}
		return b
	}
	var work []dag.BlockID
	for _, h := range slices.Backward(headers) {
		for work = append(work[:0], g.Blocks[h].Preds[1]); len(work) > 0; {
			b := outermost(work[len(work)-1])
			work = work[:len(work)-1]
			if b != h {
				members[b].around = h
				members[b].outermost = h
				members[h].size += 1 + members[b].size
				work = append(work, g.Blocks[b].Preds...)
			}
		}
	}
	count := 0
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		count++
	}
	p.blocks = grow.Zeroed(p.blocks, count)
	p.place = grow.Zeroed(p.place, len(g.Blocks))
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		m := &members[b]
		around := &members[members[b].around]
		at := count - 1
		if b != exit {
			at = around.next
			around.next += 1 + m.size
		}
		loop := p.place[m.around]
		p.place[b] = at
		p.blocks[at] = block{id: b, loop: loop, depth: p.blocks[loop].depth}
		if m.size > 0 {
			m.next = at + 1
			p.blocks[at] = block{id: b, loop: at, outer: loop, last: at + m.size, depth: p.blocks[loop].depth + 1}
		}
	}
	for at, b := range p.blocks {
		g.Blocks[b.id].Next = 0
		if at > 0 {
			g.Blocks[p.blocks[at-1].id].Next = b.id
		}
	}
}

// outsideLoops returns the last place up to from that is in no loop which ends before to.
func (p *Passes) outsideLoops(from, to int) int {
	for loop := p.blocks[from].loop; loop != 0 && p.blocks[loop].last < to; loop = p.blocks[loop].outer {
		from = p.place[p.g.Blocks[p.blocks[loop].id].Preds[0]]
	}
	return from
}
