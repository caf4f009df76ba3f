package legalize

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// The parts of a value run from the lowest bits up, and what the last one holds beyond the
// value's width is undefined. A value of a legal type is its own part. A float that no register
// holds has the parts of its bits. A bundle is an opaque node outside all blocks, whose operands
// are the parts: it keeps them in use until the walk is over.

// partsOfType returns the type and number of t's parts.
func (l *Legalizer) partsOfType(t prim.Type) (part prim.Type, count int) {
	if l.isLegal(t) {
		return t, 1
	}
	return l.planner.Parts(t)
}

// container returns the integer type that fills t's parts.
func (l *Legalizer) container(t prim.Type) prim.Type {
	part, count := l.partsOfType(t)
	return prim.Int(part.Width() * count)
}

// scratchList returns a list that lasts until the visit ends.
func (l *Legalizer) scratchList(count int) []dag.Value {
	start := len(l.scratch)
	l.scratch = append(l.scratch, make([]dag.Value, count)...)
	return l.scratch[start:len(l.scratch):len(l.scratch)]
}

// parts returns v's parts, in a list that the caller may change.
func (l *Legalizer) parts(v dag.Value) []dag.Value {
	g := l.g
	t, count := l.partsOfType(g.Type(v))
	parts := l.scratchList(count)
	switch {
	case t == g.Type(v):
		parts[0] = v
	case l.isBundle(v):
		copy(parts, g.Args(v))
	default:
		for i := range parts {
			parts[i] = l.part(v, t, i)
		}
	}
	return parts
}

// keepParts gives a barrier the parts of its operands.
func (l *Legalizer) keepParts(barrier dag.Value) {
	var parts []dag.Value
	for _, a := range l.g.Args(barrier) {
		parts = append(parts, l.parts(a)...)
	}
	l.g.SetArgs(barrier, parts...)
}

func (l *Legalizer) isBundle(v dag.Value) bool {
	return l.g.Code(v) == op.Opaque && l.g.Nodes[v].Block == 0
}

// part returns part i, of type t, of a value whose type is not legal.
func (l *Legalizer) part(v dag.Value, t prim.Type, i int) dag.Value {
	g := l.g
	at := i * t.Width()
	switch {
	case l.isBundle(v):
		return g.Arg(v, i)
	case g.Code(v) == op.Undef:
		return g.Undef(t)
	case g.Code(v) == op.Poison:
		return g.Poison(t)
	case g.Code(v) == op.Const && g.Type(v).Width() <= 64:
		return g.Bits(t, g.Nodes[v].Aux>>at)
	case g.Code(v) == op.Const && t.Width() <= 64:
		return g.Bits(t, g.Nodes[g.Arg(v, at/64)].Aux>>(at%64))
	case g.Code(v) == op.Const:
		wide := l.container(g.Type(v))
		return g.Op(op.Trunc, t, g.Op(op.Lshr, wide, g.Op(op.Zext, wide, v), g.Int(wide, int64(at))))
	}
	// Only a phi looks ahead like this.
	awaited := g.Placeholder(t)
	g.SetArgs(awaited, v)
	g.Nodes[awaited].Aux = uint64(i)
	l.forwardRefs = append(l.forwardRefs, awaited)
	return awaited
}

// bundle returns the value of type t that has the parts.
func (l *Legalizer) bundle(t prim.Type, parts ...dag.Value) dag.Value {
	if l.isLegal(t) {
		return parts[0]
	}
	v := l.g.Placeholder(t)
	l.g.SetArgs(v, parts...)
	l.bundles = append(l.bundles, v)
	return v
}

// unbundle resolves the forward references and removes the bundles, which by now nothing else uses.
func (l *Legalizer) unbundle() {
	g := l.g
	for _, v := range l.forwardRefs {
		// A value that is still neither a bundle nor a constant was in a block that cannot be reached.
		with := g.Poison(g.Type(v))
		if whole := g.Arg(v, 0); l.isBundle(whole) || g.IsConstant(whole) {
			with = l.part(whole, g.Type(v), int(g.Nodes[v].Aux))
		}
		g.Replace(v, with)
	}
	for _, v := range l.bundles {
		g.Remove(v)
	}
}

// extendedParts returns v's parts with the spare bits of the last one filled as e says.
func (l *Legalizer) extendedParts(v dag.Value, e op.Extension) []dag.Value {
	parts := l.parts(v)
	last := len(parts) - 1
	parts[last] = l.extendInRegister(parts[last], l.g.Type(v).Width()-last*l.g.Type(parts[0]).Width(), e)
	return parts
}

// extendInRegister returns the lowest bits of v, extended to v's own type.
func (l *Legalizer) extendInRegister(v dag.Value, bits int, e op.Extension) dag.Value {
	g := l.g
	t := g.Type(v)
	spare := t.Width() - bits
	if spare == 0 || e == op.AnyBits {
		return v
	}
	if e == op.SignBits {
		if l.c.Optimize && known.SignBits(g, v) > spare {
			return v
		}
		return l.shift(op.Ashr, l.shift(op.Shl, v, spare), spare)
	}
	if l.leadingZeros(v) >= spare {
		return v
	}
	return g.Op(op.And, t, v, l.shift(op.Lshr, g.Int(t, -1), spare))
}

// resize truncates or extends an integer that the walk has passed, looking into bundles.
func (l *Legalizer) resize(v dag.Value, t prim.Type, e op.Extension) dag.Value {
	g := l.g
	if g.Type(v) == t {
		return v
	}
	if g.IsConstant(v) {
		return g.Resize(v, t, e)
	}
	if g.Type(v).Wider(t) {
		e = op.AnyBits
	}
	from := l.extendedParts(v, e)
	part, count := l.partsOfType(t)
	parts := l.scratchList(count)
	for i := range parts {
		switch {
		case i < len(from):
			parts[i] = g.Resize(from[i], part, e)
		case i == len(from):
			parts[i] = l.extensionWord(parts[i-1], e)
		default:
			parts[i] = parts[i-1]
		}
	}
	return l.bundle(t, parts...)
}

// extensionWord returns the word that extends a word.
func (l *Legalizer) extensionWord(word dag.Value, e op.Extension) dag.Value {
	t := l.g.Type(word)
	switch e {
	case op.AnyBits:
		return l.g.Undef(t)
	case op.ZeroBits:
		return l.g.Int(t, 0)
	default:
		return l.shift(op.Ashr, word, t.Width()-1)
	}
}
