package flow

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
)

// foldReach is how many instructions may lie between a constant and its user.
const foldReach = 4

// foldIntoUser drops the first instruction, which builds a constant, if it only loads that from
// the pool for one user that has a form which reads memory.
func (c *constants) foldIntoUser(f *mir.Function, insts []mir.Inst) bool {
	load := f.OperandsOf(&insts[0])
	result := load[0].Reg()
	moves := f.Machine.MovesOf(f.ClassOf(result))
	if insts[0].Op != moves.Load {
		return false
	}
	address := [mir.AddressParts]mir.Operand(load[1:])
	place := &address[mir.AddressParts-1]
	if place.Kind != mir.Symbol || place.Imm != 0 {
		return false
	}
	for i := 1; i < min(len(insts), foldReach+2); i++ {
		user := &insts[i]
		info := f.Info(user)
		operands := f.OperandsOf(user)
		for _, fold := range info.Folds {
			at := mir.OperandIndex(info, int(fold.Operand))
			from := at
			x := info.Commutes[0]
			y := info.Commutes[1]
			commutes := x != y && info.Negates == 0 && (fold.Operand == x || fold.Operand == y)
			if commutes && operands[at].Reg() != result {
				from = mir.OperandIndex(info, int(x+y-fold.Operand))
			}
			if operands[from].Reg() != result || fold.Bytes != f.Machine.Classes[moves.Class].Bytes {
				continue
			}
			if fold.Align > f.Scope.Symbol(module.SymbolID(place.ID)).Align || !c.hasOneUse(f, result) {
				continue
			}
			operands[from].ID = operands[at].ID
			folded := f.NewInst(fold.Inst, operands[:at]...)
			f.Operands = append(append(f.Operands, address[:]...), operands[at+1:]...)
			folded.Count = user.Count + mir.AddressParts - 1
			folded.Call = user.Call
			folded.Rule = user.Rule
			folded.Pos = user.Pos
			insts[0] = mir.Inst{}
			*user = folded
			return true
		}
	}
	return false
}

// hasOneUse counts the uses of all constants when it is first asked, which in most functions is never.
func (c *constants) hasOneUse(f *mir.Function, r mir.Reg) bool {
	if !c.counted {
		c.counted = true
		operands := f.Operands
		for i := range operands {
			if used := c.of(&operands[i]); used != nil {
				used.uses = min(used.uses+1, 2)
			}
		}
	}
	return c.list[c.numbers[r-mir.FirstVirtual]-1].uses == 1
}
