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
	// elapsed sums the frequencies of the positions before the block.
	elapsed float64
	stretch int32
	// These are the last webs to be used and defined in it, and to be used in the loop that it heads, loopUse times.
	user, definer, loopUser webID
	loopUse                 float32
}

type weigher struct {
	affinities []affinity
	stretches  []stretch
}

func (a *Allocator) prepareWeighing() {
	a.affinities = append(a.affinities[:0], affinity{})
	a.stretches = append(a.stretches[:0], stretch{})
	var elapsed float64
	for _, id := range a.f.Order {
		b := &a.blocks[id]
		b.elapsed = elapsed
		elapsed += float64(b.frequency * float32(b.end-b.start+1))
		if a.stretches[len(a.stretches)-1].loop != b.loop {
			a.stretches = append(a.stretches, stretch{from: b.start, loop: b.loop})
		}
		b.stretch = int32(len(a.stretches) - 1)
		a.stretches[b.stretch].to = b.end
	}
}

// weigh returns the spill weight. It sets what a register saves a web against how long it would be kept from others.
func (a *Allocator) weigh(id webID) float32 {
	w := &a.webs[id]
	var saved float32
	for member := w.members; member >= 0; member = a.values[member].nextMember {
		v := &a.values[member]
		saved += a.weighDefinition(w, v)
		saved += a.weighUses(w, v)
	}
	w.saved = saved * a.loadCost(w)
	if a.hasLoops {
		a.markIdle(id)
	}
	return w.saved / float32(math.Sqrt(a.duration(w)))
}

func (a *Allocator) weighDefinition(w *web, v *value) float32 {
	if v.isPhi {
		return a.foreignInputs(v)
	}
	if v.origin != computed {
		return 0
	}
	b := a.blockAt(v.def)
	p := a.partAt(w, v.def)
	p.used |= v.def.bit()
	p.needed |= v.def.bit()
	if b.user != v.web {
		a.visit(b, v.web)
	}
	if v.defUnit != noUnit {
		a.addAffinity(w, 0, v.defUnit, b.frequency)
	}
	if b.definer == v.web {
		return 0 // one store serves a block
	}
	b.definer = v.web
	return b.frequency
}

func (a *Allocator) weighUses(w *web, v *value) (saved float32) {
	for i := v.firstUse; i != 0; i = a.uses[i].next {
		u := &a.uses[i]
		b := a.blockAt(u.at)
		if u.tie != untied {
			other := a.values[u.heir].web
			if other == v.web && u.tie == feedsPhi {
				continue
			}
			if other != v.web && other != 0 {
				a.addAffinity(w, other, noUnit, tieWeights[u.tie]*b.frequency)
				a.addAffinity(&a.webs[other], v.web, noUnit, tieWeights[u.tie]*b.frequency)
			}
		}
		p := a.partAt(w, u.at)
		p.used |= u.at.bit()
		switch {
		case u.fixed != 0:
			a.addAffinity(w, 0, a.unitOf[u.fixed], b.frequency)
			saved += foldCost * b.frequency
		case u.folds:
			saved += foldCost * b.frequency
		case u.tie == feedsPhi:
			saved += b.frequency
		default:
			p.needed |= u.at.bit()
			saved += b.frequency
		}
		if b.user != v.web {
			a.visit(b, v.web)
		}
	}
	return saved
}

// visit counts a block that uses a web.
func (a *Allocator) visit(b *block, id webID) {
	b.user = id
	header := &a.blocks[b.loop]
	if header.loopUser != id {
		header.loopUser = id
		header.loopUse = 0
	}
	header.loopUse += b.frequency
	if a.isWorthSaving(b) {
		a.webs[id].worthSaving = true
	}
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

func (a *Allocator) markIdle(id webID) {
	w := &a.webs[id]
	for _, s := range a.stretches[a.blockAt(w.from).stretch : a.blockAt(w.to).stretch+1] {
		header := &a.blocks[s.loop]
		if s.loop == 0 || header.loopUser == id && header.loopUse >= activeShare*header.frequency {
			continue
		}
		for i := max(s.from, w.from).chunk(); i <= min(s.to, w.to).chunk(); i++ {
			p := &a.parts[int(w.parts)+i]
			p.idle |= span(s.from, s.to, i) & p.live &^ p.used
		}
	}
}

// duration sums the frequencies of the positions at which a web is live. It also notes whether a call is among them.
func (a *Allocator) duration(w *web) float64 {
	var sum float64
	parts, first := a.partsOf(w)
	for i := range parts {
		live := parts[i].live
		if parts[i].kept()&a.chunks[first+i].calls != 0 {
			w.crossesCall = true
		}
		var before, after positions
		if i > 0 {
			before = parts[i-1].live >> (chunkSize - 1)
		}
		if i+1 < len(parts) {
			after = parts[i+1].live << (chunkSize - 1)
		}
		for starts := live &^ (live<<1 | before); starts != 0; starts = starts.rest() {
			sum -= a.elapsedAt(starts.first(first+i), 0)
		}
		for ends := live &^ (live>>1 | after); ends != 0; ends = ends.rest() {
			sum += a.elapsedAt(ends.first(first+i), 1)
		}
	}
	return max(sum, sizeWeight)
}

// elapsedAt sums the frequencies of the positions before one, and of so many more in its block.
func (a *Allocator) elapsedAt(at, more position) float64 {
	b := a.blockAt(at)
	return b.elapsed + float64(b.frequency*float32(at+more-b.start))
}
