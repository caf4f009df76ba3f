package vectors

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// bundleAux marks an opaque node as a bundle.
const bundleAux = 1

func isBool(t prim.Type) bool { return t.IsVector() && t.Elem() == prim.I1 }

// partType returns the type of the parts that hold t: the shortest legal vector that is
// long enough, or else the longest, or else the element. The last part may end in padding.
func (l *Legalizer) partType(t prim.Type) prim.Type {
	known := &l.partTypes[t*0x9E3779B1>>26]
	if known.whole != t {
		known.whole, known.part = t, l.findPartType(t)
	}
	return known.part
}

// A partCache has the latest answers of partType, by the top bits of a hash.
type partCache [1 << 6]struct{ whole, part prim.Type }

func (l *Legalizer) findPartType(t prim.Type) prim.Type {
	if !l.illegal(t) {
		return t
	}
	part := t.Elem()
	if t.Lanes() == 1 {
		return part
	}
	for _, legal := range l.m.LegalTypes {
		if legal.IsVector() && legal.Elem() == t.Elem() {
			part = legal
			if legal.Lanes() >= t.Lanes() {
				break
			}
		}
	}
	return part
}

// isMasked reports whether t's bundle holds one vector of integers, each all ones or all zeros.
func (l *Legalizer) isMasked(t prim.Type) bool { return l.hasMasks && isBool(t) && t.Lanes() > 1 }

// isScalarized reports whether t is held in scalars.
func (l *Legalizer) isScalarized(t prim.Type) bool {
	return !l.isMasked(t) && !l.partType(t).IsVector()
}

// halfType returns the legal type with half of t's lanes, or void.
func (l *Legalizer) halfType(t prim.Type) prim.Type {
	if n := t.Lanes(); n%2 == 0 && l.m.IsLegal(prim.Vector(t, n/2)) {
		return prim.Vector(t, n/2)
	}
	return prim.Void
}

// castType returns the legal vector of elem to which the legal vector t can be cast and back, or void.
func (l *Legalizer) castType(t, elem prim.Type) prim.Type {
	if !t.IsVector() || t.Bits()%elem.Width() != 0 {
		return prim.Void
	}
	u := prim.Vector(elem, t.Bits()/elem.Width())
	if u == t || l.m.IsLegal(u) && l.m.Selects(op.Bitcast, u, t) && l.m.Selects(op.Bitcast, t, u) {
		return u
	}
	return prim.Void
}

// frozenCast is a bitcast that does not let a poison lane spoil its neighbours.
func (l *Legalizer) frozenCast(v dag.Value, t prim.Type) dag.Value {
	if t.Width() > l.g.Type(v).Width() {
		v = l.freeze(v)
	}
	return l.cast(v, t)
}

// cast is a bitcast that looks through one before it.
func (l *Legalizer) cast(v dag.Value, t prim.Type) dag.Value {
	if g := l.g; g.Code(v) == op.Bitcast {
		if from := g.Type(g.Arg(v, 0)); from == t || l.m.Selects(op.Bitcast, t, from) {
			v = g.Arg(v, 0)
		}
	}
	return l.op(op.Bitcast, t, v)
}

func (l *Legalizer) isBundle(v dag.Value) bool {
	return l.g.Code(v) == op.Opaque && l.g.Nodes[v].Aux == bundleAux
}

// bundle returns the value of type t that has the parts.
func (l *Legalizer) bundle(t prim.Type, parts ...dag.Value) dag.Value {
	if !l.illegal(t) {
		return parts[0]
	}
	return l.g.Make(op.Opaque, t, 0, bundleAux, parts...)
}

// parts returns a copy of the parts of v, which is not masked.
func (l *Legalizer) parts(v dag.Value) []dag.Value {
	t := l.g.Type(v)
	v = l.lowerNow(v)
	if l.isBundle(v) {
		return l.operands(v)
	}
	if !l.illegal(t) {
		return []dag.Value{v}
	}
	return l.assembleParts(t, l.lanesOf(v))
}

// keepParts gives a barrier the parts of its operands.
func (l *Legalizer) keepParts(barrier dag.Value) dag.Value {
	if l.legalTypes(barrier) {
		return barrier
	}
	var parts []dag.Value
	for _, a := range l.operands(barrier) {
		a = l.lowerNow(a)
		if l.isBundle(a) {
			parts = append(parts, l.operands(a)...)
		} else if !l.illegal(l.g.Type(a)) { // the others are constants
			parts = append(parts, a)
		}
	}
	l.g.Op(op.Barrier, prim.Void, parts...)
	return 0
}

// splitPhis gives each part of an illegal phi a phi of its own. It runs before the walk,
// which then finds the operands' parts like those of any other user.
func (l *Legalizer) splitPhis() {
	g := l.g
	var block dag.BlockID
	var body dag.Value
	for _, v := range l.vectors {
		if g.Code(v) != op.Phi || !l.illegal(g.Type(v)) {
			continue
		}
		if b := g.Nodes[v].Block; b != block {
			block, body = b, v
			for g.Code(body) == op.Phi {
				body = g.Nodes[body].Next
			}
		}
		l.splitPhi(block, v, &body)
	}
}

// splitPhi replaces phi by a bundle, which becomes the first node of the block's body.
func (l *Legalizer) splitPhi(b dag.BlockID, phi dag.Value, body *dag.Value) {
	g := l.g
	g.Pos = g.Nodes[phi].Pos
	t := g.Type(phi)
	held := t
	if l.isMasked(t) {
		held = maskType(t, l.widthFor(phi, t))
	}
	part := l.partType(held)
	step := part.Lanes()
	parts := make([]dag.Value, (t.Lanes()+step-1)/step)
	operands := make([][]dag.Value, len(parts))
	for i, pred := range g.Blocks[b].Preds {
		g.AtEnd(pred)
		whole := g.Op(op.Sext, held, g.Arg(phi, i))
		if !g.IsUniform(whole) {
			whole = g.Op(op.Widen, prim.Vector(held, len(parts)*step), whole)
		}
		for j := range parts {
			piece := whole
			switch {
			case g.IsUniform(whole):
				piece = g.Const(part, g.Lane(whole, 0))
			case !part.IsVector():
				piece = g.Op(op.Extract, part, whole, l.index(j))
			case len(parts) > 1:
				piece = g.Op(op.Subvector, part, whole, l.index(j*step))
			}
			operands[j] = append(operands[j], piece)
		}
	}
	g.Before(phi)
	for j := range parts {
		parts[j] = g.Make(op.Phi, part, 0, 0, operands[j]...)
	}
	// A block that is its own predecessor may just have got a new first node.
	for g.Code(g.Nodes[*body].Prev) != op.Phi {
		*body = g.Nodes[*body].Prev
	}
	g.Before(*body)
	with := l.bundle(held, parts...)
	if held != t {
		with = l.bundle(t, with)
	}
	g.Replace(phi, with)
}
