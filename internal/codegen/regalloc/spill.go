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

// earlyStoreShare is how much of its definition's frequency a value's stores must
// reach to move there. It is below 1 since one store is smaller than several.
const earlyStoreShare = 0.75

func (a *Allocator) resetSpills() {
	a.sites = a.sites[:0]
	a.out = a.out[:0]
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
	a.sites = append(a.sites, storeSite{id, a.hereID, int32(len(a.out))})
	a.emitStore(v.class, a.slotOf(v), v.regs.first())
	v.stored = true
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
			a.blocks[site.block].hasNops = true
			a.hoisted = append(a.hoisted, keyed(uint32(v.def), int32(site.value)))
		}
	}
	slices.Sort(a.hoisted)
	for left := slices.Compact(a.hoisted); len(left) > 0; {
		left = a.rebuild(a.stepAt(position(left[0].key())).block, left)
	}
	for _, site := range a.sites {
		if a.blocks[site.block].hasNops {
			a.rebuild(site.block, nil)
		}
	}
	f.Operands = append(f.Operands, a.added...)
}

// rebuild rids a block of its dropped stores, and stores those of the hoisted values that it defines. It returns the others.
func (a *Allocator) rebuild(id mir.BlockID, hoisted []ranked) []ranked {
	b := &a.blocks[id]
	b.hasNops = false
	insts := a.f.Blocks[id].Insts
	for i := 0; ; i++ {
		for ; len(hoisted) > 0; hoisted = hoisted[1:] {
			v := &a.values[hoisted[0].id()]
			if v.def > b.end || int(v.defAt) != i {
				break
			}
			a.emitStore(v.class, v.slot, v.defUnit)
		}
		if i == len(insts) {
			break
		}
		if insts[i].Op != mir.Nop {
			a.emit(&insts[i])
		}
	}
	a.replaceInsts(id)
	return hoisted
}
