package regalloc

// Most instructions are plain: they name no register, and have at most one result. Their inputs are
// mostly in place, and a tied one dies. So they take a short way through the steps of operands.go.

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// rewritePlain gives up, and reports that, if an input must be loaded into a class with few registers.
func (a *Allocator) rewritePlain(inst *mir.Inst, st *step) bool {
	ops := a.f.OperandsOf(inst)
	s := &a.shapes[st.shape]
	a.clobbered = 0
	if s.commutes[1] != s.commutes[0] {
		a.commute(inst, s, ops)
	}
	var units [maxPlainOperands]unit
	var locked regSet
	var missing uint32
	inputs := uint32(st.inputs)
	for left := inputs &^ (1 << (s.tied % 32) &^ 1); left != 0; left &= left - 1 {
		i := bits.TrailingZeros32(left)
		o := &ops[i]
		present := a.values[valueOf(o)].regs & a.classRegs[o.Class]
		if present == 0 {
			missing |= left & -left
		}
		units[i%maxPlainOperands] = present.first()
		locked |= present & -present
	}
	a.locked = locked
	var fold *target.Fold
	folded := -1
	if missing&s.folds != 0 {
		fold, folded = a.chooseFold(inst, s, ops)
		if fold != nil {
			missing &^= 1 << folded
			inputs &^= 1 << folded
		}
	}
	for ; missing != 0; missing &= missing - 1 {
		i := bits.TrailingZeros32(missing)
		regs := a.regsFor(&ops[i])
		if regs&^a.locked == 0 {
			return false
		}
		units[i%maxPlainOperands] = a.placeInput(valueOf(&ops[i]), regs)
	}
	result := noUnit
	if s.tied != 0 {
		id := valueOf(&ops[s.tied])
		v := &a.values[id]
		regs := a.regsFor(&ops[s.tied]) & a.regsFor(&ops[0])
		switch {
		case v.regs&regs != 0 && v.regs.rest() == 0 && a.dies(v):
			result = v.regs.first()
		case regs&^a.locked == 0:
			return false
		default:
			result = a.placeTied(id, &ops[0], regs)
		}
		units[s.tied%maxPlainOperands] = result
	}
	var shortens regSet
	for ; inputs != 0; inputs &= inputs - 1 {
		i := bits.TrailingZeros32(inputs)
		o := &ops[i]
		v := &a.values[valueOf(o)]
		o.ID = int32(a.regOf[units[i%maxPlainOperands]%maxUnits])
		if v.end <= a.at || v.extent >= ranged && a.dies(v) {
			if s.shortens&inputs&-inputs != 0 {
				shortens |= v.regs
			}
			a.release(v)
		}
	}
	var v *value
	if len(ops) > 0 && ops[0].IsDef() {
		id := valueOf(&ops[0])
		v = &a.values[id]
		if result == noUnit {
			result = a.placeResult(v, a.regsFor(&ops[0]), shortens)
		} else if a.occupied.has(result) {
			a.vacate(result)
		}
		a.define(id, result)
		ops[0].ID = int32(a.regOf[result%maxUnits])
	}
	if fold != nil {
		a.emitFolded(inst, fold, folded)
	} else if inst.Op != mir.Copy {
		a.emit(inst)
	}
	if v != nil {
		v.defAt = int32(len(a.out))
		if v.extent == unranged || v.end <= a.at+1 {
			a.finishDef(v)
		}
	}
	return true
}
