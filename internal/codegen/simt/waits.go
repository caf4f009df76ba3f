package simt

// The hardware does not notice that a register is still being loaded. So before an instruction touches
// one, it waits until the counter has fallen to the number of operations that started later. That works
// only while all that is under way finishes in order; otherwise it waits for zero. No result stays under
// way around a loop, so one pass through the blocks is enough.
//
//	a = load
//	b = load
//	wait until 1 is pending    a has arrived, and b may not have
//	use a
//
// Nor does it order a lane's store after a load for the whole wave, which goes by another way. So a store
// or an atomic that may reach global memory waits for those loads.

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

const maxCounters = 4

// scoreboard is what may be under way at some point.
type scoreboard struct {
	results []pendingResult
	// These have a bit for each counter that may not be zero, and for each that may fall out of order.
	busy, unordered uint8
	// sharedLoads has one for each that may count a load for the whole wave.
	sharedLoads uint8
	// together has one for each that may count an operation which others count too. Those are awaited at once.
	together uint8
}

type pendingResult struct {
	reg     target.Reg
	counter uint8
	later   uint8 // at least so many operations of the counter have started since
}

func (t *scoreboard) merge(other *scoreboard) {
	t.busy |= other.busy
	t.unordered |= other.unordered
	t.sharedLoads |= other.sharedLoads
	t.together |= other.together
	for _, r := range other.results {
		if i := slices.IndexFunc(t.results, func(own pendingResult) bool { return own.reg == r.reg && own.counter == r.counter }); i < 0 {
			t.results = append(t.results, r)
		} else {
			t.results[i].later = min(t.results[i].later, r.later)
		}
	}
}

func (p *Passes) insertWaits() {
	f := p.f
	all := uint8(1)<<len(p.w.CounterMax) - 1
	arriving := make([]scoreboard, len(f.Blocks))
	done := make([]bool, len(f.Blocks))
	for _, id := range f.Order {
		b := &f.Blocks[id]
		t := &arriving[id]
		p.out = p.out[:0]
		if id == 0 && !p.isKernel() {
			p.wait(t, all, [maxCounters]uint8{})
		}
		if slices.ContainsFunc(b.Preds, func(pred mir.BlockID) bool { return !done[pred] }) {
			t.busy = all
		}
		done[id] = true
		goesBack := slices.ContainsFunc(b.Succs, func(s mir.BlockID) bool { return done[s] })
		for i := range b.Insts {
			inst := &b.Insts[i]
			if goesBack && f.Info(inst).Is(mir.Ends) {
				counters := t.unordered | t.sharedLoads
				for _, r := range t.results {
					counters |= 1 << r.counter
				}
				p.wait(t, counters, [maxCounters]uint8{})
			}
			p.waitFor(t, inst)
			p.out = append(p.out, *inst)
			p.start(t, inst)
		}
		p.f.SetInsts(b, p.out)
		for _, s := range b.Succs {
			if !done[s] {
				arriving[s].merge(t)
			}
		}
	}
}

func (p *Passes) covers(o *mir.Operand, r target.Reg) bool {
	return o.IsReg() && uint32(int32(r)-o.ID) < uint32(p.wordsIn(o.Class))
}

func (p *Passes) waitFor(t *scoreboard, inst *mir.Inst) {
	if p.w.Insts[inst.Op].Drained {
		p.wait(t, t.busy, [maxCounters]uint8{})
		return
	}
	var counters uint8
	var left [maxCounters]uint8
	if t.sharedLoads != 0 && p.writesGlobal(inst) {
		counters = t.sharedLoads
	}
	operands := p.f.OperandsOf(inst)
	clobbers := p.f.Info(inst).Clobbers
	for _, r := range t.results {
		touched := slices.Contains(clobbers, r.reg)
		for i := range operands {
			touched = touched || p.covers(&operands[i], r.reg)
		}
		if !touched {
			continue
		}
		if t.unordered>>r.counter&1 != 0 {
			r.later = 0
		}
		if counters>>r.counter&1 == 0 || r.later < left[r.counter] {
			counters |= 1 << r.counter
			left[r.counter] = r.later
		}
	}
	p.wait(t, counters, left)
}

func (p *Passes) writesGlobal(inst *mir.Inst) bool {
	space := p.w.Insts[inst.Op].Space
	return space > 0 && p.w.Spaces[space-1].Role <= target.Global && p.f.Info(inst).Is(target.Stores)
}

func (p *Passes) wait(t *scoreboard, counters uint8, left [maxCounters]uint8) {
	if counters == 0 {
		return
	}
	if counters&t.together != 0 {
		counters |= t.together
		for rest := t.together; rest != 0; rest &= rest - 1 {
			left[bits.TrailingZeros8(rest)] = 0
		}
		t.together = 0
	}
	p.operands = p.operands[:0]
	for rest := counters; rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros8(rest)
		p.operands = append(p.operands, immediate(int64(left[c])))
		if left[c] == 0 {
			t.busy &^= 1 << c
			t.unordered &^= 1 << c
			t.sharedLoads &^= 1 << c
		}
	}
	p.emit(p.w.Waits[counters], p.operands...)
	t.results = slices.DeleteFunc(t.results, func(r pendingResult) bool { return counters>>r.counter&1 != 0 && r.later >= left[r.counter] })
}

func (p *Passes) start(t *scoreboard, inst *mir.Inst) {
	info := &p.w.Insts[inst.Op]
	if inst.Call != 0 {
		*t = scoreboard{results: t.results[:0]}
	}
	if info.Counters == 0 {
		return
	}
	t.busy |= info.Counters
	if info.Unordered {
		t.unordered |= info.Counters
	}
	if bits.OnesCount8(info.Counters) > 1 {
		t.together |= info.Counters
	}
	if p.sharesWritable && !info.PerLane {
		t.sharedLoads |= info.Counters
	}
	for i := range t.results {
		if r := &t.results[i]; info.Counters>>r.counter&1 != 0 && int(r.later) < p.w.CounterMax[r.counter]-1 {
			r.later++
		}
	}
	for _, o := range p.f.OperandsOf(inst) {
		for rest := info.Counters; o.IsDef() && rest != 0; rest &= rest - 1 {
			for k := range p.wordsIn(o.Class) {
				t.results = append(t.results, pendingResult{reg: target.Reg(int(o.ID) + k), counter: uint8(bits.TrailingZeros8(rest))})
			}
		}
	}
}
