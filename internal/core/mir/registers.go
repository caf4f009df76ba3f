package mir

import (
	"iter"

	"github.com/tdgen/tdgen/runtime/target"
)

// Allocated is an instruction whose registers are physical, on a target that has Scheduling.
type Allocated struct {
	Op       target.Opcode
	Operands []Operand
}

// Allocated returns an instruction with its operands.
func (f *Function) Allocated(i *Inst) Allocated { return Allocated{i.Op, f.OperandsOf(i)} }

// Way is how an instruction uses a register.
type Way bool

// The ways.
const (
	Read    Way = false
	Written Way = true
)

// Registers yields those that the instruction itself uses in one way. Arguments and results of calls are not among them.
func (a Allocated) Registers(d *target.Description, way Way) iter.Seq[target.Reg] {
	return func(yield func(target.Reg) bool) {
		info := &d.Insts[a.Op]
		for _, o := range a.Operands[:OperandIndex(info, len(info.Operands))] {
			if o.IsReg() && Way(o.IsDef()) == way && !yield(target.Reg(o.ID)) {
				return
			}
		}
		implicit := [2][]target.Reg{d.Scheduling.Insts[a.Op].Reads}
		if way == Written {
			implicit = [2][]target.Reg{d.Scheduling.Insts[a.Op].Writes, info.Clobbers}
		}
		for _, regs := range implicit {
			for _, r := range regs {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// Uses reports whether the instruction uses any part of a register in one way.
func (a Allocated) Uses(d *target.Description, r target.Reg, way Way) bool {
	for own := range a.Registers(d, way) {
		if d.Overlap(own, r) {
			return true
		}
	}
	return false
}

// Endangers reports whether a hazard holds between the instruction and a later one, were they near enough.
func (a Allocated) Endangers(d *target.Description, h *target.Hazard, later Allocated) bool {
	if d.Scheduling.Insts[a.Op].Kinds&h.First == 0 || d.Scheduling.Insts[later.Op].Kinds&h.Second == 0 {
		return false
	}
	if h.How == target.Always {
		return true
	}
	way := Way(h.How == target.WriteRead)
	for r := range a.Registers(d, way) {
		if isOfClass(d, r, h.Class) && later.Uses(d, r, !way) {
			return true
		}
	}
	sharesFlags := [...][2]target.InstTraits{
		target.WriteRead: {target.WritesFlags, target.ReadsFlags},
		target.ReadWrite: {target.ReadsFlags, target.WritesFlags},
	}[h.How]
	return h.Class == 0 && d.Insts[a.Op].Is(sharesFlags[0]) && d.Insts[later.Op].Is(sharesFlags[1])
}

// isOfClass reports whether any part of a register belongs to a class. Zero stands for all.
func isOfClass(d *target.Description, r target.Reg, class target.ClassID) bool {
	for member, name := range d.Classes[class].Names {
		if name != "" && d.Overlap(r, target.Reg(member)) {
			return true
		}
	}
	return class == 0
}
