package regalloc

// The walk's choices of register. A value gets the one that the plan claims for it, or else one that saves
// a copy, or else one that stays free for as long as it lives. With none free, it evicts by Belady's rule.

// lookahead is how many positions ahead a choice considers claims and constraints.
const lookahead = 128

// maxHeirs is how far a choice follows the results that are tied to a value, one after another.
const maxHeirs = 8

// choose returns one of the candidates for a value that is loaded or defined at a
// position. The caller evicts what it holds. Liked registers break ties.
func (a *Allocator) choose(v *value, candidates regSet, at position, liked regSet) unit {
	free := candidates &^ a.occupied
	if v.web != 0 {
		home := a.home(v, at)
		if free.has(home) {
			return home
		}
		occupantCanMove := free&^a.locked&^a.unsaved != 0
		if candidates.has(home) && (occupantCanMove || a.isSpare(home, at)) {
			return home
		}
	}
	hint, until := v.hint.set(), v.end
	if v.roles%foldable != untied || v.extent != local {
		hint, until = a.hintFor(v, at)
	}
	if hint&candidates&^free != 0 && a.makesWay(hint.first(), at, until) {
		return hint.first()
	}
	best := a.lasting(free&^a.unsaved, at, until, hint)
	if best == 0 {
		best = a.chooseAmongScarce(candidates, at, until, hint)
	}
	return best.prefer(hint).prefer(a.classRegs[v.narrowest]).prefer(liked).prefer(^a.calleeSaved).first()
}

// makesWay reports whether the occupant of a register should leave it to a value that would save a copy there.
func (a *Allocator) makesWay(u unit, at, until position) bool {
	if at > a.at && a.destination(a.heldIn(u))&^(a.occupied|a.locked|a.clobbered) != 0 {
		return true // it makes its move now, and not on the edge
	}
	return a.isDisposable(u) && a.isSpare(u, at) && a.lasting(u.set(), at, until, u.set()) != 0
}

// chooseAmongScarce returns the best candidates where none stays free for long enough.
func (a *Allocator) chooseAmongScarce(candidates regSet, at, until position, hint regSet) regSet {
	if candidates == 0 {
		a.fail("an instruction needs more registers than its operands' classes have")
		return 1
	}
	// Values that merely linger give way.
	var spare regSet
	for s := candidates & a.occupied; s != 0; s = s.rest() {
		if a.isSpare(s.first(), at) {
			spare |= s & -s
		}
	}
	if regs := a.lasting(spare, at, until, hint); regs != 0 {
		return regs
	}
	free := candidates &^ a.occupied
	if hint == 0 && a.isHotLoop(a.here) {
		if regs := a.lasting(free&a.unsaved, at, until, 0); regs != 0 {
			return regs
		}
	}
	affordable := free &^ a.unsaved
	for _, among := range [...]regSet{affordable, spare} {
		for length := min(until-at, lookahead) / 2; among != 0 && length > 0; length /= 2 {
			if regs := a.lasting(among, at, at+length, hint); regs != 0 {
				return regs
			}
		}
	}
	switch {
	case affordable != 0:
		return affordable
	case free != 0 && (candidates == free || a.isWorthSaving(a.here)):
		return free
	}
	return a.victim(candidates&a.occupied, at).set()
}

// hintFor returns the register that would save v a copy, if any, and until when v wants to keep its own.
func (a *Allocator) hintFor(v *value, at position) (hint regSet, until position) {
	last := &a.uses[v.lastUse]
	// The results that are tied to it will inherit its register.
	for n := 0; n < maxHeirs && (last.tie() == tied || last.tie() == commuted) && v.extent == local && v.web == 0; n++ {
		heir := &a.values[last.heir]
		if heir.web != 0 {
			break
		}
		v = heir
		last = &a.uses[v.lastUse]
	}
	until = v.end
	if v.extent >= ranged {
		until = a.lastNeed(v, at)
	}
	if v.web != 0 {
		if home := a.home(v, until); home != noUnit {
			return home.set(), min(until, max(at, a.claimStart(v, home, until)-1))
		}
	}
	if last.tie() == feedsPhi && a.values[last.heir].defUnit != noUnit {
		return a.values[last.heir].defUnit.set(), until
	}
	return v.hint.set(), until
}

// claimStart returns from where on, up to a position, the plan has v in u.
func (a *Allocator) claimStart(v *value, u unit, at position) position {
	for limit := max(a.at, at-lookahead); at > limit && a.home(v, at-1) == u; {
		at--
	}
	return at
}

// lastNeed returns until when in the block a value that leaves it is needed, as far as a choice looks ahead.
func (a *Allocator) lastNeed(v *value, at position) position {
	end := a.here.end
	if v.def > end {
		return v.def // it is an heir, further on in the trace
	}
	if v.extent == ranged && a.isLive(v, end) {
		return end
	}
	a.nextUse(v, at)
	last := max(at, v.def)
	for u := &a.uses[v.firstUse]; u.at <= end && last < at+lookahead; u = &a.uses[u.next] {
		last = max(last, u.at)
	}
	return last
}

// destination returns the register of a phi in the next block that takes v, if nothing else needs v.
func (a *Allocator) destination(v *value) regSet {
	b := a.here
	if b.join == 0 || v.origin != computed || a.nextUse(v, a.at+1) != b.end || a.passesInto(v, &a.blocks[b.join]) {
		return 0
	}
	u := &a.uses[v.firstUse]
	for u.at != b.end {
		u = &a.uses[u.next]
	}
	return a.values[u.heir].defUnit.set() &^ v.regs
}

// lasting returns those of the registers that nothing else needs after from, and up to until.
// Inputs that must be in own are taken to be the value itself.
func (a *Allocator) lasting(regs regSet, from, until position, own regSet) regSet {
	if regs == 0 || until <= from {
		return regs
	}
	from++
	until = min(until, from+lookahead)
	for i, within := from.chunk(), from.onward(); i <= until.chunk(); i, within = i+1, allPositions {
		if i == until.chunk() {
			within &= until.upTo()
		}
		c := &a.chunks[i]
		for names := c.names & within; names != 0; names = names.rest() {
			regs &^= a.constraints[a.stepAt(names.first(i)).constraint].named &^ own
		}
		regs &^= a.conflicts(c, within, regs)
	}
	return regs
}

// lastingOrWorthSaving is lasting. In a loop, it turns to the registers that the prologue would have to save if no other lasts.
func (a *Allocator) lastingOrWorthSaving(free regSet, from, until position) regSet {
	regs := a.lasting(free&^a.unsaved, from, until, 0)
	if regs == 0 && a.isHotLoop(a.here) {
		return a.lasting(free&a.unsaved, from, until, 0)
	}
	return regs
}

// isSpare reports whether neither the rest of the block nor the plan needs what a register holds.
func (a *Allocator) isSpare(u unit, at position) bool {
	v := a.heldIn(u)
	if v.regs&^a.clobbered&^u.set() != 0 {
		return a.home(v, at) != u
	}
	return a.nextNeed(v, at) > a.here.end
}

// isDisposable reports whether giving up a register costs no store.
func (a *Allocator) isDisposable(u unit) bool {
	v := a.heldIn(u)
	return v.stored || v.origin != computed || v.regs != u.set()
}

// victim returns the register whose value is needed last. One that needs no store seems farther off.
func (a *Allocator) victim(among regSet, at position) unit {
	best := noUnit
	farthest := int64(-1)
	for s := among; s != 0; s = s.rest() {
		u := s.first()
		v := a.heldIn(u)
		next := a.nextNeed(v, at)
		distance := int64(next - at)
		if next > a.here.end {
			distance += int64(never)
		}
		if v.regs != u.set() {
			distance += 2 * int64(never)
		}
		if a.isDisposable(u) {
			distance *= 2
		}
		if distance > farthest {
			best, farthest = u, distance
		}
	}
	return best
}
