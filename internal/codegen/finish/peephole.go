package finish

// Two peepholes need the physical registers. One picks shorter forms, and the other drops comparisons
// whose flags are there already:
//
//	r1 = lea [r1+r2]    =>    r1 = add r1, r2     if the flags are dead
//
//	r1 = sub r1, r2           r1 = sub r1, r2
//	test r1             =>    branch if zero
//	branch if zero

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// shorten gives each instruction the first of its Shorter forms that its registers and the flags allow.
func (p *Finisher) shorten() {
	f := p.f
	for _, id := range f.Order {
		insts := f.Blocks[id].Insts
		flagsLive := false
		for i := len(insts) - 1; i >= 0; i-- {
			inst := &insts[i]
			info := f.Info(inst)
			for k := range info.Shorter {
				short := &info.Shorter[k]
				changesFlags := (info.Traits|f.Machine.Insts[short.Inst].Traits)&target.WritesFlags != 0
				if !(flagsLive && changesFlags) && p.fits(inst, short) {
					p.replace(inst, short)
					break
				}
			}
			flagsLive = info.Is(target.ReadsFlags) || flagsLive && !info.Is(target.WritesFlags)
		}
	}
}

// fits reports whether an instruction's registers meet the constraints of a shorter form.
func (p *Finisher) fits(inst *mir.Inst, short *target.Shorter) bool {
	m := p.f.Machine
	info := p.f.Info(inst)
	operands := p.f.OperandsOf(inst)
	source := func(i int) *mir.Operand { return &operands[mir.OperandIndex(info, int(short.From[i]))] }
	for i, want := range m.Insts[short.Inst].Operands {
		o := source(i)
		if !o.IsReg() {
			continue
		}
		r := target.Reg(o.ID)
		breaksTie := want.Tied && o.ID != source(int(want.TiedTo)).ID
		misplaced := want.Fixed != 0 && r != want.Fixed
		if breaksTie || misplaced {
			return false
		}
		if want.Class != o.Class && want.Fixed == 0 && !slices.Contains(m.Classes[want.Class].Regs, r) {
			return false
		}
	}
	return true
}

func (p *Finisher) replace(inst *mir.Inst, short *target.Shorter) {
	f := p.f
	info := f.Info(inst)
	old := f.OperandsOf(inst)
	first := len(f.Operands)
	for i, want := range f.Machine.Insts[short.Inst].Operands {
		at := mir.OperandIndex(info, int(short.From[i]))
		switch o := old[at]; {
		case want.Kind == target.Address:
			f.Operands = append(f.Operands, old[at:at+mir.AddressParts]...)
		case o.IsReg():
			f.Operands = append(f.Operands, mir.RegOperand(kindOf(want.Kind), o.Reg(), want.Class))
		default:
			f.Operands = append(f.Operands, o)
		}
	}
	f.Operands = append(f.Operands, old[mir.OperandIndex(info, len(info.Operands)):]...)
	inst.Op = short.Inst
	inst.First = int32(first)
	inst.Count = int32(len(f.Operands) - first)
}

// dropRepeatedComparisons drops an instruction that only writes the flags that are there already.
// Flags then flow from block to block, so no later pass may write them.
func (p *Finisher) dropRepeatedComparisons() {
	f := p.f
	for _, id := range f.Order {
		b := &f.Blocks[id]
		var known mir.Inst
		if len(b.Preds) == 1 {
			known = p.blocks[b.Preds[0]].flags
		}
		kept := b.Insts[:0]
		for i := range b.Insts {
			inst := &b.Insts[i]
			switch {
			case known.Op == inst.Op && slices.Equal(f.OperandsOf(&known), f.OperandsOf(inst)):
				continue
			case !p.isComparison(inst):
				if known.Op != mir.Nop && p.invalidates(inst, &known) {
					known = mir.Inst{}
				}
			case p.isTested(inst, kept, b.Insts[i+1:]):
				continue
			default:
				known = *inst
			}
			kept = append(kept, *inst)
		}
		b.Insts = kept
		p.blocks[id].flags = known
	}
}

// invalidates reports whether the flags of a comparison may be lost or out of date after an instruction.
func (p *Finisher) invalidates(inst, comparison *mir.Inst) bool {
	clobbersFlags := p.f.Info(inst).Is(target.WritesFlags|target.HasEffects) || p.f.IsCall(inst)
	return clobbersFlags || p.overwrites(inst, comparison)
}

// testReach is how far back from a test the instruction that made its input is looked for.
const testReach = 8

// isTested reports whether the last writer of the flags has tested its result as a comparison would, for all that the readers ask.
func (p *Finisher) isTested(test *mir.Inst, before, after []mir.Inst) bool {
	f := p.f
	at := len(before) - 1
	for ; at >= 0 && !f.Info(&before[at]).Is(target.WritesFlags); at-- {
		if len(before)-at > testReach {
			return false
		}
	}
	if at < 0 {
		return false
	}
	same := f.Info(&before[at]).ZeroTest
	result := &before[at]
	if same.Inst != test.Op || slices.ContainsFunc(f.OperandsOf(test), func(o mir.Operand) bool { return o.ID != f.Operands[result.First].ID }) {
		return false
	}
	for i := at + 1; i < len(before); i++ {
		if f.IsCall(&before[i]) || p.overwrites(&before[i], test) {
			return false
		}
	}
	for i := range after {
		info := f.Info(&after[i])
		if info.Is(target.ReadsFlags) {
			named := slices.IndexFunc(info.Operands, func(o target.Operand) bool { return o.Kind == target.Named })
			if named < 0 || same.Conditions>>f.OperandsOf(&after[i])[mir.OperandIndex(info, named)].Imm&1 == 0 {
				return false
			}
		}
		if info.Is(target.WritesFlags) {
			break
		}
	}
	return true
}

func (p *Finisher) isComparison(inst *mir.Inst) bool {
	info := p.f.Info(inst)
	return info.Traits == target.WritesFlags && len(info.Clobbers) == 0 && inst.Count > 0 && !p.f.Operands[inst.First].IsDef()
}

// overwrites reports whether an instruction may write a register that another reads.
func (p *Finisher) overwrites(inst, reader *mir.Inst) bool {
	m := p.f.Machine
	for _, read := range p.f.OperandsOf(reader) {
		if read.Kind != mir.Use {
			continue
		}
		// Pushes and pops do not list the stack pointer.
		r := target.Reg(read.ID)
		if m.Overlap(r, m.Frame.StackPointer) || m.OverlapsAny(p.f.Info(inst).Clobbers, r) {
			return true
		}
		for _, o := range p.f.OperandsOf(inst) {
			if o.IsDef() && m.Overlap(target.Reg(o.ID), r) {
				return true
			}
		}
	}
	return false
}
