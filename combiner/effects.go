package combiner

// Dead store elimination and store merging run when the walk reaches the end of a block, where
// the stores' values have their final form. Each store looks at a window of the effects
// that follow it, which keeps the cost linear.
//
//	store i32 x, p       is dead, unless the load may overlap it
//	load q
//	store i64 y, p

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
)

type effectKind uint8

const (
	removed effectKind = iota
	reading
	writing
	barrier // nothing moves across it
)

// effect is a node of the visited block that touches memory.
type effect struct {
	alias.Location
	node dag.Value
	kind effectKind
	// The rest is for stores that may be merged.
	tried  bool
	limit  int32 // the first later effect that the store cannot pass; 0 until known
	source source
}

func (c *Combiner) optimizeStores(terminator dag.Value) {
	m := &c.memory
	returns := c.g.Code(terminator) == op.Ret && len(c.g.Slots) > 0
	if m.stores == 1 && !returns {
		return
	}
	c.listEffects()
	if set := c.plan.deadStores & c.natives; set != 0 {
		c.begin(&c.plan.natives[set.first()])
		for i := range m.effects {
			e := &m.effects[i]
			isDead := c.isRoot(e) && c.isDeadStore(i, returns)
			if isDead && c.remove(e.node) {
				e.kind = removed
			}
		}
	}
	if set := c.plan.storeMerging & c.natives; set != 0 {
		c.begin(&c.plan.natives[set.first()])
		c.mergeStores()
		c.offerPairs()
		c.g.Before(terminator)
	}
	m.reset()
}

func (c *Combiner) isRoot(e *effect) bool {
	return e.kind == writing && slices.Contains(c.native.roots, c.g.Code(e.node))
}

func (c *Combiner) listEffects() {
	g, m := c.g, &c.memory
	m.effects = m.effects[:0]
	if missing := len(g.Nodes) - len(m.effectOf); missing > 0 {
		m.effectOf = append(m.effectOf, make([]int32, missing)...)
	}
	for v := g.First(c.flow.block); !g.IsHead(v); v = g.Nodes[v].Next {
		if !g.Info(v).Is(op.Reads | op.Writes) {
			continue
		}
		e := effect{node: v, kind: barrier}
		if c.isPlain(v) {
			e.Location, e.kind = alias.Of(g, v), reading
			if dag.IsStore(g.Code(v)) {
				e.kind = writing
			}
		}
		m.effectOf[v] = int32(len(m.effects))
		m.effects = append(grow.Room(m.effects, 1), e)
	}
}

// windowEnd returns the index after the last effect that effect i looks at.
func (c *Combiner) windowEnd(i int) int {
	return i + min(len(c.memory.effects)-i, max(c.native.window, 1))
}

// isDeadStore reports whether store i is overwritten, or its slot given up, before anything can read it.
func (c *Combiner) isDeadStore(i int, returns bool) bool {
	effects, end := c.memory.effects, c.windowEnd(i)
	store := &effects[i].Location
	for j := i + 1; j < end; j++ {
		switch e := &effects[j]; {
		case e.kind == writing:
			if e.Contains(store) {
				return true
			}
		case e.kind == barrier, e.kind == reading && e.MayOverlap(store):
			return false
		}
	}
	return returns && end == len(effects) && store.IsLocal()
}

// blocks reports whether a store cannot be moved past e.
func (e *effect) blocks(store *effect) bool {
	if e.kind == removed {
		return false
	}
	return e.kind == barrier || e.MayOverlap(&store.Location)
}

// limitOf returns the first effect that store i cannot be moved past. Accesses
// only ever move down, past what they do not overlap, so the answer stays safe.
func (c *Combiner) limitOf(i int32) int32 {
	effects := c.memory.effects
	store := &effects[i]
	if store.limit == 0 {
		j, end := int(i)+1, c.windowEnd(int(i))
		for j < end && !effects[j].blocks(store) {
			j++
		}
		store.limit = int32(j)
	}
	return store.limit
}
