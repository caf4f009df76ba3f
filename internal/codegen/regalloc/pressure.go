package regalloc

// The plan must leave room for the values that it does not place, and in each loop
// for the webs that are used there.

import "github.com/tdgen/tdgen/internal/support/grow"

// tally counts up to a limit at each position of a chunk. It has one set for each binary digit,
// and starts so far from 64 that the limit carries into full.
type tally struct {
	digits [6]positions
	full   positions
}

// reset starts some positions anew.
func (t *tally) reset(where positions, limit int) {
	start := positions(maxUnits - limit)
	for i := range t.digits {
		t.digits[i] = t.digits[i]&^where | where&-(start>>i&1)
	}
	t.full = t.full&^where | where&-(start/maxUnits)
}

func (t *tally) add(where positions) {
	for i := range t.digits {
		before := t.digits[i]
		t.digits[i] = before ^ where
		where &= before
		if where == 0 {
			return
		}
	}
	t.full |= where
}

// load is the pressure on one bank of registers in one chunk.
type load struct {
	// demand counts the claims, and the values that are in no web.
	demand tally
	// active counts the values that are not idle, and the claims of those that are. At a hot call its
	// limit is the callee-saved registers.
	active tally
}

// count adds a web that has no register yet.
func (l *load) count(p *part, c *chunk) {
	if active := p.live &^ p.idle &^ (p.used & c.hotCalls); c.hasLoop && active != 0 {
		l.active.add(active)
	}
}

// crowded returns where a web finds no room.
func (l *load) crowded(p *part) positions {
	return p.live&l.demand.full | p.idle&l.active.full
}

// claim counts a register that a web is given at some positions.
func (l *load) claim(p *part, where positions) {
	l.demand.add(where)
	if idle := where & p.idle; idle != 0 {
		l.active.add(idle)
	}
	p.claimed |= where
}

type pressure struct {
	// loads has a slice for each bank, by chunk. It is empty if the bank has no webs.
	loads [][]load
}

// measurePressure counts the values that are in no web.
func (a *Allocator) measurePressure() {
	for len(a.loads) < len(a.banks) {
		a.loads = append(a.loads, nil)
	}
	var hasWebs [maxUnits]bool
	for id := 1; id < len(a.webs); id++ {
		hasWebs[a.webs[id].bank] = true
	}
	for bank, regs := range a.banks {
		loads := a.loads[bank][:0]
		if hasWebs[bank] {
			var empty load
			empty.demand.reset(allPositions, regs.count())
			loads = grow.Room(loads, len(a.chunks))[:len(a.chunks)]
			for i := range loads {
				loads[i] = empty
			}
		}
		a.loads[bank] = loads
	}
	a.countUnplanned()
	for bank, regs := range a.banks {
		for i := 0; a.hasLoops && i < len(a.loads[bank]); i++ {
			l := &a.loads[bank][i]
			l.active = l.demand
			if hot := a.chunks[i].hotCalls; hot != 0 {
				l.active.reset(hot, (regs & a.calleeSaved).count())
			}
		}
	}
}

func (a *Allocator) countUnplanned() {
	for id := range a.values {
		v := &a.values[id]
		if v.web != 0 || v.def == 0 {
			continue
		}
		loads := a.loads[a.bankOf[v.class]]
		if len(loads) == 0 {
			continue
		}
		if v.origin == computed && v.extent != unranged && a.affords(v.def, v.end) {
			a.budget -= (v.end - v.def).chunk()
			for i := v.def.chunk(); i <= v.end.chunk(); i++ {
				loads[i].demand.add(span(v.def, v.end, i))
			}
			continue
		}
		// It need only be in a register where it is used.
		for i := v.firstUse; i != 0; i = a.uses[i].next {
			at := a.uses[i].at
			loads[at.chunk()].demand.add(at.bit())
		}
	}
}
