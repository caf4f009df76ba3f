package regalloc

// The plan must leave room for the values that it does not place, and in each loop
// for the webs that are used there.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// A web is idle in a loop if it is used in less than this share of the iterations.
const activeShare = 0.125

type bankPressure struct {
	size int32 // how many registers the bank has
	// crowded marks the blocks in which more values are live than that. It is empty if there are none.
	crowded []bool
	// demand is how many registers are spoken for at each position of those blocks.
	demand []int32
	// room is how many more idle segments each block of a loop can keep in registers.
	room []int32
}

type pressure struct {
	byBank []bankPressure
	// loopUse is scratch: how often the web at hand is used in each loop, by header.
	loopUse []float32
}

func (a *Allocator) measurePressure() {
	for len(a.byBank) < len(a.banks) {
		a.byBank = append(a.byBank, bankPressure{})
	}
	var webs [maxUnits]int32
	for id := 1; id < len(a.webs); id++ {
		webs[a.webs[id].bank]++
	}
	if a.hasLoops {
		a.loopUse = grow.Zeroed(a.loopUse, len(a.blocks))
	}
	for i, regs := range a.banks {
		bank := &a.byBank[i]
		bank.size = int32(regs.count())
		bank.crowded = bank.crowded[:0]
		if a.hasLoops && webs[i] > 0 {
			a.findRoomAtCalls(uint8(i))
		}
		if webs[i] > bank.size {
			a.findCrowdedBlocks(uint8(i))
		}
	}
	for _, r := range a.queue {
		a.addUseDemand(webID(r.id()), 1)
	}
}

// findRoomAtCalls marks a bank's idle segments. Where a loop calls often, it leaves them
// only the callee-saved registers that the others do not need.
func (a *Allocator) findRoomAtCalls(index uint8) {
	room := grow.Zeroed(a.byBank[index].room, len(a.blocks))
	a.byBank[index].room = room
	for _, r := range a.queue {
		if w := &a.webs[r.id()]; w.bank == index {
			a.markIdleSegments(w, room)
		}
	}
	calleeSaved := int32((a.banks[index] & a.calleeSaved).count())
	for _, id := range a.f.Order {
		if b := &a.blocks[id]; b.hasCall && b.frequency >= activeShare*a.blocks[b.loop].frequency {
			room[id] += calleeSaved
		} else {
			room[id] = maxUnits
		}
	}
}

func (a *Allocator) findCrowdedBlocks(index uint8) {
	bank := &a.byBank[index]
	a.countLive(index, true, 0)
	for _, id := range a.f.Order {
		if b := &a.blocks[id]; slices.Max(bank.demand[b.start:b.end+1]) > bank.size {
			if len(bank.crowded) == 0 {
				bank.crowded = grow.Zeroed(bank.crowded, len(a.blocks))
			}
			bank.crowded[id] = true
		}
	}
	if len(bank.crowded) == 0 {
		return
	}
	if a.hasLoops {
		a.countLive(index, true, idle)
		for _, id := range a.f.Order {
			b := &a.blocks[id]
			if bank.crowded[id] {
				bank.room[id] = min(bank.room[id], bank.size-slices.Max(bank.demand[b.start:b.end+1]))
			}
		}
	}
	a.countLive(index, false, 0)
}

// countLive sets a bank's demand to the number of live webs, with or without the planned ones.
func (a *Allocator) countLive(index uint8, planned bool, skipped segmentFlags) {
	demand := grow.Zeroed(a.byBank[index].demand, len(a.fixed)+1)
	for id := 1; id < len(a.webs); id++ {
		w := &a.webs[id]
		if w.planned && !planned || w.bank != index {
			continue
		}
		segments := a.segmentsOf(w)
		if v := &a.values[w.members]; !w.planned && (v.origin != computed || v.unranged) {
			// It need only be in a register where it is used.
			for i := v.firstUse; i != 0; i = a.uses[i].next {
				demand[a.uses[i].at]++
				demand[a.uses[i].at+1]--
			}
			continue
		}
		for i := range segments {
			if p := &segments[i]; !p.is(skipped) {
				demand[p.from]++
				demand[p.to+1]--
			}
		}
	}
	var live int32
	for at, change := range demand {
		live += change
		demand[at] = live
	}
	a.byBank[index].demand = demand
}

func (b *bankPressure) crowds(id mir.BlockID) bool { return len(b.crowded) > 0 && b.crowded[id] }

// addUseDemand counts the register that a web needs at each instruction even if it lives in memory.
func (a *Allocator) addUseDemand(id webID, change int32) {
	bank := &a.byBank[a.webs[id].bank]
	if len(bank.crowded) == 0 {
		return
	}
	add := func(in mir.BlockID, at position) {
		if !bank.crowded[in] {
			return
		}
		// The web's own claims are the block's latest.
		for c := &a.claims[a.blocks[in].claims]; c.web == id; c = &a.claims[c.next] {
			if c.from <= at && at <= c.to {
				return
			}
		}
		bank.demand[at] += change
	}
	for member := a.webs[id].members; member >= 0; member = a.values[member].nextMember {
		v := &a.values[member]
		if !v.isPhi && v.origin == computed {
			add(v.block, v.def)
		}
		var previous position
		for i := v.firstUse; i != 0; i = a.uses[i].next {
			if u := &a.uses[i]; u.needsReg && u.at != previous {
				add(u.block, u.at)
				previous = u.at
			}
		}
	}
}

// addDemand counts a claim.
func (b *bankPressure) addDemand(p *segment, from, to position) {
	if p.is(idle) && from < to {
		b.room[p.block]--
	}
	if b.crowds(p.block) {
		for at := from; at <= to; at++ {
			b.demand[at]++
		}
	}
}

// isCrowded reports whether every register is spoken for somewhere in a stretch of a crowded block.
func (a *Allocator) isCrowded(bank *bankPressure, from, to position) bool {
	for i, demand := range bank.demand[from : to+1] {
		if demand >= bank.size {
			a.effort -= i
			return true
		}
	}
	a.effort -= int(to - from)
	return false
}

// markIdleSegments also takes one from the room of each block that the web is not idle in and may cross a call in.
func (a *Allocator) markIdleSegments(w *web, room []int32) {
	segments := a.segmentsOf(w)
	for i := range segments {
		if p := &segments[i]; p.first != 0 {
			a.loopUse[a.blocks[p.block].loop] += a.blocks[p.block].frequency
		}
	}
	for i := range segments {
		p := &segments[i]
		if loop := a.blocks[p.block].loop; loop != 0 && p.first == 0 && a.loopUse[loop] < activeShare*a.blocks[loop].frequency {
			p.flags |= idle
		} else if p.is(liveIn) && p.is(liveOut) || p.reloads > 0 {
			room[p.block]--
		}
	}
	for i := range segments {
		if p := &segments[i]; p.first != 0 {
			a.loopUse[a.blocks[p.block].loop] = 0
		}
	}
}
