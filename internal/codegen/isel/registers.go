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
	regs    []register // by virtual register
	uses    []use      // the first is unused, and ends lists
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
	// isCopied is set where some user needs the value in another register, or overwrites it.
	isCopied bool
}

// use is an operand that reads a register.
type use struct{ operand, next int32 }

func (r *registers) reset(expected int) {
	r.regs = grow.Room(r.regs[:0], expected)
	r.uses = append(grow.Room(r.uses[:0], 2*expected), use{})
	r.aliased = r.aliased[:0]
}

func (s *Selector) newReg(class target.ClassID) mir.Reg {
	s.regs = append(s.regs, register{})
	return s.f.NewReg(class)
}

func (r *registers) reg(id mir.Reg) *register { return &r.regs[id-mir.FirstVirtual] }

// addUse notes that one of the function's operands reads a register, which it returns.
func (r *registers) addUse(id mir.Reg, operand int) *register {
	reg := r.reg(id)
	next := reg.firstUse
	reg.firstUse = int32(len(r.uses))
	r.uses = append(r.uses, use{int32(operand), next})
	return reg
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
	operands, uses := s.f.Operands, s.uses
	for _, id := range s.aliased {
		to := s.resolve(id)
		alias, reg := s.reg(id), s.reg(to)
		reg.isCopied = reg.isCopied || alias.isCopied
		for alias.firstUse != 0 {
			at := alias.firstUse
			u := &uses[at]
			if o := &operands[u.operand]; o.Reg() == id { // and not the zero register by now
				o.ID = int32(to)
			}
			alias.firstUse = u.next
			u.next = reg.firstUse
			reg.firstUse = at
		}
	}
}
