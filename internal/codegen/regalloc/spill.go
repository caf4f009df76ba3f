package regalloc

// Spill code, and the last step: placing the stores and sharing the slots.
//
// The walk spills a value where it loses its last register. If that is in a loop and the value is defined
// before it, all its spills are replaced here by one, right after the definition.

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// spillID indexes spiller.spills.
type spillID int32

// spill is memory for a web, before it is known which slot that will be.
type spill struct {
	from, to position
	class    target.ClassID
	slot     int32
}

// storeSite is a store that is dropped if its value is stored where it is defined.
type storeSite struct {
	value valueID
	at    int32 // in walker.out
}

type spiller struct {
	spills []spill
	sites  []storeSite
	// added will follow the function's operands. Its slot operands hold -1 - a spillID meanwhile.
	added          []mir.Operand
	byStart, byEnd []spillID
	freeSlots      [][]int32 // by class
}

// earlyStoreShare is how much of its definition's frequency a value's stores must
// reach to move there. It is below 1 since one store is smaller than several.
const earlyStoreShare = 0.75

func (a *Allocator) resetSpills() {
	a.spills = a.spills[:0]
	a.sites = a.sites[:0]
	a.added = a.added[:0]
}

func (a *Allocator) spillOf(v *value) spillID {
	w := &a.webs[v.web]
	if w.spill != 0 {
		return spillID(w.spill - 1)
	}
	s := spill{from: 0, to: never, class: v.class}
	if a.mayShare(v) {
		s.from, s.to = never, 0
		for _, p := range a.segmentsOf(w) {
			s.from = min(s.from, p.from)
			s.to = max(s.to, p.to)
			if b := &a.blocks[p.block]; b.isJoin && p.is(liveIn) && a.values[p.entering].block == p.block {
				// A phi's slot is written on its edges.
				for _, pred := range a.f.Blocks[p.block].Preds {
					s.from = min(s.from, a.blocks[pred].end)
					s.to = max(s.to, a.blocks[pred].end)
				}
			}
		}
	}
	a.spills = append(grow.Room(a.spills, 1), s)
	w.spill = int32(len(a.spills))
	return spillID(w.spill - 1)
}

// temporarySpill returns memory for the edge at hand.
func (a *Allocator) temporarySpill(class target.ClassID) spillID {
	a.spills = append(a.spills, spill{from: a.at, to: a.at, class: class})
	return spillID(len(a.spills) - 1)
}

// store makes sure that a live value can do without its registers.
func (a *Allocator) store(id valueID) {
	v := &a.values[id]
	if v.stored || v.regs == 0 || v.origin != computed {
		return
	}
	a.sites = append(grow.Room(a.sites, 1), storeSite{id, int32(len(a.out))})
	a.emitStore(v.class, a.spillOf(v), v.regs.first())
	v.stored = true
	v.storeCost += a.here.frequency
}

// newInst returns an instruction and its operands, which are zero.
func (a *Allocator) newInst(op target.Opcode, count int) (mir.Inst, []mir.Operand) {
	first := len(a.added)
	a.added = grow.Room(a.added, count)[:first+count]
	clear(a.added[first:])
	return mir.Inst{Op: op, First: int32(len(a.f.Operands) + first), Count: int32(count)}, a.added[first:]
}

func (a *Allocator) emit(inst mir.Inst) { a.out = append(grow.Room(a.out, 1), inst) }

func (a *Allocator) physical(kind mir.Kind, u unit, class target.ClassID) mir.Operand {
	return mir.RegOperand(kind, mir.Reg(a.regOf[u]), class)
}

func (s spillID) operand() mir.Operand { return mir.Operand{Kind: mir.Slot, ID: -1 - int32(s)} }

func (a *Allocator) emitCopy(class target.ClassID, to, from unit) {
	inst, ops := a.newInst(a.machine.MovesOf(class).Copy, 2)
	ops[0] = a.physical(mir.Def, to, class)
	ops[1] = a.physical(mir.Use, from, class)
	a.emit(inst)
}

func (a *Allocator) emitReload(class target.ClassID, to unit, from spillID) {
	inst, ops := a.newInst(a.machine.MovesOf(class).Load, 1+mir.AddressParts)
	ops[0] = a.physical(mir.Def, to, class)
	ops[mir.AddressParts] = from.operand()
	a.emit(inst)
}

func (a *Allocator) newStore(class target.ClassID, to spillID, from unit) mir.Inst {
	inst, ops := a.newInst(a.machine.MovesOf(class).Store, 1+mir.AddressParts)
	ops[0] = a.physical(mir.Use, from, class)
	ops[mir.AddressParts] = to.operand()
	return inst
}

func (a *Allocator) emitStore(class target.ClassID, to spillID, from unit) {
	a.emit(a.newStore(class, to, from))
}

func (a *Allocator) rematerialize(v *value, to unit) {
	def := a.definition(v)
	inst, ops := a.newInst(def.Op, int(def.Count))
	copy(ops, a.f.OperandsOf(def))
	ops[0].ID = int32(a.regOf[to])
	inst.Rule = def.Rule
	a.emit(inst)
}

// canFold reports whether an instruction can read v from memory.
func (a *Allocator) canFold(v *value, fold *target.Fold) bool {
	slot := a.f.SpillSlot(v.class)
	switch v.origin {
	case computed:
	case pooled:
		def := a.definition(v)
		if def.Op != a.machine.MovesOf(v.class).Load {
			return false
		}
		address := &a.f.OperandsOf(def)[mir.AddressParts]
		slot.Align = a.f.Scope.Symbol(module.SymbolID(address.ID)).Align
		if address.Imm != 0 {
			return false
		}
	default:
		return false
	}
	// The low part of a register is first in memory only on a little-endian machine.
	fits := int64(fold.Bytes) == slot.Size || int64(fold.Bytes) < slot.Size && !a.machine.BigEndian
	return fits && fold.Align <= slot.Align
}

// emitFolded emits an instruction with an address in place of one operand.
func (a *Allocator) emitFolded(original *mir.Inst, fold *target.Fold, operand int) {
	from := a.f.OperandsOf(original)
	inst, ops := a.newInst(fold.Inst, len(from)+mir.AddressParts-1)
	inst.Call = original.Call
	inst.Rule = original.Rule
	inst.Pos = original.Pos
	copy(ops, from[:operand])
	copy(ops[operand+mir.AddressParts:], from[operand+1:])
	if v := &a.values[valueOf(&from[operand])]; v.origin == pooled {
		copy(ops[operand:], a.f.OperandsOf(a.definition(v))[1:])
	} else {
		ops[operand+mir.AddressParts-1] = a.spillOf(v).operand()
	}
	a.emit(inst)
}

// storesEarly reports whether a value is stored where it is defined.
func (a *Allocator) storesEarly(v *value) bool {
	if v.storeCost == 0 && !v.unranged || v.defUnit == noUnit {
		return false
	}
	return v.unranged || v.storeCost >= earlyStoreShare*a.blocks[v.block].frequency && !a.endsBlock(v)
}

func (a *Allocator) finish() {
	f := a.f
	for _, site := range a.sites {
		if a.storesEarly(&a.values[site.value]) {
			a.out[site.at].Op = mir.Nop
		}
	}
	// Decide while the blocks still have their old instructions.
	early := slices.DeleteFunc(a.defined, func(id valueID) bool { return !a.storesEarly(&a.values[id]) })
	for _, id := range f.Order {
		b := &a.blocks[id]
		insts := f.Blocks[id].Insts[:0]
		if n := int(b.endOut - b.firstOut); n > cap(insts) {
			insts = f.NewInsts(n + n/2)[:0]
		}
		for at := b.firstOut; ; at++ {
			for ; len(early) > 0 && a.values[early[0]].block == id && a.values[early[0]].defAt == at; early = early[1:] {
				v := &a.values[early[0]]
				insts = append(insts, a.newStore(v.class, a.spillOf(v), v.defUnit))
			}
			if at == b.endOut {
				break
			}
			if a.out[at].Op != mir.Nop {
				insts = append(insts, a.out[at])
			}
		}
		f.Blocks[id].Insts = insts
	}
	if len(a.spills) > 0 {
		a.assignSlots()
		for i := range a.added {
			if o := &a.added[i]; o.Kind == mir.Slot && o.ID < 0 {
				o.ID = a.spills[-1-o.ID].slot
			}
		}
	}
	f.Operands = append(f.Operands, a.added...)
}

// assignSlots lets spills of one class share a slot if one ends before the other begins.
func (a *Allocator) assignSlots() {
	a.byStart = a.byStart[:0]
	for i := range a.spills {
		a.byStart = append(a.byStart, spillID(i))
	}
	a.byEnd = append(a.byEnd[:0], a.byStart...)
	slices.SortFunc(a.byStart, func(x, y spillID) int { return cmp.Or(int(a.spills[x].from-a.spills[y].from), int(x-y)) })
	slices.SortFunc(a.byEnd, func(x, y spillID) int { return cmp.Or(int(a.spills[x].to-a.spills[y].to), int(x-y)) })
	for len(a.freeSlots) < len(a.machine.Classes) {
		a.freeSlots = append(a.freeSlots, nil)
	}
	for class := range a.freeSlots {
		a.freeSlots[class] = a.freeSlots[class][:0]
	}
	ending := a.byEnd
	for _, id := range a.byStart {
		s := &a.spills[id]
		for ; a.spills[ending[0]].to < s.from; ending = ending[1:] {
			ended := &a.spills[ending[0]]
			a.freeSlots[ended.class] = append(a.freeSlots[ended.class], ended.slot)
		}
		if free := a.freeSlots[s.class]; len(free) > 0 {
			s.slot = free[len(free)-1]
			a.freeSlots[s.class] = free[:len(free)-1]
		} else {
			s.slot = int32(len(a.f.Slots))
			a.f.Slots = append(a.f.Slots, a.f.SpillSlot(s.class))
		}
	}
}
