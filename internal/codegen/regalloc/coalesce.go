package regalloc

// Coalescing. A web is a set of values that do not interfere, and between which copies would be needed.
// They share a plan and a spill slot. Each web grows from a seed along its strongest ties. The seeds
// are the phis, the hottest first, and then the values that leave their block or cross a call.
//
//	i0 = 0
//	loop: i1 = phi i0, i2
//	      i2 = add i1, 1     tied to i1
//
// Here i1 is the seed, and takes in i2 and then i0. If i1 were still used after the add, it would
// interfere with i2, which would get a web of its own.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// webID indexes coalescer.webs. Zero is none.
type webID int32

type web struct {
	allowed  regSet
	from, to position
	// parts plus a chunk's number is an index in coalescer.parts.
	parts   int32
	members valueID // a list through nextMember, ending in -1
	slot    slotID
	// affinities and claims are lists in the planner. It has no claims if it has unit throughout.
	affinities, claims int32
	// saved is what a register for all of it would save.
	saved float32
	// unit is the first register that the plan gave it.
	unit unit
	bank uint8
	// worthSaving is set if some block that uses it is worth a callee-saved register.
	crossesCall, worthSaving bool
}

// part is a web within one chunk.
type part struct {
	live positions
	// used are where it is read or written. It has a register at the needed ones, whatever else the plan does.
	used, needed positions
	// idle are in loops that hardly use it.
	idle positions
}

// kept returns where a register must keep the web from the position before.
func (p *part) kept() positions { return p.live &^ (p.used & writes) }

type coalescer struct {
	webs     []web
	parts    []part
	seeds    []ranked
	frontier heap
}

// maxRefusals bounds how often a value's live range is compared with a web's.
const maxRefusals = 4

// backwardShare weakens a tie from a result to its input, since a result has two inputs to choose from.
const backwardShare = 0.9

func (a *Allocator) buildWebs() {
	a.webs = append(grow.Room(a.webs[:0], len(a.phis)+len(a.extended)+1), web{unit: noUnit})
	a.parts = a.parts[:0]
	if a.Hasty {
		return
	}
	a.seeds = a.seeds[:0]
	for i, id := range a.phis {
		a.seeds = append(a.seeds, rank(a.blockAt(a.values[id].def).frequency, int32(i)))
	}
	slices.Sort(a.seeds)
	for _, seed := range a.seeds {
		id := a.phis[seed.id()]
		if v := &a.values[id]; v.web == 0 && v.extent != unranged && v.firstUse != 0 {
			a.growWeb(id)
		}
	}
	for _, id := range a.extended {
		if v := &a.values[id]; v.web == 0 && (v.extent == ranged || v.extent == acrossCall && v.origin == computed) {
			a.growWeb(id)
		}
	}
}

func (a *Allocator) growWeb(seed valueID) {
	v := &a.values[seed]
	a.webs = append(a.webs, web{allowed: allRegs, from: v.def, members: -1, unit: noUnit, bank: a.bankOf[v.class]})
	w := &a.webs[len(a.webs)-1]
	a.admit(w, seed)
	if v.origin == computed && a.mayShare(v) {
		a.offerNeighbors(v)
	}
	for len(a.frontier) > 0 {
		id := valueID(a.frontier.pop().id())
		other := &a.values[id]
		if other.web != 0 || other.refusals == maxRefusals {
			continue
		}
		if other.class != v.class || !a.mayShare(other) || !a.fits(w, other) {
			other.refusals++
			continue
		}
		a.admit(w, id)
		a.offerNeighbors(other)
	}
	gathered := a.gathered[w.from.chunk() : w.to.chunk()+1]
	a.budget -= len(gathered)
	w.parts = int32(len(a.parts) - w.from.chunk())
	grow.Reserve(&a.parts, len(gathered))
	for i, live := range gathered {
		a.parts = append(a.parts, part{live: live})
		gathered[i] = 0
	}
}

// mayShare reports whether other values may use the slot of v while it is dead.
// It may come alive again if it lives through a call that returns twice.
func (a *Allocator) mayShare(v *value) bool {
	return v.extent != unranged && (len(a.returnsTwice) == 0 || !a.mayResume(v))
}

func (a *Allocator) mayResume(v *value) bool {
	i, _ := slices.BinarySearch(a.returnsTwice, v.def)
	return i < len(a.returnsTwice) && a.returnsTwice[i] < v.end
}

// fits reports whether v can join the growing web.
func (a *Allocator) fits(w *web, v *value) bool {
	gap := max(v.def-w.to, w.from-v.end)
	if a.classRegs[v.narrowest]&w.allowed == 0 || gap.chunk() > max(a.budget, 0) {
		return false
	}
	for i := v.def.chunk(); i <= v.end.chunk(); i++ {
		if a.gathered[i]&a.liveIn(v, i) != 0 {
			return false
		}
	}
	return true
}

func (a *Allocator) admit(w *web, id valueID) {
	v := &a.values[id]
	v.web = webID(len(a.webs) - 1)
	v.nextMember = w.members
	w.members = id
	w.allowed &= a.classRegs[v.narrowest]
	w.from = min(w.from, v.def)
	w.to = max(w.to, v.end)
	for i := v.def.chunk(); i <= v.end.chunk(); i++ {
		a.gathered[i] |= a.liveIn(v, i)
	}
}

// offerNeighbors puts the values that are tied to v on the frontier.
func (a *Allocator) offerNeighbors(v *value) {
	for i := v.firstUse; i != 0; i = a.uses[i].next {
		if u := &a.uses[i]; u.tie != untied && a.values[u.heir].web == 0 {
			a.frontier.push(rank(tieWeights[u.tie]*a.blockAt(u.at).frequency, int32(u.heir)))
		}
	}
	switch {
	case v.isPhi:
		for i, pred := range a.predsOf(v) {
			a.offerInput(&a.f.Operands[int(v.source)+i], tieWeights[feedsPhi]*a.blocks[pred].frequency)
		}
	case v.source != 0:
		st := a.stepAt(v.def - 1)
		weight := backwardShare * a.blocks[st.block].frequency
		a.offerInput(&a.f.Operands[v.source], weight)
		if s := &a.shapes[st.shape]; s.partner != 0 {
			a.offerInput(&a.f.Operands[v.source+int32(s.partner)-int32(s.tied)], tieWeights[commuted]*weight)
		}
	}
}

func (a *Allocator) offerInput(o *mir.Operand, weight float32) {
	if !isVirtual(o) {
		return
	}
	if v := &a.values[valueOf(o)]; v.web == 0 && v.origin == computed {
		a.frontier.push(rank(weight, int32(valueOf(o))))
	}
}

// partsOf returns a web's parts, and the number of the first one's chunk.
func (a *Allocator) partsOf(w *web) ([]part, int) {
	first := w.from.chunk()
	return a.parts[int(w.parts)+first : int(w.parts)+w.to.chunk()+1], first
}

func (a *Allocator) partAt(w *web, at position) *part { return &a.parts[int(w.parts)+at.chunk()] }
