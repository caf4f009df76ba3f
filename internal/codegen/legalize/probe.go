package legalize

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// probeStack builds what takes the place of a set_stack that must not step over a guard page:
// it moves the stack pointer down in steps, and reads the stack before the first and after each.
func (l *Legalizer) probeStack(v dag.Value) {
	g := l.g
	t := l.m.Pointer
	align := int64(max(l.m.Frame.Align, 1))
	end := g.Arg(v, 0)
	longest := max(int64(g.Nodes[v].Aux)/align, 1) * align
	touch := func(address dag.Value) { g.Load(dag.NewAccess(t, t.Bytes())|dag.Volatile, address) }
	start := g.Op(op.GetStack, t)
	touch(start)
	lp := l.beginLoop()
	at := l.carried(start)
	// The distance stays right where a huge size has made the end wrap around.
	next := l.binary(op.Sub, at, l.binaryInt(op.Umin, l.binary(op.Sub, at, end), longest))
	g.Op(op.SetStack, prim.Void, next)
	touch(next)
	g.SetArg(at, 1, next)
	l.endLoop(lp, l.compare(op.Eq, next, end))
}
