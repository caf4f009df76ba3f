package dag

// Common subexpressions are eliminated as nodes are made, by local value numbering: a pure
// node is looked up by its block, operation, type and operands, and an equal one stands for it.
//
//	v1 = add nsw a, b
//	v2 = add a, b        gives v1, which loses its nsw
//
// The equal node must come before the cursor. Nodes have no positions to compare, but one built since
// the cursor last moved is before it, and so is one that the walk has passed. Where neither holds, both
// nodes are marked stale, and the next walk keeps the first. One table serves the function through all
// passes, so a node is looked up again only when its operands change.

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// valueTable finds equal nodes. Nothing is taken out: an entry whose node has gone or changed just does not match.
type valueTable struct {
	entries, old []entry
	room         int // for more entries, until half are taken
}

// An entry is free while its hash is zero.
type entry struct {
	hash  uint32
	value Value
}

// reset empties the table, and makes room for some entries.
func (t *valueTable) reset(room int) {
	t.room = 1 << bits.Len(uint(room|31))
	t.entries = grow.Zeroed(t.entries, 2*t.room)
}

func (t *valueTable) grow() {
	t.old = append(t.old[:0], t.entries...)
	t.reset(len(t.old) - 1)
	for _, e := range t.old {
		if e.hash != 0 {
			i := t.home(e.hash)
			for t.entries[i].hash != 0 {
				i = (i + 1) & (len(t.entries) - 1)
			}
			t.entries[i] = e
			t.room--
		}
	}
}

// home returns where the search for a hash begins. It goes by the top bits, which a product mixes best.
func (t *valueTable) home(hash uint32) int { return int(uint64(hash) * uint64(len(t.entries)) >> 32) }

// spread mixes a key into the top bits of a product.
const spread = 0x9E3779B97F4A7C15

// find returns the entry for a node or a draft, whose value is zero if there is no equal node yet.
func (g *Graph) find(n *Node) *entry {
	t := &g.values
	if t.room <= 0 {
		return g.growAndFind(n)
	}
	h := ((uint64(n.Op)<<48+uint64(n.Block)<<32+uint64(n.Type))*spread + n.Aux) * spread
	args := g.args[:cap(g.args)]
	for at, end := int(n.first), int(n.first+n.count); at < end; at++ {
		h = (h + uint64(args[at])) * spread
	}
	hash := uint32(h>>32) | 1
	for i := t.home(hash); ; i = (i + 1) & (len(t.entries) - 1) {
		e := &t.entries[i]
		if e.hash == 0 {
			e.hash = hash
			t.room--
			return e
		}
		if e.hash != hash {
			continue
		}
		m := &g.Nodes[e.value]
		if m.Op == op.Invalid {
			e.value = 0
			return e
		}
		if g.areEqual(m, n) {
			return e
		}
	}
}

func (g *Graph) areEqual(m, n *Node) bool {
	return m.Op == n.Op && m.Type == n.Type && m.Aux == n.Aux && m.Block == n.Block && slices.Equal(g.argsOf(m), g.argsOf(n))
}

func (g *Graph) growAndFind(n *Node) *entry {
	g.values.grow()
	return g.find(n)
}

// isBeforeCursor reports whether a node of the cursor's block is sure to come before it.
func (g *Graph) isBeforeCursor(v Value) bool {
	return v >= g.sinceMoved || g.Nodes[v].passedBy == g.walk.number && g.cursor == g.walk.cursor
}

// refresh returns what the builder would give for the visited node now, and offers that for sharing.
func (g *Graph) refresh(v Value) Value {
	n := &g.Nodes[v]
	args := g.argsOf(n)
	if len(args) > 0 && g.mayFold(args[0]) {
		if code, exchange := g.ordered(n.Op, args); exchange {
			n.Op = code
			g.exchangeArgs(v)
		}
		if folded := g.fold(n.Op, n.Type, n.Flags, args); folded != 0 {
			return folded
		}
		n = &g.Nodes[v]
	}
	e := g.find(n)
	if e.value != 0 && e.value != v {
		equal := &g.Nodes[e.value]
		if equal.passedBy == g.walk.number {
			equal.Flags &= n.Flags
			return e.value
		}
		equal.marks |= stale
	}
	e.value = v
	return v
}

// Earlier returns a pure node of the visited block that the walk has passed, or zero.
func (g *Graph) Earlier(code op.Code, t prim.Type, args ...Value) Value {
	if swapped, exchange := g.ordered(code, args); exchange {
		code = swapped
		args[0], args[1] = args[1], args[0]
	}
	v := g.passed(code, t, args)
	if v == 0 && g.Ops[code].Is(op.Commutative) {
		args[0], args[1] = args[1], args[0]
		v = g.passed(code, t, args)
	}
	return v
}

func (g *Graph) passed(code op.Code, t prim.Type, args []Value) Value {
	n := g.draft(code, t, 0, 0, args)
	n.Block = g.Nodes[g.walk.cursor].Block
	v := g.find(n).value
	if g.Nodes[v].passedBy != g.walk.number {
		return 0
	}
	return v
}
