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
	"slices"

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
func (p *Flow) search() (hasLoops bool) {
	blocks := p.blocks
	p.edges = append(grow.Room(p.edges[:0], 2*len(blocks)), edge{})
	p.preorder = grow.Room(p.preorder[:0], len(blocks))
	p.postorder = grow.Room(p.postorder[:0], len(p.f.Blocks))
	p.enter(0, none)
	for id := mir.BlockID(0); ; {
		b := &blocks[id]
		var e int32
		if b.unvisited == 0 {
			p.postorder = append(p.postorder, id)
			if id == 0 {
				return hasLoops
			}
			b.state = left
			b.open = b.parent
			id = b.parent
			b = &blocks[id]
			e = p.nextEdge(b)
			p.link(&b.spanned, e)
		} else {
			e = p.nextEdge(b)
			switch s := p.edges[e].to; blocks[s].state {
			case unseen:
				p.enter(s, id)
				id = s
				continue
			case entered:
				p.link(&blocks[s].back, e)
				hasLoops = true
			case left:
				p.link(&blocks[p.nearestOpen(s)].spanned, e)
			}
		}
		b.unvisited--
		if middle := p.edges[e].middle; middle != none {
			p.postorder = append(p.postorder, middle)
		}
	}
}

// nextEdge returns the edge that the search takes from b. What is visited first ends up last, so it begins with the less likely way.
func (p *Flow) nextEdge(b *block) int32 {
	if b.isFirstRarer {
		return b.endEdge - b.unvisited
	}
	return b.firstEdge + b.unvisited - 1
}

func (p *Flow) enter(id, parent mir.BlockID) {
	b, from := &p.blocks[id], &p.f.Blocks[id]
	b.state = entered
	b.parent = parent
	b.open = id
	b.outermost = id
	b.size = 1
	b.trips = 1
	p.preorder = append(p.preorder, id)
	first := len(p.edges)
	grow.Reserve(&p.edges, len(from.Succs))
	p.edges = p.edges[:first+len(from.Succs)]
	b.firstEdge = int32(first)
	b.endEdge = int32(len(p.edges))
	b.unvisited = int32(len(from.Succs))
	edges := p.edges[first:]
	for i, s := range from.Succs {
		e := &edges[i]
		e.from = id
		e.to = s
		e.middle = none
		e.probability = 1
		if split := p.splitOf(s); split != nil {
			e.to = split.to
			e.middle = s
		}
	}
	if len(edges) > 1 {
		p.guessOdds(from, edges)
		b.isFirstRarer = len(edges) == 2 && edges[0].probability < edges[1].probability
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
	for i := len(p.preorder) - 1; i >= 0; i-- {
		id := p.preorder[i]
		b := &p.blocks[id]
		for e := b.spanned; e != 0; {
			edge := &p.edges[e]
			next := edge.next
			if header := p.outermost(edge.to); header != edge.to {
				edge.to = header
				p.isIrreducible = true
			}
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

// absorb adds a list of edges and their sources to a loop, and queues the sources that are new to it.
func (p *Flow) absorb(header mir.BlockID, list int32) {
	h := &p.blocks[header]
	for e := list; e != 0; e = p.edges[e].next {
		if split := p.splitOf(p.edges[e].middle); split != nil {
			split.loop = header
			h.size++
		}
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
	f, blocks := p.f, p.blocks
	f.Order = grow.Room(f.Order[:0], len(p.postorder))[:len(p.postorder)]
	for _, id := range slices.Backward(p.postorder) {
		out := &f.Blocks[id]
		if split := p.splitOf(id); split != nil {
			around := &blocks[split.loop]
			f.Order[around.next] = id
			around.next++
			out.Header = split.loop
			out.Depth = f.Blocks[split.loop].Depth
			continue
		}
		b := &blocks[id]
		around := &blocks[b.loop]
		b.position = around.next
		around.next += b.size
		f.Order[b.position] = id
		out.Header = b.loop
		out.Depth = f.Blocks[b.loop].Depth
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
