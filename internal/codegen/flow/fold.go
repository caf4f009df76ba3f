package flow

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
)

// foldReach is how many instructions may lie between a constant and its user.
const foldReach = 4

// foldIntoUser drops a constant, counted from one, if it is only loaded from the pool and its user has a form which reads memory.
func (c *constants) foldIntoUser(f *mir.Function, number int32) bool {
	site := f.Constants[number-1]
	insts := f.Blocks[site.Block].Insts[site.Index:]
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
			if fold.Align > f.Scope.Symbol(module.SymbolID(place.ID)).Align {
				continue
			}
			operands[from].ID = operands[at].ID
			folded := f.NewInst(fold.Inst, operands[:at]...)
			f.Operands = append(append(f.Operands, address[:]...), operands[at+1:]...)
			folded.Count = user.Count + mir.AddressParts - 1
			folded.Call = user.Call
			folded.Rule = user.Rule
			folded.Pos = user.Pos
			c.followUses(f, number, site.Index+int32(i), user, &folded)
			insts[0] = mir.Inst{}
			*user = folded
			return true
		}
	}
	return false
}

// followUses mends the uses of the constants after one, up to an index of its block, whose user has got new operands.
func (c *constants) followUses(f *mir.Function, number, end int32, old, moved *mir.Inst) {
	for i := c.next[number-1]; i != 0 && f.Constants[i-1].Index < end; i = c.next[i-1] {
		later := &f.Constants[i-1]
		if later.Use < old.First || later.Use >= old.First+old.Count {
			continue
		}
		r := f.Operands[f.Blocks[later.Block].Insts[later.Index].First].Reg()
		at := slices.IndexFunc(f.OperandsOf(moved), func(o mir.Operand) bool { return o.Kind == mir.Use && o.Reg() == r })
		later.Use = moved.First + int32(at)
	}
}
