package finish

// Shrink-wrapping spares the frame on paths that do not need it. A block is framed if it
// needs the frame, comes after one that does, or leads only to framed blocks. The prologue
// goes on each edge into the framed part, and the epilogue before each return in it.
//
//	prologue                          if p == nil goto out
//	if p == nil goto out              prologue
//	call f                      =>    call f
//	out: epilogue; ret                epilogue; ret
//	                                  out: ret

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	maxPrologues = 3
	// maxFramedShare is the share of calls that may need the frame for the other paths to be worth sparing.
	maxFramedShare = 0.9
	// maxSharedReturn is the size of a return that framed and frameless paths may each have a copy of.
	maxSharedReturn = 6
)

// shrinkWrap decides which blocks are framed.
func (p *Finisher) shrinkWrap() {
	f := p.f
	// A path without calls is a leaf, and may go without a frame pointer that only calls ask for.
	alwaysFramed := f.MovesStack || f.UsesFramePointer && !f.Scope.Function.FramePointerIfCalls
	alwaysSigns := p.frame.signing != nil && p.frame.signing.InLeaves
	if p.optimize && !alwaysFramed && !alwaysSigns && !p.needsFrame(&f.Blocks[0]) {
		p.spreadFrame()
		if p.isWorthWrapping() {
			p.copyReturns()
			return
		}
	}
	for _, id := range f.Order {
		p.blocks[id].framed = true
	}
}

// needsFrame reports whether a block's own code does.
func (p *Finisher) needsFrame(b *mir.Block) bool {
	f, restored := p.f, &p.frame.restored
	stack := f.Machine.Frame.StackPointer
	for i := range b.Insts {
		inst := &b.Insts[i]
		operands := f.OperandsOf(inst)
		for k := range operands {
			if o := &operands[k]; o.IsReg() && (restored.Has(target.Reg(o.ID)) || target.Reg(o.ID) == stack) {
				return true
			}
		}
		if p.isCall(inst) || slices.ContainsFunc(p.infos[inst.Op].Clobbers, restored.Has) {
			return true
		}
	}
	return false
}

func (p *Finisher) spreadFrame() {
	f := p.f
	for _, id := range f.Order {
		if !p.blocks[id].framed && p.needsFrame(&f.Blocks[id]) {
			p.frameFrom(id)
		}
	}
	for _, id := range slices.Backward(f.Order) {
		succs := f.Blocks[id].Succs
		if len(succs) > 0 && !slices.ContainsFunc(succs, func(s mir.BlockID) bool { return !p.blocks[s].framed || p.isSharable(s) }) {
			p.blocks[id].framed = true
		}
	}
}

// frameFrom marks a block as framed, and all that it leads to.
func (p *Finisher) frameFrom(id mir.BlockID) {
	p.blocks[id].framed = true
	p.work = append(p.work[:0], id)
	for i := 0; i < len(p.work); i++ {
		for _, s := range p.f.Blocks[p.work[i]].Succs {
			if b := &p.blocks[s]; !b.framed {
				b.framed = true
				p.work = append(p.work, s)
			}
		}
	}
}

// isSharable reports whether a block is a join that returns, and could do so without the frame.
func (p *Finisher) isSharable(id mir.BlockID) bool {
	b := &p.f.Blocks[id]
	return len(b.Preds) > 1 && p.returnOf(b) != nil && len(b.Insts) <= maxSharedReturn && !p.needsFrame(b) && !p.f.HasAssembly(b.Insts)
}

// opensFrame reports whether a framed block starts with the prologue. Edges are split, so a join never does.
func (p *Finisher) opensFrame(id mir.BlockID) bool {
	preds := p.f.Blocks[id].Preds
	return id == 0 || len(preds) == 1 && !p.blocks[preds[0]].framed
}

func (p *Finisher) isWorthWrapping() bool {
	count, share := 0, float32(0)
	for _, id := range p.f.Order {
		if p.blocks[id].framed && p.opensFrame(id) {
			count++
			share += p.f.Blocks[id].Frequency
		}
	}
	return !p.blocks[0].framed && count <= maxPrologues && share <= maxFramedShare
}

// copyReturns leads the frameless paths into a framed return to a copy of it.
func (p *Finisher) copyReturns() {
	f := p.f
	for _, id := range f.Order {
		if p.blocks[id].framed || len(f.Blocks[id].Succs) != 1 {
			continue
		}
		shared := f.Blocks[id].Succs[0]
		if !p.blocks[shared].framed || !p.isSharable(shared) {
			continue
		}
		if p.blocks[shared].frameless == 0 {
			duplicate := f.NewBlock()
			p.blocks = append(p.blocks, block{})
			p.blocks[shared].frameless = duplicate
			f.Order = append(f.Order, duplicate)
			// The two share their operands, which later passes replace and never change.
			f.SetInsts(&f.Blocks[duplicate], f.Blocks[shared].Insts)
		}
		duplicate := p.blocks[shared].frameless
		b := &f.Blocks[id]
		b.Succs[0] = duplicate
		f.Blocks[duplicate].Preds = append(f.Blocks[duplicate].Preds, id)
		f.Blocks[duplicate].Frequency += b.Frequency
		f.Blocks[shared].Frequency = max(f.Blocks[shared].Frequency-b.Frequency, 0)
	}
}
