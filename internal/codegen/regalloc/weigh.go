package regalloc

// Before the plan, each web's uses are marked and weighed.

import (
	"math"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// A web is idle in a loop if it is used in less than this share of the iterations.
const activeShare = 0.125

// affinity is a wish to share a register with another web, or else to be in a certain one.
type affinity struct {
	other  webID
	unit   unit
	weight float32
	next   int32
}

// stretch is a sequence of blocks that have the same innermost loop.
type stretch struct {
	from, to position
	loop     mir.BlockID
}

// blockUse is the part of a block that serves to weigh webs.
type blockUse struct {
	stretch int32
	// user and definer are the last webs that it was counted for.
	user, definer webID
	// The loop that it heads uses loopUser so often, inner loops aside.
	loopUser webID
	loopUse  float32
}

type weigher struct {
	affinities []affinity
	stretches  []stretch
	hasLoops   bool
	// meanCost is how many instructions run in the average block, for each call of the function.
	meanCost float32
}

// maxReturning gives every loop a way out.
const maxReturning = 0.9999

// surveyBlocks finds what only the plan needs to know of them.
func (a *Allocator) surveyBlocks() {
	a.stretches = append(a.stretches[:0], stretch{})
	var cost float32
	var loop mir.BlockID
	for _, id := range a.f.Order {
		b := &a.blocks[id]
		cost += b.frequency * float32(b.end-b.start+1)
		if b.loop != loop {
			loop = b.loop
			a.stretches[len(a.stretches)-1].to = b.start - 1
			a.stretches = append(a.stretches, stretch{b.start, never, loop})
		}
		for i := b.start.chunk(); loop != 0 && i <= b.end.chunk(); i++ {
			a.chunks[i].hasLoop = true
		}
		b.stretch = int32(len(a.stretches) - 1)
		k := &a.chunks[b.start.chunk()]
		k.starts |= b.start.bit()
		b.entry = 2*int32(b.pred) + 1
		if b.isJoin {
			b.entry = 2 * int32(id)
			k.joins |= b.start.bit()
		}
		b.exit = 2*int32(id) + 1
		if b.join != 0 {
			b.exit = 2 * int32(b.join)
		} else {
			b.branches = len(a.f.Blocks[id].Succs) > 1
		}
		if b.isLatch {
			header := &a.blocks[b.join]
			header.returning = min(header.returning+b.runs/header.runs, maxReturning)
		}
	}
	a.hasLoops = len(a.stretches) > 1
	a.meanCost = cost / float32(2*len(a.f.Order))
}

// weigh fills in a web's parts and returns its spill weight. That sets what a register saves a web against how long it would be kept from others.
func (a *Allocator) weigh(id webID) float32 {
	w := &a.webs[id]
	var saved float32
	for member := w.members; member >= 0; member = a.values[member].nextMember {
		v := &a.values[member]
		for i := v.def.chunk(); i <= v.end.chunk(); i++ {
			a.parts[int(w.parts)+i].live |= a.liveIn(v, i)
		}
		w.defined += a.weighDefinition(w, v)
		saved += a.weighUses(w, v)
	}
	w.saved = (saved + w.defined) * a.loadCost(w)
	if a.hasLoops {
		a.markIdle(id)
	}
	size := 0
	var calls positions
	parts, first := a.partsOf(w)
	chunks := a.chunks[first:][:len(parts)]
	loads := a.loads[w.bank][first:][:len(parts)]
	for i := range parts {
		p := &parts[i]
		size += p.live.count()
		calls |= p.kept() & chunks[i].calls
		loads[i].count(p, &chunks[i])
	}
	w.crossesCall = calls != 0
	return w.saved / float32(math.Sqrt(float64(size)))
}

// weighDefinition returns how many stores a register would save.
func (a *Allocator) weighDefinition(w *web, v *value) float32 {
	if v.isPhi {
		return a.foreignInputs(v)
	}
	if v.origin != computed {
		return 0
	}
	b := a.blockAt(v.def)
	a.partAt(w, v.def).used |= v.def.bit()
	a.visit(b, w, v.web)
	if v.defUnit != noUnit {
		a.addAffinity(w, 0, v.defUnit, b.frequency)
	}
	if b.definer == v.web {
		return 0 // one store serves a block
	}
	b.definer = v.web
	return b.frequency
}

// weighUses returns how many loads a register would save.
func (a *Allocator) weighUses(w *web, v *value) (saved float32) {
	var previous mir.BlockID = -1
	for i := v.firstUse; i != 0; {
		u := &a.uses[i]
		i = u.next
		st := a.stepAt(u.at)
		if u.tie() != untied {
			other := a.values[u.heir].web
			if other == v.web && u.tie() == feedsPhi {
				continue
			}
			if other != v.web && other != 0 && v.origin == computed {
				a.relate(v.web, other, tieWeights[u.tie()]*st.frequency)
			}
		}
		a.partAt(w, u.at).used |= u.at.bit()
		if u.fixed != 0 {
			a.addAffinity(w, 0, a.unitOf[u.fixed], st.frequency)
		}
		if u.fixed != 0 || u.role&foldable != 0 {
			saved += foldCost * st.frequency
		} else {
			saved += st.frequency
		}
		if st.block != previous {
			previous = st.block
			a.visit(&a.blocks[st.block], w, v.web)
		}
	}
	return saved
}

func (a *Allocator) relate(x, y webID, weight float32) {
	a.addAffinity(&a.webs[x], y, noUnit, weight)
	a.addAffinity(&a.webs[y], x, noUnit, weight)
}

// visit counts a block that uses a web.
func (a *Allocator) visit(b *block, w *web, id webID) {
	w.worthSaving = w.worthSaving || a.isWorthSaving(b)
	if b.loop == 0 || b.user == id {
		return
	}
	b.user = id
	header := &a.blocks[b.loop]
	if header.loopUser != id {
		header.loopUser = id
		header.loopUse = 0
	}
	header.loopUse += b.frequency
}

func (a *Allocator) isHotLoop(b *block) bool {
	return b.loop != 0 && b.frequency >= a.blocks[0].frequency
}

// isWorthSaving reports whether a block that runs out of registers should have a callee-saved one.
// That costs little, whereas spills in a loop cost much if it is not as cold as it seems.
func (a *Allocator) isWorthSaving(b *block) bool {
	return b.loop != 0 || 8*b.frequency > a.blocks[0].frequency
}

func (a *Allocator) addAffinity(w *web, other webID, u unit, weight float32) {
	grow.Reserve(&a.affinities, 1)
	a.affinities = append(a.affinities, affinity{other, u, weight, w.affinities})
	w.affinities = int32(len(a.affinities) - 1)
}

// foreignInputs returns how often a phi gets its value from outside its web.
func (a *Allocator) foreignInputs(phi *value) float32 {
	var frequency float32
	for i, pred := range a.predsOf(phi) {
		if input := &a.values[valueOf(&a.f.Operands[int(phi.source)+i])]; input.web != phi.web && input.origin != undefined {
			frequency += a.blocks[pred].frequency
		}
	}
	return frequency
}

// loadCost is the cost of bringing a web back into a register.
func (a *Allocator) loadCost(w *web) float32 {
	if a.values[w.members].origin == constant {
		return rematerializeCost
	}
	return 1
}

// markIdle finds the hot loops that hardly use a web.
func (a *Allocator) markIdle(id webID) {
	w := &a.webs[id]
	for _, s := range a.stretches[a.blockAt(w.from).stretch : a.blockAt(w.to).stretch+1] {
		header := &a.blocks[s.loop]
		isActive := header.loopUser == id && header.loopUse >= activeShare*header.frequency
		if isActive || !a.isHotLoop(header) {
			continue
		}
		for i := max(s.from, w.from).chunk(); i <= min(s.to, w.to).chunk(); i++ {
			p := &a.parts[int(w.parts)+i]
			p.idle |= span(s.from, s.to, i) & p.live &^ p.used
		}
	}
}
