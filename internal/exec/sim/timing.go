package sim

// Results arrive at once here. What the hardware would get wrong is found by following the counters and
// the recent instructions as the wave runs. This is written apart from the passes that it checks.
//
// After two loads that count on one counter, its queue holds both. A wait until one is left takes out
// the first, whose register may then be read; a read of the second's register is an error.

import (
	"maps"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

type timekeeper struct {
	// queues holds, for each counter, the operations that may be under way, the oldest first.
	queues [][]*inst
	// loading counts, for each register, the entries of the queues that write it.
	loading []int
	recent  []*inst
	// sharedReads holds the words of memory that loads for the whole wave may not have read yet, with those loads.
	sharedReads map[uint64]*inst
}

// maxRecent is how far back hazards are looked for.
const maxRecent = 128

func (w *wave) covers(o mir.Operand, r target.Reg) bool {
	return o.IsReg() && int32(r) >= o.ID && int(r) < int(o.ID)+w.program.wordsIn(o)
}

// eachRegister visits the registers that an instruction writes, or else those that it reads.
func (w *wave) eachRegister(in *inst, written bool, visit func(target.Reg)) {
	for _, o := range in.operands {
		for r := target.Reg(o.ID); o.IsDef() == written && w.covers(o, r); r++ {
			visit(r)
		}
	}
	for i := 0; written && i < len(in.Clobbers); i++ {
		visit(in.Clobbers[i])
	}
}

func (w *wave) checkTiming() {
	in := w.current
	info := &w.w.Insts[in.Opcode]
	for _, written := range [...]bool{false, true} {
		w.eachRegister(in, written, func(r target.Reg) {
			if w.loading[r] > 0 {
				failf("%s is touched before its load is awaited", w.tables.Registers[r].Name)
			}
		})
	}
	for c, queue := range w.queues {
		if info.Drained && len(queue) > 0 {
			failf("%s is still under way, and not awaited", queue[0].Name)
		}
		if info.Counters>>c&1 != 0 {
			w.queues[c] = append(queue, in)
			w.eachRegister(in, true, func(r target.Reg) { w.loading[r]++ })
		}
	}
	for i := range w.w.Hazards {
		if h := &w.w.Hazards[i]; h.Second&info.Kinds != 0 {
			w.checkHazard(h)
		}
	}
	if len(w.recent) == 2*maxRecent {
		w.recent = slices.Delete(w.recent, 0, maxRecent)
	}
	w.recent = append(w.recent, in)
}

func (w *wave) await(counter, left int) {
	queue := w.queues[counter]
	// Where operations may finish in any order, only a wait for all of them says which have.
	unordered := slices.ContainsFunc(queue, func(in *inst) bool { return w.w.Insts[in.Opcode].Unordered })
	if left >= len(queue) || left > 0 && unordered {
		return
	}
	for _, in := range queue[:len(queue)-left] {
		w.eachRegister(in, true, func(r target.Reg) { w.loading[r]-- })
	}
	w.queues[counter] = slices.Delete(queue, 0, len(queue)-left)
	maps.DeleteFunc(w.sharedReads, func(_ uint64, load *inst) bool {
		return !slices.ContainsFunc(w.queues, func(queue []*inst) bool { return slices.Contains(queue, load) })
	})
}

// checkOrder looks at an access to a word of global memory. Loads for the whole wave go by a way and a cache
// of their own, so they are not ordered against the lanes' stores, before or after.
func (w *wave) checkOrder(word uint64, writing bool) {
	info := &w.w.Insts[w.current.Opcode]
	switch {
	case writing && w.sharedReads[word] != nil:
		failf("it may overtake %s, which reads %#x and is not awaited", w.sharedReads[word].Name, word*target.WordBytes)
	case writing:
		w.written[word] = true
	case info.PerLane:
	case w.written[word]:
		failf("a scalar load reads %#x, which the kernel has written", word*target.WordBytes)
	case info.Counters != 0:
		w.sharedReads[word] = w.current
	}
}

func (w *wave) checkHazard(h *target.Hazard) {
	states := 0
	for _, earlier := range slices.Backward(w.recent) {
		kinds := w.w.Insts[earlier.Opcode].Kinds
		if states >= h.States {
			return
		}
		if kinds&h.First != 0 && w.inConflict(h, earlier) {
			failf("a hazard: it comes %d wait states after %s, but needs %d", states, earlier.Name, h.States)
		}
		if earlier.Opcode == w.w.Idle {
			states += int(earlier.operands[0].Imm) + 1
		} else if !h.Clause || kinds&(h.First|h.Second) == 0 {
			states += w.w.Insts[earlier.Opcode].States
		}
	}
}

func (w *wave) inConflict(h *target.Hazard, earlier *inst) (found bool) {
	names := w.tables.Classes[h.Class].Names
	w.eachRegister(earlier, h.How == target.WriteRead, func(a target.Reg) {
		w.eachRegister(w.current, h.How == target.ReadWrite, func(b target.Reg) {
			inClass := int(a) < len(names) && names[a] != ""
			if a == b && (h.Class == 0 || inClass) {
				found = true
			}
		})
	})
	return found || h.How == target.Always
}
