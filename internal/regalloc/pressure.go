package regalloc

// The plan must leave room for the values that it does not place, and in each loop
// for the webs which are used there and have yet to take their turn.

import "github.com/tdgen/tdgen/internal/mir"

// A web is idle in a loop if it is used in less than this share of the iterations.
const activeShare = 0.125

type bankPressure struct {
	size int32 // how many registers the bank has
	// crowded marks the blocks in which more values are live than that. It is empty if there are none.
	crowded []bool
	// demand is how many registers are spoken for at each position of those blocks.
	demand []int32
	// waiting counts for each block the webs still to be planned that its loop uses.
	waiting []int32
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
		webs[a.bankOfWeb(&a.webs[id])]++
	}
	for i, regs := range a.banks {
		bank := &a.byBank[i]
		bank.size, bank.crowded = int32(regs.count()), bank.crowded[:0]
		if webs[i] > bank.size {
			a.findCrowdedBlocks(uint8(i))
		}
		if a.hasLoops && webs[i] > 0 {
			bank.waiting = zeroed(bank.waiting, len(a.blocks))
		}
	}
	if a.hasLoops {
		a.loopUse = zeroed(a.loopUse, len(a.blocks))
	}
	for _, r := range a.queue {
		id := webID(r.id())
		a.addUseDemand(id, 1)
		if a.hasLoops {
			a.markIdlePieces(&a.webs[id])
			a.addWaiting(&a.webs[id], 1)
		}
	}
}

func (a *Allocator) bankOfWeb(w *web) uint8 { return a.bankOf[a.values[w.members].class] }

func (a *Allocator) findCrowdedBlocks(index uint8) {
	bank := &a.byBank[index]
	a.countLive(index, true)
	for _, id := range a.f.Order {
		b := &a.blocks[id]
		for _, live := range bank.demand[b.start : b.end+1] {
			if live > bank.size {
				if len(bank.crowded) == 0 {
					bank.crowded = zeroed(bank.crowded, len(a.blocks))
				}
				bank.crowded[id] = true
				break
			}
		}
	}
	if len(bank.crowded) > 0 {
		a.countLive(index, false)
	}
}

// countLive sets a bank's demand to the number of live webs, with or without the planned ones.
func (a *Allocator) countLive(index uint8, planned bool) {
	demand := zeroed(a.byBank[index].demand, len(a.fixed)+1)
	for id := 1; id < len(a.webs); id++ {
		w := &a.webs[id]
		if w.planned && !planned || a.bankOfWeb(w) != index {
			continue
		}
		pieces := a.piecesOf(w)
		if v := &a.values[w.members]; !w.planned && (v.origin != computed || v.roaming) {
			// It need only be in a register where it is used.
			for i := v.firstUse; i != 0; i = a.uses[i].next {
				demand[a.uses[i].at]++
				demand[a.uses[i].at+1]--
			}
			continue
		}
		for i := range pieces {
			demand[pieces[i].from]++
			demand[pieces[i].to+1]--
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
	bank := &a.byBank[a.bankOfWeb(&a.webs[id])]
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

// withdrawDemand forgets what was set aside for a web, whose turn has come.
func (a *Allocator) withdrawDemand(id webID) {
	a.addUseDemand(id, -1)
	if a.hasLoops {
		a.addWaiting(&a.webs[id], -1)
	}
}

// restoreDemand sets registers aside again for the uses that the web's claims leave out.
func (a *Allocator) restoreDemand(id webID) { a.addUseDemand(id, 1) }

func (a *Allocator) addDemand(index uint8, in mir.BlockID, from, to position) {
	if bank := &a.byBank[index]; bank.crowds(in) {
		for at := from; at <= to; at++ {
			bank.demand[at]++
		}
	}
}

// isCrowded reports whether every register is spoken for somewhere in a stretch of a piece.
func (a *Allocator) isCrowded(index uint8, p *piece, from, to position) bool {
	bank := &a.byBank[index]
	return bank.crowds(p.block) && a.reaches(bank, from, to, bank.size)
}

func (a *Allocator) reaches(bank *bankPressure, from, to position, limit int32) bool {
	for i, demand := range bank.demand[from : to+1] {
		if demand >= limit {
			a.effort -= i
			return true
		}
	}
	a.effort -= int(to - from)
	return false
}

// isWanted reports whether the webs that a loop uses need all the registers still free for an idle piece.
func (a *Allocator) isWanted(index uint8, p *piece, free regSet) bool {
	bank := &a.byBank[index]
	waiting := bank.waiting[p.block]
	if waiting == 0 {
		return false
	}
	if b := &a.blocks[p.block]; b.hasCall && int32(free.count()) <= waiting &&
		b.frequency >= activeShare*a.blocks[a.f.Blocks[p.block].Header].frequency {
		return true
	}
	return bank.crowds(p.block) && a.reaches(bank, p.from, p.to, bank.size-waiting)
}

func (a *Allocator) markIdlePieces(w *web) {
	pieces := a.piecesOf(w)
	for i := range pieces {
		if p := &pieces[i]; p.first != 0 {
			if code := &a.f.Blocks[p.block]; code.Depth > 0 {
				a.loopUse[code.Header] += a.blocks[p.block].frequency
			}
		}
	}
	for i := range pieces {
		p := &pieces[i]
		if code := &a.f.Blocks[p.block]; code.Depth > 0 && p.first == 0 &&
			a.loopUse[code.Header] < activeShare*a.blocks[code.Header].frequency {
			p.flags |= idle
		}
	}
	for i := range pieces {
		if p := &pieces[i]; p.first != 0 && a.f.Blocks[p.block].Depth > 0 {
			a.loopUse[a.f.Blocks[p.block].Header] = 0
		}
	}
}

func (a *Allocator) addWaiting(w *web, change int32) {
	waiting, pieces := a.byBank[a.bankOfWeb(w)].waiting, a.piecesOf(w)
	for i := range pieces {
		if p := &pieces[i]; p.flags&(liveIn|idle) == liveIn {
			waiting[p.block] += change
		}
	}
}
