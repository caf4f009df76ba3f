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
	place := load[mir.AddressParts]
	if place.Kind != mir.Symbol || place.Imm != 0 {
		return false
	}
	for i := 1; i < min(len(insts), foldReach+2); i++ {
		user := insts[i]
		fold := f.FindFold(&user, result, f.Machine.Classes[moves.Class].Bytes)
		if fold != nil && fold.Align <= f.Scope.Symbol(module.SymbolID(place.ID)).Align {
			f.Fold(&insts[0], &insts[i], fold)
			c.followUses(f, number, site.Index+int32(i), &user, &insts[i])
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
