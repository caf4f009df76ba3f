package regalloc

// Live range splitting. Where a register is not free throughout a web, the web takes it for a region.
// At each edge bundle (the edges into a join, or out of any other block) the web is either in the
// register or in memory. Being in the register saves a load on the paths that next come to a use, and
// costs one on those that last came from a conflict. So a backward pass (outlook.go) finds the chance
// of the first, and a forward pass that of the second, and decides.
//
//	loop: use x           runs 100 times
//	      if rare:
//	          call f      runs once, and clobbers the register
//	      goto loop
//
// At the join before the goto a use is sure to come, and the chance of a conflict behind is 1 in 100.
// So x stays in the register, and only the rare block spills and reloads it.

import "github.com/tdgen/tdgen/internal/support/grow"

// bundle is what the web at hand has at one set of edges.
type bundle struct {
	// ahead is the outlook from a join, or else a sum of those from the successors, by how often they run.
	ahead outlook
	// arriving is how often the web comes to a join in the register.
	arriving float32
	// search says which one the bundle belongs to.
	search int32
	// chosen is set if it is in the region, and loopChosen if the header of the loop around its edges is.
	chosen, loopChosen bool
}

// verdict says what a region is worth, in loads and stores.
type verdict struct {
	// gain is what it saves over memory, and remaining the cost that is left.
	gain, remaining float32
	// inLoops are the loads in loops that another region might save.
	inLoops float32
}

type regions struct {
	segments []segment // the last block first
	bundles  []bundle
	search   int32
	// closed are the positions at which the web at hand cannot have the register.
	closed positionSet
}

const (
	// idleShare is the part of a conflict's cost that counts in a loop which the web can be stored around.
	idleShare = 0.1
	// leastChance is how likely a use must be to keep the register from other webs.
	leastChance = 0.1
)

func (a *Allocator) prepareRegions() {
	a.bundles = grow.Zeroed(a.bundles, 2*len(a.blocks))
	a.segments = grow.Room(a.segments[:0], len(a.f.Order))
	a.closed = grow.Zeroed(a.closed, len(a.chunks))
}

// bestForRegion returns the candidate whose conflicts with a web seem to cost least, or noUnit if none can serve a use.
func (a *Allocator) bestForRegion(w *web, candidates regSet, c *costs) unit {
	var useful regSet
	loads := a.loads[w.bank]
	parts, first := a.partsOf(w)
	for i := range parts {
		p := &parts[i]
		k := &a.chunks[first+i]
		open := p.kept() &^ p.claimed &^ loads[first+i].crowded(p)
		if open == 0 {
			continue
		}
		used := p.used & (open | open>>1)
		if used != 0 {
			useful |= ^k.busy
		}
		if calls := k.calls & open; calls != 0 {
			c.addToAll(candidates&a.callClobbers, 2*a.sumFrequencies(calls, p.idle, first+i))
		}
		for s := candidates & k.busy; s != 0; s = s.rest() {
			u := s.first() % maxUnits
			blocked := k.blocked[u] &^ (p.used & writes)
			if used&^blocked != 0 {
				useful |= s & -s
			}
			// It pays where it leaves or enters the register, and at the uses that find it outside.
			edges := (blocked ^ blocked<<1) &^ 1
			if paid := (edges | blocked&p.used) & open; paid != 0 {
				c.add(u, a.sumFrequencies(paid, p.idle, first+i))
			}
		}
	}
	return a.cheapest(candidates&useful, c)
}

func (a *Allocator) sumFrequencies(where, idle positions, chunk int) (sum float32) {
	for ; where != 0; where = where.rest() {
		frequency := a.stepAt(where.first(chunk)).frequency
		if where&-where&idle != 0 {
			frequency *= idleShare
		}
		sum += frequency
	}
	return sum
}

// findRegion gathers the positions at which a web should be in u.
func (a *Allocator) findRegion(w *web, u unit) verdict {
	if a.search == 0 {
		a.prepareRegions()
	}
	a.search++
	loads := a.loads[w.bank]
	parts, first := a.partsOf(w)
	for i := range parts {
		p := &parts[i]
		k := &a.chunks[first+i]
		blocked := k.blocked[u%maxUnits]
		if a.callClobbers.has(u) {
			blocked |= k.calls
		}
		a.closed[first+i] = blocked&p.kept() | p.claimed | loads[first+i].crowded(p)
	}
	a.lookAhead(w)
	a.effort -= len(a.segments) + len(parts)
	result := a.decide(w)
	for i := range parts {
		a.gathered[first+i] &= parts[i].live
	}
	return result
}

// decide goes through the segments in their order, and gathers the region.
func (a *Allocator) decide(w *web) (result verdict) {
	a.addForeignInputs(w)
	// These count the loads that the web takes in memory, and with the region.
	var without, with float32
	for i := len(a.segments) - 1; i >= 0; i-- {
		p := &a.segments[i]
		b := p.block
		enters := false
		if entry := &a.bundles[b.entry]; p.headFree {
			if b.isJoin && isWorthEntering(p, entry) {
				entry.chosen = true
				with += b.frequency * max(1-entry.arriving/b.runs, 0)
			}
			enters = entry.chosen
		}
		leaves := false
		if p.tailFree && (enters || p.first != 0) {
			leaves = a.leaves(p)
			if leaves && b.isLatch {
				with -= b.frequency
			}
		}
		if p.first == 0 {
			if enters {
				a.gathered.add(b.start, b.end)
			}
			continue
		}
		loads := float32(p.reloads)
		saved := float32(0)
		if p.isLiveIn {
			loads++
		}
		if enters {
			saved++
			a.gathered.add(b.start, p.first)
		}
		if p.bodyFree && (enters || leaves || p.reloads > 0) {
			saved += float32(p.reloads)
			a.gathered.add(p.first, p.last)
		}
		if leaves {
			a.gathered.add(p.last, b.end)
		}
		without += b.frequency * loads
		with += b.frequency * (loads - saved)
		if b.loop != 0 && a.partAt(w, p.first).claimed&p.first.bit() == 0 {
			result.inLoops += b.frequency * (loads - saved)
		}
	}
	a.dropUnfedHeaders()
	with = max(with, 0)
	// A value need not be stored more often than it is defined, or than it is loaded.
	result.remaining = a.loadCost(w)*with + min(w.defined, with)
	result.gain = a.loadCost(w)*without + w.defined - result.remaining
	return result
}

// addForeignInputs counts the edges on which a phi takes another web's value, which can as well go to the register.
func (a *Allocator) addForeignInputs(w *web) {
	for id := w.members; id >= 0; id = a.values[id].nextMember {
		phi := &a.values[id]
		if !phi.isPhi {
			continue
		}
		if entry := &a.bundles[a.blockAt(phi.def).entry]; entry.search == a.search {
			for i, pred := range a.predsOf(phi) {
				if a.values[valueOf(&a.f.Operands[int(phi.source)+i])].web != phi.web {
					entry.arriving += a.blocks[pred].runs
				}
			}
		}
	}
}

// isWorthEntering reports whether the web should be in the register at a join. It hopes for the best of back edges.
func isWorthEntering(p *segment, entry *bundle) bool {
	b := p.block
	saved := p.entry.use
	if entry.loopChosen {
		saved += max(p.entry.backEdge-b.returning, 0)
	}
	forwardLoads := max(1-b.returning-entry.arriving/b.runs, 0)
	backwardLoads := max(b.returning-p.entry.use-p.entry.backEdge, 0)
	return saved > forwardLoads+backwardLoads+leastChance*(1-b.returning)
}

// leaves reports whether the web, which could leave a segment in the register, does.
func (a *Allocator) leaves(p *segment) bool {
	b := p.block
	header := &a.bundles[2*b.loop]
	loopChosen := header.search == a.search && header.chosen
	exit := &a.bundles[b.exit]
	wanted := p.exit.use > leastChance || loopChosen && p.exit.backEdge > 0
	if !wanted || exit.search != a.search {
		return false
	}
	if b.join == 0 {
		exit.chosen = true
	} else {
		exit.arriving += b.runs
		exit.loopChosen = loopChosen
	}
	return true
}

// dropUnfedHeaders takes back the headers whose back edges turn out to need as many loads as they save.
// A load is better at its use than on an edge, where it may need a jump.
func (a *Allocator) dropUnfedHeaders() {
	for i := range a.segments {
		p := &a.segments[i]
		b := p.block
		if b.returning == 0 || !p.headFree {
			continue
		}
		entry := &a.bundles[b.entry]
		loads := 1 - entry.arriving/b.runs
		if entry.chosen && loads > 1-b.returning/2 && loads >= p.entry.use-(1-b.returning) {
			a.gathered[b.start.chunk()] &^= b.start.bit()
		}
	}
}
