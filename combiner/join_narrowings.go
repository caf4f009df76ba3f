package combiner

// An unrolled loop narrows each of its vectors alone, and stores a register that is half filled.
// Two such stores side by side become one, and so do the operations from the narrowing on:
//
//	store (trunc a), p
//	store (trunc b), (add p, 8)   =>   store (trunc (concat a, b)), p

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func (c *Combiner) joinNarrowings(v dag.Value) bool {
	g := c.g
	if g.Code(v) != op.Store || !g.Type(g.Arg(v, 0)).IsVector() {
		return false
	}
	earlier := c.accessBefore(v)
	if g.Code(earlier) != op.Store || !c.isPlain(v) || !c.isPlain(earlier) {
		return false
	}
	low, high := g.Arg(earlier, 0), g.Arg(v, 0)
	t := g.Type(high)
	if !isBytes(t) || !c.narrowAlike(low, high, c.native.depth) || !c.fitsTwice(t) {
		return false
	}
	first, second := alias.Of(g, earlier), alias.Of(g, v)
	if first.Origin != second.Origin || first.End() != second.Offset {
		return false
	}
	whole := first
	whole.Size += second.Size
	access := c.mergedAccess(g.Access(earlier).WithType(prim.Vector(t, 2*t.Lanes())), &whole, v, &second)
	if !c.ctx.IsFast(access) {
		return false
	}
	g.Store(access, c.joined(low, high, c.native.depth), alias.AddressOf(g, earlier))
	if !c.remove(v) {
		return false
	}
	g.Remove(earlier)
	// The walk has yet to see the new store, and must not take it for one that changes nothing.
	c.memory.recent = c.memory.recent[:0]
	return true
}

// accessBefore returns the last node before v that touches memory, or zero.
func (c *Combiner) accessBefore(v dag.Value) dag.Value {
	g := c.g
	for range c.native.window {
		v = g.Nodes[v].Prev
		if g.IsHead(v) {
			break
		}
		if g.Info(v).Is(op.Reads | op.Writes) {
			return v
		}
	}
	return 0
}

// fitsTwice reports whether some register holds two of the vector t.
func (c *Combiner) fitsTwice(t prim.Type) bool {
	return slices.ContainsFunc(c.ctx.Machine.LegalTypes, func(legal prim.Type) bool {
		return legal.Elem() == t.Elem() && legal.Lanes() >= 2*t.Lanes()
	})
}

// narrowAlike reports whether two vectors come of wider lanes by the same steps, which serve nothing else.
func (c *Combiner) narrowAlike(a, b dag.Value, depth int) bool {
	g := c.g
	t, info := g.Type(a), g.Info(a)
	areOwned := c.hasOneUse(a) && c.hasOneUse(b) && c.inBlock(a) && c.inBlock(b)
	if depth <= 0 || g.Code(a) != g.Code(b) || g.Type(b) != t || !areOwned {
		return false
	}
	// A rule has done the narrowing, in a longer vector.
	if g.Code(a) == op.Subvector {
		return !c.ctx.Machine.IsLegal(t)
	}
	if !info.Is(op.Lanewise) || info.Is(dag.Impure|op.MayTrap) || info.Static != 0 {
		return false
	}
	narrows := false
	for i, x := range g.Args(a) {
		y := g.Arg(b, i)
		if g.Type(x) != g.Type(y) || !g.Type(x).SameShape(t) {
			return false
		}
		isWider := g.Type(x).Width() > max(t.Width(), 8)
		// The vectorizer has chosen not to use the longer register, and to fill it would take an instruction.
		if m := c.ctx.Machine; isWider && m.IsLegal(g.Type(x)) && m.IsLegal(prim.Vector(g.Type(x), 2*t.Lanes())) {
			return false
		}
		narrows = narrows || isWider || c.narrowAlike(x, y, depth-1)
	}
	return narrows
}

// joined returns the lanes of a and then those of b.
func (c *Combiner) joined(a, b dag.Value, depth int) dag.Value {
	g := c.g
	t := prim.Vector(g.Type(a), 2*g.Type(a).Lanes())
	if g.Code(a) == op.Subvector || !c.narrowAlike(a, b, depth) {
		return g.Op(op.Concat, t, a, b)
	}
	args := slices.Clone(g.Args(a))
	for i, x := range args {
		args[i] = c.joined(x, g.Arg(b, i), depth-1)
	}
	return g.Make(g.Code(a), t, g.Nodes[a].Flags&g.Nodes[b].Flags, 0, args...)
}
