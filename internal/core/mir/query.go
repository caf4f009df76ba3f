package mir

import (
	"github.com/tdgen/tdgen/internal/support/dominance"
	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// Ends holds the traits of the instructions that end a block.
const Ends = target.Branches | target.Leaves | target.Returns

// Terminator returns the instruction that ends b, or nil if control falls through to its one successor.
func (f *Function) Terminator(b *Block) *Inst {
	for i := len(b.Insts) - 1; i >= 0; i-- {
		if inst := &b.Insts[i]; inst.Op == Unreachable || inst.Op == Unwound || f.Info(inst).Is(Ends) {
			return inst
		} else if inst.Op != Nop && !f.InDelaySlot(b, i) {
			break
		}
	}
	return nil
}

// InDelaySlot reports whether the instruction at an index of a block runs in a delay slot of an earlier one.
func (f *Function) InDelaySlot(b *Block, at int) bool {
	s := &f.Machine.Scheduling
	for back := 1; back <= min(s.MaxDelaySlots, at) && f.LaidOut; back++ {
		if s.Insts[b.Insts[at-back].Op].DelaySlots >= back {
			return true
		}
	}
	return false
}

// IsCall reports whether an instruction calls a function that comes back to this one.
func (f *Function) IsCall(i *Inst) bool {
	info := f.Info(i)
	return (i.Call != 0 || info.Is(target.Calls)) && !info.Is(target.Returns)
}

// IsConstant reports whether an instruction does nothing but give its first operand
// a value that is the same anywhere in the function.
func (f *Function) IsConstant(i *Inst) bool {
	info := f.Info(i)
	if i.Op < target.FirstOpcode || i.Count == 0 || i.Call != 0 || info.Traits&^target.Loads != 0 || len(info.Clobbers) > 0 {
		return false
	}
	operands := f.OperandsOf(i)
	if !operands[0].IsDef() || operands[0].Fixed != 0 {
		return false
	}
	readsMemory := info.Is(target.Loads)
	for k := 1; k < len(operands); k++ {
		switch o := &operands[k]; o.Kind {
		case None, Imm, Slot:
		case Symbol:
			// The function's own symbols are its pool and tables, which are always there to read.
			readsMemory = readsMemory && o.ID >= 0
		default:
			return false
		}
	}
	return !readsMemory
}

// ShapeOf returns the shape of the address that some operands start with.
func ShapeOf(address []Operand) target.AddressShape { return operand.ShapeOf(address) }

// Dominators is the dominator tree of a function.
type Dominators = dominance.Tree[BlockID]

// FindDominators fills in the tree for f.
func (f *Function) FindDominators(tree *Dominators) {
	tree.Compute(len(f.Blocks), 0,
		func(b BlockID) []BlockID { return f.Blocks[b].Preds },
		func(b BlockID) []BlockID { return f.Blocks[b].Succs })
}
