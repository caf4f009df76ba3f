package finish

// The first walk gives the runtime's own opcodes their end, numbers values (copies.go),
// and notes what the frame must hold: the slots that are addressed and the registers that are written.

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

func (p *Finisher) survey() {
	f := p.f
	p.values.reset(f)
	var previous mir.BlockID
	for _, id := range f.Order {
		b := &f.Blocks[id]
		// Values are followed along extended basic blocks that lie in a row.
		if len(b.Preds) != 1 || b.Preds[0] != previous {
			p.values.forget()
		}
		previous = id
		if len(b.Insts) > 0 {
			p.surveyBlock(b)
		}
	}
}

func (p *Finisher) surveyBlock(b *mir.Block) {
	insts := b.Insts
	kept := 0
	for i := 0; i < len(insts); i++ {
		plain := p.surveyPlain(insts[i:])
		if kept < i {
			copy(insts[kept:], insts[i:i+plain])
		}
		kept += plain
		i += plain
		if i < len(insts) && p.surveyInst(b, &insts[i]) {
			insts[kept] = insts[i]
			kept++
		}
	}
	b.Insts = insts[:kept]
}

// surveyPlain takes instructions for as long as they only write their operands, and returns how many it took.
func (p *Finisher) surveyPlain(insts []mir.Inst) int {
	if p.f.Machine.HasTuples {
		return 0
	}
	infos, all, regs := p.infos, p.f.Operands, p.values.regs
	for i := range insts {
		inst := &insts[i]
		info := &infos[inst.Op]
		if inst.Op < target.FirstOpcode || inst.Call != 0 || info.Is(target.Calls) || len(info.Clobbers) > 0 {
			return i
		}
		// Results come first, and an address in the frame is never one.
		k, end := int(inst.First), int(inst.First+inst.Count)
		for j := end - 1; j >= k+mir.AddressParts-1; j-- {
			if all[j].Kind >= mir.Slot {
				return i
			}
		}
		for ; k < end && all[k].IsDef(); k++ {
			regs[all[k].ID] = overwritten
		}
	}
	return len(insts)
}

// surveyInst reports whether an instruction, which it may replace, has anything to do.
func (p *Finisher) surveyInst(b *mir.Block, inst *mir.Inst) bool {
	f, v := p.f, &p.values
	operands := f.OperandsOf(inst)
	isNumbered := false
	switch inst.Op {
	case mir.Nop, mir.Entry, mir.Undefined, mir.Barrier:
		return false
	case mir.Copy:
		if !p.lowerCopy(inst) {
			return false
		}
		isNumbered = true
	default:
		if p.optimize && len(operands) == 1+mir.AddressParts && operands[mir.AddressParts].Kind == mir.Slot {
			var changes bool
			isNumbered, changes = p.numberSpill(inst.Op, operands)
			if isNumbered && !changes {
				return false
			}
		}
	}
	info := &p.infos[inst.Op]
	for k := range operands {
		switch o := &operands[k]; {
		case o.Kind >= mir.Slot:
			p.noteFrameAddress(b, inst, k)
			if o.Kind == mir.Slot && info.Is(target.Stores) && !isNumbered {
				v.slots[o.ID] = content{}
			}
		case !o.IsDef():
		case isNumbered:
			v.regs[o.ID].isWritten = true
			p.forgetOverlaps(target.Reg(o.ID))
		default:
			p.overwrite(target.Reg(o.ID))
		}
	}
	for _, r := range info.Clobbers {
		p.overwrite(r)
	}
	if p.isCall(inst) {
		p.frame.calls = true
		v.forget()
	}
	return true
}

// isCall reports whether an instruction needs the stack as a call does.
func (p *Finisher) isCall(inst *mir.Inst) bool {
	return p.f.IsCall(inst) || inst.Op == mir.Assembly && p.f.AssemblyOf(inst).NeedsStack
}
