package finish

// Value numbering over registers and spill slots finds each copy, reload or spill of a value
// to a place that holds it already:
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
	// isWritten is set once the function has written the register.
	isWritten bool
}

type values struct {
	regs        []content
	slots       []content
	first, next int32
}

func (v *values) reset(f *mir.Function) {
	v.regs = grow.Zeroed(v.regs, len(f.Machine.Registers))
	v.slots = grow.Zeroed(v.slots, len(f.Slots))
	v.first, v.next = 1, 1
}

func (v *values) forget() { v.first = v.next }

// move records that one place is copied to another, and reports whether that changes it.
func (v *values) move(to, from *content, holder target.ClassID) bool {
	if from.number < v.first || from.holder != holder {
		from.number, from.holder = v.next, holder
		v.next++
	}
	if to.number == from.number {
		return false
	}
	*to = content{from.number, holder, true}
	return true
}

func (p *Finisher) overwrite(r target.Reg) {
	p.values.regs[r] = content{isWritten: true}
	p.forgetOverlaps(r)
}

// forgetOverlaps forgets the registers of which one is a part, or has a part, under another name.
func (p *Finisher) forgetOverlaps(written target.Reg) {
	if m := p.f.Machine; m.HasTuples {
		for _, r := range m.Registers[written].Overlaps {
			p.values.regs[r] = content{isWritten: true}
		}
	}
}

// numberAccess follows an instruction that has the address of a slot among its operands.
func (p *Finisher) numberAccess(opcode target.Opcode, operands []mir.Operand, place *mir.Operand) verdict {
	v, r := &p.values, &operands[0]
	slot := &v.slots[place.ID]
	isPlain := len(operands) == 1+mir.AddressParts && r.IsReg() && operands[2].Kind == mir.None && place.Imm == 0
	if isPlain && int(place.ID) >= p.f.FirstSpillSlot {
		to, from := slot, &v.regs[r.ID]
		switch moves := p.f.Machine.MovesOf(r.Class); opcode {
		case moves.Load:
			to, from = from, to
			fallthrough
		case moves.Store:
			if v.move(to, from, moves.Class) {
				return numbered
			}
			return dropped
		}
	}
	if p.infos[opcode].Is(target.Stores) {
		*slot = content{}
	}
	return kept
}

// lowerCopy gives a copy the target's opcode, and reports whether it has anything to do.
func (p *Finisher) lowerCopy(inst *mir.Inst) bool {
	m, v := p.f.Machine, &p.values
	operands := p.f.OperandsOf(inst)
	to := &operands[0]
	from := &operands[1]
	holder := m.Classes[to.Class].Holder
	if other := m.Classes[from.Class].Holder; m.Classes[other].Bytes < m.Classes[holder].Bytes {
		holder = other
	}
	if !p.optimize {
		v.forget()
	}
	if to.ID == from.ID || !v.move(&v.regs[to.ID], &v.regs[from.ID], holder) {
		return false
	}
	inst.Op = m.MovesOf(holder).Copy
	declared := m.Insts[inst.Op].Operands
	to.Class = declared[0].Class
	from.Class = declared[1].Class
	return true
}
