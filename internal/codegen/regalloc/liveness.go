package regalloc

// A value that is used beyond its trace gets a live range. Those of 64 values are found at a time, with a bit
// for each. One backward pass takes the uses to the definitions along the forward edges. What is live into a
// loop's header is live in all of the loop, which is in one piece, so no second pass is needed.

import (
	"cmp"
	"math/bits"

	"github.com/tdgen/tdgen/internal/support/grow"
)

// valueSet has a bit for each value of the batch.
type valueSet uint64

const batchSize = 64

func (s valueSet) first() int { return bits.TrailingZeros64(uint64(s)) % batchSize }

// blockLiveness says which values of the batch a block defines and uses, and which are live at its end.
type blockLiveness struct{ defined, used, out valueSet }

func (l *blockLiveness) liveIn() valueSet { return (l.used | l.out) &^ l.defined }

// run is a stretch of a live range.
type run struct {
	value    valueID
	from, to position
}

type liveness struct {
	// ranges has the chunks of each live range, from its first position to its last.
	ranges positionSet
	// gathered is scratch for the web at hand. It is empty in between.
	gathered positionSet

	batch []valueID
	// byOrder is indexed by block.order. It is zero between batches.
	byOrder []blockLiveness
	runs    []run
	// budget is how many more blocks and chunks may be gone through.
	budget int
	// budgetLimit replaces the usual budget unless it is zero.
	budgetLimit int
}

// Many values that each live through many blocks would take quadratic time. Once a
// function has used up its budget, those that live for long stay unranged.
const (
	budgetPerStep     = 8
	budgetPerFunction = 1 << 18
	// maxBudget keeps all the ranges together within the positions that there can be.
	maxBudget = 1 << 24
	// A value may have so many chunks, and a batch so many blocks for each value, beyond the budget.
	fewChunks = 2
	fewBlocks = 16
)

func (a *Allocator) findLiveRanges() {
	a.ranges = a.ranges[:0]
	a.batch = a.batch[:0]
	a.byOrder = a.byOrder[:0]
	a.budget = cmp.Or(a.budgetLimit, min(budgetPerFunction+budgetPerStep*len(a.steps), maxBudget))
	wanted := !a.Hasty && !a.loopsUnknown
	for _, id := range a.extended {
		if v := &a.values[id]; v.extent == unranged && (v.endsBlock || wanted && a.deservesRange(v)) {
			a.batch = append(a.batch, id)
			if len(a.batch) == batchSize {
				a.rangeBatch()
			}
		}
	}
	if len(a.batch) > 0 {
		a.rangeBatch()
	}
}

// affords reports whether the budget has room for the chunks between two positions.
func (a *Allocator) affords(from, to position) bool {
	return int(to-from) <= max(a.budget, fewChunks)*chunkSize
}

func (a *Allocator) deservesRange(v *value) bool {
	if !a.affords(v.def, v.end) {
		return false
	}
	if v.origin == computed {
		return true
	}
	// A constant has to be used more often than it is defined.
	var frequency float32
	var previous *block
	for i := v.firstUse; i != 0; i = a.uses[i].next {
		if b := a.blockAt(a.uses[i].at); b != previous {
			frequency += b.frequency
			previous = b
		}
	}
	return frequency > 1.5*a.blockAt(v.def).frequency
}

func (a *Allocator) rangeBatch() {
	if a.loopsUnknown {
		a.fail("the result of a jump needs a live range, but the loops are not known")
	}
	if len(a.byOrder) == 0 {
		a.byOrder = grow.Zeroed(a.byOrder, len(a.f.Order))
	}
	first, last, limit := a.seedBatch()
	last, done := a.propagate(first, last, limit)
	if done {
		a.listRuns(first, last)
		a.fillRanges()
	}
	clear(a.byOrder[first : last+1])
	a.batch = a.batch[:0]
}

// seedBatch marks the definitions and the uses, and starts the runs with the latter. It returns the first and the
// last block that have any, and how many blocks the batch may go through.
func (a *Allocator) seedBatch() (first, last int32, limit int) {
	first = int32(len(a.byOrder))
	limit = max(a.budget, fewBlocks*len(a.batch))
	a.runs = a.runs[:0]
	for i, id := range a.batch {
		v := &a.values[id]
		bit := valueSet(1) << (i % batchSize)
		home := a.blockAt(v.def)
		a.byOrder[home.order].defined |= bit
		first = min(first, home.order)
		last = max(last, a.blockAt(v.end).order)
		if v.endsBlock {
			limit = int(never) // it cannot be stored where it is defined
		}
		for k := v.firstUse; k != 0; {
			at := a.uses[k].at
			b := a.blockAt(at)
			for k = a.uses[k].next; a.uses[k].at <= b.end; k = a.uses[k].next {
				at = a.uses[k].at
			}
			if b != home {
				a.byOrder[b.order].used |= bit
				a.runs = append(a.runs, run{id, b.start, at})
			}
		}
	}
	return first, last, limit
}

// propagate returns the last block in which a value is live, and reports whether it kept within a limit.
func (a *Allocator) propagate(first, last int32, limit int) (int32, bool) {
	order := a.f.Order
	blocks := a.blocks
	byOrder := a.byOrder
	work := int(last - first)
	for i := last; i >= first && work <= limit; i-- {
		b := &blocks[order[i]]
		l := &byOrder[i]
		if b.join != 0 {
			// A loop may have been filled since, and be entered from the side.
			l.out |= byOrder[blocks[b.join].order].liveIn()
		}
		in := l.liveIn()
		if in == 0 {
			continue
		}
		if b.firstPred < first {
			a.fail("the definition of virtual register %d does not dominate its uses", a.batch[in.first()])
			break
		}
		byOrder[b.firstPred].out |= in
		if b.lastLatch != 0 {
			last = max(last, b.lastLatch)
			loop := byOrder[i : b.lastLatch+1]
			work += len(loop)
			for k := range loop {
				loop[k].out |= in
			}
		}
	}
	a.budget -= work
	return last, work <= limit && a.err == nil
}

// listRuns adds those through the ends of blocks.
func (a *Allocator) listRuns(first, last int32) {
	var from [batchSize]position
	var open valueSet
	for i := first; i <= last+1; i++ {
		var out valueSet
		if i <= last {
			out = a.byOrder[i].out
		}
		if out == open {
			continue
		}
		for ended := open &^ out; ended != 0; ended &= ended - 1 {
			id := a.batch[ended.first()]
			end := a.blocks[a.f.Order[i-1]].end
			a.runs = append(a.runs, run{id, from[ended.first()], end})
			a.values[id].end = max(a.values[id].end, end)
		}
		for begun := out &^ open; begun != 0; begun &= begun - 1 {
			from[begun.first()] = max(a.blocks[a.f.Order[i]].start, a.values[a.batch[begun.first()]].def)
		}
		open = out
	}
}

func (a *Allocator) fillRanges() {
	used := len(a.ranges)
	size := used
	for _, id := range a.batch {
		v := &a.values[id]
		if a.affords(v.def, v.end) || v.endsBlock {
			v.extent = ranged
			v.live = int32(size - v.def.chunk())
			count := v.end.chunk() - v.def.chunk() + 1
			size += count
			a.budget -= count
		}
	}
	a.budget -= len(a.runs)
	a.ranges = grow.Room(a.ranges, size-used)[:size]
	clear(a.ranges[used:])
	for _, r := range a.runs {
		// A range is stored as if the set began so many chunks earlier.
		if v := &a.values[r.value]; v.extent == ranged {
			shift := position(v.live) * chunkSize
			a.ranges.add(r.from+shift, r.to+shift)
		}
	}
}

// liveIn returns where a value that is not unranged is live, in a chunk from its first to its last.
func (a *Allocator) liveIn(v *value, chunk int) positions {
	if v.extent == ranged {
		return a.ranges[int(v.live)+chunk]
	}
	return span(v.def, v.end, chunk)
}

// inRange reports whether a ranged value is live at a position between its first and its last.
func (a *Allocator) inRange(v *value, at position) bool {
	return a.ranges[int(v.live)+at.chunk()]&at.bit() != 0
}

// passesInto reports whether the range of a value goes on into a join.
func (a *Allocator) passesInto(v *value, join *block) bool {
	return v.extent == ranged && v.def < join.start && join.start <= v.end && a.inRange(v, join.start)
}
