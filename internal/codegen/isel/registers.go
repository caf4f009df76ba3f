package isel

// A register's users are selected before it is known what defines it. If that turns out to be
// no instruction, the register becomes an alias, and its list of uses says which operands to mend.

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

type registers struct {
	regs []register // by virtual register
	// nextUse links the operands that read one register, by 1 + their indices. It is as long as there is room for operands.
	nextUse []int32
	aliased []mir.Reg
}

// register is what is known of a virtual register.
type register struct {
	alias    mir.Reg // the one that stands for it, or zero
	firstUse int32
	// constant is the node that it was made for, if that is a constant. Each user has a register of its own for one.
	constant dag.Value
	// reader is 1 + the index in Selector.code of the latest instruction with Values that reads it.
	reader int32
	// definer is a phi, or the target's instruction whose first result it is, or zero.
	definer target.Opcode
	cleared uint8 // for a phi, from which byte on it is known to be zero
	// isPinned keeps a constant from being shared or moved.
	isPinned bool
}

// addOperands lengthens the function's operands, for the caller to fill in, and returns where the new ones begin.
func (s *Selector) addOperands(count int) (first int) {
	f := s.f
	first = len(f.Operands)
	if first+count > len(s.nextUse) {
		s.makeRoom(count)
	}
	f.Operands = f.Operands[:first+count]
	return first
}

//go:noinline
func (s *Selector) makeRoom(operands int) {
	f := s.f
	f.Operands = grow.Room(f.Operands, operands)
	s.nextUse = grow.Room(s.nextUse, cap(f.Operands)-len(s.nextUse))[:cap(f.Operands)]
}

func (s *Selector) newReg(class target.ClassID) mir.Reg {
	s.regs = append(s.regs, register{})
	return s.f.NewReg(class)
}

func (r *registers) reg(id mir.Reg) *register { return &r.regs[id-mir.FirstVirtual] }

// addUse notes that one of the function's operands reads a register.
func (r *registers) addUse(id mir.Reg, operand int32) {
	reg := r.reg(id)
	r.nextUse[operand] = reg.firstUse
	reg.firstUse = operand + 1
}

// onlyUse returns the one operand that reads a register, or -1. It passes over those that have ceased to.
func (s *Selector) onlyUse(id mir.Reg) int32 {
	only := int32(-1)
	for use := s.reg(id).firstUse; use != 0; use = s.nextUse[use-1] {
		if s.f.Operands[use-1].Reg() != id {
			continue
		}
		if only >= 0 {
			return -1
		}
		only = use - 1
	}
	return only
}

func (r *registers) setAlias(id, of mir.Reg) {
	r.reg(id).alias = of
	r.aliased = append(r.aliased, id)
}

// resolve returns the register that id is an alias of in the end, and shortens the path to it.
func (r *registers) resolve(id mir.Reg) mir.Reg {
	last := id
	for r.reg(last).alias != 0 {
		last = r.reg(last).alias
	}
	for id != last {
		id, r.reg(id).alias = r.reg(id).alias, last
	}
	return last
}

// resolveAliases hands the uses of each alias to the register that stands for it.
func (s *Selector) resolveAliases() {
	operands := s.f.Operands
	for _, id := range s.aliased {
		to := s.resolve(id)
		for use := s.reg(id).firstUse; use != 0; {
			at := use - 1
			use = s.nextUse[at]
			if o := &operands[at]; o.Reg() == id {
				o.ID = int32(to)
				s.addUse(to, at)
			}
		}
	}
}
