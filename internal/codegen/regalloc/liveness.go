package regalloc

// Live ranges are found one value at a time, by going backward from its uses to its definition.

import (
	"cmp"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// piece is the part of a live range that lies in one block.
type piece struct {
	block    mir.BlockID
	from, to position // both included
	// first and last are where instructions read or write it, or zero.
	first, last position
	// entering and leaving are the values at its ends, which differ in a web.
	entering, leaving valueID
	// reloads counts the uses that a call parts from the use or definition before.
	reloads uint16
	flags   pieceFlags
}

type pieceFlags uint8

const (
	liveIn pieceFlags = 1 << iota // or defined by a phi
	liveOut
	// inherited pieces are those of a value outside the block that defines it.
	inherited
	feedsPhi
	defines
	// idle pieces are in a loop that hardly uses them.
	idle
	// settled pieces have a register, or need none.
	settled
)

func (p *piece) is(flags pieceFlags) bool { return p.flags&flags != 0 }

// liveValue says where a value that enters a block dies, or that it lives past the end.
type liveValue struct {
	value valueID
	end   position
}

type liveness struct {
	pieces []piece
	liveIn []liveValue
	// pieceLimit replaces the usual limit unless it is zero.
	pieceLimit int
}

// Many values that each live through many blocks would take quadratic time. Once a
// function has more pieces than its size allows, those with more than a few roam.
const (
	piecesPerPosition = 4
	piecesPerFunction = 1 << 18
	fewPieces         = 8
)

func (a *Allocator) findLiveRanges() {
	a.pieces = append(a.pieces[:0], piece{})
	budget := cmp.Or(a.pieceLimit, piecesPerFunction+piecesPerPosition*len(a.fixed))
	for _, id := range a.defined {
		v := &a.values[id]
		v.firstPiece = int32(len(a.pieces))
		a.addUsedPieces(id)
		if used := len(a.pieces); used > int(v.firstPiece)+1 {
			limit := used + max(budget, fewPieces)
			if a.endsBlock(v) {
				limit = int(never)
			}
			connected := (v.origin == computed || a.worthKeeping(v)) && a.connectPieces(id, limit)
			budget -= len(a.pieces) - used
			if !connected {
				a.roam(v, used)
			}
		}
		v.endPiece = int32(len(a.pieces))
		v.end = a.pieces[v.firstPiece].death()
	}
	a.listLiveValues()
}

func (p *piece) death() position {
	if p.is(liveOut) {
		return p.to + 1
	}
	return p.to
}

// endsBlock reports whether v comes from a jump, after which nothing can be put.
func (a *Allocator) endsBlock(v *value) bool {
	return a.f.Info(a.definition(v)).Is(target.Branches | target.Leaves)
}

// addUsedPieces adds a piece for the block that defines a value, and for each that uses it.
func (a *Allocator) addUsedPieces(id valueID) {
	v := &a.values[id]
	p := a.addPiece(id, v.block)
	p.from = v.def
	p.to = v.def | 1
	p.flags = 0
	a.blocks[v.block].endLive--
	if v.isPhi {
		p.flags = liveIn
	} else if v.origin == computed {
		p.first = v.def
		p.last = v.def | 1
		p.flags = defines
	}
	calls := v.calls
	for i := v.firstUse; i != 0; i = a.uses[i].next {
		u := &a.uses[i]
		if u.block != p.block {
			p = a.addPiece(id, u.block)
		}
		p.to = u.at
		if p.first != 0 && u.calls != calls && p.reloads < 1<<10 {
			p.reloads++
		}
		calls = u.calls
		if u.at == a.blocks[u.block].end {
			p.flags |= feedsPhi
			continue
		}
		p.last = u.at
		if p.first == 0 {
			p.first = u.at
		}
	}
}

func (a *Allocator) addPiece(id valueID, at mir.BlockID) *piece {
	b := &a.blocks[at]
	n := len(a.pieces)
	b.piece = int32(n)
	b.endLive++ // a count, so far
	a.pieces = grow.Room(a.pieces, 1)[:n+1]
	p := &a.pieces[n]
	*p = piece{}
	p.block = at
	p.from = b.start
	p.entering = id
	p.leaving = id
	p.flags = liveIn | inherited
	return p
}

// worthKeeping reports whether a value that can be made again is used more often than defined.
func (a *Allocator) worthKeeping(v *value) bool {
	var uses float32
	for _, p := range a.pieces[v.firstPiece:] {
		if p.first != 0 {
			uses += a.blocks[p.block].frequency
		}
	}
	return uses > 1.5*a.blocks[v.block].frequency
}

// connectPieces extends a value's pieces back to its definition, unless that makes more than limit in all.
func (a *Allocator) connectPieces(id valueID, limit int) bool {
	first := a.values[id].firstPiece
	for i := int(first) + 1; i < len(a.pieces); i++ {
		preds := a.f.Blocks[a.pieces[i].block].Preds
		if len(preds) == 0 {
			a.fail("the definition of virtual register %d does not dominate its uses", id)
		}
		for _, pred := range preds {
			b := &a.blocks[pred]
			if b.piece < first {
				if len(a.pieces) >= limit {
					return false
				}
				a.addPiece(id, pred)
			}
			p := &a.pieces[b.piece]
			p.to = b.end
			p.flags |= liveOut
		}
	}
	return true
}

// roam takes back the pieces from used on, which connected those of v that have uses.
func (a *Allocator) roam(v *value, used int) {
	for _, p := range a.pieces[used:] {
		a.blocks[p.block].piece = 0
		a.blocks[p.block].endLive--
	}
	a.pieces = a.pieces[:used]
	v.roaming = true
	for i := int(v.firstPiece); i < used; i++ {
		p := &a.pieces[i]
		p.flags &^= liveOut
		if !p.is(feedsPhi) {
			p.to = max(p.last, p.from)
		}
	}
}

// listLiveValues sorts the pieces that enter a block by that block.
func (a *Allocator) listLiveValues() {
	var total int32
	for i := range a.blocks {
		b := &a.blocks[i]
		b.firstLive, b.endLive, total = total, total, total+b.endLive
	}
	a.liveIn = grow.Room(a.liveIn[:0], int(total))[:total]
	for i := range a.pieces {
		if p := &a.pieces[i]; p.is(inherited) {
			b := &a.blocks[p.block]
			a.liveIn[b.endLive] = liveValue{p.entering, p.death()}
			b.endLive++
		}
	}
}
