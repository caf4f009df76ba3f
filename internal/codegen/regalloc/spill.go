package regalloc

// Spill slots, and the last step: hoisting stores.
//
// The walk spills a value where it loses its last register. If that is in a loop and the value is defined
// before it, all its spills are replaced here by one, right after the definition.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// slotID is 1 + an index into the function's slots. Zero is none.
type slotID int32

// storeSite is a store that is dropped if its value is stored where it is defined.
type storeSite struct {
	value valueID
	block mir.BlockID
	index int32
}

type spiller struct {
	sites   []storeSite
	hoisted []ranked
	// shared has the slots of each class, by the position after which they are free.
	shared []heap
}

// A value's stores move to its definition if they reach earlyStoreShare of its frequency. That is below 1, and
// each store but the first adds extraStoreShare, since one store is smaller than several.
const (
	earlyStoreShare = 0.75
	extraStoreShare = 0.1
)

func (a *Allocator) resetSpills() {
	a.sites = a.sites[:0]
	a.insertions = a.insertions[:0]
	a.added = a.added[:0]
	for class := range a.shared {
		a.shared[class] = a.shared[class][:0]
	}
}

func (a *Allocator) slotOf(v *value) slotID {
	if v.slot == 0 {
		a.findSlot(v)
	}
	return v.slot
}

func (a *Allocator) findSlot(v *value) {
	w := &a.webs[v.web]
	switch {
	case w.slot != 0:
		v.slot = w.slot
	case !a.mayShare(v):
		v.slot = a.newSlot(v.class)
	case v.web == 0:
		from, to := a.needsSlot(v)
		v.slot = a.shareSlot(v.class, from, to)
	default:
		from, to := w.from, w.to
		for id := w.members; id >= 0; id = a.values[id].nextMember {
			first, last := a.needsSlot(&a.values[id])
			from = min(from, first)
			to = max(to, last)
		}
		w.slot = a.shareSlot(v.class, from, to)
		v.slot = w.slot
	}
}

// needsSlot returns the first and the last position at which v may be in its slot. A phi's is written on its edges.
func (a *Allocator) needsSlot(v *value) (from, to position) {
	from, to = v.def, v.end
	if v.isPhi {
		for _, pred := range a.predsOf(v) {
			from = min(from, a.blocks[pred].end)
			to = max(to, a.blocks[pred].end)
		}
	}
	return from, to
}

// temporarySlot returns one for the edge at hand.
func (a *Allocator) temporarySlot(class target.ClassID) slotID { return a.shareSlot(class, a.at, a.at) }

// shareSlot returns a slot that nothing else needs from one position to another.
func (a *Allocator) shareSlot(class target.ClassID, from, to position) (slot slotID) {
	for len(a.shared) <= int(class) {
		a.shared = append(a.shared, nil)
	}
	slots := &a.shared[class]
	if len(*slots) > 0 && position((*slots)[0].key()) < from {
		slot = slotID(slots.pop().id())
	} else {
		slot = a.newSlot(class)
	}
	slots.push(keyed(uint32(to), int32(slot)))
	return slot
}

func (a *Allocator) newSlot(class target.ClassID) slotID {
	grow.Reserve(&a.f.Slots, 1)
	a.f.Slots = append(a.f.Slots, a.f.SpillSlot(class))
	return slotID(len(a.f.Slots))
}

// store makes sure that a live value can do without its registers.
func (a *Allocator) store(id valueID) {
	v := &a.values[id]
	if v.stored || v.regs == 0 || v.origin != computed {
		return
	}
	a.sites = append(a.sites, storeSite{id, a.hereID, a.finalIndex()})
	a.emitStore(v.class, a.slotOf(v), v.regs.first())
	v.stored = true
	if v.storeCost != 0 {
		v.storeCost += extraStoreShare * a.stepAt(v.def).frequency
	}
	v.storeCost += a.here.frequency
}

// storesEarly reports whether a value is better stored where it is defined.
func (a *Allocator) storesEarly(v *value) bool {
	return v.defUnit != noUnit && !v.endsBlock && v.storeCost >= earlyStoreShare*a.blockAt(v.def).frequency
}

func (a *Allocator) hoistStores() {
	f := a.f
	a.hoisted = a.hoisted[:0]
	for _, site := range a.sites {
		if v := &a.values[site.value]; a.storesEarly(v) {
			f.Blocks[site.block].Insts[site.index].Op = mir.Nop
			a.hoisted = append(a.hoisted, keyed(uint32(v.def), int32(site.value)))
		}
	}
	slices.Sort(a.hoisted)
	hoisted := slices.Compact(a.hoisted)
	for i, r := range hoisted {
		v := &a.values[r.id()]
		a.hereID = a.stepAt(v.def).block
		a.here = &a.blocks[a.hereID]
		a.emitStore(v.class, v.slot, v.defUnit)
		a.insertions[len(a.insertions)-1].before = v.defAt
		if i+1 == len(hoisted) || position(hoisted[i+1].key()) > a.here.end {
			a.commit()
		}
	}
	f.Operands = append(f.Operands, a.added...)
}
