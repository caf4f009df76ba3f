package legalize

// Some machines shift only by certain amounts, of which 1 is one. With steps of 1 and 8,
//
//	shl x, 10    =>    shl (shl (shl x, 8), 1), 1
//
// and an amount that is no constant takes a loop, or the library's routine.

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

func isShift(code op.Code) bool { return code == op.Shl || code == op.Lshr || code == op.Ashr }

// isStep reports whether v is a shift by an amount that the machine has.
func (l *Legalizer) isStep(v dag.Value) bool {
	g := l.g
	if !isShift(g.Code(v)) || !l.m.ShiftsByOne(g.Code(v), g.Type(v)) {
		return false
	}
	n, ok := g.Uint(g.Arg(v, 1))
	return ok && n > 0 && uint64(l.longestStep(v, int(n))) == n
}

func (l *Legalizer) longestStep(v dag.Value, limit int) int {
	return l.m.LongestStep(l.m.Enabled, l.g.Code(v), l.g.Type(v), limit)
}

func (l *Legalizer) shiftInSteps(v dag.Value) dag.Value {
	g := l.g
	code, t := g.Code(v), g.Type(v)
	x, amount := g.Arg(v, 0), g.Arg(v, 1)
	n, isConstant := g.Uint(amount)
	if !isConstant {
		if with := l.callLibrary(v); with != 0 {
			return with
		}
		return l.shiftInLoop(code, x, g.Resize(amount, l.word, op.ZeroBits))
	}
	if n >= uint64(t.Width()) {
		return g.Poison(t)
	}
	for left := int(n); left > 0; {
		step := l.longestStep(v, left)
		x = l.shift(code, x, step)
		left -= step
	}
	return x
}

// shiftInLoop shifts by one bit in each round. The result is what enters the last round, so
// that an amount of zero needs no test of its own.
func (l *Legalizer) shiftInLoop(code op.Code, x, amount dag.Value) dag.Value {
	g := l.g
	// Any amount may be given, as long as the result is not used. The loop must still end soon.
	mask := int64(1)<<bits.Len(uint(g.Type(x).Width()-1)) - 1
	amount = l.binaryInt(op.And, g.Op(op.Freeze, l.word, amount), mask)

	lp := l.beginLoop()
	left := l.carried(amount)
	shifted := l.carried(x)
	g.SetArg(shifted, 1, l.shift(code, shifted, 1))
	nextLeft := l.binaryInt(op.Add, left, -1)
	g.SetArg(left, 1, nextLeft)
	l.endLoop(lp, l.compareInt(op.Eq, nextLeft, -1))
	return shifted
}
