package regalloc

// The plan gives registers to the webs, in the order of their spill weights. A web takes a register that is
// free throughout if there is one, and otherwise regions of others (region.go). No claim is ever taken back.
// Costs are counted in loads, times how often they run.
//
// A web that is live across a call, for example, conflicts there with every caller-saved register. If a
// callee-saved one is free and saved already, it takes that. If the prologue would have to save one
// more, it does so only where spilling around the call would cost saveCost or more.

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/support/grow"
)

const (
	copyCost          = 0.4
	rematerializeCost = 0.5
	// foldCost is that of reading an operand from memory.
	foldCost = 0.6
	// saveCost is that of saving and restoring a callee-saved register. It is set low, as later webs share it.
	saveCost = 1.1
	// leastGain is the share of an average block's time that a register must be able to save for each block that is planned.
	leastGain = 0.003
	// maxRegions is how many registers a web may have, each in another region.
	maxRegions = 4
	// The searches for regions look at this many blocks for each instruction that the function has.
	effortPerStep     = 4
	effortPerFunction = 1 << 18
)

// claim is a region in which a web has a register.
type claim struct {
	// where plus a chunk's number is an index in planner.claimed.
	where int32
	next  int32
	unit  unit
}

// expectation is a value that the plan has in a register at a border of a block.
type expectation struct {
	value valueID
	next  int32
	unit  unit
}

// costs has one for each register. It is zero but for the rated ones.
type costs struct {
	rated regSet
	of    [maxUnits]float32
}

func (c *costs) add(u unit, cost float32) {
	c.rated |= u.set()
	c.of[u%maxUnits] += cost
}

func (c *costs) addToAll(regs regSet, cost float32) {
	c.rated |= regs
	for ; regs != 0; regs = regs.rest() {
		c.of[regs.first()%maxUnits] += cost
	}
}

type planner struct {
	claims   []claim
	claimed  []positions
	expected []expectation
	queue    []ranked
	effort   int

	weigher
	pressure
	regions
}

func (a *Allocator) plan() {
	if len(a.webs) == 1 {
		return
	}
	a.claims = append(a.claims[:0], claim{})
	a.claimed = a.claimed[:0]
	a.expected = append(a.expected[:0], expectation{})
	a.effort = effortPerFunction + effortPerStep*len(a.steps)
	a.prepareWeighing()
	a.queue = grow.Room(a.queue[:0], len(a.webs))
	for id := 1; id < len(a.webs); id++ {
		a.queue = append(a.queue, rank(a.weigh(webID(id)), int32(id)))
	}
	slices.Sort(a.queue)
	a.measurePressure()
	a.resetRegions()
	for _, r := range a.queue {
		a.planWeb(webID(r.id()))
	}
}

// planWeb gives a web a register that is free throughout, or else regions of others.
// A callee-saved register that is not yet in use has to be worth saving.
func (a *Allocator) planWeb(id webID) {
	w := &a.webs[id]
	free := a.freeFor(w)
	switch {
	case free&^a.unsaved != 0:
		free &^= a.unsaved
	case free != 0 && w.worthSaving && !w.crossesCall:
		// It lacks registers only because there are too few.
	case a.effort < 0 || float32(a.countBlocks(w)) > a.blocksWorth(w.saved):
		if w.saved < saveCost*a.blocks[0].frequency {
			return
		}
	case a.split(id, free):
		return
	}
	if free == 0 {
		return
	}
	var preferences costs
	if free.rest() != 0 {
		a.addPreferences(w, free, &preferences)
	}
	parts, first := a.partsOf(w)
	for i := range parts {
		a.gathered[first+i] = parts[i].live
	}
	a.claim(w, a.cheapest(free, &preferences))
}

// split gives a web regions. It reports whether that is better than saving one of the free registers for it.
func (a *Allocator) split(id webID, free regSet) bool {
	w := &a.webs[id]
	save := saveCost * a.blocks[0].frequency
	candidates := w.allowed &^ free
	if candidates == 0 {
		return false
	}
	a.listSegments(w, candidates)
	for round := 0; round < maxRegions && candidates != 0; round++ {
		var total costs
		if !a.addConflictCosts(candidates, &total) {
			break
		}
		a.addPreferences(w, candidates, &total)
		total.addToAll(candidates&a.unsaved, save)
		u := a.cheapest(candidates, &total)
		gain, remaining := a.findRegion(id, u)
		if round == 0 && free != 0 && remaining >= save {
			return false
		}
		if a.unsaved.has(u) {
			gain -= save
		}
		if gain <= 0 {
			break
		}
		a.gatherRegion(w, u)
		a.keepRegion(w, u)
		a.claim(w, u)
		if remaining < gain/64 || !a.isUsedInLoop() {
			break
		}
		candidates &^= u.set()
	}
	return true
}

// blocksWorth returns how many blocks are worth the time of planning, if a register would save so many loads.
func (a *Allocator) blocksWorth(saved float32) float32 { return saved / (leastGain * a.meanCost) }

// countBlocks estimates in how many a web is live.
func (a *Allocator) countBlocks(w *web) int {
	count := 1
	parts, first := a.partsOf(w)
	for i := range parts {
		count += bits.OnesCount64(uint64(parts[i].live & a.chunks[first+i].borders & writes))
	}
	return count
}

// freeFor returns the registers that a web can have throughout.
func (a *Allocator) freeFor(w *web) regSet {
	free := w.allowed
	if w.crossesCall {
		free &^= a.callClobbers
	}
	loads := a.loads[w.bank]
	parts, first := a.partsOf(w)
	for i := 0; i < len(parts) && free != 0; i++ {
		p := &parts[i]
		if loads[first+i].crowded(p) != 0 {
			return 0
		}
		if p.live != 0 {
			free &^= a.conflicts(&a.chunks[first+i], p.kept(), free)
		}
	}
	return free
}

// cheapest breaks ties toward the caller-saved registers, which fewer webs can use.
func (a *Allocator) cheapest(among regSet, c *costs) unit {
	best := among.prefer(^c.rated).prefer(^a.calleeSaved).first()
	for s := among & c.rated; s != 0; s = s.rest() {
		if u := s.first(); c.of[u%maxUnits] < c.of[best%maxUnits] {
			best = u
		}
	}
	return best
}

// addPreferences counts the copies that some registers would save or cause.
func (a *Allocator) addPreferences(w *web, among regSet, c *costs) {
	for i := w.affinities; i != 0; i = a.affinities[i].next {
		affinity := &a.affinities[i]
		if affinity.other == 0 {
			// Twice, since its own operand also counts below as in the way.
			c.add(affinity.unit, -2*copyCost*affinity.weight)
		} else if u := a.webs[affinity.other].unit; u != noUnit {
			c.add(u, -copyCost*affinity.weight)
		}
	}
	parts, first := a.partsOf(w)
	for i := range parts {
		k := &a.chunks[first+i]
		// What lives through a call has to leave the registers of its arguments in any case.
		for names := parts[i].live & k.names &^ (parts[i].kept() & k.calls >> 1); names != 0; names = names.rest() {
			st := a.stepAt(names.first(first + i))
			c.addToAll(a.constraints[st.constraint].named&among, copyCost*a.blocks[st.block].frequency)
		}
	}
}

// keepRegion notes for the walk that a web has u at the gathered positions only.
func (a *Allocator) keepRegion(w *web, u unit) {
	a.claims = append(a.claims, claim{int32(len(a.claimed) - w.from.chunk()), w.claims, u})
	w.claims = int32(len(a.claims) - 1)
	a.claimed = append(a.claimed, a.gathered[w.from.chunk():w.to.chunk()+1]...)
}

// claim reserves u for a web at the gathered positions, and empties those.
func (a *Allocator) claim(w *web, u unit) {
	a.unsaved &^= u.set()
	if w.unit == noUnit {
		w.unit = u
	}
	for id := w.members; id >= 0; id = a.values[id].nextMember {
		v := &a.values[id]
		for i := v.def.chunk(); i <= v.end.chunk(); i++ {
			held := a.gathered[i] & a.liveIn(v, i)
			a.tellBlocks(id, u, held&(a.chunks[i].borders|^(held<<1)), i)
		}
	}
	loads := a.loads[w.bank]
	parts, first := a.partsOf(w)
	for i := range parts {
		if where := a.gathered[first+i]; where != 0 {
			a.gathered[first+i] = 0
			a.chunks[first+i].block(u, where)
			loads[first+i].claim(&parts[i], where)
		}
	}
}

// tellBlocks notes in their blocks that a value has u at some positions of a chunk.
func (a *Allocator) tellBlocks(id valueID, u unit, where positions, chunk int) {
	grow.Reserve(&a.expected, chunkSize)
	for ; where != 0; where = where.rest() {
		at := where.first(chunk)
		b := a.blockAt(at)
		b.busy |= u.set()
		list := &b.leaving
		if at == b.start && b.isJoin {
			list = &b.entering
			if v := &a.values[id]; v.def == at {
				v.defUnit = u
			}
		} else if at != b.end || !b.branches {
			continue
		}
		n := len(a.expected)
		a.expected = a.expected[:n+1]
		a.expected[n] = expectation{id, *list, u}
		*list = int32(n)
	}
}

// home returns the register that the plan has for v at a position at which that is live, or else noUnit.
func (a *Allocator) home(v *value, at position) unit {
	w := &a.webs[v.web]
	if w.claims == 0 {
		return w.unit
	}
	for i := w.claims; i != 0 && w.from <= at && at <= w.to; i = a.claims[i].next {
		if c := &a.claims[i]; a.claimed[int(c.where)+at.chunk()]&at.bit() != 0 {
			return c.unit
		}
	}
	return noUnit
}
