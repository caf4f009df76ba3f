package legalize

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func isConversion(code op.Code) bool {
	switch code {
	case op.Trunc, op.Anyext, op.Zext, op.Sext, op.Bitcast, op.Fpext, op.Fptrunc, op.Sitofp, op.Uitofp, op.Fptosi, op.Fptoui:
		return true
	}
	return false
}

// convertThrough converts in two steps, of which the first gives the type middle.
func (l *Legalizer) convertThrough(v dag.Value, middle prim.Type) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	x := g.Arg(v, 0)
	step := func(x dag.Value, to prim.Type) dag.Value {
		switch from := g.Type(x); {
		case code == op.Bitcast || from.Kind() != to.Kind():
			return g.Op(code, to, x)
		case from.IsInt():
			return g.Resize(x, to, extensionOf(code))
		case from == to:
			return x
		case to.Wider(from):
			return g.Op(op.Fpext, to, x)
		}
		return g.Op(op.Fptrunc, to, x)
	}
	return step(step(x, middle), t)
}

// expandConversion handles a conversion between legal types for which there is no rule.
func (l *Legalizer) expandConversion(v dag.Value) dag.Value {
	g := l.g
	code := g.Code(v)
	t := g.Type(v)
	x := g.Arg(v, 0)
	from := g.Type(x)
	switch code {
	case op.Sitofp, op.Uitofp, op.Fptosi, op.Fptoui:
		return l.convert(v)
	case op.Fpext, op.Fptrunc:
		return l.callLibrary(v)
	case op.Bitcast:
		switch {
		case from.IsVector() && t.IsInt() && !t.IsVector():
			return l.vectorToInt(x, t)
		case t.IsVector() && from.IsInt() && !from.IsVector():
			return l.intToVector(x, t)
		case from.Width()%8 != 0 || t.Width()%8 != 0:
			return g.Op(code, t, l.bitsOf(x))
		}
		return l.throughMemory(x, t)
	}
	if t.IsVector() {
		return 0
	}

	has := func(code op.Code) bool { return l.m.Selects(code, t, from) }
	for _, middle := range l.ints {
		between := middle.Wider(from) && t.Wider(middle) || from.Wider(middle) && middle.Wider(t)
		if between && l.m.Selects(code, middle, from) && l.m.Selects(code, t, middle) {
			return l.convertThrough(v, middle)
		}
	}
	switch {
	case code == op.Trunc && t == prim.I1:
		return l.compareInt(op.Eq, l.binaryInt(op.And, x, 1), 1)
	case code == op.Trunc:
		return 0
	case code == op.Anyext && has(op.Sext) && !has(op.Zext):
		return g.Op(op.Sext, t, x)
	case code == op.Anyext:
		return g.Op(op.Zext, t, x)
	case code == op.Sext && from == prim.I1:
		return l.negate(g.Op(op.Zext, t, x))
	case has(op.Anyext) || has(op.Zext) || has(op.Sext):
		return l.extendInRegister(g.Op(op.Anyext, t, x), from.Width(), extensionOf(code))
	}
	for _, middle := range l.ints {
		if middle.Wider(from) && (l.m.Selects(op.Anyext, middle, from) || l.m.Selects(op.Zext, middle, from)) {
			return l.convertThrough(v, middle)
		}
	}
	if from == prim.I1 {
		return l.choose(x, g.Int(t, 1), g.Int(t, 0))
	}
	return 0
}

// integerSide returns the integer type of a conversion between an integer and a float, and its key with another in that place.
func (l *Legalizer) integerSide(v dag.Value, other prim.Type) (integer prim.Type, key [2]prim.Type) {
	key = l.g.KeyTypes(v)
	i := 0
	if key[1].IsInt() {
		i = 1
	}
	integer, key[i] = key[i], other
	return integer, key
}

// withInteger converts between a float and an integer by way of a wider integer, with the operation code.
func (l *Legalizer) withInteger(v dag.Value, code op.Code, wide prim.Type) dag.Value {
	g := l.g
	t := g.Type(v)
	x := g.Arg(v, 0)
	if t.IsFloat() {
		return g.Op(code, t, g.Resize(x, wide, extensionOf(g.Code(v))))
	}
	return g.Op(op.Trunc, t, g.Op(code, wide, x))
}

// convertInWider uses an instruction for a wider integer if there is one. Every unsigned number is a signed one there.
func (l *Legalizer) convertInWider(v dag.Value) dag.Value {
	signed := op.Fptosi
	if l.g.Type(v).IsFloat() {
		signed = op.Sitofp
	}
	for _, wide := range l.ints {
		integer, key := l.integerSide(v, wide)
		for _, code := range [...]op.Code{signed, l.g.Code(v)} {
			if wide.Wider(integer) && l.m.Selects(code, key[0], key[1]) {
				return l.withInteger(v, code, wide)
			}
		}
	}
	return 0
}

// convert converts between an integer and a float where the machine cannot as they are.
func (l *Legalizer) convert(v dag.Value) dag.Value {
	g := l.g
	code := g.Code(v)
	if with := l.convertInWider(v); with != 0 {
		return with
	}
	integer, _ := l.integerSide(v, prim.Void)
	if container := l.container(integer); container != integer {
		return l.withInteger(v, code, container)
	}
	if with := l.callLibrary(v); with != 0 {
		return with
	}
	for _, wide := range [...]prim.Type{prim.I32, prim.I64, prim.I128} {
		if _, key := l.integerSide(v, wide); wide.Wider(integer) && l.routine(code, key) != "" {
			return l.withInteger(v, code, wide)
		}
	}
	switch t, x := g.Type(v), g.Arg(v, 0); {
	case t.IsVector():
		return 0
	case t.IsInt():
		return l.floatToInt(x, t)
	case integer.Width() > 64:
		return l.wideToFloat(x, t, code == op.Sitofp)
	}
	return 0
}

// formatOf returns the bits in a float's fraction, and the bias of its exponent.
func formatOf(t prim.Type) (fraction int, bias int64) {
	if t == prim.F32 {
		return 23, 127
	}
	return 52, 1023
}

// floatToInt shifts the significand to where the exponent says. It serves both
// signed and unsigned results, since a number out of range may give anything.
func (l *Legalizer) floatToInt(x dag.Value, t prim.Type) dag.Value {
	g := l.g
	fraction, bias := formatOf(g.Type(x))
	bits := l.freezeIfUndef(l.bitsOf(x))
	width := g.Type(bits).Width()
	wide := prim.Int(max(t.Width(), width))
	significand := l.binaryInt(op.Or, l.binaryInt(op.And, bits, 1<<fraction-1), 1<<fraction)
	exponent := l.binaryInt(op.And, l.shift(op.Lshr, bits, fraction), 2*bias+1)
	up := l.binaryInt(op.Sub, exponent, bias+int64(fraction))
	small := l.binary(op.Lshr, significand, l.binaryInt(op.Umin, l.negate(up), int64(width-1)))
	large := l.binary(op.Shl, g.Op(op.Zext, wide, significand), g.Op(op.Zext, wide, up))
	magnitude := l.choose(l.compareInt(op.Slt, up, 0), g.Op(op.Zext, wide, small), large)
	return g.Op(op.Trunc, t, l.negateIf(g.Op(op.Sext, wide, l.extensionWord(bits, op.SignBits)), magnitude))
}

// wideToFloat converts the top 64 significant bits, with the lowest set if any below it is, and scales the result.
func (l *Legalizer) wideToFloat(x dag.Value, t prim.Type, signed bool) dag.Value {
	g := l.g
	wide := g.Type(x)
	fraction, bias := formatOf(t)
	x = l.freezeIfUndef(x)
	sign := g.Int(wide, 0)
	if signed {
		sign = l.extensionWord(x, op.SignBits)
		x = l.negateIf(sign, x)
	}
	zeros := g.Op(op.CtlzNonzero, wide, l.binaryInt(op.Or, x, 1))
	normal := l.binary(op.Shl, x, zeros)
	inexact := l.compareInt(op.Ne, l.shift(op.Shl, normal, 64), 0)
	top := g.Op(op.Trunc, prim.I64, l.shift(op.Lshr, normal, wide.Width()-64))
	top = l.binary(op.Or, top, g.Op(op.Zext, prim.I64, inexact))

	bits := t.AsInt()
	exponent := l.binary(op.Sub, g.Int(bits, int64(wide.Width()-64)+bias), g.Op(op.Trunc, bits, zeros))
	scale := l.shift(op.Shl, l.binaryInt(op.Umin, exponent, 2*bias), fraction)
	scale = l.binary(op.Or, scale, l.shift(op.Shl, g.Op(op.Trunc, bits, sign), bits.Width()-1))
	return g.Op(op.Fmul, t, g.Op(op.Uitofp, t, top), g.Op(op.Bitcast, t, scale))
}
