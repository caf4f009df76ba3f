package regalloc

// On an edge into a join, the values go to where the join expects them in one parallel move. A move is
// emitted once nothing needs what it overwrites. What then remains are cycles, and each is broken through
// a free register or a slot:
//
//	r1, r2, r3 = r2, r1, r1    =>    r3 = r1; t = r1; r1 = r2; r2 = t

import "github.com/tdgen/tdgen/runtime/target"

// location is a unit or, from maxUnits on, a slot.
type location int32

// nowhere is the source of a value that is rematerialized.
const nowhere location = -1

func inSlot(s slotID) location  { return maxUnits + location(s) }
func (l location) isUnit() bool { return l >= 0 && l < maxUnits }
func (l location) slot() slotID { return slotID(l - maxUnits) }

type move struct {
	to, from location
	value    valueID
	class    target.ClassID // of the destination
	done     bool
}

// dependencies counts the pending moves that read a location, and has 1 + the index of the one that writes it.
type dependencies struct{ readers, writer int32 }

type moveResolver struct {
	moves        []move
	dependencies []dependencies // by location; all zero between edges
	// ready has the moves that overwrite nothing needed: into memory, and into registers.
	ready [2][]int32
	// inUse are the registers that are still to be read or already final. The moves have filled
	// the written ones, with values of the classes in contents.
	inUse, written regSet
	contents       [maxUnits]target.ClassID
}

// resolveEdge ends the block at hand with the moves into its join. It leaves what the walk knows of the registers.
func (a *Allocator) resolveEdge() {
	b := a.here
	join := &a.blocks[b.join]
	a.moves = a.moves[:0]
	a.inUse = 0
	var carried regSet // the registers of the values that stay in one
	for i := join.entering; i != 0; i = a.expected[i].next {
		e := &a.expected[i]
		set := (e.unit % maxUnits).set()
		input := e.value
		v := &a.values[input]
		source := v
		if v.def == join.start {
			input = a.phiInput(v, b)
			source = &a.values[input]
		} else {
			carried |= v.regs
		}
		if source.regs&set != 0 {
			a.inUse |= set
		} else {
			a.addMove(location(e.unit), input, v.class)
		}
		isInSlot := source.web == v.web && (source.stored || source.regs == 0)
		switch {
		case join.unstored&set != 0 || isInSlot || v.origin != computed:
		case !join.walked:
			join.unstored |= set
		default:
			// The join relies on the slot, so v is none of its phis.
			a.store(input)
		}
	}
	for s := a.occupied &^ carried; s != 0; s = s.rest() {
		if a.passesInto(a.heldIn(s.first()), join) {
			a.store(a.holds[s.first()])
		}
	}
	for _, id := range a.phisOf(join) {
		phi := &a.values[id]
		if phi.defUnit != noUnit || phi.lastUse == 0 {
			continue
		}
		if input := a.phiInput(phi, b); input == id || phi.web != 0 && a.values[input].web == phi.web {
			a.store(input)
		} else {
			a.addMove(inSlot(a.slotOf(phi)), input, phi.class)
		}
	}
	a.written = 0
	if len(a.moves) == 1 {
		a.emitMove(&a.moves[0])
	} else if len(a.moves) > 1 {
		a.resolveMoves()
	}
}

func (a *Allocator) addMove(to location, id valueID, class target.ClassID) {
	v := &a.values[id]
	from := nowhere
	switch {
	case v.origin == undefined:
		return
	case v.regs != 0 && (v.origin != constant || !to.isUnit()):
		from = location(v.regs.first())
		a.inUse |= v.regs & -v.regs
	case v.origin == computed:
		from = inSlot(a.slotOf(v))
	}
	a.moves = append(a.moves, move{to: to, from: from, value: id, class: class})
}

// classIn returns the class of what a register in use holds.
func (a *Allocator) classIn(u unit) target.ClassID {
	if a.written.has(u) {
		return a.contents[u]
	}
	return a.heldIn(u).class
}

func (a *Allocator) dependenciesOf(l location) *dependencies {
	for int(l) >= len(a.dependencies) {
		a.dependencies = append(a.dependencies, dependencies{})
	}
	return &a.dependencies[l]
}

// resolveMoves emits the moves, each once nothing needs what it overwrites. Those into
// memory go first, while registers are free to carry them.
func (a *Allocator) resolveMoves() {
	for i, m := range a.moves {
		a.dependenciesOf(m.to).writer = int32(i + 1)
		if m.from != nowhere {
			a.dependenciesOf(m.from).readers++
		}
	}
	for _, m := range a.moves {
		a.offer(m.to)
	}
	for stuck := 0; stuck < len(a.moves); {
		queue := &a.ready[0]
		if len(*queue) == 0 {
			queue = &a.ready[1]
		}
		if n := len(*queue); n > 0 {
			m := &a.moves[(*queue)[n-1]]
			*queue = (*queue)[:n-1]
			a.emitMove(m)
			m.done = true
			a.dependencies[m.to].writer = 0
			a.finishRead(m.from)
		} else if a.moves[stuck].done {
			stuck++
		} else {
			a.breakCycle(&a.moves[stuck])
		}
	}
}

// offer queues the move into a location, if there is one and the location is no longer read.
func (a *Allocator) offer(l location) {
	if t := a.dependencies[l]; t.readers == 0 && t.writer != 0 {
		queue := &a.ready[0]
		if l.isUnit() {
			queue = &a.ready[1]
			a.inUse &^= unit(l).set()
		}
		*queue = append(*queue, t.writer-1)
	}
}

func (a *Allocator) finishRead(l location) {
	if l != nowhere {
		a.dependencies[l].readers--
		a.offer(l)
	}
}

// breakCycle moves aside what m would overwrite. Only cycles remain by then.
func (a *Allocator) breakCycle(m *move) {
	reader := m
	for reader.from != m.to {
		reader = &a.moves[a.dependencies[reader.from].writer-1]
	}
	class := a.values[reader.value].class
	aside := move{from: m.to, value: reader.value, class: class}
	if free := a.classRegs[class] &^ (a.inUse | a.unsaved); free != 0 {
		aside.to = location(free.first())
	} else {
		aside.to = inSlot(a.temporarySlot(class))
	}
	a.emitMove(&aside)
	reader.from = aside.to
	a.dependenciesOf(aside.to).readers++
	a.finishRead(m.to)
}

func (a *Allocator) emitMove(m *move) {
	v := &a.values[m.value]
	fetch := func(u unit) {
		if m.from == nowhere {
			a.rematerialize(v, u)
		} else {
			a.emitReload(v.class, u, m.from.slot())
		}
	}
	switch {
	case m.to.isUnit():
		if m.from.isUnit() {
			a.emitCopy(m.class, unit(m.to), unit(m.from))
		} else {
			fetch(unit(m.to))
		}
		a.inUse |= unit(m.to).set()
		a.written |= unit(m.to).set()
		a.contents[m.to] = m.class
	case m.from.isUnit():
		a.emitStore(m.class, m.to.slot(), unit(m.from))
	default:
		carrier := (a.classRegs[v.class] & a.classRegs[m.class]).prefer(^a.unsaved).prefer(^a.inUse).first()
		a.unsaved &^= carrier.set()
		var borrowed slotID
		if a.inUse.has(carrier) {
			borrowed = a.temporarySlot(a.classIn(carrier))
			a.emitStore(a.classIn(carrier), borrowed, carrier)
		}
		fetch(carrier)
		a.emitStore(m.class, m.to.slot(), carrier)
		if a.inUse.has(carrier) {
			a.emitReload(a.classIn(carrier), carrier, borrowed)
		}
	}
}
