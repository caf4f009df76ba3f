package combiner

// Stores are dropped and merged when the walk reaches the end of their block, where
// their values have their final form. Each store looks at a window of the effects
// that follow it, which keeps the cost linear.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
)

type effectKind uint8

const (
	gone effectKind = iota
	reading
	writing
	barrier // nothing moves across it
)

// effect is a node of the visited block that touches memory.
type effect struct {
	place
	node dag.Value
	kind effectKind
	// The rest is for stores that may be merged.
	tried  bool
	limit  int32 // the first later effect that the store cannot pass; 0 until known
	source source
}

func (c *Combiner) noteOverwritable(dag.Value) bool {
	c.memory.dropper = c.native
	return false
}

func (c *Combiner) noteMergeable(dag.Value) bool {
	c.memory.merger = c.native
	return false
}

func (c *Combiner) finishStores(terminator dag.Value) {
	m := &c.memory
	returns := c.g.Code(terminator) == op.Ret && len(c.g.Slots) > 0
	if m.stores == 0 || m.stores == 1 && !returns {
		return
	}
	c.listEffects()
	if m.dropper != nil {
		c.begin(m.dropper)
		for i := range m.effects {
			if e := &m.effects[i]; c.isRoot(e) && c.isUnread(i, returns) && c.remove(e.node) {
				e.kind = gone
			}
		}
	}
	if m.merger != nil {
		c.begin(m.merger)
		c.mergeStores()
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
			e.place, e.kind = c.placeOf(v), reading
			if isStore(g.Code(v)) {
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

// isUnread reports whether store i is overwritten, or its slot given up, before anything can read it.
func (c *Combiner) isUnread(i int, returns bool) bool {
	effects, end := c.memory.effects, c.windowEnd(i)
	store := &effects[i].place
	for j := i + 1; j < end; j++ {
		switch e := &effects[j]; {
		case e.kind == writing:
			if e.contains(store) {
				return true
			}
		case e.kind == barrier, e.kind == reading && e.mayOverlap(store):
			return false
		}
	}
	return returns && end == len(effects) && store.object == ownSlot && store.index == 0
}

// limitOf returns the first effect that store i cannot be moved past. Accesses
// only ever move down, past what they do not overlap, so the answer stays safe.
func (c *Combiner) limitOf(i int32) int32 {
	effects := c.memory.effects
	store := &effects[i]
	if store.limit == 0 {
		j, end := int(i)+1, c.windowEnd(int(i))
		for j < end && (effects[j].kind == gone || effects[j].kind != barrier && !effects[j].mayOverlap(&store.place)) {
			j++
		}
		store.limit = int32(j)
	}
	return store.limit
}
