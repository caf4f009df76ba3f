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
	// mayHaveConstant is set once the current root has an inner instruction, or one for a floating node.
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

// note is given the index of an instruction in the code, which must have its place there.
func (s *Selector) note(at int, info *target.Inst) {
	inst, here := &s.code[at], note{s.into, int32(at)}
	if info.Is(target.ZeroExtends) {
		s.zeroExtensions = append(s.zeroExtensions, here)
	}
	if info.Is(target.Calls) && !info.Is(target.Returns) {
		s.f.Blocks[s.into].Calls = true
	}
	if !s.optimize {
		return
	}
	if len(info.Values) > 0 {
		s.valued = append(s.valued, here)
	}
	if info.Direct.Inst != 0 {
		s.hasDirectForms = true
	}
	if s.mayHaveConstant && info.Traits&^target.Loads == 0 && s.f.IsConstant(inst) {
		s.constants = append(s.constants, here)
	}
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
		index := at - s.startOf(n)
		id := f.Operands[s.code[at].First].Reg()
		if use := s.onlyUse(id); use >= 0 && !s.reg(id).isPinned && s.isReadInPlace(use, f.Blocks[n.block].Insts[index+1:]) {
			f.Constants = append(f.Constants, mir.Constant{Block: n.block, Index: int32(index), Use: use})
		}
	}
}

// maxUserScan is how far after a constant its user is looked for.
const maxUserScan = 16

// isReadInPlace reports whether an operand belongs to one of the first of some instructions, which needs no copy of its register.
func (s *Selector) isReadInPlace(use int32, insts []mir.Inst) bool {
	// Phis come first among the operands.
	if use < s.endOfPhis || s.f.Operands[use].Fixed != 0 {
		return false
	}
	for i := range min(len(insts), maxUserScan) {
		if user := &insts[i]; uint32(use-user.First) < uint32(user.Count) {
			info := &s.insts[user.Op]
			return user.Op >= target.FirstOpcode && (info.Commutes != [2]uint8{} || !info.Operands[mir.DeclaredAt(info, int(use-user.First))].Tied)
		}
	}
	return false
}
