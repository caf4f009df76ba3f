package regalloc

// The backward pass of the search for a region. It leaves out the blocks that neither use the web nor
// can keep it in the register, since a path that comes to one has no use for the register.

// outlook has the chances that the next thing on a path is a use of the web, and that it is a back edge.
// Otherwise it is a conflict, or the web's end.
type outlook struct{ use, backEdge float32 }

// segment is a block that uses the web, or through which the register can keep it.
type segment struct {
	block *block
	// entry and exit are the outlooks from its start and from its end.
	entry, exit outlook
	// first and last are where the web is read or written, or zero.
	first, last position
	// The register is free from the start to the first use, between the uses, and from the last to the end.
	headFree, bodyFree, tailFree bool
	isLiveIn                     bool
	// reloads counts the uses that a call parts from the use or definition before.
	reloads int32
}

// lookAhead lists a web's segments from the last to the first, with their outlooks.
func (a *Allocator) lookAhead(w *web) {
	a.segments = a.segments[:0]
	parts, first := a.partsOf(w)
	// done is the start of the last block so far, which may lie in an earlier chunk.
	done := never
	for chunk := first + len(parts) - 1; chunk >= first; chunk = min(chunk-1, done.chunk()) {
		used := parts[chunk-first].used
		open := parts[chunk-first].live &^ a.closed[chunk]
		left := used | open&a.chunks[chunk].starts
		if done.chunk() == chunk {
			left &^= done.onward()
		}
		for left != 0 && done.chunk() >= chunk {
			b := a.blockAt(left.last(chunk))
			done = b.start
			left &^= done.onward()
			p := segment{block: b, headFree: true, tailFree: true}
			within := b.start.onward() & b.end.upTo()
			isSegment := within&^open == 0
			if b.start.chunk() != b.end.chunk() || used&within != 0 {
				isSegment = a.describeSegment(w, &p)
			}
			if isSegment {
				a.addSegment(&p)
			}
		}
	}
}

// addSegment takes the outlook from a segment's exit to its entry.
func (a *Allocator) addSegment(p *segment) {
	b := p.block
	switch exit := &a.bundles[b.exit]; {
	case !p.tailFree:
	case b.isLatch:
		p.exit.backEdge = 1
	case exit.search != a.search:
	case b.join != 0:
		p.exit = exit.ahead
	default:
		p.exit = outlook{exit.ahead.use / b.runs, exit.ahead.backEdge / b.runs}
	}
	if p.first == 0 {
		p.entry = p.exit
	} else if p.headFree {
		p.entry.use = 1
	}
	if p.first == 0 && p.entry.use+p.entry.backEdge <= leastChance {
		return
	}
	a.segments = append(a.segments, *p)
	if !p.headFree {
		return
	}
	entry := &a.bundles[b.entry]
	if entry.search != a.search {
		*entry = bundle{search: a.search}
	}
	if b.isJoin {
		// What comes back to a header goes round until it meets something else.
		again := min(p.entry.backEdge, b.returning)
		entry.ahead = outlook{min(p.entry.use/(1-again), 1), (p.entry.backEdge - again) / (1 - again)}
	} else {
		entry.ahead.use += b.runs * p.entry.use
		entry.ahead.backEdge += b.runs * p.entry.backEdge
	}
}

// describeSegment looks at a block that the web may do more in than pass through. It reports whether that is a segment.
func (a *Allocator) describeSegment(w *web, p *segment) bool {
	b := p.block
	from := max(b.start, w.from)
	to := min(b.end, w.to)
	firstClosed := never
	lastClosed := position(0)
	for i := from.chunk(); i <= to.chunk(); i++ {
		within := span(from, to, i)
		if closed := a.closed[i] & within; closed != 0 {
			firstClosed = min(firstClosed, closed.first(i))
			lastClosed = closed.last(i)
		}
		if used := a.parts[int(w.parts)+i].used & within; used != 0 {
			if p.first == 0 {
				p.first = used.first(i)
			}
			p.last = used.last(i)
		}
	}
	if w.crossesCall && p.first != p.last {
		p.reloads = a.countReloads(w, p.first, p.last)
	}
	p.isLiveIn = from == b.start && a.partAt(w, from).live&from.bit() != 0
	isLiveOut := to == b.end && a.partAt(w, to).live&to.bit() != 0
	p.bodyFree = firstClosed > p.last || lastClosed < p.first
	p.headFree = p.isLiveIn && firstClosed > p.first
	p.tailFree = isLiveOut && (lastClosed == 0 || lastClosed < p.last)
	return p.first != 0 || p.headFree && p.tailFree
}

// countReloads returns how many uses of a web, after one and up to another, follow a call.
func (a *Allocator) countReloads(w *web, first, last position) (count int32) {
	called := false
	for i := first.chunk(); i <= last.chunk(); i++ {
		p := &a.parts[int(w.parts)+i]
		calls := p.kept() & a.chunks[i].calls
		for events := (p.used | calls) & span(first, last, i); events != 0; events = events.rest() {
			isCall := events&-events&calls != 0
			if called && !isCall {
				count++
			}
			called = isCall
		}
	}
	return count
}
