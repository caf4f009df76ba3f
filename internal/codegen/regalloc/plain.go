package regalloc

// Most instructions are plain: they name no register, and have at most one result. Their inputs are
// mostly in place, and a tied one dies. So they take a short way through the steps of operands.go.

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

func (a *Allocator) rewritePlain(inst *mir.Inst, st *step) {
	s := &a.shapes[st.shape]
	a.locked = 0
	a.clobbered = 0
	a.dying = 0
	a.shortening = 0
	if s.commutes[1] != s.commutes[0] {
		a.commute(inst, s, a.f.OperandsOf(inst))
	}
	var fold *target.Fold
	var folded int
	if left := a.takeInputs(inst, s, st.inputs&s.untied); left != 0 {
		fold, folded = a.fetchInputs(inst, s, left)
	}
	if st.hasResult {
		a.placePlainResult(inst, s)
	} else {
		a.releaseAll(a.dying)
	}
	if fold != nil {
		a.fold(inst, fold, folded)
	}
}

// plainInputs are those of the instruction at hand.
type plainInputs struct {
	// dying are the registers of those that are read for the last time. Some would allow a shorter form.
	dying, shortening regSet
}

// takeInputs gives some inputs the registers that they are in, and locks those. It returns the inputs that are in none.
func (a *Allocator) takeInputs(inst *mir.Inst, s *shape, inputs uint8) (missing uint8) {
	for left := uint32(inputs); left != 0; left &= left - 1 {
		o := &a.f.Operands[int(inst.First)+bits.TrailingZeros32(left)]
		v := &a.values[valueOf(o)]
		present := v.regs & a.classRegs[o.Class]
		if present == 0 {
			missing |= uint8(left & -left)
			continue
		}
		o.ID = int32(a.regOf[present.first()%maxUnits])
		present &= -present
		a.locked |= present
		if v.end <= a.at || v.extent >= ranged && a.dies(v) {
			a.dying |= present
			if uint32(s.shortens)&left&-left != 0 {
				a.shortening |= present
			}
		}
	}
	return missing
}

// fetchInputs loads those that are in no register, but for one that it may find a fold for.
func (a *Allocator) fetchInputs(inst *mir.Inst, s *shape, left uint8) (fold *target.Fold, folded int) {
	for left != 0 {
		i := bits.TrailingZeros8(left)
		if s.folds>>i&1 != 0 && fold == nil {
			fold = a.foldFor(inst, a.f.OperandsOf(inst), i)
			if fold != nil {
				folded = i
				left &= left - 1
				continue
			}
		}
		o := &a.f.Operands[int(inst.First)+i]
		a.placeInput(valueOf(o), a.regsFor(o))
		left = a.takeInputs(inst, s, left)
	}
	return fold, folded
}

func (a *Allocator) placePlainResult(inst *mir.Inst, s *shape) {
	o := &a.f.Operands[inst.First]
	id := valueOf(o)
	v := &a.values[id]
	regs := a.classRegs[o.Class] &^ a.tooNarrow[v.class]
	var u unit
	if s.tied != 0 {
		u = a.takeTied(&a.f.Operands[inst.First+int32(s.tied)], o, regs)
		if inst.Op == mir.Copy {
			inst.Op = mir.Nop
		}
		a.releaseAll(a.dying & a.occupied)
	} else {
		a.releaseAll(a.dying)
		u = a.choose(v, regs, a.at+1, a.shortening)
		if a.occupied.has(u) {
			a.overwrite(u)
		}
	}
	a.settle(v, id, u)
	v.defUnit = u
	v.defAt = a.finalIndex() + 1
	o.ID = int32(a.regOf[u%maxUnits])
	if v.extent == unranged || v.end <= a.at+1 {
		a.finishDef(v)
	}
}

// takeTied returns a free register, in which the input is for the result to overwrite.
func (a *Allocator) takeTied(input, result *mir.Operand, regs regSet) unit {
	v := &a.values[valueOf(input)]
	regs &= a.classRegs[input.Class] &^ a.tooNarrow[v.class]
	u := v.regs.first()
	if v.regs&regs != 0 && v.regs.rest() == 0 && (v.end <= a.at || a.dies(v)) {
		a.release(v)
	} else {
		u = a.placeTied(valueOf(input), result, regs)
		a.vacate(u)
		if v.regs != 0 && a.dies(v) {
			a.release(v)
		}
	}
	input.ID = int32(a.regOf[u%maxUnits])
	return u
}
