package finish

// From each instruction that may start a hazard, all ways on are followed until it has run out. The
// wait states that the nearest second instruction lacks go right after the first. Where control
// goes to code that is not known, that code is taken for such an instruction, so no hazard
// reaches into a function or out of one.
//
//	r1 = load [r2]                r1 = load [r2]      with two wait states from a load to a reader
//	r3 = add r3, 1        =>      nop
//	r4 = add r1, r3               r3 = add r3, 1
//	                              r4 = add r1, r3
//
// A first instruction never passes control or lies in a delay slot, so there is room after it.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

func (p *Finisher) padHazards() {
	s := &p.f.Machine.Scheduling
	most := 0
	for _, h := range s.Hazards {
		most = max(most, h.States)
	}
	// The code is built from its end, so that the padding for later hazards counts for earlier ones.
	for _, id := range slices.Backward(p.f.Order) {
		b := &p.f.Blocks[id]
		p.insts = grow.Zeroed(p.insts, len(b.Insts)*(1+most))
		start := len(p.insts)
		for _, inst := range slices.Backward(b.Insts) {
			missing := 0
			for i := range s.Hazards {
				if h := &s.Hazards[i]; p.scheduled(&inst).Kinds&h.First != 0 {
					missing = max(missing, p.missingStates(h, p.f.Allocated(&inst), b, p.insts[start:], h.States))
				}
			}
			for range missing {
				start--
				p.insts[start] = p.newInst(s.Nop)
			}
			start--
			p.insts[start] = inst
		}
		p.f.SetInsts(b, p.insts[start:])
	}
}

// missingStates returns the most wait states that any way lacks, of those still due where the rest of a block starts.
func (p *Finisher) missingStates(h *target.Hazard, first mir.Allocated, b *mir.Block, rest []mir.Inst, due int) (missing int) {
	f := p.f
	enter := func(id mir.BlockID) int {
		return max(missing, p.missingStates(h, first, &f.Blocks[id], f.Blocks[id].Insts, due))
	}
	var transfer *mir.Inst
	slots := 0
	for i := 0; i < len(rest) && due > 0; i++ {
		inst := &rest[i]
		if inst.Op < target.FirstOpcode {
			continue
		}
		if first.Endangers(f.Machine.Description, h, f.Allocated(inst)) {
			return max(missing, due)
		}
		due--
		slots--
		if f.Info(inst).Is(mir.Ends | target.Calls) {
			transfer = inst
			slots = p.scheduled(inst).DelaySlots
		}
		switch {
		case transfer == nil || slots != 0:
		case transfer.Op == f.Machine.Frame.Jump:
			return enter(b.Succs[len(b.Succs)-1])
		case f.Info(transfer).Is(target.Branches):
			missing = enter(b.Succs[0])
		default:
			return max(missing, due)
		}
	}
	if due == 0 || len(b.Succs) == 0 {
		return missing
	}
	return enter(b.Succs[len(b.Succs)-1])
}
