package vectors

// Where the machine has no vectors of i1, such a vector is held as a mask: integer lanes
// of all ones or all zeros. A comparison makes a mask as wide as its operands; what
// could make any width makes the one that its users want.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func maskType(t prim.Type, width int) prim.Type { return t.WithElem(prim.Int(width)) }

// noteWantedWidths passes each user's width back to the vectors of i1 that it depends on.
func (l *Legalizer) noteWantedWidths() {
	g := l.g
	l.wanted = l.wanted[:0]
	if !l.hasMasks {
		return
	}
	// A phi may come before what it takes, which then learns of it in the second turn.
	for range 2 {
		for _, v := range slices.Backward(l.vectors) {
			if !isBool(g.Type(v)) {
				continue
			}
			if len(l.wanted) == 0 {
				l.wanted = grow.Zeroed(l.wanted, len(g.Nodes))
			}
			if l.wanted[v] == 0 {
				l.wanted[v] = l.widthOfLastUser(v)
			}
		}
	}
}

// widthOfLastUser returns the width that the last of a mask's users to have a wish wants, or zero.
func (l *Legalizer) widthOfLastUser(mask dag.Value) (width uint8) {
	g := l.g
	var last dag.Value
	for user := range g.Users(mask) {
		t := g.Type(user)
		if t == prim.Void {
			t = g.Type(g.Arg(user, 0))
		}
		wanted := l.wanted[user]
		if !isBool(t) {
			wanted = 0
			if t.IsVector() && l.holdsMask(t, t.Width()) {
				wanted = uint8(t.Width())
			}
		}
		if wanted != 0 && user > last {
			last, width = user, wanted
		}
	}
	return width
}

func (l *Legalizer) holdsMask(t prim.Type, width int) bool {
	return width > 1 && width <= 64 && l.partType(prim.Vector(prim.Int(width), max(t.Lanes(), 2))).IsVector()
}

// widthFor returns the width for a mask with t's lanes that is made for the node v.
func (l *Legalizer) widthFor(v dag.Value, t prim.Type) int {
	if int(v) < len(l.wanted) && l.wanted[v] != 0 {
		return int(l.wanted[v])
	}
	// Fill the smallest register, or else take the narrowest lanes.
	narrowest := 0
	for _, legal := range l.m.LegalTypes {
		if legal.IsVector() && legal.IsInt() {
			if legal.Lanes() == ceilPow2(t.Lanes()) {
				return legal.Width()
			}
			if narrowest == 0 || legal.Width() < narrowest {
				narrowest = legal.Width()
			}
		}
	}
	return narrowest
}

// commonWidth returns the width in which v best combines its masked operands.
func (l *Legalizer) commonWidth(v dag.Value, t prim.Type, operands []dag.Value) int {
	wanted, width := l.widthFor(v, t), 0
	for _, a := range operands {
		if l.isMasked(l.g.Type(a)) && !l.g.IsConstant(a) {
			own := l.g.Type(l.mask(a)).Width()
			isNarrower := width != wanted && own < width
			if own == wanted || width == 0 || isNarrower {
				width = own
			}
		}
	}
	if width == 0 {
		return wanted
	}
	return width
}

// mask returns the mask of a masked value that is not constant.
func (l *Legalizer) mask(v dag.Value) dag.Value {
	v = l.lowerNow(v)
	if !l.isBundle(v) {
		return l.maskAt(v, l.widthFor(0, l.g.Type(v)))
	}
	return l.g.Arg(v, 0)
}

// maskAt returns any value with elements of i1 as lanes of the width.
func (l *Legalizer) maskAt(v dag.Value, width int) dag.Value {
	g := l.g
	v = l.lowerNow(v)
	t := maskType(g.Type(v), width)
	if !l.isMasked(g.Type(v)) || g.IsConstant(v) {
		return l.op(op.Sext, t, v)
	}
	mask := l.mask(v)
	switch own := g.Type(mask).Width(); {
	case own > width:
		return l.op(op.Trunc, t, mask)
	case own < width && !l.isScalarized(t) && !l.isScalarized(g.Type(mask)):
		if wide := l.convertInChunks(op.Sext, t, mask); wide != 0 {
			return wide
		}
		if wide := l.repeatLanes(t, mask); wide != 0 {
			return wide
		}
	}
	return l.op(op.Sext, t, mask)
}

// fromMask returns the vector of i1 that a mask stands for.
func (l *Legalizer) fromMask(mask dag.Value) dag.Value {
	t := l.g.Type(mask).Bool()
	if l.isMasked(t) && !l.g.IsConstant(mask) {
		return l.bundle(t, mask)
	}
	return l.op(op.Trunc, t, mask)
}

// signs returns the mask of the lanes that are negative.
func (l *Legalizer) signs(v dag.Value) dag.Value {
	t := l.g.Type(v)
	return l.op(op.MaskSlt, t, v, l.g.Int(t, 0))
}

// moveMask lowers an operation that moves lanes of masked values.
func (l *Legalizer) moveMask(v dag.Value, x []dag.Value) dag.Value {
	g := l.g
	t := g.Type(v)
	width := l.commonWidth(v, t, x)
	for i, a := range x {
		if g.Type(a).Elem() == prim.I1 {
			x[i] = l.maskAt(a, width)
		}
	}
	if g.Code(v) != op.Shuffle {
		return l.fromMask(l.op(g.Code(v), maskType(t, width), x...))
	}
	mask := g.Mask(v, nil)
	moved := l.shuffle(x[0], x[1], mask)
	if slices.Contains(mask, dag.UndefLane) {
		moved = l.signs(moved)
	}
	return l.fromMask(moved)
}

// onMasks lowers a lanewise operation that takes or gives a masked value.
// It returns zero if only single lanes will do.
func (l *Legalizer) onMasks(v dag.Value, x []dag.Value) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	info := g.Info(v)
	from := g.Type(x[len(x)-1])
	if !isBool(from) {
		switch {
		case l.isScalarized(from) || !l.holdsMask(from, from.Width()):
		case info.Mask != op.Invalid:
			flags := g.Nodes[v].Flags
			if l.takeOverFreeze(v) {
				flags, x[0], x[1] = 0, l.freeze(x[0]), l.freeze(x[1])
			}
			return l.fromMask(l.lowerNow(g.Make(info.Mask, from.AsInt(), flags, 0, x...)))
		case code == op.Select && g.IsConstant(x[0]) && l.canShuffle(l.partType(t)):
			mask := make([]int, t.Lanes())
			for i := range mask {
				mask[i] = i
				if !g.Lane(x[0], i).True() {
					mask[i] += t.Lanes()
				}
			}
			return l.shuffle(x[1], x[2], mask)
		case code == op.Select:
			return l.op(op.Blend, t, l.maskAt(x[0], t.Width()), x[1], x[2])
		case code == op.Trunc:
			return l.fromMask(l.signs(l.withInt(op.Shl, x[0], int64(from.Width()-1))))
		case code == op.Fptosi || code == op.Fptoui:
			return l.op(op.Trunc, t, l.op(op.Fptosi, from.AsInt(), x[0]))
		case info.Meaning != nil:
			return l.expandMeaningIfCheaper(v, x, t.Lanes())
		}
		return 0
	}
	if !isBool(t) {
		if l.isScalarized(t) {
			return 0
		}
		switch code {
		case op.Sext, op.Anyext:
			return l.maskAt(x[0], t.Width())
		case op.Zext:
			return l.withInt(op.And, l.maskAt(x[0], t.Width()), 1)
		case op.Sitofp, op.Uitofp:
			set := g.Op(code, t, g.Int(from, -1))
			return l.op(op.Select, t, x[0], set, g.Int(t, 0))
		}
		return 0
	}
	width := l.commonWidth(v, t, x)
	switch code {
	case op.Add, op.Sub:
		code = op.Xor
	case op.Mul, op.Umin, op.Smax:
		code = op.And
	case op.Umax, op.Smin:
		code = op.Or
	case op.Select:
		code = op.Blend
	case op.And, op.Or, op.Xor, op.Freeze, op.Opaque:
	default:
		// Extending by the sign keeps both the signed and the unsigned order.
		code = info.Mask
		if code == op.Invalid {
			return 0
		}
	}
	for i, a := range x {
		x[i] = l.maskAt(a, width)
	}
	result := l.op(code, maskType(t, width), x...)
	if code == op.Freeze { // a poison lane may freeze to any bits
		result = l.signs(result)
	}
	return l.fromMask(result)
}

// takeOverFreeze drops a freeze that is the visited comparison's only user, and reports whether it did.
// The caller must freeze the operands instead, which unlike freezing a mask takes no instruction.
func (l *Legalizer) takeOverFreeze(comparison dag.Value) bool {
	g := l.g
	if g.Nodes[comparison].Uses != 1 || comparison != g.Cursor() {
		return false
	}
	user := slices.Collect(g.Users(comparison))[0]
	if g.Code(user) != op.Freeze {
		return false
	}
	g.Replace(user, comparison)
	return true
}

var signedForm = map[op.Code]op.Code{op.Ult: op.Slt, op.Ule: op.Sle, op.Ugt: op.Sgt, op.Uge: op.Sge}

// expandCompare states a comparison in others. If t is not a vector of i1 they give masks.
// It returns zero if only single lanes will do.
func (l *Legalizer) expandCompare(code op.Code, t prim.Type, a, b dag.Value) dag.Value {
	g, ops := l.g, l.g.Ops
	form := func(code op.Code) op.Code {
		if isBool(t) {
			return code
		}
		return ops[code].Mask
	}
	// The builder would turn a comparison with a constant first round again.
	first := func(code op.Code, v dag.Value) dag.Value {
		if g.IsConstant(v) && ops[form(code)].Swapped != op.Invalid && ops[form(code)].Swapped != form(code) {
			return g.Op(op.Opaque, g.Type(v), v)
		}
		return v
	}
	compare := func(code op.Code, a, b dag.Value) dag.Value { return l.op(form(code), t, first(code, a), b) }

	operand := g.Type(a)
	if signed := signedForm[code]; signed != op.Invalid && operand.Width() <= 64 && l.hasArithmetic(operand) {
		zerosA, _ := known.Bits(g, a)
		zerosB, _ := known.Bits(g, b)
		if (zerosA&zerosB)>>(operand.Width()-1) != 0 {
			return compare(signed, a, b)
		}
	}
	swapped, inverse := ops[code].Swapped, ops[code].Inverse
	if v := l.tryOp(form(swapped), t, first(swapped, b), a); v != 0 {
		return v
	}
	if v := l.tryOp(form(inverse), t, first(inverse, a), b); v != 0 {
		return l.withInt(op.Xor, v, -1)
	}
	both := ops[inverse].Swapped
	if v := l.tryOp(form(both), t, first(both, b), a); v != 0 {
		return l.withInt(op.Xor, v, -1)
	}
	if !l.hasArithmetic(operand) {
		return 0
	}
	switch code {
	case op.Ult, op.Ule, op.Ugt, op.Uge:
		sign := l.withInt(op.Shl, g.Int(operand, 1), int64(operand.Width()-1))
		return compare(signedForm[code], g.Op(op.Xor, operand, a, sign), g.Op(op.Xor, operand, b, sign))
	case op.Funo, op.Fueq, op.Fult, op.Fule, op.Fugt, op.Fuge:
		return l.withInt(op.Xor, compare(inverse, a, b), -1)
	case op.Fone:
		a, b = l.freeze(a), l.freeze(b)
		return l.op(op.Or, t, compare(op.Folt, a, b), compare(op.Fogt, a, b))
	case op.Ford:
		a, b = l.freeze(a), l.freeze(b)
		return l.op(op.And, t, compare(op.Foeq, a, a), compare(op.Foeq, b, b))
	}
	return 0
}

// expandBlend chooses with bitwise operations.
func (l *Legalizer) expandBlend(t prim.Type, mask, a, b dag.Value) dag.Value {
	g := l.g
	ints := t.AsInt()
	if l.castType(t, ints) == prim.Void {
		return 0
	}
	// The lane that is not chosen may be poison.
	a, b = l.cast(l.freeze(a), ints), l.cast(l.freeze(b), ints)
	if g.IsInt(b, 0) {
		return l.cast(g.Op(op.And, ints, a, mask), t)
	}
	if g.IsInt(a, -1) {
		return l.cast(g.Op(op.Or, ints, b, mask), t)
	}
	cleared := func() dag.Value { return g.Op(op.And, ints, l.withInt(op.Xor, mask, -1), b) }
	if g.IsInt(a, 0) {
		return l.cast(cleared(), t)
	}
	// The complement comes last, as its instruction may overwrite the mask.
	chosen := g.Op(op.And, ints, a, mask)
	return l.cast(g.Op(op.Or, ints, chosen, cleared()), t)
}
