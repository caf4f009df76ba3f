// Package firstfit allocates for any number of registers, which may overlap.
//
// It serves the functions whose registers package regalloc cannot take as the bits of one word.
// Each value has one register or one slot for all its life:
//
//	isolate.go   turns phis, ties and fixed operands into copies, and coalesces those
//	live.go      finds the live ranges
//	assign.go    gives each value the first register whose units are all free throughout
//	spill.go     sends the others to slots, with a short-lived value for each access
//
// The last three repeat until all values have registers. With d0 made of s0 and s1:
//
//	%a  |-------|          s0
//	%b     |--------|      d1  s0 is taken, and so d0 is
//	%c            |-----|  d0  %a is dead by now
package firstfit

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/liverange"
	"github.com/tdgen/tdgen/runtime/target"
)

type allocator struct {
	f      *mir.Function
	values []value // by virtual register
	// units has the points at which each register without parts is taken.
	units   []liverange.Range
	classes [256]*class
	// resumes is set if a call returns twice. A dead value may then come alive, so none shares a slot.
	resumes bool
	// before and after will stand around the instruction that is being edited.
	before, after []mir.Inst
}

type value struct {
	// fixed is the register that it must have, or zero.
	fixed target.Reg
	// A brief value stands for a spilled one in one instruction.
	brief bool
	// constant is its definition if that can be repeated anywhere, and otherwise a Nop.
	constant mir.Inst
	// slot is where it is spilled to.
	slot int32

	usage
}

// usage is what a round finds out about a value.
type usage struct {
	accesses []access
	live     liverange.Range
	allowed  mir.RegSet
	weight   float32
	isRead   bool
	// partners are the values that it is copied to or from.
	partners []mir.Reg
	home     target.Reg
	spilled  bool
}

// Allocate replaces the virtual registers of f, and appends spill slots to f.Slots.
func Allocate(f *mir.Function) error {
	a := &allocator{f: f, values: make([]value, len(f.Classes))}
	a.resumes = slices.ContainsFunc(f.Calls, func(c mir.Call) bool { return c.ReturnsTwice })
	a.findConstants()
	a.isolatePhis()
	if err := a.isolateOperands(); err != nil {
		return err
	}
	if !a.resumes {
		a.findLiveRanges()
		a.coalesce()
	}
	for {
		a.findLiveRanges()
		spilled, err := a.assign()
		if err != nil {
			return err
		}
		if len(spilled) == 0 {
			a.edit(a.rewrite)
			return nil
		}
		a.spill(spilled)
	}
}

func isVirtual(o mir.Operand) bool { return o.IsReg() && o.Reg().IsVirtual() }

func (a *allocator) value(r mir.Reg) *value { return &a.values[r-mir.FirstVirtual] }

func (a *allocator) newValue(class target.ClassID, v value) mir.Reg {
	a.values = append(a.values, v)
	return a.f.NewReg(class)
}

// operand returns one of an instruction's operands. It is good until the next instruction is made.
func (a *allocator) operand(inst *mir.Inst, i int) *mir.Operand { return &a.f.OperandsOf(inst)[i] }

func (a *allocator) clone(inst mir.Inst) mir.Inst {
	inst.First = a.f.NewInst(inst.Op, a.f.OperandsOf(&inst)...).First
	return inst
}

// edit rebuilds each block. The function may change an instruction and add to a.before and a.after,
// and reports whether the instruction stays. What follows a jump starts each successor, which is no join.
func (a *allocator) edit(change func(inst *mir.Inst) (stays bool)) {
	f := a.f
	edited := make([][]mir.Inst, len(f.Blocks))
	for _, id := range f.Order {
		b := &f.Blocks[id]
		out := slices.Grow(edited[id], len(b.Insts))
		for _, inst := range b.Insts {
			a.before = a.before[:0]
			a.after = a.after[:0]
			stays := inst.Op != mir.Nop && change(&inst)
			out = append(out, a.before...)
			if stays {
				out = append(out, inst)
			}
			if !f.Info(&inst).Is(mir.Ends) {
				out = append(out, a.after...)
				continue
			}
			for _, succ := range b.Succs {
				for _, later := range a.after {
					edited[succ] = append(edited[succ], a.clone(later))
				}
			}
		}
		b.Insts = out
	}
}

// rewrite gives an instruction its registers.
func (a *allocator) rewrite(inst *mir.Inst) (stays bool) {
	operands := a.f.OperandsOf(inst)
	if len(operands) > 0 && isVirtual(operands[0]) && operands[0].IsDef() {
		v := a.value(operands[0].Reg())
		if !v.isRead && (inst.Op == mir.Copy || v.constant.Op != mir.Nop) {
			return false
		}
	}
	for i := range operands {
		if o := &operands[i]; isVirtual(*o) {
			o.ID = int32(a.value(o.Reg()).home)
			o.Fixed = 0
		}
	}
	if inst.Op == mir.Copy {
		inst.Op = a.f.Machine.MovesOf(operands[0].Class).Copy
		return operands[0].ID != operands[1].ID
	}
	return inst.Op != mir.Entry && inst.Op != mir.Undefined
}
