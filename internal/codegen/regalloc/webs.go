package regalloc

// A web is a set of values that are never live together, and between which copies
// would be needed. They share a plan and a spill slot. Each web grows from a seed,
// the hottest phis first, along its strongest affinities.

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// webID indexes coalescer.webs. Zero is none.
type webID int32

type web struct {
	suits                regSet
	members              valueID // a list through nextMember, ending in -1
	firstPiece, endPiece int32
	spill                int32 // 1 + an index into spiller.spills, or zero
	// claims is a list of its claims in the block being walked, or in an earlier one.
	claims int32
	// unit is the first register that the plan gave it.
	unit unit
	bank uint8
	// planned webs leave their block or cross a call.
	planned bool
}

type coalescer struct {
	webs     []web
	seeds    []ranked
	frontier []ranked // a heap
	// sibling links the pieces that the growing web has in one block. It is indexed from the web's first piece.
	sibling []int32
}

// ranked orders numbers by a weight, heaviest first, and then by themselves.
type ranked uint64

func rank(weight float32, id int32) ranked {
	return ranked(^math.Float32bits(weight))<<32 | ranked(uint32(id))
}

func (r ranked) id() int32 { return int32(uint32(r)) }

// maxRefusals bounds how often a value's live range is compared with a web's.
const maxRefusals = 4

func (a *Allocator) buildWebs() {
	a.webs = append(grow.Zeroed(a.webs, len(a.defined)+1)[:0], web{})
	a.seeds = a.seeds[:0]
	for _, id := range a.defined {
		if v := &a.values[id]; v.isPhi {
			a.seeds = append(a.seeds, rank(a.blocks[v.block].frequency, int32(id)))
		}
	}
	slices.Sort(a.seeds)
	for _, seed := range a.seeds {
		a.growWeb(valueID(seed.id()))
	}
	for _, id := range a.defined {
		a.growWeb(id)
	}
}

func (a *Allocator) growWeb(seed valueID) {
	v := &a.values[seed]
	if v.web != 0 {
		return
	}
	v.web = webID(len(a.webs))
	v.nextMember = -1
	a.webs = append(a.webs, web{suits: v.suits, members: seed, firstPiece: v.firstPiece, endPiece: v.endPiece, unit: noUnit, bank: a.bankOf[v.class]})
	if v.affinities == 0 || !a.mayShare(v) {
		return
	}
	a.offerNeighbors(v)
	if len(a.frontier) == 0 && !v.isPhi {
		return
	}
	w := &a.webs[v.web]
	w.firstPiece = int32(len(a.pieces))
	a.sibling = a.sibling[:0]
	a.addPieces(w, v)
	for len(a.frontier) > 0 {
		id := valueID(a.popFrontier().id())
		other := &a.values[id]
		if other.web != 0 || other.refusals == maxRefusals {
			continue
		}
		if other.class != v.class || other.suits&w.suits == 0 || !a.mayShare(other) || a.overlaps(w, other) {
			other.refusals++
			continue
		}
		other.web = v.web
		other.nextMember = w.members
		w.members = id
		w.suits &= other.suits
		a.addPieces(w, other)
		a.offerNeighbors(other)
	}
	a.connectPhis(w)
	// Drop the pieces that merged into others.
	kept := slices.DeleteFunc(a.pieces[w.firstPiece:], func(p piece) bool {
		a.blocks[p.block].piece = 0
		return p.from == 0
	})
	w.endPiece = w.firstPiece + int32(len(kept))
	a.pieces = a.pieces[:w.endPiece]
}

// mayShare reports whether other values may use the slot of v while it is dead.
// It may come alive again if it lives through a call that returns twice.
func (a *Allocator) mayShare(v *value) bool {
	if v.roaming {
		return false
	}
	if len(a.resumptions) == 0 {
		return true
	}
	return !slices.ContainsFunc(a.pieces[v.firstPiece:v.endPiece], func(p piece) bool {
		i, _ := slices.BinarySearch(a.resumptions, p.from)
		return i < len(a.resumptions) && a.resumptions[i] < p.to
	})
}

func (a *Allocator) offerNeighbors(v *value) {
	for i := v.affinities; i != 0; i = a.affinities[i].next {
		if wish := &a.affinities[i]; wish.other >= 0 && a.values[wish.other].web == 0 {
			a.pushFrontier(rank(wish.weight, int32(wish.other)))
		}
	}
}

func (a *Allocator) pushFrontier(r ranked) {
	heap := append(a.frontier, r)
	for i := len(heap) - 1; i > 0 && heap[i] < heap[(i-1)/2]; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
	a.frontier = heap
}

func (a *Allocator) popFrontier() ranked {
	top := a.frontier[0]
	n := len(a.frontier) - 1
	a.frontier[0] = a.frontier[n]
	heap := a.frontier[:n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && heap[child+1] < heap[child] {
			child++
		}
		if heap[i] <= heap[child] {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	a.frontier = heap
	return top
}

// overlaps reports whether v is live anywhere that the growing web is. A block
// has few of the web's pieces, since those that a tie joins merge.
func (a *Allocator) overlaps(w *web, v *value) bool {
	for i := v.firstPiece; i < v.endPiece; i++ {
		p := &a.pieces[i]
		for j := a.blocks[p.block].piece; j >= w.firstPiece; j = a.sibling[j-w.firstPiece] {
			if q := &a.pieces[j]; p.from <= q.to && q.from <= p.to {
				return true
			}
		}
	}
	return false
}

func (a *Allocator) addPieces(w *web, v *value) {
	for i := v.firstPiece; i < v.endPiece; i++ {
		p := a.pieces[i]
		b := &a.blocks[p.block]
		for link := &b.piece; *link >= w.firstPiece; {
			q := &a.pieces[*link]
			next := &a.sibling[*link-w.firstPiece]
			switch {
			case q.to+1 == p.from:
				p = concatenate(q, &p)
			case p.to+1 == q.from:
				p = concatenate(&p, q)
			default:
				link = next
				continue
			}
			q.from, *link = 0, *next
		}
		a.sibling = append(grow.Room(a.sibling, 1), b.piece)
		b.piece = int32(len(a.pieces))
		a.pieces = append(grow.Room(a.pieces, 1), p)
	}
}

func concatenate(p, q *piece) piece {
	joined := *p
	joined.to = q.to
	joined.last = max(p.last, q.last)
	joined.leaving = q.leaving
	joined.reloads = min(p.reloads+q.reloads, 1<<10)
	joined.flags |= q.flags
	if p.first == 0 {
		joined.first = q.first
	}
	return joined
}

// connectPhis lets the pieces that feed the web's own phis live on into those.
func (a *Allocator) connectPhis(w *web) {
	for id := w.members; id >= 0; id = a.values[id].nextMember {
		phi := &a.values[id]
		if !phi.isPhi {
			continue
		}
		for _, pred := range a.f.Blocks[phi.block].Preds {
			if b := &a.blocks[pred]; a.values[a.phiInput(phi, b)].web == phi.web {
				a.lastPiece(w, pred).flags |= liveOut
			}
		}
	}
}

// lastPiece returns the growing web's piece that reaches the end of a block.
func (a *Allocator) lastPiece(w *web, id mir.BlockID) *piece {
	i := a.blocks[id].piece
	for a.pieces[i].to != a.blocks[id].end {
		i = a.sibling[i-w.firstPiece]
	}
	return &a.pieces[i]
}

func (a *Allocator) piecesOf(w *web) []piece { return a.pieces[w.firstPiece:w.endPiece] }
