package regalloc

// A loop often steps an induction variable and then uses its old value once more. The two then
// interfere, and each trip needs a copy. Here the step sinks past that use:
//
//	next = add i, 1    =>    store [i]
//	store [i]                next = add i, 1
//
// This comes before allocation proper, and before the checker records the function.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// maxSink is how many instructions a step may pass.
const maxSink = 32

type sinker struct {
	feeds []mir.Reg // by virtual register: a phi in a loop that takes it, or zero
}

func (s *sinker) sinkSteps(f *mir.Function) {
	s.feeds = s.feeds[:0]
	for _, id := range f.Order {
		b := &f.Blocks[id]
		for i := 0; b.Depth > 0 && i < len(b.Insts) && b.Insts[i].Op <= mir.Phi; i++ {
			if b.Insts[i].Op != mir.Phi {
				continue
			}
			if len(s.feeds) == 0 {
				s.feeds = grow.Zeroed(s.feeds, len(f.Classes))
			}
			ops := f.OperandsOf(&b.Insts[i])
			for k := 1; k < len(ops); k++ {
				s.feeds[valueOf(&ops[k])] = ops[0].Reg()
			}
		}
	}
	if len(s.feeds) == 0 {
		return
	}
	for _, id := range f.Order {
		if b := &f.Blocks[id]; b.Depth > 0 {
			for i := len(b.Insts) - 2; i >= 0; i-- {
				if inst := &b.Insts[i]; inst.Count >= 2 && s.feedsPhi(&f.Operands[inst.First]) && s.isStep(f, inst) {
					s.sink(f, b.Insts[i:])
				}
			}
		}
	}
}

func (s *sinker) feedsPhi(o *mir.Operand) bool {
	return o.IsDef() && o.Reg().IsVirtual() && s.feeds[valueOf(o)] != 0
}

// isStep reports whether an instruction only computes the input of a phi, from virtual registers.
func (s *sinker) isStep(f *mir.Function, inst *mir.Inst) bool {
	ops := f.OperandsOf(inst)
	if inst.Op < target.FirstOpcode || len(ops) < 2 || !s.feedsPhi(&ops[0]) {
		return false
	}
	return ops[1].Kind == mir.Use && inst.Call == 0 && f.Info(inst).Traits&^target.WritesFlags == 0 &&
		!slices.ContainsFunc(ops[1:], func(o mir.Operand) bool {
			physical := o.IsReg() && !o.Reg().IsVirtual()
			followsStack := o.Kind == mir.Outgoing || o.Kind == mir.AboveOutgoing
			return o.IsDef() || physical || followsStack
		})
}

// sink moves the first instruction past the last use of its first input, if its result is not needed by then.
func (s *sinker) sink(f *mir.Function, insts []mir.Inst) {
	step := insts[0]
	reads := func(inst *mir.Inst, r int32) bool {
		return slices.ContainsFunc(f.OperandsOf(inst), func(o mir.Operand) bool { return o.Kind == mir.Use && o.ID == r })
	}
	last := min(len(insts)-1, maxSink)
	for last > 0 && !reads(&insts[last], f.Operands[step.First+1].ID) {
		last--
	}
	if user := &insts[last]; s.isStep(f, user) && s.feeds[valueOf(&f.Operands[user.First])] == f.Operands[step.First+1].Reg() {
		return // that is the variable's own step
	}
	writesFlags := f.Info(&step).Is(target.WritesFlags)
	for i := 1; i <= last; i++ {
		inst := &insts[i]
		info := f.Info(inst)
		barrier := info.Is(mir.Ends) || f.IsCall(inst)
		needsFlags := writesFlags && info.Is(target.ReadsFlags)
		if barrier || needsFlags || reads(inst, f.Operands[step.First].ID) {
			return
		}
	}
	if last > 0 && !(writesFlags && mayReadFlags(f, insts[last+1:])) {
		copy(insts, insts[1:last+1])
		insts[last] = step
	}
}

// mayReadFlags reports whether the rest of a block might need the flags as they are.
func mayReadFlags(f *mir.Function, insts []mir.Inst) bool {
	for i := range insts {
		if info := f.Info(&insts[i]); info.Is(target.ReadsFlags) || i == maxSink {
			return true
		} else if info.Is(target.WritesFlags) {
			break
		}
	}
	return false
}
