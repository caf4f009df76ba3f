package regalloc

// The walk rewrites one block after another. A live value that is in no register is
// in its slot, or can be rematerialized. A block with one predecessor starts with
// what that left in the registers, and a join with what the plan expects.

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

type walker struct {
	saved []valueID

	here   *block
	hereID mir.BlockID
	at     position // where the instruction at hand reads
	// holds has the value of each occupied register.
	holds    [maxUnits]valueID
	occupied regSet
	// The instruction at hand reads the locked registers and overwrites the clobbered ones.
	locked, clobbered regSet

	// strays are the values that may be elsewhere than where the plan has them, in the block at hand.
	strays []valueID
	plainInputs
	goals    []goal
	requests []request
	units    []unit // for each of its operands
}

// goal is a value that must be in a certain register.
type goal struct {
	value valueID
	unit  unit
}

func (a *Allocator) walk() {
	a.saved = a.saved[:0]
	a.occupied = 0
	a.resetSpills()
	var previous *block
	for _, id := range a.f.Order {
		b := &a.blocks[id]
		if b.walked {
			continue
		}
		a.enter(id, previous)
		a.rewriteBlock()
		if b.join != 0 {
			a.resolveEdge()
		}
		if len(a.insertions) > 0 {
			a.commit()
		}
		if b.join == 0 {
			a.leave()
		}
		previous = b
	}
}

func (a *Allocator) rewriteBlock() {
	b := a.here
	insts := a.f.Blocks[a.hereID].Insts
	at := b.start + 1
	for i := range insts {
		inst := &insts[i]
		st := a.stepAt(at)
		a.at = at
		if len(a.strays) > 0 && b.branches {
			a.approachExit(inst, st)
		}
		if st.constraint == 0 {
			a.rewritePlain(inst, st)
		} else {
			a.rewrite(inst, st)
		}
		at += 2
	}
	a.at = b.end
}

// enter fills the registers for a block. They are still as the previous one left them.
func (a *Allocator) enter(id mir.BlockID, previous *block) {
	b := &a.blocks[id]
	b.walked = true
	a.here = b
	a.hereID = id
	a.at = b.start
	a.strays = a.strays[:0]
	if b.isJoin || previous == nil {
		a.releaseAll(a.occupied)
		a.enterJoin()
		return
	}
	pred := &a.blocks[b.pred]
	if pred == previous {
		for s := a.occupied; s != 0; s = s.rest() {
			if v := a.heldIn(s.first()); !a.isLive(v, b.start) {
				a.release(v)
			} else if b.branches {
				a.watch(v, s.first())
			}
		}
		return
	}
	a.releaseAll(a.occupied)
	saved := a.saved[pred.savedAt:]
	for s, i := pred.held, 0; s != 0; s, i = s.rest(), i+1 {
		if v := &a.values[saved[i]]; a.isLive(v, b.start) {
			a.settle(v, saved[i], s.first())
			v.stored = !pred.unstoredAtExit.has(s.first())
		}
	}
}

func (a *Allocator) enterJoin() {
	b := a.here
	for i := b.entering; i != 0; i = a.expected[i].next {
		e := &a.expected[i]
		v := &a.values[e.value]
		if v.def == b.start && b.lastLatch != 0 {
			b.unstored |= e.unit.set() // the loop will change it
		}
		if v.end > b.start {
			a.occupy(v, e.value, e.unit)
			v.stored = !b.unstored.has(e.unit)
		}
	}
}

// leave deals at once with the successors that are mere edges into joins, and saves the registers' contents for the others.
func (a *Allocator) leave() {
	b := a.here
	next := b.end + 1
	waits := false
	for _, id := range a.f.Blocks[a.hereID].Succs {
		succ := &a.blocks[id]
		if succ.join == 0 || succ.end != succ.start+1 {
			waits = waits || succ.start != next
			continue
		}
		if succ.start == next {
			next = succ.end + 1
		}
		a.walkEdge(id)
	}
	if !waits {
		return
	}
	b.held = a.occupied
	b.savedAt = int32(len(a.saved))
	grow.Reserve(&a.saved, maxUnits)
	for s := a.occupied; s != 0; s = s.rest() {
		a.saved = append(a.saved, a.holds[s.first()%maxUnits])
		if !a.heldIn(s.first()).stored {
			b.unstoredAtExit |= s & -s
		}
	}
}

// walkEdge fills an empty block before a join, and leaves the registers as its predecessor did.
func (a *Allocator) walkEdge(id mir.BlockID) {
	a.here = &a.blocks[id]
	a.here.walked = true
	a.hereID = id
	a.at = a.here.end
	sites := len(a.sites)
	a.resolveEdge()
	if len(a.insertions) > 0 {
		a.commit()
	}
	for ; sites < len(a.sites); sites++ {
		a.values[a.sites[sites].value].stored = false
	}
}

// approachExit prepares the exit before the last instruction of a block that branches, or the one before.
func (a *Allocator) approachExit(inst *mir.Inst, st *step) {
	switch left := (a.here.end - a.at) / 2; {
	case left == 1:
		a.prepareExit(allRegs)
	case left == 2 && a.f.Info(inst).Is(target.WritesFlags):
		// Processors fuse a comparison and its branch if nothing parts them.
		c := &a.constraints[st.constraint]
		a.prepareExit(^(a.occupied | c.named | c.clobbered))
	}
}

// prepareExit fills the registers that the plan claims at the end of a branching
// block, as far as they are among those given, so that each successor need not.
func (a *Allocator) prepareExit(among regSet) {
	a.goals = a.goals[:0]
	for _, id := range a.strays {
		v := &a.values[id]
		if !a.isLive(v, a.here.end) {
			continue
		}
		if home := a.home(v, a.here.end); (among &^ v.regs).has(home) {
			among &^= home.set()
			a.goals = append(a.goals, goal{id, home})
		}
	}
	a.locked = 0
	a.clobbered = 0
	a.reachGoals()
}

// reachGoals puts values into their registers and locks those. It overwrites last
// the registers that hold what another goal needs.
func (a *Allocator) reachGoals() {
	pending := a.goals
	for _, g := range pending {
		a.locked |= g.unit.set()
	}
	for len(pending) > 0 {
		var sources regSet
		for _, g := range pending {
			if v := &a.values[g.value]; v.regs.rest() == 0 && v.origin == computed {
				sources |= v.regs
			}
		}
		blocked := pending[:0]
		for _, g := range pending {
			switch {
			case a.values[g.value].regs.has(g.unit):
			case sources.has(g.unit):
				blocked = append(blocked, g)
			default:
				a.evict(g.unit)
				a.loadInto(g.value, g.unit)
			}
		}
		if len(blocked) == len(pending) {
			a.moveAside(a.holds[blocked[0].unit], blocked[0].unit)
			a.vacate(blocked[0].unit)
		}
		pending = blocked
	}
}
