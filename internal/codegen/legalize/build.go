package legalize

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// binary builds an integer operation. It leaves out those that a zero decides, since the
// upper words of wide values are often zero and no combiner may follow.
func (l *Legalizer) binary(code op.Code, a, b dag.Value) dag.Value {
	g := l.g
	if l.isZero(a) && g.Ops[code].Is(op.Commutative) {
		a, b = b, a
	}
	switch code {
	case op.Add, op.Sub, op.Or, op.Xor:
		if l.isZero(b) {
			return a
		}
	case op.Shl, op.Lshr, op.Ashr:
		if l.isZero(a) || l.isZero(b) {
			return a
		}
	case op.And, op.Mul, op.Mulhu:
		if l.isZero(b) {
			return b
		}
	}
	return g.Op(code, g.Type(a), a, b)
}

func (l *Legalizer) isZero(v dag.Value) bool { return l.g.IsInt(v, 0) }

// binaryInt is binary with a number as the second operand.
func (l *Legalizer) binaryInt(code op.Code, a dag.Value, n int64) dag.Value {
	return l.binary(code, a, l.g.Int(l.g.Type(a), n))
}

func (l *Legalizer) shift(code op.Code, a dag.Value, places int) dag.Value {
	return l.binaryInt(code, a, int64(places))
}

func (l *Legalizer) negate(a dag.Value) dag.Value {
	return l.binary(op.Sub, l.g.Int(l.g.Type(a), 0), a)
}

// negateIf negates a if sign is all ones, and leaves it if that is zero.
func (l *Legalizer) negateIf(sign, a dag.Value) dag.Value {
	return l.binary(op.Sub, l.binary(op.Xor, a, sign), sign)
}

func (l *Legalizer) compare(code op.Code, a, b dag.Value) dag.Value {
	if code == op.Ult && l.isZero(b) {
		return l.g.Int(prim.I1, 0)
	}
	return l.g.Op(code, prim.I1, a, b)
}

func (l *Legalizer) compareInt(code op.Code, a dag.Value, n int64) dag.Value {
	return l.compare(code, a, l.g.Int(l.g.Type(a), n))
}

func (l *Legalizer) choose(condition, a, b dag.Value) dag.Value {
	switch {
	case a == b || l.g.IsInt(condition, 1):
		return a
	case l.isZero(condition):
		return b
	}
	return l.g.Op(op.Select, l.g.Type(a), condition, a, b)
}

// leadingZeros returns how many of v's top bits are known to be zero.
func (l *Legalizer) leadingZeros(v dag.Value) int {
	width := l.g.Type(v).Width()
	if !l.c.Optimize || width > 64 {
		return 0
	}
	zeros, _ := known.Bits(l.g, v)
	return bits.LeadingZeros64(^(zeros << (64 - width)))
}

// freezeIfUndef returns v, frozen if two uses could see different values.
func (l *Legalizer) freezeIfUndef(v dag.Value) dag.Value {
	const depth = 3
	if l.mayBeUndef(v, depth) {
		return l.g.Op(op.Freeze, l.g.Type(v), v)
	}
	return v
}

func (l *Legalizer) mayBeUndef(v dag.Value, depth int) bool {
	g := l.g
	info := g.Info(v)
	switch g.Code(v) {
	case op.Freeze, op.Incoming, op.Result, op.Symbol, op.GotSymbol, op.Slot, op.Poison:
		return false
	case op.Const:
		return !g.IsUniform(v)
	case op.Undef, op.Anyext:
		return true
	case op.Opaque:
		if !l.isBundle(v) {
			return false
		}
	default:
		if depth == 0 || info.Is(dag.Impure) || !info.Is(op.Lanewise) {
			// Without a combiner, nothing finds out that memory or a phi holds undef.
			return l.c.Optimize
		}
		depth--
	}
	for _, a := range g.Args(v) {
		if l.mayBeUndef(a, depth) {
			return true
		}
	}
	return false
}

// loop is a block that repeats in the place of the visited node.
type loop struct{ body, rest dag.BlockID }

// beginLoop leaves the cursor in the body of a new loop, which runs right before the visited node.
func (l *Legalizer) beginLoop() loop {
	g := l.g
	before, rest := g.Split()
	body := g.NewBlock(before)
	g.Op(op.Br, prim.Void)
	g.AddEdge(before, body)
	g.AtEnd(body)
	l.blocksChanged = true
	return loop{body, rest}
}

// carried returns a phi that starts as first. The caller sets its operand 1 to the next value.
func (l *Legalizer) carried(first dag.Value) dag.Value {
	return l.g.Op(op.Phi, l.g.Type(first), first, first)
}

// endLoop closes a loop that runs until done holds, and moves the cursor back to the visited node.
func (l *Legalizer) endLoop(lp loop, done dag.Value) {
	g := l.g
	g.Op(op.Brcond, prim.Void, done)
	g.AddEdge(lp.body, lp.rest)
	g.AddEdge(lp.body, lp.body)
	g.AtStart(lp.rest)
}

// temporary returns the address of new room in the frame for a t, and the access to all of it.
func (l *Legalizer) temporary(t prim.Type) (dag.Access, dag.Value) {
	align := min(1<<bits.Len(uint(t.Bytes()-1)), l.m.Frame.Align)
	return dag.NewAccess(t, align), l.g.NewSlot(module.Slot{Size: int64(t.Bytes()), Align: align})
}
