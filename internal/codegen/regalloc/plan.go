package regalloc

// The plan gives registers to the webs, in the order of their spill weights. A web takes a register that is
// free throughout if there is one, and otherwise regions of others (region.go). No claim is ever taken back.
// Costs are counted in loads, times how often they run.
//
// A web that is live across a call, for example, conflicts there with every caller-saved register. If a
// callee-saved one is free and saved already, it takes that. If the prologue would have to save one
// more, it does so only where spilling around the call would cost saveCost or more.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/support/grow"
)

const (
	copyCost          = 0.4
	rematerializeCost = 0.5
	// foldCost is that of reading an operand from memory.
	foldCost = 0.6
	// saveCost is that of saving and restoring a callee-saved register. It is below 2, as later webs share it.
	saveCost = 1.8
	// leastGain is the share of an average block's time that a register must be able to save for each block that is planned.
	leastGain = 0.003
	// cheapBlocks is how many any constant may be kept through, however seldom it is used.
	cheapBlocks = 24
	// maxRegions is how many registers a web may have, each in another region.
	maxRegions = 3
	// The searches for regions look at this many blocks for each instruction that the function has.
	effortPerStep     = 4
	effortPerFunction = 1 << 18
)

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
	queue  []ranked
	effort int

	claimant
	weigher
	pressure
	regions
}

func (a *Allocator) plan() {
	if len(a.webs) == 1 {
		return
	}
	a.resetClaims()
	a.effort = effortPerFunction + effortPerStep*len(a.steps)
	a.affinities = append(a.affinities[:0], affinity{})
	a.parts = grow.Zeroed(a.parts, int(a.partCount))
	a.surveyBlocks()
	a.measurePressure()
	a.queue = grow.Room(a.queue[:0], len(a.webs))
	for id := 1; id < len(a.webs); id++ {
		a.queue = append(a.queue, rank(a.weigh(webID(id)), int32(id)))
	}
	slices.Sort(a.queue)
	a.search = 0
	for _, r := range a.queue {
		a.planWeb(webID(r.id()))
	}
}

// planWeb gives a web a register that is free throughout, or else regions of others.
// A callee-saved register that is not yet in use has to be worth saving.
func (a *Allocator) planWeb(id webID) {
	w := &a.webs[id]
	if a.values[w.members].origin != computed && float32(a.countBlocks(w)-cheapBlocks) > a.blocksWorth(w.saved) {
		return
	}
	free := a.freeFor(w)
	save := saveCost * a.blocks[0].frequency
	switch {
	case free&^a.unsaved != 0:
		free &^= a.unsaved
	case free != 0 && w.worthSaving && !w.crossesCall:
		// It lacks registers only because there are too few.
	case free != 0 && a.callsCostMore(w, save):
	case a.effort < 0 || float32(a.countBlocks(w)) > a.blocksWorth(w.saved):
		if w.saved < save {
			return
		}
	case a.split(w, free):
		return
	}
	if free == 0 {
		return
	}
	var preferences costs
	if free.rest() != 0 {
		a.addPreferences(w, free, &preferences)
	}
	a.claim(w, a.cheapest(free, &preferences), nil)
}

// split gives a web regions. It reports whether that is better than saving one of the free registers for it.
func (a *Allocator) split(w *web, free regSet) bool {
	save := saveCost * a.blocks[0].frequency
	candidates := w.allowed &^ free
	for round := 0; round < maxRegions && candidates != 0; round++ {
		var total costs
		a.addPreferences(w, candidates, &total)
		total.addToAll(candidates&a.unsaved, save)
		u := a.bestForRegion(w, candidates, &total)
		if u == noUnit {
			return round > 0 || w.saved < save
		}
		region := a.findRegion(w, u)
		region.gain -= a.fixedElsewhere(w, u)
		if a.unsaved.has(u) {
			region.gain -= save
		}
		savingIsBetter := round == 0 && free != 0 && region.remaining >= save
		if savingIsBetter || region.gain <= 0 {
			clear(a.gathered[w.from.chunk() : w.to.chunk()+1])
			return !savingIsBetter
		}
		a.claim(w, u, a.keepRegion(w, u))
		// Another region seldom pays but in a loop.
		if region.inLoops <= region.gain/64 || float32(len(a.segments)) > a.blocksWorth(region.inLoops) {
			return true
		}
		candidates &^= u.set()
	}
	return w.unit != noUnit
}

// fixedElsewhere returns how often a web must be in another register than u. A copy then takes the place of a load or a store.
func (a *Allocator) fixedElsewhere(w *web, u unit) (frequency float32) {
	for i := w.affinities; i != 0; i = a.affinities[i].next {
		if affinity := &a.affinities[i]; affinity.other == 0 && affinity.unit != u {
			frequency += affinity.weight
		}
	}
	return frequency
}

// callsCostMore reports whether spilling a web around its calls plainly costs more than so much,
// as both the calls and the uses after them run often enough.
func (a *Allocator) callsCostMore(w *web, cost float32) bool {
	// Each load comes with a store, for as long as there are definitions.
	loads := max(cost/2, cost-w.defined) / a.loadCost(w)
	var calls, uses float32
	from := never
	parts, first := a.partsOf(w)
	for i := 0; i < len(parts) && calls < loads; i++ {
		for s := parts[i].kept() & a.chunks[first+i].calls; s != 0 && calls < loads; s = s.rest() {
			at := s.first(first + i)
			b := a.blockAt(at)
			calls += b.frequency
			if b.loop != 0 {
				at = a.blocks[b.loop].start
			}
			from = min(from, at)
		}
	}
	for i := max(from.chunk()-first, 0); i < len(parts) && calls >= loads; i++ {
		for s := parts[i].used &^ writes & span(from, w.to, first+i); s != 0; s = s.rest() {
			uses += a.stepAt(s.first(first + i)).frequency
			if uses >= loads {
				return true
			}
		}
	}
	return false
}

// blocksWorth returns how many blocks are worth the time of planning, if a register would save so many loads.
func (a *Allocator) blocksWorth(saved float32) float32 {
	return saved / (leastGain * a.meanCost)
}

// countBlocks estimates in how many a web is live.
func (a *Allocator) countBlocks(w *web) int {
	count := 1
	parts, first := a.partsOf(w)
	for i := range parts {
		count += (parts[i].live & a.chunks[first+i].starts).count()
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
			c.addToAll(a.constraints[st.constraint].named&among, copyCost*st.frequency)
		}
	}
}
