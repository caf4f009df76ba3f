package regalloc

// Live range splitting. Where a register is not free throughout a web, the web takes it for a region.
// At each edge bundle (the edges into a join, or out of any other block) the web is either in the
// register or in memory. Uses pull bundles toward the register, conflicts push them away, and a block
// that the web passes through costs a load or a store if its ends differ. The cheapest choice is a minimum cut.
//
//	loop: use x           runs 100 times, and pulls its bundles toward the register
//	      if rare:
//	          call f      runs once, clobbers the register, and pushes
//	      goto loop
//
// The pull wins at every bundle, so x stays in the register, and only the rare block spills and reloads it.

import (
	"math"

	"github.com/tdgen/tdgen/internal/support/grow"
)

// bundle is what the web at hand has at one set of edges.
type bundle struct {
	web webID
	// node is an index into the cut, valid during one search.
	node, search int32
	// decided is set once an earlier region has it.
	decided bool
}

type regions struct {
	segments []segment
	bundles  []bundle
	search   int32
	cut      cut
}

// leastStoreCost keeps a region from ending needlessly where stores are nearly free.
const leastStoreCost = 0.05

var forbidden = float32(math.Inf(-1))

func (a *Allocator) resetRegions() {
	a.bundles = grow.Zeroed(a.bundles, 2*len(a.blocks))
	a.search = 0
}

func (a *Allocator) nodeAt(id webID, edges int32) int32 {
	b := &a.bundles[edges]
	if b.search != a.search {
		decided := b.web == id && b.decided
		*b = bundle{web: id, node: a.cut.addNode(), search: a.search, decided: decided}
		if b.decided {
			a.cut.pull(b.node, forbidden)
		}
	}
	return b.node
}

// storeCost estimates the cost of leaving u. A value need not be stored more often than it is defined.
func (a *Allocator) storeCost(w *web, u unit) float32 {
	var defined, blocked float32
	segments := a.segments
	for i := range segments {
		p := &segments[i]
		if p.is(defines) {
			defined += p.block.frequency
		}
		if p.whole.has(u) {
			blocked += p.block.frequency
		}
	}
	if v := &a.values[w.members]; v.isPhi {
		defined = max(defined, a.blockAt(v.def).frequency)
	}
	if defined >= blocked {
		return 1
	}
	return max(defined/blocked, leastStoreCost)
}

// findRegion finds the bundles at which a web should be in u. It returns what that
// saves over memory, and the cost that remains.
func (a *Allocator) findRegion(id webID, u unit) (gain, remaining float32) {
	w := &a.webs[id]
	a.search++
	a.cut.reset()
	loadCost := a.loadCost(w)
	storeCost := a.storeCost(w, u)
	var inMemory float32
	segments := a.segments
	a.effort -= len(segments)
	for i := range segments {
		p := &segments[i]
		if p.is(settled) {
			continue
		}
		b := p.block
		load := loadCost * b.frequency
		store := storeCost * b.frequency
		blocked := p.whole.has(u)
		inner := float32(p.reloads) * (load + store/2)
		inMemory += inner
		if !blocked {
			gain += inner
		} else if p.reloads == 0 && p.first != p.last && p.head.has(u) == p.tail.has(u) {
			inMemory += load
		}
		if p.is(defines) && (p.is(liveOut) || blocked) {
			inMemory += store
		}

		var entry int32
		if p.is(liveIn) {
			entry = a.nodeAt(id, b.entry)
			if p.first != 0 {
				inMemory += load
			}
			switch {
			case blocked && a.isClaimed(u, b.start):
				a.cut.pull(entry, forbidden)
			case p.head.has(u):
				a.cut.pull(entry, -store)
			case p.first != 0:
				a.cut.pull(entry, load)
			}
		}
		if !p.is(liveOut) {
			continue
		}
		exit := a.nodeAt(id, b.exit)
		switch {
		case blocked && b.join == 0 && a.isClaimed(u, b.end):
			a.cut.pull(exit, forbidden)
		case p.tail.has(u) || p.first == 0 && !p.is(liveIn):
			a.cut.pull(exit, -load)
		case p.is(defines):
			a.cut.pull(exit, store)
		case blocked || !p.is(liveIn):
		case p.first == 0:
			a.cut.link(entry, exit, store, load)
		default:
			a.cut.link(entry, exit, store, 0)
		}
	}
	for member := w.members; member >= 0; member = a.values[member].nextMember {
		if v := &a.values[member]; v.isPhi {
			if b := &a.bundles[a.blockAt(v.def).entry]; b.search == a.search && !b.decided {
				stores := a.foreignInputs(v)
				inMemory += stores
				a.cut.pull(b.node, stores)
			}
		}
	}
	gain += a.cut.solve()
	return gain, inMemory - gain
}

func (a *Allocator) isClaimed(u unit, at position) bool {
	return a.chunks[at.chunk()].blocked[u%maxUnits]&at.bit() != 0
}

// gatherRegion gathers the positions of the region that findRegion has just found.
func (a *Allocator) gatherRegion(w *web, u unit) {
	// inRegion reports whether a bundle is in this region, and whether it is in any.
	inRegion := func(edges int32) (now, ever bool) {
		b := &a.bundles[edges]
		now = a.cut.chosen(b.node)
		b.decided = b.decided || now
		return now, b.decided
	}
	segments := a.segments
	for i := range segments {
		p := &segments[i]
		if p.is(settled) {
			continue
		}
		b := p.block
		enters := false
		entryDecided := true
		leaves := false
		exitDecided := true
		if p.is(liveIn) {
			enters, entryDecided = inRegion(b.entry)
		}
		if p.is(liveOut) {
			leaves, exitDecided = inRegion(b.exit)
		}
		free := !p.whole.has(u)
		needsNoOther := free || p.reloads == 0
		if entryDecided && exitDecided && needsNoOther {
			p.flags |= settled
		}
		passesThrough := enters && leaves
		servesUses := p.first != 0 && (enters || leaves || p.reloads > 0)
		if free && (passesThrough || servesUses) {
			from := p.first
			to := p.last
			if enters {
				from = b.start
			}
			if leaves {
				to = b.end
			}
			a.gathered.add(from, to)
			p.reloads = 0
			continue
		}
		if enters {
			to := b.start
			if !p.head.has(u) {
				to = max(to, p.first)
			}
			a.gathered.add(b.start, to)
		}
		if leaves {
			from := b.end
			if !p.tail.has(u) && p.last != 0 {
				from = p.last
			}
			a.gathered.add(from, b.end)
		}
	}
	parts, first := a.partsOf(w)
	for i := range parts {
		a.gathered[first+i] &= parts[i].live
	}
}
