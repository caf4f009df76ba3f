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
	bundles []bundle
	search  int32
	cut     cut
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
	segments := a.segmentsOf(w)
	for i := range segments {
		p := &segments[i]
		if p.is(defines) {
			defined += a.blocks[p.block].frequency
		}
		if a.conflicts[i].whole.has(u) {
			blocked += a.blocks[p.block].frequency
		}
	}
	if v := &a.values[w.members]; v.isPhi {
		defined = max(defined, a.blocks[v.block].frequency)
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
	segments := a.segmentsOf(w)
	a.effort -= effortPerRegionSegment * len(segments)
	for i := range segments {
		p := &segments[i]
		c := &a.conflicts[i]
		if p.is(settled) {
			continue
		}
		b := &a.blocks[p.block]
		load := loadCost * b.frequency
		store := storeCost * b.frequency
		blocked := c.whole.has(u)
		inner := float32(p.reloads) * (load + store/2)
		inMemory += inner
		if !blocked {
			gain += inner
		} else if p.reloads == 0 && p.first != p.last && c.head.has(u) == c.tail.has(u) {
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
			case (b.through | a.taken[b.start]).has(u):
				a.cut.pull(entry, forbidden)
			case c.head.has(u):
				a.cut.pull(entry, -store)
			case p.first != 0:
				a.cut.pull(entry, load)
			}
			if v := &a.values[p.entering]; b.isJoin && v.block == p.block {
				stores := a.foreignInputs(v)
				inMemory += stores
				a.cut.pull(entry, stores)
			}
		}
		if !p.is(liveOut) {
			continue
		}
		exit := a.nodeAt(id, b.exit)
		switch {
		case (b.through | a.taken[b.end]).has(u) && b.exit&1 != 0:
			a.cut.pull(exit, forbidden)
		case c.tail.has(u) || p.first == 0 && !p.is(liveIn):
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
	gain += a.cut.solve()
	return gain, inMemory - gain
}

// foreignInputs returns how often a phi gets its value from outside its web.
func (a *Allocator) foreignInputs(phi *value) float32 {
	var frequency float32
	for _, pred := range a.f.Blocks[phi.block].Preds {
		b := &a.blocks[pred]
		if input := &a.values[a.phiInput(phi, b)]; input.web != phi.web && input.origin != undefined {
			frequency += b.frequency
		}
	}
	return frequency
}

// claimRegion claims u in the region that findRegion has just found.
func (a *Allocator) claimRegion(id webID, u unit) {
	// inRegion reports whether a bundle is in this region, and whether it is in any.
	inRegion := func(edges int32) (now, ever bool) {
		b := &a.bundles[edges]
		now = a.cut.chosen(b.node)
		b.decided = b.decided || now
		return now, b.decided
	}
	a.assign(&a.webs[id], u)
	segments := a.segmentsOf(&a.webs[id])
	for i := range segments {
		p := &segments[i]
		c := &a.conflicts[i]
		if p.is(settled) {
			continue
		}
		b := &a.blocks[p.block]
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
		free := !c.whole.has(u)
		needsNoOther := free || p.reloads == 0
		if entryDecided && exitDecided && needsNoOther {
			p.flags |= settled
		}
		passesThrough := enters && leaves
		servesUses := p.first != 0 && (enters || leaves || p.reloads > 0)
		if free && (passesThrough || servesUses) {
			from := p.first
			to := p.last
			ends := segmentFlags(0)
			if enters {
				from, ends = p.from, liveIn
			}
			if leaves {
				to, ends = p.to, ends|liveOut
			}
			a.addClaim(id, u, p, from, to, ends)
			p.reloads = 0
			continue
		}
		if enters {
			to := p.from
			if !c.head.has(u) {
				to = max(to, p.first)
			}
			a.addClaim(id, u, p, p.from, to, liveIn)
		}
		if leaves {
			from := p.to
			if !c.tail.has(u) && p.last != 0 {
				from = p.last
			}
			a.addClaim(id, u, p, from, p.to, liveOut)
		}
	}
}
