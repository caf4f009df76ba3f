package firstfit

// A spilled value is loaded before each instruction that reads it, and stored after each that writes it.
// A constant is computed again instead.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/liverange"
	"github.com/tdgen/tdgen/runtime/target"
)

type slot struct {
	index int32 // in Function.Slots
	class target.ClassID
	taken liverange.Range
}

func (a *allocator) spill(regs []mir.Reg) {
	f := a.f
	var slots []slot
	for _, r := range regs {
		v, class := a.value(r), f.ClassOf(r)
		v.spilled = true
		if v.constant.Op != mir.Nop {
			continue
		}
		i := slices.IndexFunc(slots, func(s slot) bool { return !a.resumes && s.class == class && !s.taken.Interferes(v.live) })
		if i < 0 {
			i = len(slots)
			slots = append(slots, slot{index: int32(len(f.Slots)), class: class})
			f.Slots = append(f.Slots, f.SpillSlot(class))
		}
		slots[i].taken = slots[i].taken.With(v.live...)
		v.slot = slots[i].index
	}
	a.edit(a.spillIn)
}

func (a *allocator) isSpilled(o mir.Operand) bool { return isVirtual(o) && a.value(o.Reg()).spilled }

// standIn is the brief value that an instruction has in the place of a spilled one.
type standIn struct {
	spilled, brief mir.Reg
	class          target.ClassID // of the operand
	loaded         bool
}

func (a *allocator) spillIn(inst *mir.Inst) (stays bool) {
	if inst.Op == mir.Copy && a.spillInCopy(inst) {
		return true
	}
	operands := slices.Clone(a.f.OperandsOf(inst))
	var standIns []standIn
	for i, o := range operands {
		if !a.isSpilled(o) {
			continue
		}
		r := o.Reg()
		if o.IsDef() && a.value(r).constant.Op != mir.Nop {
			return false
		}
		// A tie needs one register. Otherwise two classes may have none in common.
		isWritten := slices.ContainsFunc(operands, func(other mir.Operand) bool { return other.IsDef() && other.ID == o.ID })
		k := slices.IndexFunc(standIns, func(s standIn) bool { return s.spilled == r && (isWritten || s.class == o.Class) })
		if k < 0 {
			k = len(standIns)
			standIns = append(standIns, standIn{spilled: r, brief: a.newValue(a.f.ClassOf(r), value{brief: true}), class: o.Class})
		}
		s := &standIns[k]
		a.operand(inst, i).ID = int32(s.brief)
		if o.IsDef() {
			a.after = append(a.after, a.newStore(r, s.brief))
		} else if !s.loaded {
			a.before = append(a.before, a.newLoad(s.brief, r))
			s.loaded = true
		}
	}
	return true
}

// spillInCopy makes a load or a store of a copy within one class, and reports whether it could.
func (a *allocator) spillInCopy(inst *mir.Inst) bool {
	to, from := *a.operand(inst, 0), *a.operand(inst, 1)
	switch {
	case a.f.ClassOf(to.Reg()) != a.f.ClassOf(from.Reg()) || a.isSpilled(to) == a.isSpilled(from):
		return false
	case a.isSpilled(to):
		*inst = a.newStore(to.Reg(), from.Reg())
	case a.value(from.Reg()).constant.Op != mir.Nop:
		return false
	default:
		*inst = a.newLoad(to.Reg(), from.Reg())
	}
	return true
}

func (a *allocator) newLoad(to, spilled mir.Reg) mir.Inst {
	if a.value(spilled).constant.Op != mir.Nop {
		return a.repeat(spilled, to)
	}
	return a.newAccess(a.f.Machine.MovesOf(a.f.ClassOf(spilled)).Load, mir.Def, to, spilled)
}

func (a *allocator) newStore(spilled, from mir.Reg) mir.Inst {
	return a.newAccess(a.f.Machine.MovesOf(a.f.ClassOf(spilled)).Store, mir.Use, from, spilled)
}

func (a *allocator) newAccess(op target.Opcode, kind mir.Kind, r, spilled mir.Reg) mir.Inst {
	var operands [1 + mir.AddressParts]mir.Operand
	operands[0] = mir.RegOperand(kind, r, a.f.ClassOf(spilled))
	operands[mir.AddressParts] = mir.Operand{Kind: mir.Slot, ID: a.value(spilled).slot}
	return a.f.NewInst(op, operands[:]...)
}
