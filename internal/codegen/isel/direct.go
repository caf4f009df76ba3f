package isel

// A link of a chain of carries takes its carry in a register, since the flags are computed anew for
// each reader. Where nothing has written them in between, the detour goes:
//
//	s, flags = add a, b
//	c = save carry                 s, flags = add a, b
//	t = add x, y, c         =>     t = add x, y, flags

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// joinChains has the links of chains read the flags, and memory.
func (s *Selector) joinChains() {
	f := s.f
	readers := make([]int32, len(f.Classes))
	s.eachInst(func(inst *mir.Inst) {
		for _, o := range f.OperandsOf(inst) {
			if o.Kind == mir.Use && o.Reg().IsVirtual() {
				readers[o.Reg()-mir.FirstVirtual]++
			}
		}
	})
	s.readFlagsDirectly(readers)
	if !f.OrdersAccesses {
		s.foldLoads(readers)
	}
}

func (s *Selector) readFlagsDirectly(readers []int32) {
	f := s.f
	for _, b := range f.Order {
		insts := f.Blocks[b].Insts
		for i := range insts {
			inst := &insts[i]
			direct := f.Info(inst).Direct
			if direct.Inst == 0 {
				continue
			}
			saved := f.OperandsOf(inst)[inst.Count-1].Reg()
			saver := s.freshSaver(insts[max(i-maxCSEScan, 0):i], direct, saved)
			if saver == nil {
				continue
			}
			inst.Op = direct.Inst
			inst.Count--
			readers[saved-mir.FirstVirtual]--
			if readers[saved-mir.FirstVirtual] == 0 {
				*saver = mir.Inst{}
			}
		}
	}
}

// freshSaver returns the instruction that has made a register of the flags as they are after all of insts, or nil.
func (s *Selector) freshSaver(insts []mir.Inst, direct target.Direct, saved mir.Reg) *mir.Inst {
	f := s.f
	for i := range slices.Backward(insts) {
		inst := &insts[i]
		if f.Info(inst).Is(target.WritesFlags) || f.IsCall(inst) {
			break
		}
		if operands := f.OperandsOf(inst); inst.Op == direct.Saver && operands[0].Reg() == saved && operands[1].Imm == int64(direct.Condition) {
			return inst
		}
	}
	return nil
}
