package finish

// The runtime's own opcodes become the target's, or go. On the way, value numbering over registers and
// spill slots finds each copy, reload or spill of a value to a place that holds it already:
//
//	spill s0, r1
//	r2 = copy r1
//	r2 = reload s0    goes: r1, r2 and s0 have one number

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// content is a value as wide as a holder class. It is stale if its number is below values.first.
type content struct {
	number int32
	holder target.ClassID
}

type values struct {
	regs        []content
	slots       []content
	first, next int32
}

func (v *values) forget() { v.first = v.next }

// move records that one place is copied to another, and reports whether that changes it.
func (v *values) move(to, from *content, holder target.ClassID) bool {
	if from.number < v.first || from.holder != holder {
		*from = content{v.next, holder}
		v.next++
	}
	changes := *to != *from
	*to = *from
	return changes
}

// lowerCopies works along extended basic blocks that lie in a row.
func (p *Finisher) lowerCopies() {
	f, v := p.f, &p.values
	v.regs = grow.Zeroed(v.regs, len(f.Machine.Registers))
	v.slots = grow.Zeroed(v.slots, len(f.Slots))
	v.first, v.next = 1, 1
	var previous mir.BlockID
	for _, id := range f.Order {
		b := &f.Blocks[id]
		if len(b.Preds) != 1 || b.Preds[0] != previous {
			v.forget()
		}
		kept := b.Insts[:0]
		for i := range b.Insts {
			inst := &b.Insts[i]
			if !p.isNeeded(inst) {
				continue
			}
			kept = append(kept, *inst)
			if f.Machine.HasTuples {
				p.forgetOverlaps(inst)
			}
		}
		b.Insts, previous = kept, id
	}
}

// forgetOverlaps forgets the registers of which an instruction writes a part, under another name.
func (p *Finisher) forgetOverlaps(inst *mir.Inst) {
	forget := func(written target.Reg) {
		for _, r := range p.f.Machine.Registers[written].Overlaps {
			p.values.regs[r] = content{}
		}
	}
	for _, o := range p.f.OperandsOf(inst) {
		if o.IsDef() {
			forget(target.Reg(o.ID))
		}
	}
	for _, r := range p.f.Info(inst).Clobbers {
		forget(r)
	}
}

// isNeeded reports whether an instruction, which it may replace, has anything to do.
func (p *Finisher) isNeeded(inst *mir.Inst) bool {
	f, v := p.f, &p.values
	switch inst.Op {
	case mir.Nop, mir.Entry, mir.Undefined, mir.Barrier:
		return false
	case mir.Copy:
		return p.isCopyNeeded(inst)
	}
	if !p.optimize {
		return true
	}
	if f.IsCall(inst) {
		v.forget()
		return true
	}
	operands := f.OperandsOf(inst)
	if len(operands) == 1+mir.AddressParts && operands[0].IsReg() && operands[2].Kind == mir.None && p.isSpillSlot(&operands[3]) {
		reg := &v.regs[operands[0].ID]
		slot := &v.slots[operands[3].ID]
		switch moves := f.Machine.MovesOf(operands[0].Class); inst.Op {
		case moves.Load:
			return v.move(reg, slot, moves.Class)
		case moves.Store:
			return v.move(slot, reg, moves.Class)
		}
	}
	info := f.Info(inst)
	for k := range operands {
		if o := &operands[k]; o.IsDef() {
			v.regs[o.ID] = content{}
		} else if o.Kind == mir.Slot && info.Is(target.Stores) {
			v.slots[o.ID] = content{}
		}
	}
	for _, r := range info.Clobbers {
		v.regs[r] = content{}
	}
	return true
}

func (p *Finisher) isSpillSlot(o *mir.Operand) bool {
	return o.Kind == mir.Slot && int(o.ID) >= p.f.FirstSpillSlot && o.Imm == 0
}

func (p *Finisher) isCopyNeeded(inst *mir.Inst) bool {
	m, v := p.f.Machine, &p.values
	operands := p.f.OperandsOf(inst)
	to := &operands[0]
	from := &operands[1]
	holder := m.Classes[to.Class].Holder
	if other := m.Classes[from.Class].Holder; m.Classes[other].Bytes < m.Classes[holder].Bytes {
		holder = other
	}
	if to.ID == from.ID || p.optimize && !v.move(&v.regs[to.ID], &v.regs[from.ID], holder) {
		return false
	}
	inst.Op = m.MovesOf(holder).Copy
	declared := m.Insts[inst.Op].Operands
	to.Class = declared[0].Class
	from.Class = declared[1].Class
	return true
}
