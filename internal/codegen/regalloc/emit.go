package regalloc

// The instructions that the walk adds.

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

type emitter struct {
	// out is the block at hand, as far as it is rewritten.
	out []mir.Inst
	// added will follow the function's operands.
	added []mir.Operand
}

func (a *Allocator) emit(inst *mir.Inst) {
	grow.Reserve(&a.out, 1)
	a.out = append(a.out, *inst)
}

// replaceInsts moves what has been emitted into a block.
func (a *Allocator) replaceInsts(id mir.BlockID) {
	a.f.SetInsts(&a.f.Blocks[id], a.out)
	a.out = a.out[:0]
}

// newInst emits an instruction, and returns it with its operands, all of which the caller sets.
func (a *Allocator) newInst(op target.Opcode, count int) (*mir.Inst, []mir.Operand) {
	first := len(a.added)
	grow.Reserve(&a.added, count)
	a.added = a.added[:first+count]
	n := len(a.out)
	grow.Reserve(&a.out, 1)
	a.out = a.out[:n+1]
	inst := &a.out[n]
	*inst = mir.Inst{}
	inst.Op = op
	inst.First = int32(len(a.f.Operands) + first)
	inst.Count = int32(count)
	return inst, a.added[first:]
}

func (a *Allocator) physical(kind mir.Kind, u unit, class target.ClassID) mir.Operand {
	return mir.RegOperand(kind, mir.Reg(a.regOf[u%maxUnits]), class)
}

// setAddress makes the first operands the address of a slot.
func (s slotID) setAddress(ops []mir.Operand) {
	*(*[mir.AddressParts]mir.Operand)(ops) = [mir.AddressParts]mir.Operand{}
	ops[mir.AddressParts-1].Kind = mir.Slot
	ops[mir.AddressParts-1].ID = int32(s - 1)
}

func (a *Allocator) emitCopy(class target.ClassID, to, from unit) {
	_, ops := a.newInst(a.machine.MovesOf(class).Copy, 2)
	ops[0] = a.physical(mir.Def, to, class)
	ops[1] = a.physical(mir.Use, from, class)
}

func (a *Allocator) emitReload(class target.ClassID, to unit, from slotID) {
	_, ops := a.newInst(a.machine.MovesOf(class).Load, 1+mir.AddressParts)
	ops[0] = a.physical(mir.Def, to, class)
	from.setAddress(ops[1:])
}

func (a *Allocator) emitStore(class target.ClassID, to slotID, from unit) {
	_, ops := a.newInst(a.machine.MovesOf(class).Store, 1+mir.AddressParts)
	ops[0] = a.physical(mir.Use, from, class)
	to.setAddress(ops[1:])
}

func (a *Allocator) rematerialize(v *value, to unit) {
	def := &a.constants[v.source]
	ops := a.f.OperandsOf(def)
	if ops[0].Reg().IsVirtual() {
		// The first time, the definition's own operands serve.
		def.Pos = 0
		a.emit(def)
	} else {
		inst, copied := a.newInst(def.Op, len(ops))
		inst.Rule = def.Rule
		copy(copied, ops)
		ops = copied
	}
	ops[0].ID = int32(a.regOf[to%maxUnits])
}

// canFold reports whether an instruction can read v from memory.
func (a *Allocator) canFold(v *value, fold *target.Fold) bool {
	slot := a.f.SpillSlot(v.class)
	switch v.origin {
	case computed:
	case pooled:
		def := &a.constants[v.source]
		if def.Op != a.machine.MovesOf(v.class).Load {
			return false
		}
		address := &a.f.OperandsOf(def)[mir.AddressParts]
		slot.Align = a.f.Scope.Symbol(module.SymbolID(address.ID)).Align
		if address.Imm != 0 {
			return false
		}
	default:
		return false
	}
	// The low part of a register is first in memory only on a little-endian machine.
	fits := int64(fold.Bytes) == slot.Size || int64(fold.Bytes) < slot.Size && !a.machine.BigEndian
	return fits && fold.Align <= slot.Align
}

// emitFolded emits an instruction with an address in place of one operand.
func (a *Allocator) emitFolded(original *mir.Inst, fold *target.Fold, operand int) {
	from := a.f.OperandsOf(original)
	inst, ops := a.newInst(fold.Inst, len(from)+mir.AddressParts-1)
	inst.Call = original.Call
	inst.Rule = original.Rule
	inst.Pos = original.Pos
	copy(ops, from[:operand])
	copy(ops[operand+mir.AddressParts:], from[operand+1:])
	if v := &a.values[valueOf(&from[operand])]; v.origin == pooled {
		copy(ops[operand:], a.f.OperandsOf(&a.constants[v.source])[1:])
	} else {
		a.slotOf(v).setAddress(ops[operand:])
	}
}
