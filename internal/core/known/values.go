package known

// Facts about whole values. Like those about bits, all but NotPoison say nothing of a lane that is poison.

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Nonzero reports whether no lane of v can be zero.
func Nonzero(g *dag.Graph, v dag.Value) bool { return holds(g, v, maxDepth, nonzero) }

// PowerOfTwo reports whether each lane of v has exactly one bit set.
func PowerOfTwo(g *dag.Graph, v dag.Value) bool { return holds(g, v, maxDepth, powerOfTwo) }

// NotNaN reports whether no lane of v can be a NaN.
func NotNaN(g *dag.Graph, v dag.Value) bool { return holds(g, v, maxDepth, notNaN) }

// A property tells of a node by its own operation.
type property func(g *dag.Graph, v dag.Value, depth int) bool

// holds reports whether v has a property by itself, or because all values among which its lanes are chosen do.
func holds(g *dag.Graph, v dag.Value, depth int, p property) bool {
	if depth < 0 {
		return false
	}
	if g.Code(v) == op.Poison || p(g, v, depth-1) {
		return true
	}
	from := sources(g, v)
	if g.Code(v) == op.Const && g.Type(v).IsVector() {
		from = g.Args(v)
	}
	for _, a := range from {
		if !holds(g, a, depth-1, p) {
			return false
		}
	}
	return len(from) > 0
}

func nonzero(g *dag.Graph, v dag.Value, depth int) bool {
	arg := func(i int) bool { return holds(g, g.Arg(v, i), depth, nonzero) }
	switch n := &g.Nodes[v]; {
	case n.Op == op.Or, n.Op == op.Umax, n.Op == op.Add && n.Flags&prim.NUW != 0:
		return arg(1) || arg(0)
	case n.Op == op.Zext, n.Op == op.Sext, n.Op == op.Rotl, n.Op == op.Rotr, n.Op == op.Bswap, keepsSetBits(n):
		return arg(0)
	}
	return powerOfTwo(g, v, depth) || find(g, v, min(depth, 1)).ones != 0
}

// keepsSetBits reports whether n is a shift that loses no ones.
func keepsSetBits(n *dag.Node) bool {
	return n.Op == op.Shl && n.Flags&prim.NUW != 0 || n.Op == op.Lshr && n.Flags&prim.Exact != 0
}

func powerOfTwo(g *dag.Graph, v dag.Value, depth int) bool {
	switch n := &g.Nodes[v]; {
	case n.Op == op.Const:
		number, ok := g.Uint(v)
		return ok && bits.OnesCount64(number) == 1
	case n.Op == op.Shl && g.IsInt(g.Arg(v, 0), 1):
		return true
	case n.Op == op.Zext, n.Op == op.Rotl, n.Op == op.Rotr, keepsSetBits(n):
		return holds(g, g.Arg(v, 0), depth, powerOfTwo)
	}
	return false
}

func notNaN(g *dag.Graph, v dag.Value, depth int) bool {
	switch n := &g.Nodes[v]; n.Op {
	case op.Const:
		return g.IsUniform(v) && prim.Foeq.Of(g.Lane(v, 0), g.Lane(v, 0)).True()
	case op.Sitofp, op.Uitofp:
		return true
	case op.Fneg, op.Fabs, op.Fpext, op.Fptrunc, op.Floor, op.Ceil, op.Ftrunc:
		return n.Flags&prim.NoNaNs != 0 || holds(g, g.Arg(v, 0), depth, notNaN)
	default:
		return n.Flags&prim.NoNaNs != 0
	}
}

// NotPoison reports whether no lane of v can be poison. It may be undef.
func NotPoison(g *dag.Graph, v dag.Value) bool { return notPoison(g, v, maxDepth) }

func notPoison(g *dag.Graph, v dag.Value, depth int) bool {
	switch n := &g.Nodes[v]; n.Op {
	case op.Freeze, op.Undef, op.Slot, op.Symbol, op.GotSymbol:
		return true
	case op.Const:
	case op.Add, op.Sub, op.Mul, op.And, op.Or, op.Xor, op.Zext, op.Sext, op.Trunc, op.Bitcast, op.Select, op.Splat, op.Concat:
		if n.Flags != 0 || depth <= 0 {
			return false
		}
	default:
		return false
	}
	for _, a := range g.Args(v) {
		if !notPoison(g, a, depth-1) {
			return false
		}
	}
	return true
}
