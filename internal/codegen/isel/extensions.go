package isel

// Redundant extension elimination. A value that is narrower than its register has undefined upper
// bits, so patterns extend it wherever those matter. But most instructions leave something known there:
//
//	r1 = a 32-bit add, which clears the upper half
//	r2 = zero-extend r1       goes, and r2 becomes an alias of r1
//
// A description can say so in two ways: a register class may clear the rest of its holder (this
// file), and an instruction's meaning may fill the top bits (fill.go). Either lets dropExtensions work.

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// holderOf returns the class at whose width r is copied and spilled. Bits beyond that do not last.
func (s *Selector) holderOf(r mir.Reg) target.ClassID {
	return s.f.Machine.Classes[s.f.Classes[r-mir.FirstVirtual]].Holder
}

func (s *Selector) eliminateExtensions() {
	s.dropZeroExtensions()
	if s.f.Machine.Tuning.FollowsFills {
		s.findFills()
		s.dropExtensions(s.isFilledAlready)
		s.eachInst(func(inst *mir.Inst) { s.useZeroRegister(inst) })
	}
}

// dropExtensions removes each extension that is redundant, and makes its result an alias of its input.
func (s *Selector) dropExtensions(isRedundant func(info *target.Inst, input *mir.Operand) bool) {
	f := s.f
	for _, b := range f.Order {
		kept := f.Blocks[b].Insts[:0]
		for _, inst := range f.Blocks[b].Insts {
			if info := f.Info(&inst); info.Is(target.ZeroExtends) || info.Fill.Extends {
				if operands := f.OperandsOf(&inst); isRedundant(info, &operands[1]) {
					s.aliases[operands[0].Reg()-mir.FirstVirtual] = operands[1].Reg()
					continue
				}
			}
			kept = append(kept, inst)
		}
		f.Blocks[b].Insts = kept
	}
}

// dropZeroExtensions removes each instruction that only clears bits which are zero
// already, because the definition of its input cleared them.
func (s *Selector) dropZeroExtensions() {
	f := s.f
	// cleared holds, for each register, from which byte on it is known to be zero; 0 if unknown.
	s.scratch = grow.Zeroed(s.scratch, len(f.Classes))
	cleared := s.scratch
	var extends bool
	for _, b := range f.Order {
		for i := range f.Blocks[b].Insts {
			inst := &f.Blocks[b].Insts[i]
			info := f.Info(inst)
			extends = extends || info.Is(target.ZeroExtends)
			hasResult := len(info.Operands) > 0 && info.Operands[0].Kind <= target.EarlyDef
			if hasResult && !info.Is(target.KeepsHolder) {
				class := &f.Machine.Classes[info.Operands[0].Class]
				r := f.OperandsOf(inst)[0].Reg()
				if class.ZeroesHolder && s.holderOf(r) == class.Holder {
					cleared[r-mir.FirstVirtual] = uint8(class.Bytes)
				}
			}
		}
	}
	if !extends {
		return
	}
	s.clearPhis(cleared)
	s.dropExtensions(func(info *target.Inst, input *mir.Operand) bool {
		if !info.Is(target.ZeroExtends) {
			return false
		}
		from := s.resolve(input.Reg())
		class := &f.Machine.Classes[input.Class]
		bytes := int(cleared[from-mir.FirstVirtual])
		isCleared := bytes != 0 && bytes <= class.Bytes
		return isCleared && s.holderOf(from) == class.Holder
	})
}

// clearPhis finds phis all of whose inputs are cleared, or are such phis that come earlier.
func (s *Selector) clearPhis(cleared []uint8) {
	f := s.f
	for _, b := range f.Order {
		insts := f.Blocks[b].Insts
		for i := 0; i < len(insts) && insts[i].Op == mir.Phi; i++ {
			operands := f.OperandsOf(&insts[i])
			var from uint8
			for _, o := range operands[1:] {
				r := s.resolve(o.Reg())
				n := cleared[r-mir.FirstVirtual]
				from = max(from, n)
				if n == 0 || s.holderOf(r) != s.holderOf(operands[0].Reg()) {
					from = 0
					break
				}
			}
			cleared[operands[0].Reg()-mir.FirstVirtual] = from
		}
	}
}
