package regalloc

// What the plan has decided, in the forms that the walk asks for: a value's register at a
// position, and the values that each join has in registers.

import "github.com/tdgen/tdgen/internal/support/grow"

// claim is a region in which a web has a register.
type claim struct {
	// where plus a chunk's number is an index in claimant.claimed.
	where int32
	next  int32
	unit  unit
}

// expectation is a value that the plan has in a register at the start of a join.
type expectation struct {
	value valueID
	next  int32
	unit  unit
}

type claimant struct {
	claims   []claim
	claimed  []positions
	expected []expectation
}

func (a *Allocator) resetClaims() {
	a.claims = append(a.claims[:0], claim{})
	a.claimed = a.claimed[:0]
	a.expected = append(grow.Room(a.expected[:0], len(a.steps)/2), expectation{})
}

// keepRegion notes for the walk that a web has u at the gathered positions only. It empties those, and returns them part by part.
func (a *Allocator) keepRegion(w *web, u unit) []positions {
	first := len(a.claimed)
	a.claims = append(a.claims, claim{int32(first - w.from.chunk()), w.claims, u})
	w.claims = int32(len(a.claims) - 1)
	gathered := a.gathered[w.from.chunk() : w.to.chunk()+1]
	a.claimed = append(a.claimed, gathered...)
	clear(gathered)
	return a.claimed[first:]
}

// claim reserves u for a web in a region, or throughout if that is nil.
func (a *Allocator) claim(w *web, u unit, region []positions) {
	a.unsaved &^= u.set()
	w.homes |= u.set()
	if w.unit == noUnit {
		w.unit = u
	}
	parts, first := a.partsOf(w)
	chunks := a.chunks[first:][:len(parts)]
	loads := a.loads[w.bank][first:][:len(parts)]
	for i := range parts {
		where := parts[i].live
		if region != nil {
			where = region[i]
		}
		if where == 0 {
			continue
		}
		chunks[i].block(u, where)
		loads[i].claim(&parts[i], where)
	}
	for id := w.members; id >= 0; id = a.values[id].nextMember {
		v := &a.values[id]
		for i := v.def.chunk(); (v.extent == ranged || v.isPhi) && i <= v.end.chunk(); i++ {
			joins := a.liveIn(v, i) & a.chunks[i].joins
			if region != nil {
				joins &= region[i-first]
			}
			if joins != 0 {
				a.expect(id, u, joins, i)
			}
		}
	}
}

// expect tells some joins of a chunk that they have a value in u.
func (a *Allocator) expect(id valueID, u unit, joins positions, chunk int) {
	if v := &a.values[id]; joins.first(chunk) == v.def {
		v.defUnit = u
	}
	grow.Reserve(&a.expected, chunkSize/2)
	for ; joins != 0; joins = joins.rest() {
		b := a.blockAt(joins.first(chunk))
		n := len(a.expected)
		a.expected = a.expected[:n+1]
		a.expected[n] = expectation{id, b.entering, u}
		b.entering = int32(n)
	}
}

// home returns the register that the plan has for v at a position at which that is live, or else noUnit.
func (a *Allocator) home(v *value, at position) unit {
	w := &a.webs[v.web]
	if w.claims == 0 {
		return w.unit
	}
	for i := w.claims; i != 0 && w.from <= at && at <= w.to; i = a.claims[i].next {
		if c := &a.claims[i]; a.claimed[int(c.where)+at.chunk()]&at.bit() != 0 {
			return c.unit
		}
	}
	return noUnit
}
