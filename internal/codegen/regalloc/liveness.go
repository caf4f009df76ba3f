package regalloc

// A value that is used in other blocks gets a live range: the positions that are met
// by going backward from its uses to its definition.

import (
	"cmp"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

type liveness struct {
	// ranges has the chunks of each live range, from its first position to its last.
	ranges []positions
	// gathered is scratch for the range at hand. It is empty in between.
	gathered positionSet
	work     []mir.BlockID
	// budget is how many more blocks and chunks the ranges may have in all.
	budget int
	// budgetLimit replaces the usual budget unless it is zero.
	budgetLimit int
}

// A value that is used too seldom for the length of its live range stays unranged.
//
// Many values that each live through many blocks would take quadratic time. Once a
// function has used up its budget, those that live through more than a few stay unranged too.
const (
	budgetPerStep     = 8
	budgetPerFunction = 1 << 18
	fewBlocks         = 8
	// cheapBlocks is how many any value may have within the budget, however seldom it is used.
	cheapBlocks = 24
	unlimited   = 1 << 30
)

func (a *Allocator) findLiveRanges() {
	a.ranges = a.ranges[:0]
	a.gathered = grow.Zeroed(a.gathered, len(a.chunks))
	a.budget = cmp.Or(a.budgetLimit, budgetPerFunction+budgetPerStep*len(a.steps))
	for _, id := range a.extended {
		if v := &a.values[id]; v.extent == unranged && (!a.Hasty || v.endsBlock) {
			a.findLiveRange(id)
		}
	}
}

func (a *Allocator) findLiveRange(id valueID) {
	v := &a.values[id]
	limit := max(a.budget, fewBlocks)
	if v.endsBlock {
		limit = unlimited
	}
	if v.end.chunk()-v.def.chunk() > limit {
		return
	}
	limit = min(limit, a.gatherUses(v))
	end, connected := a.connect(id, limit)
	gathered := a.gathered[v.def.chunk() : end.chunk()+1]
	a.budget -= len(gathered)
	if connected {
		v.extent = ranged
		v.end = end
		v.live = int32(len(a.ranges) - v.def.chunk())
		grow.Reserve(&a.ranges, len(gathered))
	}
	for i, live := range gathered {
		gathered[i] = 0
		if connected {
			a.ranges = append(a.ranges, live)
		}
	}
}

// gatherUses starts a range with the blocks that define and use v. It returns
// how many more it may have before the uses are too rare to pay for them.
func (a *Allocator) gatherUses(v *value) int {
	home := a.blockAt(v.def)
	a.gathered.add(v.def, home.end)
	a.work = a.work[:0]
	// A phi's values save copies too.
	precious := v.isPhi || v.endsBlock
	var frequency float32
	var previous *block
	for i := v.firstUse; i != 0; i = a.uses[i].next {
		u := &a.uses[i]
		id := a.stepAt(u.at).block
		b := &a.blocks[id]
		precious = precious || u.tie == feedsPhi
		if b != home {
			a.gathered.add(b.start, u.at)
		}
		if b == previous {
			continue
		}
		previous = b
		frequency += b.frequency
		if b != home {
			a.work = append(a.work, id)
		}
	}
	switch {
	case precious:
		return unlimited
	case v.origin != computed && frequency <= 1.5*home.frequency:
		return -1 // it is as well rematerialized for each use
	}
	return cheapBlocks + int(min(a.blocksWorth(frequency+home.frequency), unlimited/2))
}

// connect extends the range back to the definition and returns its end. It gives up after a number of blocks.
func (a *Allocator) connect(id valueID, limit int) (end position, connected bool) {
	v := &a.values[id]
	end = v.end
	gathered := a.gathered
	blocks := a.blocks
	code := a.f.Blocks
	limit += len(a.work)
	for i := 0; i < len(a.work); i++ {
		if len(a.work) > limit {
			a.budget -= i
			return end, false
		}
		for _, pred := range code[a.work[i]].Preds {
			b := &blocks[pred]
			if gathered.has(b.end) {
				continue
			}
			if b.end < v.def {
				a.fail("the definition of virtual register %d does not dominate its uses", id)
				return end, false
			}
			gathered.add(b.start, b.end)
			end = max(end, b.end)
			a.work = append(a.work, pred)
		}
	}
	a.budget -= len(a.work)
	return end, true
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
