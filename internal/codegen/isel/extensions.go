package isel

// Redundant extension elimination. A value that is narrower than its register has undefined upper
// bits, so patterns extend it wherever those matter. But most instructions leave something known there:
//
//	r1 = a 32-bit add, which clears the upper half
//	r2 = zero-extend r1       goes, and r2 becomes an alias of r1
//
// A description can say so in two ways: a register class may clear the rest of its holder (this
// file), and an instruction's meaning may fill the top bits (fill.go).

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// holderOf returns the class at whose width r is copied and spilled. Bits beyond that do not last.
func (s *Selector) holderOf(r mir.Reg) target.ClassID {
	return s.f.Machine.Classes[s.f.Classes[r-mir.FirstVirtual]].Holder
}

func (s *Selector) eliminateExtensions() {
	s.dropZeroExtensions()
	if s.f.Machine.Tuning.FollowsFills {
		s.dropFilled()
	}
}

// dropExtension makes its result an alias of its input.
func (s *Selector) dropExtension(inst *mir.Inst) {
	operands := s.f.OperandsOf(inst)
	s.setAlias(operands[0].Reg(), operands[1].Reg())
	operands[1] = mir.Operand{}
	*inst = mir.Inst{}
}

// dropZeroExtensions removes the instructions that only clear bits which are zero
// already, because the definition of their input cleared them.
func (s *Selector) dropZeroExtensions() {
	f := s.f
	knowsPhis := false
	for _, n := range slices.Backward(s.zeroExtensions) {
		inst := &s.code[s.indexOf(n)]
		input := &f.Operands[inst.First+1]
		from := s.resolve(input.Reg())
		if s.reg(from).definer == mir.Phi && !knowsPhis {
			s.clearPhis()
			knowsPhis = true
		}
		class := &f.Machine.Classes[input.Class]
		if bytes := int(s.cleared(from)); bytes != 0 && bytes <= class.Bytes && s.holderOf(from) == class.Holder {
			s.dropExtension(inst)
		}
	}
}

// cleared returns from which byte on a register is known to be zero, or 0.
func (s *Selector) cleared(r mir.Reg) uint8 {
	reg := s.reg(r)
	info := &s.insts[reg.definer]
	if reg.definer < target.FirstOpcode || info.Is(target.KeepsHolder) {
		return reg.cleared
	}
	class := &s.f.Machine.Classes[info.Operands[0].Class]
	if !class.ZeroesHolder || s.holderOf(r) != class.Holder {
		return 0
	}
	return uint8(class.Bytes)
}

// clearPhis finds phis all of whose inputs are cleared, or are such phis that come earlier.
func (s *Selector) clearPhis() {
	for _, b := range s.order {
		phis := s.blocks[b].phis
		for i := range phis.count {
			operands := s.f.Operands[phis.first+i*phis.stride:][:phis.stride]
			phi := operands[0].Reg()
			var from uint8
			for k := 1; k < len(operands); k++ {
				r := s.resolve(operands[k].Reg())
				n := s.cleared(r)
				if n == 0 || s.holderOf(r) != s.holderOf(phi) {
					from = 0
					break
				}
				from = max(from, n)
			}
			s.reg(phi).cleared = from
		}
	}
}
