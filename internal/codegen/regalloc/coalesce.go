package regalloc

// Coalescing. A web is a set of values that do not interfere, and between which copies would be needed.
// They share a plan and a spill slot. Each web grows from a seed along its strongest ties. The seeds
// are the phis, the hottest first, and then the values that leave their trace or cross a call.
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
	// homes are the registers that the plan gives it.
	allowed, homes regSet
	from, to       position
	// parts plus a chunk's number is an index in coalescer.parts.
	parts   int32
	members valueID // a list through nextMember, ending in -1
	slot    slotID
	// affinities and claims are lists in weigher and claimant. It has no claims if it has one register throughout.
	affinities, claims int32
	// saved is what a register for all of it would save.
	saved float32
	// defined is how often it would be stored if it had no register.
	defined float32
	// unit is the first register that the plan gave it.
	unit        unit
	bank        uint8
	crossesCall bool
	// worthSaving is set if some block that uses it is worth a callee-saved register.
	worthSaving bool
}

// part is a web within one chunk.
type part struct {
	live positions
	// used are where it is read or written.
	used positions
	// idle are in loops that hardly use it.
	idle positions
	// claimed are where the plan has given it a register.
	claimed positions
}

// kept returns where a register must keep the web from the position before.
func (p *part) kept() positions { return p.live &^ (p.used & writes) }

type coalescer struct {
	webs      []web
	parts     []part
	partCount int32
	seeds     []ranked
	frontier  heap
}

// maxRefusals bounds how often a value's live range is compared with a web's.
const maxRefusals = 4

// backwardShare weakens a tie from a result to its input, since a result has two inputs to choose from.
const backwardShare = 0.9

func (a *Allocator) buildWebs() {
	a.webs = append(grow.Room(a.webs[:0], len(a.phis)+len(a.extended)+1), web{unit: noUnit})
	a.partCount = 0
	if a.Hasty {
		return
	}
	a.gathered = grow.Zeroed(a.gathered, len(a.chunks))
	a.seeds = a.seeds[:0]
	for i, id := range a.phis {
		a.seeds = append(a.seeds, rank(a.stepAt(a.values[id].def).frequency, int32(i)))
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
	if v.extent != ranged && !a.affords(v.def, v.end) {
		return
	}
	v.web = webID(len(a.webs))
	v.nextMember = -1
	a.webs = a.webs[:v.web+1]
	w := &a.webs[v.web]
	*w = web{}
	w.allowed = a.classRegs[v.narrowest]
	w.from = v.def
	w.to = v.end
	w.members = seed
	w.unit = noUnit
	w.bank = a.bankOf[v.class]
	if v.origin == computed && a.mayShare(v) {
		a.offerNeighbors(v)
	}
	if len(a.frontier) > 0 {
		a.gather(v)
		a.admitNeighbors(w, v)
	}
	count := w.to.chunk() - w.from.chunk() + 1
	a.budget -= count
	w.parts = a.partCount - int32(w.from.chunk())
	a.partCount += int32(count)
}

func (a *Allocator) admitNeighbors(w *web, seed *value) {
	for len(a.frontier) > 0 {
		id := valueID(a.frontier.pop().id())
		v := &a.values[id]
		if v.web != 0 || v.refusals == maxRefusals {
			continue
		}
		if v.class != seed.class || !a.mayShare(v) || !a.fits(w, v) {
			v.refusals++
			continue
		}
		v.web = seed.web
		v.nextMember = w.members
		w.members = id
		w.allowed &= a.classRegs[v.narrowest]
		w.from = min(w.from, v.def)
		w.to = max(w.to, v.end)
		a.gather(v)
		a.offerNeighbors(v)
	}
	clear(a.gathered[w.from.chunk() : w.to.chunk()+1])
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
	affordable := a.affords(w.to, v.end) && a.affords(v.def, w.from) && (v.extent == ranged || a.affords(v.def, v.end))
	if !affordable || a.classRegs[v.narrowest]&w.allowed == 0 {
		return false
	}
	a.budget -= (v.end - v.def).chunk()
	for i := v.def.chunk(); i <= v.end.chunk(); i++ {
		if a.gathered[i]&a.liveIn(v, i) != 0 {
			return false
		}
	}
	return true
}

// gather adds the live range of a value that is not unranged to that of the growing web.
func (a *Allocator) gather(v *value) {
	if v.extent != ranged {
		a.gathered.add(v.def, v.end)
		return
	}
	gathered := a.gathered[v.def.chunk() : v.end.chunk()+1]
	for i, live := range a.ranges[int(v.live)+v.def.chunk():][:len(gathered)] {
		gathered[i] |= live
	}
}

// offerNeighbors puts the values that are tied to v on the frontier.
func (a *Allocator) offerNeighbors(v *value) {
	for i := v.firstUse; v.roles%foldable != untied && i != 0; i = a.uses[i].next {
		if u := &a.uses[i]; u.tie() != untied && a.values[u.heir].web == 0 {
			a.frontier.push(rank(tieWeights[u.tie()]*a.stepAt(u.at).frequency, int32(u.heir)))
		}
	}
	switch {
	case v.isPhi:
		for i, pred := range a.predsOf(v) {
			a.offerInput(&a.f.Operands[int(v.source)+i], tieWeights[feedsPhi]*a.blocks[pred].frequency)
		}
	case v.defUnit == noUnit:
		st := a.stepAt(v.def - 1)
		s := &a.shapes[st.shape]
		if s.tied == 0 {
			return
		}
		inst := &a.f.Blocks[st.block].Insts[(v.def-a.blocks[st.block].start-1)>>1]
		ops := a.f.Operands[inst.First:]
		if !isVirtual(&ops[s.tiedTo]) || &a.values[valueOf(&ops[s.tiedTo])] != v {
			return
		}
		a.offerInput(&ops[s.tied], backwardShare*st.frequency)
		if s.partner != 0 {
			a.offerInput(&ops[s.partner], tieWeights[commuted]*backwardShare*st.frequency)
		}
	}
}

func (a *Allocator) offerInput(o *mir.Operand, weight float32) {
	if id := valueOf(o); id >= 0 && a.values[id].web == 0 && a.values[id].origin == computed {
		a.frontier.push(rank(weight, int32(valueOf(o))))
	}
}

// partsOf returns a web's parts, and the number of the first one's chunk.
func (a *Allocator) partsOf(w *web) ([]part, int) {
	first := w.from.chunk()
	return a.parts[int(w.parts)+first : int(w.parts)+w.to.chunk()+1], first
}

func (a *Allocator) partAt(w *web, at position) *part { return &a.parts[int(w.parts)+at.chunk()] }
