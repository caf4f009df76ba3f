package finish

// The instructions in a branch's delay slots run whichever way it goes. So one from before the
// branch can move there, if neither the branch nor anything else in between depends on it:
//
//	r1 = add r1, 4                r2 = sub r2, 1
//	r2 = sub r2, 1        =>      branch if r2
//	branch if r2                  r1 = add r1, 4

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

func (p *Finisher) fillDelaySlots() {
	for _, id := range p.f.Order {
		b := &p.f.Blocks[id]
		p.insts = p.insts[:0]
		settled := 0 // what lies before this is not moved any more
		for i := range b.Insts {
			inst := &b.Insts[i]
			p.insts = append(p.insts, *inst)
			slots := p.scheduled(inst).DelaySlots
			for filled := range slots {
				p.fillSlot(settled, len(p.insts)-1-filled)
			}
			if slots > 0 {
				settled = len(p.insts)
			}
		}
		p.f.SetInsts(b, p.insts)
	}
}

// fillSlot puts one more instruction right after the transfer at an index of p.insts.
func (p *Finisher) fillSlot(settled, at int) {
	for i := at - 1; p.optimize && i >= max(settled, at-1-moveReach); i-- {
		if filler := p.insts[i]; p.mayFollow(&filler, &p.insts[at]) && p.mayPass(&filler, p.insts[i+1:at]) {
			copy(p.insts[i:], p.insts[i+1:at+1])
			p.insts[at] = filler
			return
		}
	}
	p.insts = slices.Insert(p.insts, at+1, p.newInst(p.f.Machine.Scheduling.Nop))
}

// mayFollow reports whether an instruction can move from right before a transfer of control into its slot.
func (p *Finisher) mayFollow(filler, transfer *mir.Inst) bool {
	f := p.f
	info := f.Info(transfer)
	if !p.scheduled(filler).FillsSlot || p.shareRegisters(filler, transfer) {
		return false
	}
	readsMemory := slices.ContainsFunc(info.Operands, func(o target.Operand) bool { return o.Kind == target.Address }) || info.Is(target.Loads)
	if readsMemory && f.Info(filler).Is(accesses) {
		return false
	}
	// A Far text may destroy the scratch register.
	if scratch := f.Machine.Frame.Scratch; scratch != 0 && p.uses(filler, scratch, mir.Read) {
		return false
	}
	// An unwinder looks a caller up just before its return address, which is in the last slot.
	return !info.Is(target.Calls) || !p.changesFrame(filler)
}
