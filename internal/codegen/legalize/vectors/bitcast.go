package vectors

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func (l *Legalizer) bitcast(v dag.Value) dag.Value {
	g := l.g
	t, x := g.Type(v), l.lowerNow(g.Arg(v, 0))
	from := g.Type(x)
	if from == t {
		return x
	}
	if l.legalTypes(v) {
		if l.selects(v) {
			return v
		}
		if l.tryRules(v) {
			return g.Resolve(v)
		}
	}
	if !isBool(t) && !isBool(from) {
		if with := l.castInRegisters(t, x); with != 0 {
			return with
		}
	}
	pieces := l.bitsOf(x)
	if isBool(t) && !l.isScalarized(t) {
		if with := l.boolsFrom(v, pieces); with != 0 {
			return with
		}
	}
	lanes := l.regroup(pieces, t.Width(), t.Lanes())
	for i, bits := range lanes {
		lanes[i] = g.Op(op.Bitcast, t.Elem(), bits)
	}
	if !t.IsVector() {
		return lanes[0]
	}
	return l.fromScalars(t, lanes)
}

// castInRegisters casts part by part, or returns zero.
func (l *Legalizer) castInRegisters(t prim.Type, x dag.Value) dag.Value {
	from := l.g.Type(x)
	if view := l.castType(l.partType(from), t); view != prim.Void {
		var lanes []lane
		for _, part := range l.parts(x) {
			lanes = append(lanes, l.lanesOf(l.cast(part, view))...)
		}
		return l.assemble(t, lanes[:t.Lanes()])
	}
	part := l.partType(t)
	if view := l.castType(part, from); view != prim.Void {
		var parts []dag.Value
		for at := 0; at < from.Lanes(); at += view.Lanes() {
			parts = append(parts, l.cast(l.assemblePart(view, l.someLanes(x, at, view.Lanes())), part))
		}
		return l.bundle(t, parts...)
	}
	// One side has lanes that no register has, so move words and not single lanes of the other.
	word := l.m.Pointer
	inScalars, inVectors := t, from
	if part.IsVector() {
		inScalars, inVectors = from, t
	}
	hasLanesOfWords := inScalars.Width()%word.Width() == 0 && inScalars.Width() > word.Width()
	sharesWords := inVectors.Width() < word.Width() && t.Bits()/word.Width() <= maxLanes
	if hasLanesOfWords && sharesWords && l.castType(l.partType(inVectors), word) != prim.Void {
		return l.op(op.Bitcast, t, l.op(op.Bitcast, prim.Vector(word, t.Bits()/word.Width()), x))
	}
	return 0
}

// bitsOf returns integers that make up x, in the order of its lanes.
func (l *Legalizer) bitsOf(x dag.Value) []dag.Value {
	g := l.g
	t := g.Type(x)
	if isBool(t) && !l.isScalarized(t) && !g.IsConstant(x) {
		if pieces := l.packBools(x); pieces != nil {
			return pieces
		}
	}
	pieces := make([]dag.Value, t.Lanes())
	for i := range pieces {
		pieces[i] = g.Op(op.Bitcast, t.Elem().AsInt(), l.scalarAt(x, i))
	}
	return pieces
}

// packBools makes an integer of each part of a vector of i1, if the machine can.
func (l *Legalizer) packBools(x dag.Value) []dag.Value {
	if l.isMasked(l.g.Type(x)) {
		x = l.mask(x)
	}
	for step := l.partType(l.g.Type(x)); step.IsVector(); step = l.splitType(step) {
		if pieces := l.packBoolsBy(x, step); pieces != nil {
			return pieces
		}
	}
	return nil
}

func (l *Legalizer) packBoolsBy(x dag.Value, step prim.Type) []dag.Value {
	g := l.g
	left := g.Type(x).Lanes()
	var pieces []dag.Value
	for at, n := 0, step.Lanes(); left > 0; at, left = at+n, left-n {
		part := l.slice(x, at, n, 0)
		if left < n {
			part = l.freeze(part)
		}
		if !isBool(step) {
			part = g.Op(op.Slt, step.Bool(), part, g.Int(step, 0))
		}
		bits := l.tryOp(op.Bitcast, prim.Int(n), part)
		if bits == 0 {
			return nil
		}
		if left < n {
			bits = l.regroup([]dag.Value{bits}, left, 1)[0]
		}
		pieces = append(pieces, bits)
	}
	return pieces
}

// boolsFrom makes the result of the bitcast v from its operand's bits, or returns zero.
func (l *Legalizer) boolsFrom(v dag.Value, pieces []dag.Value) dag.Value {
	g := l.g
	t := g.Type(v)
	part := l.partType(t)
	width := part.Lanes()
	if l.isMasked(t) {
		width = l.widthFor(v, t)
	}
	if len(pieces) > 1 { // a word must not spread one piece's poison to another's lanes
		for i, piece := range pieces {
			pieces[i] = l.freeze(piece)
		}
	}
	words := l.regroup(pieces, width, (t.Lanes()+width-1)/width)
	if !l.isMasked(t) {
		for i, word := range words {
			words[i] = l.tryOp(op.Bitcast, part, word)
			if words[i] == 0 {
				return 0
			}
		}
		return l.bundle(t, words...)
	}
	// Each lane gets a copy of its word, and tests its own bit.
	held := maskType(t, width)
	spread := make([]int, t.Lanes())
	bits := make([]prim.Scalar, t.Lanes())
	for i := range spread {
		spread[i] = i / width
		bits[i] = prim.FromBits(held, 1<<l.significance(i%width, width))
	}
	all := l.fromScalars(prim.Vector(held, len(words)), words)
	own := g.ConstLanes(held, bits)
	return l.fromMask(l.op(op.MaskEq, held, l.op(op.And, held, l.shuffle(all, all, spread), own), own))
}

// regroup cuts a row of integers into count of the width, as storing and loading them would.
// Bits past the end are zero.
func (l *Legalizer) regroup(pieces []dag.Value, width, count int) []dag.Value {
	g := l.g
	t := prim.Int(width)
	start := 0 // of the current piece, counted from the least significant end
	if l.m.BigEndian {
		pieces = slices.Clone(pieces)
		slices.Reverse(pieces)
		start = width * count
		for _, piece := range pieces {
			start -= g.Type(piece).Width()
		}
	}
	results := make([]dag.Value, count)
	for _, piece := range pieces {
		end := start + g.Type(piece).Width()
		for i := max(start, 0) / width; i < count && i*width < end; i++ {
			bits := l.withInt(op.Lshr, piece, int64(max(i*width-start, 0)))
			bits = l.withInt(op.Shl, g.Resize(bits, t, op.ZeroBits), int64(max(start-i*width, 0)))
			if results[i] != 0 {
				bits = g.Op(op.Or, t, results[i], bits)
			}
			results[i] = bits
		}
		start = end
	}
	if l.m.BigEndian {
		slices.Reverse(results)
	}
	return results
}
