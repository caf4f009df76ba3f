package isel

// No pattern takes in a load that two nodes use, such as a sum and its carry. Once
// those are one instruction, it can read the memory itself:
//
//	b = load p
//	s, flags = add a, b      =>      s, flags = add a, [p]

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// maxLoadScan bounds the instructions between a load and a user that takes it in.
const maxLoadScan = 16

// foldLoads is given how many instructions read each virtual register.
func (s *Selector) foldLoads(readers []int32) {
	f := s.f
	for _, b := range f.Order {
		insts := f.Blocks[b].Insts
		for i := range insts {
			if f.Info(&insts[i]).Is(target.Loads) {
				s.foldLoadIntoUser(&insts[i], insts[i+1:min(i+1+maxLoadScan, len(insts))], readers)
			}
		}
	}
}

func (s *Selector) foldLoadIntoUser(load *mir.Inst, later []mir.Inst, readers []int32) {
	f := s.f
	result := &f.OperandsOf(load)[0]
	r := result.Reg()
	if !result.IsDef() || !r.IsVirtual() || readers[r-mir.FirstVirtual] != 1 {
		return
	}
	moves := f.Machine.MovesOf(f.ClassOf(r))
	if load.Op != moves.Load {
		return
	}
	for i := range later {
		user := &later[i]
		// A copy may set the stack pointer.
		isOpaque := user.Op == mir.Copy || user.Op == mir.Barrier || user.Op == mir.Assembly
		if isOpaque || f.Info(user).Is(target.Stores|target.HasEffects) || f.IsCall(user) {
			return
		}
		if fold := f.FindFold(user, r, f.Machine.Classes[moves.Class].Bytes); fold != nil && fold.Align <= 1 {
			f.Fold(load, user, fold)
			return
		}
	}
}
