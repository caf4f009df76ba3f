package regalloc

// The instructions that the walk adds.

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

type emitter struct {
	// insertions go into the block at hand once it has been walked.
	insertions []insertion
	// added will follow the function's operands.
	added []mir.Operand
}

type insertion struct {
	mir.Inst
	// before is the index of the instruction that it precedes.
	before int32
}

// indexAt returns that of the instruction that reads at a position of a block, or else of the next.
func (b *block) indexAt(at position) int32 { return int32(at-b.start) >> 1 }

// finalIndex returns that of the instruction at hand, with the insertions so far.
func (a *Allocator) finalIndex() int32 { return a.here.indexAt(a.at) + int32(len(a.insertions)) }

// insert returns an instruction, for the caller to fill in, that will precede the one at hand.
func (a *Allocator) insert() *mir.Inst {
	n := len(a.insertions)
	grow.Reserve(&a.insertions, 1)
	a.insertions = a.insertions[:n+1]
	a.insertions[n].before = a.here.indexAt(a.at)
	return &a.insertions[n].Inst
}

// commit moves the insertions into the block at hand.
func (a *Allocator) commit() {
	code := &a.f.Blocks[a.hereID]
	old := code.Insts
	length := len(old) + len(a.insertions)
	var insts []mir.Inst
	if length <= cap(old) {
		insts = old[:length]
	} else {
		insts = a.f.NewInsts(length + 1)[:length] // one more for a jump
		for i := range a.insertions[0].before {
			insts[i] = old[i]
		}
	}
	next := len(old)
	for i := len(a.insertions) - 1; i >= 0; i-- {
		for before := int(a.insertions[i].before); next > before; next-- {
			insts[next+i] = old[next-1]
		}
		insts[next+i] = a.insertions[i].Inst
	}
	code.Insts = insts
	a.insertions = a.insertions[:0]
}

// newOperands gives an instruction some, all of which the caller sets.
func (a *Allocator) newOperands(inst *mir.Inst, count int) []mir.Operand {
	first := len(a.added)
	grow.Reserve(&a.added, count)
	a.added = a.added[:first+count]
	inst.First = int32(len(a.f.Operands) + first)
	inst.Count = int32(count)
	return a.added[first:]
}

func (a *Allocator) physical(kind mir.Kind, u unit, class target.ClassID) mir.Operand {
	return mir.RegOperand(kind, mir.Reg(a.regOf[u%maxUnits]), class)
}

func (a *Allocator) emitCopy(class target.ClassID, to, from unit) {
	inst := a.insert()
	*inst = mir.Inst{Op: a.machine.MovesOf(class).Copy}
	ops := a.newOperands(inst, 2)
	ops[0] = a.physical(mir.Def, to, class)
	ops[1] = a.physical(mir.Use, from, class)
}

func (a *Allocator) emitReload(class target.ClassID, to unit, from slotID) {
	a.emitAccess(a.machine.MovesOf(class).Load, mir.Def, class, to, from)
}

func (a *Allocator) emitStore(class target.ClassID, to slotID, from unit) {
	a.emitAccess(a.machine.MovesOf(class).Store, mir.Use, class, from, to)
}

func (a *Allocator) emitAccess(op target.Opcode, kind mir.Kind, class target.ClassID, u unit, slot slotID) {
	const count = 1 + mir.AddressParts
	grow.Reserve(&a.added, count)
	grow.Reserve(&a.insertions, 1)
	first := len(a.added)
	a.added = a.added[:first+count]
	ops := (*[count]mir.Operand)(a.added[first:])
	*ops = [count]mir.Operand{}
	ops[0].Kind = kind
	ops[0].Class = class
	ops[0].ID = int32(a.regOf[u%maxUnits])
	ops[count-1].Kind = mir.Slot
	ops[count-1].ID = int32(slot - 1)
	n := len(a.insertions)
	a.insertions = a.insertions[:n+1]
	inserted := &a.insertions[n]
	*inserted = insertion{}
	inserted.Op = op
	inserted.First = int32(len(a.f.Operands) + first)
	inserted.Count = count
	inserted.before = a.here.indexAt(a.at)
}

func (a *Allocator) rematerialize(v *value, to unit) {
	def := &a.constants[v.source]
	ops := a.f.OperandsOf(def)
	inst := a.insert()
	*inst = *def
	inst.Pos = 0
	if !ops[0].Reg().IsVirtual() {
		// The definition's own operands have served the first time.
		copied := a.newOperands(inst, len(ops))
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

// fold gives an instruction an address in place of one operand.
func (a *Allocator) fold(inst *mir.Inst, fold *target.Fold, operand int) {
	from := a.f.OperandsOf(inst)
	inst.Op = fold.Inst
	ops := a.newOperands(inst, len(from)+mir.AddressParts-1)
	copy(ops, from[:operand])
	copy(ops[operand+mir.AddressParts:], from[operand+1:])
	if v := &a.values[valueOf(&from[operand])]; v.origin == pooled {
		copy(ops[operand:], a.f.OperandsOf(&a.constants[v.source])[1:])
	} else {
		address := ops[operand:][:mir.AddressParts]
		clear(address)
		address[mir.AddressParts-1] = mir.Operand{Kind: mir.Slot, ID: int32(a.slotOf(v) - 1)}
	}
}
