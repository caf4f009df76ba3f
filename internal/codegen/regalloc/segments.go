package regalloc

// The search for a region sees a web block by block.

import "github.com/tdgen/tdgen/internal/support/grow"

// segment is the part of a web that lies in one block.
type segment struct {
	block *block
	// The conflicts are the registers that it cannot have: all the way, up to its first use, and from its last.
	whole, head, tail regSet
	// first and last are where it is read or written, or zero.
	first, last position
	// reloads counts the uses that a call parts from the use or definition before.
	reloads int32
	flags   segmentFlags
}

type segmentFlags uint8

const (
	liveIn segmentFlags = 1 << iota // or defined by a phi
	liveOut
	defines
	// idle segments are in a loop that hardly uses them.
	idle
	// settled segments have a register, or need none.
	settled
)

func (p *segment) is(flags segmentFlags) bool { return p.flags&flags != 0 }

// idleShare is the part of a conflict's cost that counts in a loop which the web can be stored around.
const idleShare = 0.1

// listSegments finds those of a web, and their conflicts with some registers.
func (a *Allocator) listSegments(w *web, among regSet) {
	a.segments = a.segments[:0]
	loads := a.loads[w.bank]
	parts, first := a.partsOf(w)
	var previous *block
	var p *segment
	for i := range parts {
		part := &parts[i]
		crowded := loads[first+i].crowded(part)
		grow.Reserve(&a.segments, chunkSize)
		for left := part.live; left != 0; {
			at := left.first(first + i)
			b := a.blockAt(at)
			within := left
			if b.end.chunk() == first+i {
				within &= b.end.upTo()
			}
			left &^= within
			if b != previous {
				previous = b
				a.segments = append(a.segments, segment{block: b, whole: b.busy, head: b.busy, tail: b.busy, flags: liveIn | liveOut})
			}
			p = &a.segments[len(a.segments)-1]
			if part.used&within != 0 || at != b.start && at&63 != 0 || at == w.from {
				p.first = at
			}
			if part.idle&within != 0 {
				p.flags |= idle
			}
			if crowded&within != 0 {
				p.whole = allRegs
				p.head = allRegs
				p.tail = allRegs
			}
		}
	}
	for i := range a.segments {
		if p := &a.segments[i]; p.first != 0 {
			a.describeSegment(w, p, among)
		}
	}
}

func (a *Allocator) isLiveWeb(w *web, at position) bool {
	return w.from <= at && at <= w.to && a.partAt(w, at).live&at.bit() != 0
}

// describeSegment is for one that does more than pass through.
func (a *Allocator) describeSegment(w *web, p *segment, among regSet) {
	b := p.block
	*p = segment{block: b}
	if a.isLiveWeb(w, b.start) {
		p.flags |= liveIn
	}
	if a.isLiveWeb(w, b.end) && (b.join == 0 || a.isLiveWeb(w, a.blocks[b.join].start)) {
		p.flags |= liveOut
	}
	from := max(b.start, w.from)
	to := min(b.end, w.to)
	called := false
	for i := from.chunk(); i <= to.chunk(); i++ {
		part := &a.parts[int(w.parts)+i]
		within := span(from, to, i)
		used := part.used & within
		calls := part.kept() & a.chunks[i].calls & within
		for events := used | calls; events != 0 && (calls != 0 || called); events = events.rest() {
			isCall := events&-events&calls != 0
			if called && !isCall {
				p.reloads++
			}
			called = isCall && (p.first != 0 || used&(events&-events-1) != 0)
		}
		if used == 0 {
			continue
		}
		if p.first == 0 {
			p.first = used.first(i)
		}
		p.last = used.last(i)
		if used&writes != 0 {
			p.flags |= defines
		}
	}
	p.whole = a.conflictsBetween(w, from, to, among&b.busy)
	p.head = p.whole
	p.tail = p.whole
	if p.first != 0 && p.whole != 0 {
		among &= p.whole
		if p.is(liveIn) {
			p.head = a.conflictsBetween(w, from, p.first, among&b.busy)
		}
		if p.is(liveOut) {
			p.tail = a.conflictsBetween(w, p.last, to, among&b.busy)
		}
	}
}

// conflictsBetween returns those of the registers that a web cannot keep from one position to another, or all if it finds no room.
func (a *Allocator) conflictsBetween(w *web, from, to position, among regSet) (conflicts regSet) {
	for i := from.chunk(); i <= to.chunk(); i++ {
		part := &a.parts[int(w.parts)+i]
		within := span(from, to, i)
		if a.loads[w.bank][i].crowded(part)&within != 0 {
			return allRegs
		}
		conflicts |= a.conflicts(&a.chunks[i], part.kept()&within, among&^conflicts)
	}
	return conflicts
}

// isUsedInLoop reports whether a loop uses an unsettled segment. Another region seldom pays otherwise.
func (a *Allocator) isUsedInLoop() bool {
	for i := range a.segments {
		if p := &a.segments[i]; p.first != 0 && !p.is(settled) && p.block.loop != 0 {
			return true
		}
	}
	return false
}

// addConflictCosts estimates what the conflicts of the unsettled segments cost in each
// register. It reports whether any of them could have one.
func (a *Allocator) addConflictCosts(candidates regSet, c *costs) bool {
	var run, useful regSet
	var sum float32
	for i := range a.segments {
		p := &a.segments[i]
		if p.is(settled) {
			continue
		}
		cost := p.block.frequency
		if p.first != 0 {
			useful |= ^(p.head & p.tail)
			c.addToAll((p.head^p.tail|p.whole&^p.head)&candidates, -cost/2)
			cost *= float32(1 + p.reloads)
		} else if p.is(idle) {
			cost *= idleShare
		}
		if blocked := p.whole & candidates; blocked == run {
			sum += cost
		} else if blocked != 0 && blocked != candidates {
			c.addToAll(run, sum)
			run = blocked
			sum = cost
		}
	}
	c.addToAll(run, sum)
	return useful&candidates != 0
}
