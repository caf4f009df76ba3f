package combiner

// Store merging. A store gathers the later ones that it can be moved down to, that
// share its origin, and whose values come from the same source. Those that adjoin
// are offered to the rules, the longest run first, and the store that comes of a run takes the
// place of its last member. A merged load likewise takes the place of its last
// member. As nothing moves up, no value is needed before it exists. On a little-endian machine:
//
//	store i8 1, p
//	store i8 2, (add p, 1)
//	store i16 3, (add p, 2)   =>   store i32 0x00030201, p

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func (c *Combiner) mergeStores() {
	effects := c.memory.effects
	for i := range effects {
		if e := &effects[i]; c.isRoot(e) {
			e.source = c.sourceOf(e)
		}
	}
	for i := range effects {
		if e := &effects[i]; e.source.kind != noSource && !e.tried {
			c.mergeGroup(c.gather(int32(i)))
		}
	}
}

// gather returns the stores that might merge with the leader, by rising address.
func (c *Combiner) gather(leader int32) []int32 {
	effects := c.memory.effects
	first := &effects[leader]
	group := append(c.memory.group[:0], leader)
	limit := c.limitOf(leader)
	for i := leader + 1; i < limit; i++ {
		if e := &effects[i]; e.source.family == first.source.family && e.Origin == first.Origin {
			group = append(group, i)
		}
	}
	if len(group) > 1 {
		// A store leads a group of its own only if it sees further than the leader: at all
		// where something stops the leader, and by half a window where nothing does.
		seen := limit
		if int(limit) == c.windowEnd(int(leader)) {
			seen += (limit - leader) / 2
		}
		for _, i := range group[1:] {
			effects[i].tried = effects[i].tried || c.limitOf(i) <= seen
		}
		slices.SortFunc(group, func(a, b int32) int {
			return cmp.Or(cmp.Compare(effects[a].Offset, effects[b].Offset), cmp.Compare(a, b))
		})
	}
	c.memory.group = group
	return group
}

func (c *Combiner) mergeGroup(group []int32) {
	for len(group) > 1 {
		group = group[c.mergeWidest(group):]
	}
}

// mergeWidest merges the longest run that starts the group, and returns how many stores it is done with.
func (c *Combiner) mergeWidest(group []int32) int {
	effects := c.memory.effects
	start := effects[group[0]].Offset
	size := func(n int) int { return int(effects[group[n-1]].End() - start) }
	n := 1
	adjoins := func(n int) bool { return effects[group[n]].Offset == effects[group[n-1]].End() }
	for n < len(group) && adjoins(n) && size(n+1) <= c.native.maxBytes {
		n++
	}
	for ; n > 1; n-- {
		if bits.OnesCount(uint(size(n))) == 1 && c.mergeRun(group[:n], size(n)) {
			break
		}
	}
	return n
}

// run is a set of adjoining accesses.
type run struct {
	members []int32 // by rising address
	last    int32   // in the block
	alias.Location
	access  dag.Access // its type is an integer until a better one is chosen
	address dag.Value
}

// newRun describes the effects that member gives for the stores: themselves, or their loads.
func (c *Combiner) newRun(stores []int32, size int, member func(store int32) int32) run {
	effects := c.memory.effects
	lowest := &effects[member(stores[0])]
	r := run{
		members:  stores,
		Location: lowest.Location,
		address:  alias.AddressOf(c.g, lowest.node),
		access:   c.g.Access(lowest.node).WithType(prim.Int(8 * size)),
	}
	r.Size = int32(size)
	for _, store := range stores {
		e := &effects[member(store)]
		r.last = max(r.last, member(store))
		r.access = c.mergedAccess(r.access, &r.Location, e.node, &e.Location)
	}
	return r
}

func (c *Combiner) mergeRun(members []int32, size int) bool {
	g, effects := c.g, c.memory.effects
	r := c.newRun(members, size, func(store int32) int32 { return store })
	if !c.ctx.IsFast(r.access) || slices.ContainsFunc(members, func(i int32) bool { return c.limitOf(i) <= r.last }) {
		return false
	}
	var values dag.Value
	var loads run
	kind := effects[members[0]].source.kind
	g.Before(effects[r.last].node)
	g.Pos = g.Nodes[effects[r.last].node].Pos
	switch kind {
	case constantSource:
		values = c.constantsOf(&r)
	case pieceSource:
		values = c.piecesOf(&r)
	case laneSource:
		values = c.lanesOf(&r)
	case loadSource:
		c.retryLater(effects[r.last].node) // when more runs of loads can be merged
		loads = c.newRun(members, size, func(store int32) int32 { return effects[store].source.at })
		values = c.loadsOf(&r, &loads)
	}
	value := c.offerRun(&r, values)
	if value == 0 || r.access.Type().Bytes() != size {
		c.abandon()
		return false
	}
	g.Before(effects[r.last].node)
	store := g.Store(r.access, value, r.address)
	c.dropUnused()
	var load dag.Value
	if kind == loadSource {
		load = c.adoptLoads(&loads)
	}
	if !c.commit(effects[r.last].node) {
		return false
	}
	for _, i := range members {
		g.Remove(effects[i].node)
		if kind == loadSource {
			effects[effects[i].source.at] = effect{}
		}
		effects[i] = effect{}
	}
	effects[r.last] = effect{Location: r.Location, node: store, kind: writing}
	if load != 0 {
		effects[loads.last] = effect{Location: loads.Location, node: load, kind: reading}
	}
	return true
}

// vectorAccessType returns a legal vector of the size whose elements have at most maxWidth bits, or void.
func (c *Combiner) vectorAccessType(size int32, maxWidth int) (best prim.Type) {
	m := c.ctx.Machine
	if c.g.Function.NoImplicitFloat {
		return prim.Void
	}
	for _, t := range m.LegalTypes {
		fits := t.IsVector() && isBytes(t) && t.Bytes() == int(size) && t.Width() <= maxWidth
		if fits && t.Width() > best.Width() && m.Selects(op.Store, t, prim.Void) && m.Selects(op.Load, t, prim.Void) {
			best = t
		}
	}
	return best
}
