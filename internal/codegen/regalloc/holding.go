package regalloc

// What the registers hold during the walk, and how a value enters and leaves them.

func (a *Allocator) heldIn(u unit) *value { return &a.values[a.holds[u%maxUnits]] }

func (a *Allocator) occupy(v *value, id valueID, u unit) {
	a.holds[u%maxUnits] = id
	set := (u % maxUnits).set()
	v.regs |= set
	a.occupied |= set
	a.unsaved &^= set
}

// vacate forgets what an occupied register holds.
func (a *Allocator) vacate(u unit) {
	v := a.heldIn(u)
	v.regs &^= u.set()
	a.occupied &^= u.set()
	if v.web != 0 {
		a.strays = append(a.strays, a.holds[u%maxUnits])
	}
}

// settle is occupy for a value that is defined or loaded.
func (a *Allocator) settle(v *value, id valueID, u unit) {
	a.occupy(v, id, u)
	a.watch(v, u)
}

// watch notes if the value in a register may belong in another.
func (a *Allocator) watch(v *value, u unit) {
	if a.webs[v.web].homes&^(u%maxUnits).set() != 0 {
		a.strays = append(a.strays, a.holds[u%maxUnits])
	}
}

func (a *Allocator) release(v *value) {
	a.occupied &^= v.regs
	v.regs = 0
}

// releaseAll releases the values in some occupied registers.
func (a *Allocator) releaseAll(regs regSet) {
	for ; regs != 0; regs = regs.rest() {
		a.release(a.heldIn(regs.first()))
	}
}

// isLive reports whether v is worth a register at a position in the block, after its definition.
func (a *Allocator) isLive(v *value, at position) bool {
	switch {
	case v.end < at:
		return false
	case v.extent < ranged:
		return true
	case v.extent == ranged:
		return a.inRange(v, at)
	}
	return a.nextUse(v, at) <= a.here.horizon
}

// dies reports whether v is not needed after the instruction at hand.
func (a *Allocator) dies(v *value) bool { return !a.isLive(v, a.at+1) }

// nextUse returns the first position from at on, in the order of the blocks, that reads v.
func (a *Allocator) nextUse(v *value, at position) position {
	u := &a.uses[v.firstUse]
	for ; u.at < at; u = &a.uses[u.next] {
		if u.at < a.at {
			v.firstUse = u.next
		}
	}
	return u.at
}

// nextNeed is nextUse, but for the end of the block if that comes first and v is meant to be in a register there.
func (a *Allocator) nextNeed(v *value, at position) position {
	next := a.nextUse(v, at)
	end := a.here.end
	if next > end && (v.extent == local && next != never || v.web != 0 && a.isLive(v, end) && a.home(v, end) != noUnit) {
		return end
	}
	return next
}

// loadInto puts a value into a free register.
func (a *Allocator) loadInto(id valueID, u unit) {
	v := &a.values[id]
	switch {
	case v.origin == undefined:
	case v.origin == constant || v.origin == pooled && v.regs == 0:
		a.rematerialize(v, u)
	case v.regs != 0:
		a.emitCopy(v.class, u, v.regs.first())
	default:
		a.emitReload(v.class, u, a.slotOf(v))
		v.stored = true
	}
	a.settle(v, id, u)
}

// evict frees a register before the instruction at hand.
func (a *Allocator) evict(u unit) {
	if a.occupied.has(u) {
		a.displace(u)
	}
}

func (a *Allocator) displace(u unit) {
	id := a.holds[u]
	a.keep(id, u.set())
	if v := &a.values[id]; v.regs == u.set() && v.origin == computed && a.nextUse(v, a.at) == a.at {
		a.moveAside(id, u)
	}
	a.vacate(u)
}

// moveAside puts a value that is needed at once anywhere but in u.
func (a *Allocator) moveAside(id valueID, u unit) {
	v := &a.values[id]
	if free := a.classRegs[v.class] &^ (a.occupied | a.locked | a.unsaved | u.set()); free != 0 {
		a.loadInto(id, free.prefer(^a.clobbered).first())
	} else {
		a.store(id)
	}
}

// keep makes sure that a value outlives the instruction at hand, if it must, without the lost registers.
func (a *Allocator) keep(id valueID, lost regSet) {
	v := &a.values[id]
	lost |= a.clobbered
	if v.regs&^lost != 0 || v.origin != computed || a.dies(v) {
		return
	}
	usable := a.classRegs[v.class] &^ (lost | a.locked)
	if home := a.home(v, a.at+1); usable.has(home) {
		// The lock ends the recursion where values sit in each other's registers.
		locked := a.locked
		a.locked |= home.set() | v.regs
		a.evict(home)
		a.locked = locked
		a.loadInto(id, home)
		return
	}
	if next := a.destination(v) & usable &^ a.occupied; next != 0 {
		a.loadInto(id, next.first())
		return
	}
	if until := a.nextNeed(v, a.at+1); until <= a.here.end {
		if free := a.lastingOrWorthSaving(usable&^a.occupied, a.at, until); free != 0 {
			a.loadInto(id, free.prefer(a.classRegs[v.narrowest]).first())
			return
		}
	}
	a.store(id)
}
