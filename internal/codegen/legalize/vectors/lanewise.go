package vectors

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// lanewise lowers an operation whose lanes are independent. Only the first live lanes matter.
func (l *Legalizer) lanewise(v dag.Value, live int) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	x := l.operands(v)
	if l.isMasked(t) || l.isMasked(g.Type(x[0])) {
		if with := l.onMasks(v, x); with != 0 {
			return with
		}
		return l.scalarize(v, x, live)
	}
	if code == op.Udiv || code == op.Urem || code == op.Sdiv || code == op.Srem {
		if with := l.divideByConstants(code, x[0], x[1]); with != 0 {
			return with
		}
	}
	widest := l.widestPart(t, x)
	switch {
	case !widest.IsVector():
		return l.scalarize(v, x, live)
	case widest.Lanes() == t.Lanes():
		if l.legalTypes(v) && (code == op.Freeze || code == op.Opaque || l.selects(v)) {
			return v
		}
		if with := l.expand(v, x, widest, live); with != 0 {
			return with
		}
		return l.scalarize(v, x, live)
	}
	if with := l.convert(code, t, g.Nodes[v].Flags, x[0]); with != 0 {
		return with
	}
	return l.split(v, x, widest.Lanes())
}

// widestPart returns the part with the fewest lanes among those of a result and its operands.
// Vectors of i1 adapt to the others.
func (l *Legalizer) widestPart(t prim.Type, x []dag.Value) prim.Type {
	widest := l.partType(t)
	for _, a := range x {
		part := l.partType(l.g.Type(a))
		switch {
		case !widest.IsVector() || isBool(part) && !isBool(widest):
		case isBool(widest) && !isBool(part), part.Lanes() < widest.Lanes(), !part.IsVector(),
			part.Lanes() == widest.Lanes() && part.Width() > widest.Width():
			widest = part
		}
	}
	return widest
}

// split does an operation on step lanes at a time.
func (l *Legalizer) split(v dag.Value, x []dag.Value, step int) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	flags := g.Nodes[v].Flags
	var pieces []dag.Value
	args := make([]dag.Value, len(x))
	for at := 0; at < t.Lanes(); at += step {
		for i, a := range x {
			var fill dag.Value
			// The padding must not divide by zero, nor overflow.
			if g.Ops[code].Is(op.MayTrap) && (!g.IsUniform(a) || g.IsInt(a, -1)) {
				fill = g.Int(g.Type(a).Elem(), 1)
			}
			args[i] = l.slice(a, at, step, fill)
		}
		piece := g.Make(code, prim.Vector(t, step), flags, 0, args...)
		// The builder may have folded it to an operand, which can be any operation.
		if live := t.Lanes() - at; live < step && !g.IsConstant(piece) && !slices.Contains(args, piece) {
			piece = l.lanewise(piece, live)
		}
		pieces = append(pieces, l.lowerNow(piece))
	}
	if l.partType(t) == prim.Vector(t, step) {
		return l.bundle(t, pieces...)
	}
	return l.join(t, pieces)
}

func (l *Legalizer) scalarize(v dag.Value, x []dag.Value, live int) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	flags := g.Nodes[v].Flags
	results := make([]dag.Value, live)
	args := make([]dag.Value, len(x))
	for i := range results {
		for j, a := range x {
			args[j] = l.scalarAt(a, i)
		}
		results[i] = g.Make(code, t.Elem(), flags, 0, args...)
	}
	return l.fromScalars(t, results)
}

// expand does an operation that fills one register of type widest in another way.
// It returns zero if only single lanes will do.
func (l *Legalizer) expand(v dag.Value, x []dag.Value, widest prim.Type, live int) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	info := g.Info(v)
	key := g.KeyTypes(v)
	isUniformShift := isShift(code) && g.IsUniform(x[1])
	// Rules for their users can tell more from these than from what the target makes of them.
	if isUniformShift && l.hasArithmetic(t) && l.postpone(v, moves) {
		return v
	}
	if code == op.Mul && l.hasArithmetic(t) && l.postpone(v, products) {
		return v
	}
	action := l.m.Action(code, key[0], key[1])
	if l.c.OnAction != nil {
		l.c.OnAction(v, action)
	}
	switch isDetour := action.How == target.Promote || action.How == target.Through; {
	case action.How == target.Call:
		return 0
	case isDetour && info.Prim.Converts():
		return l.lowerNow(l.c.Convert(code, t, l.lowerNow(l.c.Convert(code, action.Type, x[0]))))
	case isDetour:
		if with := l.promote(v, x, key[0], action.Type); with != 0 {
			return with
		}
	}
	if l.tryRules(v) {
		return g.Resolve(v)
	}
	if code == op.And || code == op.Or || code == op.Xor {
		if other := l.otherCastType(code, t); other != prim.Void {
			return l.cast(g.Op(code, other, l.frozenCast(x[0], other), l.frozenCast(x[1], other)), t)
		}
	}
	if half := l.splitType(widest); !l.hasArithmetic(widest) && l.someHalfHasArithmetic(half) {
		return l.split(v, x, half.Lanes())
	}
	switch {
	case info.Mask != op.Invalid:
		return l.expandCompare(code, t, x[0], x[1])
	case l.compares[code] != op.Invalid && !l.hasMasks:
		return l.op(op.Sext, t, l.op(l.compares[code], t.Bool(), x...))
	case l.compares[code] != op.Invalid:
		return l.expandCompare(l.compares[code], t, x[0], x[1])
	case code == op.Blend && l.hasArithmetic(t):
		return l.expandBlend(t, x[0], x[1], x[2])
	case isShift(code) && !isUniformShift && stagesPay(t, live) && l.hasArithmetic(t):
		return l.shiftByStages(code, x[0], x[1])
	case code == op.Bswap:
		return l.swapBytes(x[0])
	case isBool(t) || isBool(g.Type(x[0])):
		if with := l.onBits(code, t, x); with != 0 {
			return with
		}
	}
	if with := l.convert(code, t, g.Nodes[v].Flags, x[0]); with != 0 {
		return with
	}
	if info.Meaning != nil && code != op.Blend {
		return l.expandMeaningIfCheaper(v, x, live)
	}
	return 0
}

func (l *Legalizer) someHalfHasArithmetic(t prim.Type) bool {
	return t != prim.Void && (l.hasArithmetic(t) || l.someHalfHasArithmetic(l.splitType(t)))
}

// otherCastType returns a type of the same size as t for which the machine has the operation, or void.
func (l *Legalizer) otherCastType(code op.Code, t prim.Type) prim.Type {
	for _, other := range l.m.LegalTypes {
		if other != t && other.Bits() == t.Bits() && l.has(code, other) && l.castType(t, other) == other {
			return other
		}
	}
	return prim.Void
}

// promote does v with the type wide in place of narrow, or returns zero.
func (l *Legalizer) promote(v dag.Value, x []dag.Value, narrow, wide prim.Type) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	promotion := g.Info(v).Promotion
	if promotion == nil || !narrow.IsInt() || !wide.Wider(narrow) {
		return 0
	}
	x = slices.Clone(x)
	for i, a := range x {
		if g.Type(a) == narrow {
			x[i] = l.op(dag.ExtendCode(promotion[i]), wide, a)
		}
	}
	if t != narrow {
		return l.op(code, t, x...)
	}
	return l.op(op.Trunc, t, l.op(code, wide, x...))
}

// onBits expands an operation that takes or gives a legal vector of i1, or returns zero.
func (l *Legalizer) onBits(code op.Code, t prim.Type, x []dag.Value) dag.Value {
	g := l.g
	from := g.Type(x[0])
	switch {
	case code == op.Trunc:
		return l.op(op.Ne, t, l.withInt(op.And, x[0], 1), g.Int(from, 0))
	case code == op.Anyext:
		return l.op(op.Sext, t, x[0])
	case code == op.Add || code == op.Sub:
		return l.op(op.Xor, t, x...)
	case code == op.Select && isBool(t):
		c := l.freeze(x[0])
		ifSet := l.op(op.And, t, c, l.freeze(x[1]))
		ifClear := l.op(op.And, t, l.withInt(op.Xor, c, -1), l.freeze(x[2]))
		return l.op(op.Or, t, ifSet, ifClear)
	case len(x) == 1 && !isBool(t) && l.has(op.Select, t):
		return l.op(op.Select, t, x[0], g.Op(code, t, g.Int(from, -1)), g.Int(t, 0))
	}
	return 0
}

func stagesPay(t prim.Type, live int) bool { return live >= t.Width()/2 }

// shiftByStages shifts by each bit of the amounts in turn.
func (l *Legalizer) shiftByStages(code op.Code, v, amounts dag.Value) dag.Value {
	t := l.g.Type(v)
	zeros, _ := known.Bits(l.g, amounts)
	v, amounts = l.freeze(v), l.freeze(amounts)
	for bit := 0; 1<<bit < t.Width(); bit++ {
		if zeros>>bit&1 != 0 {
			continue
		}
		chosen := l.op(op.Slt, t.Bool(), l.withInt(op.Shl, amounts, int64(t.Width()-1-bit)), l.g.Int(t, 0))
		if !l.g.IsInt(chosen, 0) {
			v = l.op(op.Select, t, chosen, l.withInt(code, v, 1<<bit), v)
		}
	}
	return v
}

func (l *Legalizer) swapBytes(v dag.Value) dag.Value {
	t := l.g.Type(v)
	bytes := l.castType(t, prim.I8)
	if bytes == prim.Void || !l.canShuffle(bytes) {
		return 0
	}
	mask := make([]int, bytes.Lanes())
	size := t.Width() / 8
	for i := range mask {
		mask[i] = i/size*size + size - 1 - i%size
	}
	return l.cast(l.g.Shuffle(l.cast(v, bytes), l.g.Poison(bytes), mask), t)
}
