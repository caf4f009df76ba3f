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

// verdict is what becomes of an instruction.
type verdict uint8

const (
	kept     verdict = iota
	numbered         // it is kept, and its result has its number
	dropped
)

func (p *Finisher) surveyBlock(b *mir.Block) {
	insts, hasTuples := b.Insts, p.f.Machine.HasTuples
	count := 0
	for i := range insts {
		inst := &insts[i]
		info := &p.infos[inst.Op]
		fate := kept
		if inst.Op < target.FirstOpcode || inst.Call != 0 || info.Is(target.Calls) || len(info.Clobbers) > 0 || hasTuples {
			fate = p.surveyUnusual(inst)
			if fate == dropped {
				continue
			}
		}
		operands := p.f.Operands[inst.First:][:inst.Count]
		for k := mir.AddressParts - 1; k < len(operands); k++ {
			if operands[k].Kind >= mir.Slot {
				fate = p.surveyAddress(b, inst, operands, k)
			}
		}
		if fate == dropped {
			continue
		}
		// The results of any but an unusual instruction come first.
		for k := 0; fate == kept && k < len(operands) && operands[k].IsDef(); k++ {
			p.values.regs[operands[k].ID] = content{isWritten: true}
		}
		if count < i {
			insts[count] = *inst
		}
		count++
	}
	b.Insts = b.Insts[:count]
}

// surveyUnusual sees to the runtime's own opcodes, and to all that an instruction writes but its first results.
func (p *Finisher) surveyUnusual(inst *mir.Inst) verdict {
	fate := kept
	switch inst.Op {
	case mir.Nop, mir.Entry, mir.Undefined, mir.Barrier:
		return dropped
	case mir.Copy:
		if !p.lowerCopy(inst) {
			return dropped
		}
		fate = numbered
	}
	operands := p.f.OperandsOf(inst)
	for k := range operands {
		if o := &operands[k]; !o.IsDef() {
			continue
		} else if inst.Call != 0 || inst.Op == mir.Assembly {
			p.overwrite(target.Reg(o.ID))
		} else {
			p.forgetOverlaps(target.Reg(o.ID))
		}
	}
	for _, r := range p.infos[inst.Op].Clobbers {
		p.overwrite(r)
	}
	if p.isCall(inst) {
		p.frame.calls = true
		p.values.forget()
	}
	return fate
}

// surveyAddress is given the index of an instruction's operand that is a displacement in the frame.
func (p *Finisher) surveyAddress(b *mir.Block, inst *mir.Inst, operands []mir.Operand, k int) verdict {
	fr, o := &p.frame, &operands[k]
	fate := kept
	if o.Kind == mir.Slot {
		if p.optimize {
			fate = p.numberAccess(inst.Op, operands, o)
			if fate == dropped {
				return dropped
			}
		}
		s := &fr.slots[o.ID]
		s.used = true
		s.weight += b.Frequency
	}
	first := k - (mir.AddressParts - 1)
	fr.addresses = append(fr.addresses, frameAddress{inst.First + int32(first), p.modeAt(inst, first)})
	return fate
}

// isCall reports whether an instruction needs the stack as a call does.
func (p *Finisher) isCall(inst *mir.Inst) bool {
	return p.f.IsCall(inst) || inst.Op == mir.Assembly && p.f.AssemblyOf(inst).NeedsStack
}
