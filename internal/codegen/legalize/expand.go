package legalize

import (
	"cmp"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// applyAction applies the machine's action to an operation on legal types.
// It returns zero if that fails, or if a rule has already replaced v.
func (l *Legalizer) applyAction(v dag.Value, action *target.Action) dag.Value {
	switch {
	case action.How == target.Expand:
		return l.expand(v)
	case action.How == target.Call:
		return l.callLibrary(v)
	case isConversion(l.g.Code(v)):
		return l.convertThrough(v, action.Type)
	case action.Type.IsFloat():
		return l.promoteFloat(v, action.Type)
	case l.canPromote(v):
		return l.promote(v, action.Type)
	}
	return l.expand(v)
}

func (l *Legalizer) expand(v dag.Value) dag.Value {
	g := l.g
	code, t := g.Code(v), g.KeyTypes(v)[0]
	var with dag.Value
	// The prelude's rules for these take many steps, so one in a wider type comes first.
	switch code {
	case op.Sitofp, op.Uitofp, op.Fptosi, op.Fptoui:
		with = l.convertInWider(v)
	case op.Mulhu, op.Mulhs:
		if wide := l.productType(2 * t.Width()); wide != prim.Void && !t.IsVector() {
			with = l.promote(v, wide)
		}
	}
	if with != 0 || l.applyRule(v) {
		return with
	}

	scalarInt := t.IsInt() && !t.IsVector()
	for _, wide := range l.ints {
		if scalarInt && wide.Wider(t) && l.selects(code, wide) && l.canPromote(v) {
			return l.promote(v, wide)
		}
	}
	if info := g.Info(v); info.Swapped != op.Invalid && !t.IsVector() {
		with = l.otherComparison(v, info, t)
		if with != 0 {
			return with
		}
	}
	// The meaning of these knows one rounding mode. A machine with waves has no other, and no library.
	if (code == op.Rint || code == op.Nearbyint) && l.m.Wave.Lanes == 0 {
		with = l.callLibrary(v)
		if with != 0 {
			return with
		}
	}
	with = l.expandMeaning(v)
	if with != 0 {
		return with
	}
	if isConversion(code) {
		return l.expandConversion(v)
	}
	with = l.callLibrary(v)
	if with != 0 {
		return with
	}
	if wide := l.nextWider(t); scalarInt && wide != prim.Void && l.canPromote(v) {
		return l.promote(v, wide)
	}
	switch {
	case code == op.Select && scalarInt:
		return l.selectByMask(g.Arg(v, 0), g.Arg(v, 1), g.Arg(v, 2))
	case g.Info(v).Is(op.MayTrap) && scalarInt:
		return l.divideInLoop(v)
	}
	return 0
}

// applyRule reports whether an expansion rule has replaced v.
func (l *Legalizer) applyRule(v dag.Value) bool {
	return l.c.Matchers.Expand != nil && l.c.Try(l.c.Matchers.Expand, v)
}

// otherComparison uses the inverse or the swapped form of a comparison, or returns zero.
func (l *Legalizer) otherComparison(v dag.Value, info *op.Info, t prim.Type) dag.Value {
	g := l.g
	a := g.Arg(v, 0)
	b := g.Arg(v, 1)
	switch {
	case l.selects(info.Inverse, t):
		return l.binaryInt(op.Xor, g.Op(info.Inverse, prim.I1, a, b), 1)
	case g.IsConstant(b) && (l.selects(info.Swapped, t) || info.Meaning != nil && !info.Is(op.Commutative)):
		// The builder would move a constant back to the right, and so undo a swap.
		return g.Op(g.Code(v), prim.I1, a, g.Op(op.Opaque, t, b))
	case l.selects(info.Swapped, t):
		return g.Op(info.Swapped, prim.I1, b, a)
	}
	return 0
}

// nextWider returns the type to try after t, or void. It skips those of fewer than 32 bits,
// for which there are seldom rules or routines.
func (l *Legalizer) nextWider(t prim.Type) prim.Type {
	for _, wide := range l.ints {
		if wide.Wider(t) && (wide.Width() >= 32 || wide == l.word) {
			return wide
		}
	}
	return prim.Void
}

// expandMeaning states v in the operations that define it, or returns zero for a primitive.
func (l *Legalizer) expandMeaning(v dag.Value) dag.Value {
	g := l.g
	info := g.Info(v)
	t := g.Type(v)
	args := g.Args(v)
	if info.Meaning == nil {
		return 0
	}
	operands := l.scratchList(len(args))
	for i, a := range args {
		operands[i] = a
		if info.Repeats>>i&1 != 0 {
			operands[i] = l.freezeIfUndef(a)
		}
	}
	return info.Meaning(g, t, operands)
}

// selectByMask chooses without an instruction for it. The operands are frozen,
// because poison in the one that is not chosen must not reach the result.
func (l *Legalizer) selectByMask(condition, a, b dag.Value) dag.Value {
	g := l.g
	t := g.Type(a)
	a, b = g.Op(op.Freeze, t, a), g.Op(op.Freeze, t, b)
	mask := g.Op(op.Sext, t, condition)
	if l.isZero(a) {
		return l.binary(op.And, b, l.binaryInt(op.Xor, mask, -1))
	}
	return l.binary(op.Xor, l.binary(op.And, l.binary(op.Xor, a, b), mask), b)
}

// routine returns the name of the library's routine for an operation, or "".
func (l *Legalizer) routine(code op.Code, key [2]prim.Type) string {
	for _, t := range key {
		// Libraries only have routines for integers that fit two registers.
		if t.IsInt() && t.Width() > 2*l.word.Width() && !isAtomic(code) {
			return ""
		}
	}
	return l.m.LibCall(code, key[0], key[1])
}

// callLibrary returns the result of the library's routine for v, or zero if there is none.
func (l *Legalizer) callLibrary(v dag.Value) dag.Value {
	g := l.g
	code := g.Code(v)
	if inverse := g.Info(v).Inverse; inverse != op.Invalid && g.Type(g.Arg(v, 0)).IsFloat() {
		return l.compareInLibrary(v)
	}
	name := l.routine(code, g.KeyTypes(v))
	if name == "" || g.Type(v) == prim.Void {
		return 0
	}
	return l.library.Library(name, g.Type(v), extensionOf(code), g.Args(v)...)
}

// clearCache calls the target's routine, or else that of the compiler's runtime library.
func (l *Legalizer) clearCache(v dag.Value) {
	name := cmp.Or(l.routine(op.ClearCache, l.g.KeyTypes(v)), "__clear_cache")
	l.library.Library(name, prim.Void, op.AnyBits, l.g.Arg(v, 0), l.g.Arg(v, 1), l.g.Int(l.m.Pointer, 0))
}

// compareInLibrary uses routines whose result is to zero as their first operand is to their second.
func (l *Legalizer) compareInLibrary(v dag.Value) dag.Value {
	g := l.g
	for _, code := range [...]op.Code{g.Code(v), g.Info(v).Inverse} {
		var test op.Code
		switch code {
		case op.Foeq:
			test = op.Eq
		case op.Fune, op.Funo:
			test = op.Ne
		case op.Folt:
			test = op.Slt
		case op.Fole:
			test = op.Sle
		case op.Fogt:
			test = op.Sgt
		case op.Foge:
			test = op.Sge
		}
		if name := l.routine(code, g.KeyTypes(v)); name != "" && test != op.Invalid {
			if code != g.Code(v) {
				test = g.Ops[test].Inverse
			}
			return l.compareInt(test, l.library.Library(name, prim.I32, op.AnyBits, g.Args(v)...), 0)
		}
	}
	return 0
}

// softFloat does an operation on floats that no register holds.
func (l *Legalizer) softFloat(v dag.Value) dag.Value {
	if with := l.callLibrary(v); with != 0 {
		return with
	}
	return l.expandMeaning(v)
}
