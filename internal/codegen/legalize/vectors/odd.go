package vectors

// Lanes of a width that no register has, such as i5, are promoted to the next one that some has.
// A walk before the others moves the truncations down to the few users that need the odd type:
//
//	s = add v8i5 (trunc a), (trunc b)   =>   s = trunc (add v8i8 a, b)

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// promotedType returns the vector that holds t's lanes if they are odd, and else t.
func (l *Legalizer) promotedType(t prim.Type) prim.Type {
	width := t.Width()
	isUsual := width == 1 || width >= 8 && width&(width-1) == 0
	if !t.IsVector() || isUsual || !t.IsInt() {
		return t
	}
	if wide := t.WithElem(prim.Int(max(ceilPow2(width), 8))); !l.isScalarized(wide) {
		return wide
	}
	return t
}

func (l *Legalizer) isOdd(v dag.Value) bool { return l.promotedType(l.g.Type(v)) != l.g.Type(v) }

func (l *Legalizer) promoteOddLanes() {
	g := l.g
	l.filled = map[dag.Value]op.Extension{}
	l.promoteOddPhis()
	g.Walk(func(v dag.Value) {
		if !l.isOdd(v) && !slices.ContainsFunc(g.Args(v), l.isOdd) {
			return
		}
		if with := l.promoted(v); with != 0 && with != v {
			g.Replace(v, with)
		}
	})
}

func (l *Legalizer) promoteOddPhis() {
	g := l.g
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		var phis []dag.Value
		for phi := g.First(b); g.Code(phi) == op.Phi; phi = g.Nodes[phi].Next {
			if l.isOdd(phi) {
				phis = append(phis, phi)
			}
		}
		for _, phi := range phis {
			g.Pos = g.Nodes[phi].Pos
			t := l.promotedType(g.Type(phi))
			args := slices.Clone(g.Args(phi))
			for i, pred := range g.Blocks[b].Preds {
				g.AtEnd(pred)
				args[i] = g.Op(op.Anyext, t, args[i])
			}
			g.Before(phi)
			wide := g.Make(op.Phi, t, 0, 0, args...)
			body := phi
			for g.Code(body) == op.Phi {
				body = g.Nodes[body].Next
			}
			g.Before(body)
			g.Replace(phi, g.Op(op.Trunc, g.Type(phi), wide))
		}
	}
}

// promoted returns v as it is computed in promoted lanes, or zero if it stays as it is.
func (l *Legalizer) promoted(v dag.Value) dag.Value {
	g := l.g
	code, t, info := g.Code(v), g.Type(v), g.Info(v)
	wide := l.promotedType(t)
	x := slices.Clone(g.Args(v))
	var result dag.Value
	fill := op.AnyBits
	switch code {
	case op.Trunc, op.Anyext, op.Zext, op.Sext:
		isLastStep := !l.isOdd(x[0]) && g.Type(x[0]) == wide
		isFirstStep := l.promotedType(g.Type(x[0])) == t && l.holder(x[0]) == 0
		if isLastStep || isFirstStep {
			return 0
		}
		if code == op.Zext {
			fill = op.ZeroBits
		} else if code == op.Sext {
			fill = op.SignBits
		}
		if l.isOdd(x[0]) {
			x[0] = l.extended(x[0], fill, l.promotedType(g.Type(x[0])))
		}
		result = g.Resize(x[0], wide, fill)
	case op.Select, op.Shuffle, op.Concat, op.Subvector, op.Widen, op.Insert, op.Extract, op.Build, op.Splat:
		if wide == t { // a scalar or a single lane, which comes from promoted ones
			wide = t.WithElem(l.promotedType(g.Type(x[0])))
		}
		if code != op.Shuffle || !slices.Contains(g.Mask(v, nil), dag.UndefLane) {
			fill = l.commonFill(x)
		}
		for i, a := range x {
			if g.Type(a).Elem() == t.Elem() {
				x[i] = l.extended(a, fill, wide)
			}
		}
		result = g.Op(code, wide, x...)
	default:
		if info.Promotion == nil || slices.ContainsFunc(x, func(a dag.Value) bool { return !l.isOdd(a) }) {
			return 0
		}
		for i, a := range x {
			x[i] = l.extended(a, info.Promotion[i], l.promotedType(g.Type(a)))
		}
		if code == op.Umin || code == op.Umax || code == op.Smin || code == op.Smax {
			fill = info.Promotion[0]
		}
		result = g.Op(code, wide, x...)
	}
	if wide == t {
		return result
	}
	narrow := g.Op(op.Trunc, t, result)
	l.filled[narrow] = fill
	return narrow
}

// holder returns the promoted vector that v is a truncation of, or zero.
func (l *Legalizer) holder(v dag.Value) dag.Value {
	if g := l.g; g.Code(v) == op.Trunc && g.Type(g.Arg(v, 0)) == l.promotedType(g.Type(v)) {
		return g.Arg(v, 0)
	}
	return 0
}

// commonFill returns what the spare bits hold in all of the operands that are promoted already.
func (l *Legalizer) commonFill(x []dag.Value) op.Extension {
	fill, isFirst := op.ZeroBits, true
	for _, a := range x {
		if l.holder(a) == 0 {
			continue
		}
		if !isFirst && l.filled[a] != fill {
			return op.AnyBits
		}
		fill, isFirst = l.filled[a], false
	}
	return fill
}

// extended returns v with lanes as wide as those of like.
func (l *Legalizer) extended(v dag.Value, fill op.Extension, like prim.Type) dag.Value {
	g := l.g
	t, holder := g.Type(v).WithElem(like), l.holder(v)
	switch {
	case holder == 0:
		return g.Resize(v, t, fill)
	case fill == op.AnyBits || fill == l.filled[v]:
		return holder
	case fill == op.ZeroBits:
		return g.Op(op.And, t, holder, g.Bits(t, 1<<g.Type(v).Width()-1))
	}
	spare := g.Int(t, int64(t.Width()-g.Type(v).Width()))
	return g.Op(op.Ashr, t, g.Op(op.Shl, t, holder, spare), spare)
}
