package flow

// Loops are found as Havlak does. A header is a block to which an edge goes back in a
// depth-first search, and its loop holds those of its descendants that reach such an edge.
// Inner loops come first and collapse into their headers. An irreducible loop is also
// entered from the side; as Ramalingam showed, the work stays nearly linear if each edge is
// ignored until the nearest common ancestor of its ends has its turn.
//
//	a → b → c → d      with back edges c→b and d→a
//
// Here b has its turn before a, and absorbs c. Then a absorbs d, and from there b, which stands for both.

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

type searchState uint8

const (
	unseen searchState = iota
	entered
	left
)

// search visits the blocks depth first, and files each edge under the block at whose turn it counts.
func (p *Flow) search() {
	count := len(p.blocks)
	p.edges = append(grow.Room(p.edges[:0], 2*count), edge{})
	p.preorder = grow.Room(p.preorder[:0], count)
	p.postorder = grow.Room(p.postorder[:0], count)
	p.enter(0, none)
	for id := mir.BlockID(0); ; {
		b := &p.blocks[id]
		succs := p.f.Blocks[id].Succs
		if int(b.visited) == len(succs) {
			p.postorder = append(p.postorder, id)
			if id == 0 {
				return
			}
			b.state = left
			b.open = b.parent
			id = b.parent
			continue
		}
		// What is visited first ends up last, so begin with the less likely way.
		i := int32(len(succs)) - 1 - b.visited
		if len(succs) == 2 && p.edges[b.firstEdge].probability < p.edges[b.firstEdge+1].probability {
			i = b.visited
		}
		b.visited++
		e := b.firstEdge + i
		s := succs[i]
		switch p.blocks[s].state {
		case unseen:
			p.link(&b.spanned, e)
			p.enter(s, id)
			id = s
		case entered:
			p.link(&p.blocks[s].back, e)
		case left:
			p.link(&p.blocks[p.nearestOpen(s)].spanned, e)
		}
	}
}

func (p *Flow) enter(id, parent mir.BlockID) {
	b := &p.blocks[id]
	b.state = entered
	b.parent = parent
	b.open = id
	b.outermost = id
	b.firstEdge = int32(len(p.edges))
	b.size = 1
	b.trips = 1
	p.preorder = append(p.preorder, id)
	for i, s := range p.f.Blocks[id].Succs {
		p.edges = append(p.edges, edge{from: id, to: s, probability: p.likelihood(id, i)})
	}
}

func (p *Flow) link(list *int32, e int32) {
	p.edges[e].next = *list
	*list = e
}

func (p *Flow) nearestOpen(id mir.BlockID) mir.BlockID {
	for b := &p.blocks[id]; b.open != id; b = &p.blocks[id] {
		b.open = p.blocks[b.open].open
		id = b.open
	}
	return id
}

func (p *Flow) outermost(id mir.BlockID) mir.BlockID {
	for b := &p.blocks[id]; b.outermost != id; b = &p.blocks[id] {
		b.outermost = p.blocks[b.outermost].outermost
		id = b.outermost
	}
	return id
}

func (p *Flow) findLoops() {
	p.loops = p.loops[:0]
	for i := len(p.preorder) - 1; i >= 0; i-- {
		id := p.preorder[i]
		b := &p.blocks[id]
		for e := b.spanned; e != 0; {
			edge := &p.edges[e]
			next := edge.next
			edge.to = p.outermost(edge.to)
			p.link(&p.blocks[edge.to].entering, e)
			e = next
		}
		if b.back == 0 {
			continue
		}
		p.loops = append(p.loops, id)
		b.height = 1
		p.work = p.work[:0]
		p.absorb(id, b.back)
		for k := 0; k < len(p.work); k++ {
			p.absorb(id, p.blocks[p.work[k]].entering)
		}
	}
}

// absorb adds the sources of a list of edges to a loop, and queues those that are new to it.
func (p *Flow) absorb(header mir.BlockID, list int32) {
	h := &p.blocks[header]
	for e := list; e != 0; e = p.edges[e].next {
		if id := p.outermost(p.edges[e].from); id != header {
			b := &p.blocks[id]
			b.outermost = header
			b.loop = header
			h.size += b.size
			h.height = max(h.height, b.height+1)
			p.work = append(p.work, id)
		}
	}
}

// order puts the blocks in reverse postorder, except that a header reserves room for its whole loop.
func (p *Flow) order() {
	f := p.f
	f.Order = grow.Zeroed(f.Order, len(p.postorder))
	for i := len(p.postorder) - 1; i >= 0; i-- {
		id := p.postorder[i]
		b := &p.blocks[id]
		out := &f.Blocks[id]
		around := &p.blocks[b.loop]
		b.position = around.next
		around.next += b.size
		f.Order[b.position] = id
		out.Header = b.loop
		out.Depth = 0
		if b.loop != none {
			out.Depth = f.Blocks[b.loop].Depth
		}
		if b.height > 0 {
			b.next = b.position + 1
			out.Header = id
			out.Depth++
		}
	}
}

// inLoop reports whether a block is in the loop of a header, or in one inside it.
func (p *Flow) inLoop(header, id mir.BlockID) bool {
	h := &p.blocks[header]
	return uint32(p.blocks[id].position-h.position) < uint32(h.size)
}

// body returns the blocks of a loop, its header first.
func (p *Flow) body(header mir.BlockID) []mir.BlockID {
	h := &p.blocks[header]
	return p.f.Order[h.position : h.position+h.size]
}
