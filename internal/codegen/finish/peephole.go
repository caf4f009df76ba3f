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

// runPeepholes may let flags flow from block to block, so no later pass may write them.
func (p *Finisher) runPeepholes() {
	for _, id := range p.f.Order {
		if b := &p.f.Blocks[id]; len(b.Insts) > 0 {
			p.runPeepholesOn(b)
		}
	}
}

func (p *Finisher) runPeepholesOn(b *mir.Block) {
	insts, infos := b.Insts, p.infos
	kept := 0
	nextFlags := 0 // if it lies ahead, the next instruction that reads or writes the flags
	for i := range insts {
		inst := &insts[i]
		info := &infos[inst.Op]
		if len(info.Shorter) > 0 {
			for nextFlags = max(nextFlags, i+1); nextFlags < len(insts); nextFlags++ {
				if infos[insts[nextFlags].Op].Is(target.ReadsFlags | target.WritesFlags) {
					break
				}
			}
			flagsLive := nextFlags < len(insts) && infos[insts[nextFlags].Op].Is(target.ReadsFlags)
			info = p.shorten(inst, flagsLive)
		}
		if info.Traits == target.WritesFlags && p.isComparison(inst) && p.isRedundant(inst, b, insts[:kept], insts[i+1:]) {
			continue
		}
		if kept < i {
			insts[kept] = *inst
		}
		kept++
	}
	b.Insts = insts[:kept]
}

// shorten gives an instruction the first of its Shorter forms that its registers and the flags allow, and returns what it is then.
func (p *Finisher) shorten(inst *mir.Inst, flagsLive bool) *target.Inst {
	info := &p.infos[inst.Op]
	for k := range info.Shorter {
		short := &info.Shorter[k]
		form := &p.infos[short.Inst]
		changesFlags := (info.Traits|form.Traits)&target.WritesFlags != 0
		if !(flagsLive && changesFlags) && p.fits(inst, short) {
			p.replace(inst, short)
			return form
		}
	}
	return info
}

// sourceOf returns where the operand starts, among an instruction's, that becomes operand i of a shorter form.
func sourceOf(inst *mir.Inst, info *target.Inst, short *target.Shorter, i int) int {
	if int(inst.Count) == len(info.Operands) { // it has no address
		return int(short.From[i])
	}
	return mir.OperandIndex(info, int(short.From[i]))
}

// fits reports whether an instruction's registers meet the constraints of a shorter form.
func (p *Finisher) fits(inst *mir.Inst, short *target.Shorter) bool {
	info := &p.infos[inst.Op]
	operands := p.f.OperandsOf(inst)
	for i, want := range p.infos[short.Inst].Operands {
		o := &operands[sourceOf(inst, info, short, i)]
		r := target.Reg(o.ID)
		switch {
		case !o.IsReg() || want.Kind == target.Address:
		case want.Tied && o.ID != operands[sourceOf(inst, info, short, int(want.TiedTo))].ID:
			return false
		case want.Fixed != 0:
			if r != want.Fixed {
				return false
			}
		case want.Class != o.Class && !slices.Contains(p.f.Machine.Classes[want.Class].Regs, r):
			return false
		}
	}
	return true
}

// replace gives the instruction new operands, since copies of a block share theirs.
func (p *Finisher) replace(inst *mir.Inst, short *target.Shorter) {
	f := p.f
	info := &p.infos[inst.Op]
	old := f.OperandsOf(inst)
	first := len(f.Operands)
	for i, want := range p.infos[short.Inst].Operands {
		at := sourceOf(inst, info, short, i)
		switch o := &old[at]; {
		case want.Kind == target.Address:
			f.Operands = append(f.Operands, old[at:at+mir.AddressParts]...)
		case o.IsReg():
			f.NewOperand().Set(mir.KindOf(want.Kind), want.Class, 0, o.ID, 0)
		default:
			f.Operands = append(f.Operands, *o)
		}
	}
	if len(old) > len(info.Operands) {
		f.Operands = append(f.Operands, old[mir.OperandIndex(info, len(info.Operands)):]...)
	}
	inst.Op = short.Inst
	inst.First = int32(first)
	inst.Count = int32(len(f.Operands) - first)
}

// flagsReach is how far back from a comparison the last writer of the flags is looked for.
const flagsReach = 32

// isRedundant reports whether the flags are as a comparison would leave them. It is given the instructions of its block before and after it.
func (p *Finisher) isRedundant(comparison *mir.Inst, b *mir.Block, before, after []mir.Inst) bool {
	f, infos := p.f, p.infos
	insts, block := before, b
	for at, distance := len(insts)-1, 0; distance < flagsReach; at, distance = at-1, distance+1 {
		if at < 0 {
			if len(block.Preds) != 1 {
				break
			}
			block = &f.Blocks[block.Preds[0]]
			insts = block.Insts
			at = len(insts)
			continue
		}
		writer := &insts[at]
		if info := &infos[writer.Op]; !info.Is(target.WritesFlags) {
			continue
		} else if block == b && info.ZeroTest.Inst == comparison.Op {
			return distance <= testReach && p.isTested(comparison, insts[at:], after)
		}
		isSame := writer.Op == comparison.Op && slices.Equal(f.OperandsOf(writer), f.OperandsOf(comparison))
		return isSame && p.lastsSince(writer, b, before)
	}
	return false
}

// lastsSince reports whether the flags of a comparison still hold after some instructions, with which b starts.
// It is among those, or in a chain of only predecessors.
func (p *Finisher) lastsSince(comparison *mir.Inst, b *mir.Block, insts []mir.Inst) bool {
	for {
		for i := len(insts) - 1; i >= 0; i-- {
			if &insts[i] == comparison {
				return true
			}
			if p.invalidates(&insts[i], comparison) {
				return false
			}
		}
		b = &p.f.Blocks[b.Preds[0]]
		insts = b.Insts
	}
}

// invalidates reports whether the flags of a comparison may be lost or out of date after an instruction.
func (p *Finisher) invalidates(inst, comparison *mir.Inst) bool {
	clobbersFlags := p.f.Info(inst).Is(target.WritesFlags|target.HasEffects) || p.f.IsCall(inst)
	return clobbersFlags || p.overwrites(inst, comparison)
}

// testReach is how far back from a test the instruction that made its input is looked for.
const testReach = 8

// isTested reports whether the first of the instructions before a test, which is the last to write the
// flags, has tested its result as that would, for all that the readers ask.
func (p *Finisher) isTested(test *mir.Inst, before, after []mir.Inst) bool {
	f := p.f
	same := f.Info(&before[0]).ZeroTest
	result := f.Operands[before[0].First].ID
	if slices.ContainsFunc(f.OperandsOf(test), func(o mir.Operand) bool { return o.ID != result }) {
		return false
	}
	for i := 1; i < len(before); i++ {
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

// isComparison reports whether an instruction that writes the flags, and has no other trait, writes nothing else.
func (p *Finisher) isComparison(inst *mir.Inst) bool {
	return len(p.infos[inst.Op].Clobbers) == 0 && inst.Count > 0 && !p.f.Operands[inst.First].IsDef()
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
