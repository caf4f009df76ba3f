package finish

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
)

// makeLabelPads does for the labels of inline assembly what makePads does for an exception. They are then no successors.
func (p *Finisher) makeLabelPads() {
	f := p.f
	for _, id := range f.Order {
		b := &f.Blocks[id]
		if last := f.Terminator(b); last == nil || last.Op != mir.Unwound {
			continue
		}
		at := slices.IndexFunc(b.Insts, func(inst mir.Inst) bool { return inst.Op == mir.Assembly && f.AssemblyOf(&inst).Jumps })
		if at < 0 {
			if f.Blocks[b.Succs[1]].Label != 0 {
				f.Scope.Unsupported("a callbr whose results take branches to convert")
			}
			continue
		}
		b.Insts = b.Insts[:len(b.Insts)-1]
		for _, s := range b.Succs[1:] {
			pad := &f.Blocks[s]
			f.Insert(pad, 0, b.Insts[at+1:]...)
		}
		b.Succs = b.Succs[:1]
		b.Weights = b.Weights[:0]
	}
}

// assemblyMode is modeAt for inline assembly.
func (p *Finisher) assemblyMode(inst *mir.Inst, at int) uint8 {
	operands := p.f.AssemblyOf(inst).Operands
	for operands[0].At != at {
		operands = operands[1:]
	}
	return operands[0].Mode
}

// checkNaked refuses a function that must do without a frame, but cannot.
func (p *Finisher) checkNaked() {
	f := p.f
	for _, id := range f.Order {
		for i := range f.Blocks[id].Insts {
			inst := &f.Blocks[id].Insts[i]
			isInFrame := func(o mir.Operand) bool { return o.Kind >= mir.Slot }
			if f.IsCall(inst) || f.UsesFramePointer || slices.ContainsFunc(f.OperandsOf(inst), isInFrame) {
				f.Scope.Unsupported("a naked function that needs a frame")
			}
		}
	}
}
