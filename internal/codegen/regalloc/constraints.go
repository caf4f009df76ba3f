package regalloc

// The scan's part for the instructions that may not be plain.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// scanUnusual records the registers that an instruction names and the narrow classes of its operands.
// It reports whether the instruction has a constraint, and is not plain all the same.
func (a *Allocator) scanUnusual(inst *mir.Inst) bool {
	st := a.stepAt(a.at)
	s := &a.shapes[st.shape]
	c := constraint{clobbered: s.clobbers}
	ops := a.f.OperandsOf(inst)
	a.correctTies(ops, s)
	plain := s.plain && inst.Call == 0 && len(ops) <= maxPlainOperands
	for i := range ops {
		o := &ops[i]
		if !isVirtual(o) {
			if o.IsDef() {
				c.clobbered |= a.unitOf[o.ID].set() & a.classRegs[o.Class]
				plain = false
			}
			continue
		}
		v := &a.values[valueOf(o)]
		u := a.unitOf[o.Fixed]
		if o.Fixed != 0 {
			plain = false
			if v.origin == computed {
				v.hint = u
			}
		} else if a.lacks[o.Class] != 0 {
			plain = a.scanNarrow(v, ops, i, s) && plain
		}
		if o.Kind == mir.Use {
			c.named |= u.set()
			continue
		}
		plain = plain && i == 0
		c.clobbered |= u.set()
		v.defUnit = u
		v.endsBlock = a.f.Info(inst).Is(target.Branches | target.Leaves)
		if o.Imm != 0 && u == noUnit {
			a.setTie(&ops[o.Imm], valueOf(o), tied) // of inline assembly
		} else if o.Kind == mir.EarlyDef && !s.isTiedResult(i) && o.Imm == 0 {
			v.def = a.at
		}
	}
	if !plain {
		st.constraint = int32(len(a.constraints))
		a.addConstraint(inst, c)
	}
	return !plain
}

// correctTies undoes what scanOperands takes for granted: that an instruction has a few operands, and that it ties
// an input to its only result, which can be in any register. A tied pair is fixed if one of them is.
func (a *Allocator) correctTies(ops []mir.Operand, s *shape) {
	if s.tied == 0 {
		return
	}
	for i := len(a.uses) - 1; a.uses[i].at == a.at; i-- {
		a.uses[i].role &= foldable
	}
	result := &ops[s.tiedTo]
	input := &ops[s.tied]
	result.Fixed = max(result.Fixed, input.Fixed)
	input.Fixed = result.Fixed
	if result.Fixed != 0 || !isVirtual(result) {
		if u := a.useHere(input); u != nil {
			u.fixed = input.Fixed
		}
		return
	}
	if s.partner != 0 {
		a.setTie(&ops[s.partner], valueOf(result), commuted)
	}
	a.setTie(input, valueOf(result), tied)
}

// scanNarrow is for an operand whose class lacks registers. It reports whether that has enough for all the operands.
func (a *Allocator) scanNarrow(v *value, ops []mir.Operand, i int, s *shape) bool {
	class := ops[i].Class
	if a.classRegs[class]&^a.classRegs[v.narrowest] == 0 {
		v.narrowest = class
	}
	regs := a.regsFor(&ops[i])
	if s.tied != 0 && i == int(s.tied) {
		regs &= a.regsFor(&ops[s.tiedTo])
	}
	return regs.count() >= len(ops)
}

// useHere returns the last use of an input's value by the instruction at hand, or nil.
func (a *Allocator) useHere(o *mir.Operand) *use {
	if o.Kind != mir.Use || !o.Reg().IsVirtual() {
		return nil
	}
	if u := &a.uses[a.values[valueOf(o)].lastUse]; u.at == a.at {
		return u
	}
	return nil
}

func (a *Allocator) setTie(input *mir.Operand, result valueID, tie role) {
	if u := a.useHere(input); u != nil {
		u.heir = result
		u.role = u.role&foldable | tie
		a.values[valueOf(input)].roles |= tie
	}
}

func (a *Allocator) addConstraint(inst *mir.Inst, c constraint) {
	k := &a.chunks[a.at.chunk()] // which has the next position too
	write := (a.at + 1).bit()
	blocked := c.clobbered
	if inst.Call != 0 {
		c.clobbered |= a.scanCall(&a.f.Calls[inst.Call-1], a.at)
		blocked = c.clobbered
		if a.callClobbers&^blocked == 0 {
			k.calls |= write
			blocked &^= a.callClobbers
		}
	}
	for ; blocked != 0; blocked = blocked.rest() {
		k.block(blocked.first(), write)
	}
	if c.named != 0 {
		k.names |= a.at.bit()
	}
	a.constraints = append(a.constraints, c)
}

// scanCall returns the registers that a call clobbers.
func (a *Allocator) scanCall(call *mir.Call, at position) regSet {
	b := a.here
	a.fence = at + 1
	if b.loop != 0 && b.frequency >= activeShare*a.blocks[b.loop].frequency {
		a.chunks[at.chunk()].hotCalls |= (at + 1).bit()
	}
	if !slices.Equal(call.Preserved, a.preserved) {
		a.preserved = call.Preserved
		a.notPreserved = ^a.setOf(call.Preserved)
	}
	if a.callClobbers == 0 {
		a.callClobbers = a.notPreserved
	}
	if call.ReturnsTwice {
		a.returnsTwice = append(a.returnsTwice, at)
		return allRegs
	}
	return a.notPreserved
}
