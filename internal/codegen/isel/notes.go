package isel

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// notes lists the instructions that the passes after selection look at, last to first.
type notes struct {
	zeroExtensions []note
	valued         []note // those that have Values
	constants      []note
	// hasDirectForms is set once an instruction is seen that could read the flags directly.
	hasDirectForms bool
	// mayHaveConstant is set once an instruction of the current root reads no register.
	mayHaveConstant bool
}

// note is an instruction's place.
type note struct {
	block mir.BlockID
	at    int32 // in Selector.code, before that is turned round
}

func (n *notes) reset() {
	*n = notes{zeroExtensions: n.zeroExtensions[:0], valued: n.valued[:0], constants: n.constants[:0]}
}

// note looks at the instructions of a root, which have their places from an index on.
func (s *Selector) note(first int) {
	for at := first; at < len(s.code); at++ {
		inst, here := &s.code[at], note{s.into, int32(at)}
		info := &s.insts[inst.Op]
		switch {
		case !info.Is(target.ZeroExtends | target.Calls):
		case info.Is(target.ZeroExtends):
			s.zeroExtensions = append(s.zeroExtensions, here)
		case s.f.IsCall(inst):
			s.f.Blocks[s.into].Calls = true
		}
		if !s.c.Optimize {
			continue
		}
		if len(info.Values) > 0 {
			s.valued = append(s.valued, here)
		}
		if info.Direct.Inst != 0 {
			s.hasDirectForms = true
		}
		if s.mayHaveConstant && s.f.IsConstant(inst) {
			s.constants = append(s.constants, here)
		}
	}
	s.mayHaveConstant = false
}

// indexOf returns where a noted instruction is in the code once that is turned round.
func (s *Selector) indexOf(n note) int { return len(s.code) - 1 - int(n.at) }

// startOf returns the same for the first instruction of its block.
func (s *Selector) startOf(n note) int { return len(s.code) - int(s.blocks[s.order[n.block]].end) }

// listConstants fills in the function's Constants.
func (s *Selector) listConstants() {
	f := s.f
	for _, n := range slices.Backward(s.constants) {
		at := s.indexOf(n)
		if s.code[at].Op == mir.Nop {
			continue
		}
		id := f.Operands[s.code[at].First].Reg()
		reg := s.reg(id)
		use := s.uses[reg.firstUse]
		if reg.firstUse == 0 || use.next != 0 || reg.isCopied {
			continue
		}
		if o := &f.Operands[use.operand]; o.Reg() == id && o.Fixed == 0 {
			f.Constants = append(f.Constants, mir.Constant{Block: n.block, Index: int32(at - s.startOf(n)), Use: use.operand})
		}
	}
}
