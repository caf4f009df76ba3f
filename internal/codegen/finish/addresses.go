package finish

// An address in the frame gets the stack or frame pointer for its base once the frame is laid out.
// Where its mode cannot reach that far, the Frame's Scratch is set to go most of the way.

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/round"
	"github.com/tdgen/tdgen/runtime/target"
)

// resolveAddresses leaves the displacements that are out of reach a kind of the frame, by which reachFar knows them.
func (p *Finisher) resolveAddresses() {
	f, fr := p.f, &p.frame
	m := f.Machine
	slotBase, slotDepth := m.Frame.StackPointer, fr.body
	if f.MovesStack {
		slotBase, slotDepth = m.Frame.FramePointer, fr.pointer
	}
	anyIsFar := false
	operands, slots := f.Operands, fr.slots
	for _, a := range fr.addresses {
		address := (*[mir.AddressParts]mir.Operand)(operands[a.first:])
		o, mode := &address[2], &m.AddressModes[a.mode]
		base, offset := m.Frame.StackPointer, o.Imm
		switch o.Kind {
		case mir.Slot:
			base = slotBase
			offset += slotDepth - slots[o.ID].depth
		case mir.AboveOutgoing:
			offset += round.Align(fr.outgoing, int64(m.Frame.Align))
		}
		address[0].Set(mir.Use, mode.Class, 0, int32(base), 0)
		o.Set(mir.Imm, 0, 0, 0, offset)
		isPlain := address[1].Kind == mir.None && mode.Forms[0].Displacement.Holds(offset)
		if !isPlain && mode.Find(mir.ShapeOf(address[:])) < 0 {
			o.Kind = mir.Outgoing
			anyIsFar = true
		}
	}
	if anyIsFar {
		for _, id := range f.Order {
			p.reachFar(&f.Blocks[id])
		}
	}
}

func (p *Finisher) reachFar(b *mir.Block) {
	f := p.f
	frame := &f.Machine.Frame
	p.insts = p.insts[:0]
	for i := range b.Insts {
		inst := &b.Insts[i]
		scratchIsTaken := false
		for k := range int(inst.Count) {
			if f.OperandsOf(inst)[k].Kind < mir.Slot {
				continue
			}
			first := k - (mir.AddressParts - 1)
			address := f.OperandsOf(inst)[first:]
			base, offset := target.Reg(address[0].ID), address[2].Imm
			mode := &f.Machine.AddressModes[p.modeAt(inst, first)]
			rest := remainder(offset, &mode.FrameForm(mir.ShapeOf(address)).Displacement)
			if scratchIsTaken || max(offset-rest, rest-offset) > frame.FarReach {
				f.Scope.Unsupported(fmt.Sprintf("an address %d bytes into the stack frame", offset))
			}
			scratchIsTaken = true
			address[0].ID = int32(frame.Scratch)
			address[2] = mir.Operand{Kind: mir.Imm, Imm: rest}
			p.offset(frame.Scratch, base, offset-rest)
		}
		p.insts = append(p.insts, *inst)
	}
	f.SetInsts(b, p.insts)
}

// remainder returns the part of an offset that is left to an address. The other part is small or else round, and so cheap to add.
func remainder(offset int64, r *target.Range) int64 {
	if r.Max < offset && offset <= 2*r.Max {
		return r.RoundDown(offset - r.Max)
	}
	span := r.Max - r.Min + 1<<r.LowZeros
	return r.RoundDown(((offset-r.Min)%span+span)%span + r.Min)
}

// modeAt returns the mode of the address that starts at one of an instruction's operands.
func (p *Finisher) modeAt(inst *mir.Inst, at int) uint8 {
	if inst.Op == mir.Assembly {
		return p.assemblyMode(inst, at)
	}
	info := &p.infos[inst.Op]
	if int(inst.Count) != len(info.Operands)+mir.AddressParts-1 { // it may have several
		at = mir.DeclaredAt(info, at)
	}
	return info.Operands[at].Table
}
