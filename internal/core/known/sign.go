package known

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

// SignBits returns a lower bound, of at least one, on how many top bits of v's elements are equal.
func SignBits(g *dag.Graph, v dag.Value) int { return signBits(g, v, maxDepth) }

func signBits(g *dag.Graph, v dag.Value, depth int) int {
	t := g.Type(v)
	width := t.Width()
	if !t.IsInt() || width > 64 {
		return 1
	}
	switch g.Code(v) {
	case op.Sextload:
		return width - g.Access(v).Type().Width() + 1
	case op.Const:
		if g.NumArgs(v) > 0 {
			return fewestSignBits(g, g.Args(v), 0)
		}
	}
	if depth > 0 {
		if n := signBitsOfOperation(g, v, width, depth-1); n > 1 {
			return min(n, width)
		}
	}
	f := find(g, v, min(depth, 2))
	return max(1, bits.LeadingZeros64(^(f.zeros << (64 - width))), bits.LeadingZeros64(^(f.ones << (64 - width))))
}

func fewestSignBits(g *dag.Graph, values []dag.Value, depth int) int {
	fewest := 0
	for _, v := range values {
		if g.Code(v) == op.Poison {
			continue
		}
		if n := signBits(g, v, depth); fewest == 0 || n < fewest {
			fewest = n
		}
		if fewest == 1 {
			break
		}
	}
	return max(fewest, 1)
}

func signBitsOfOperation(g *dag.Graph, v dag.Value, width, depth int) int {
	arg := func(i int) int { return signBits(g, g.Arg(v, i), depth) }
	switch code := g.Code(v); code {
	case op.Sext, op.Trunc:
		return arg(0) + width - g.Type(g.Arg(v, 0)).Width()
	case op.Ashr:
		amount, ok := g.Uint(g.Arg(v, 1))
		if !ok {
			return arg(0)
		}
		return arg(0) + int(min(amount, 64))
	case op.Shl:
		if amount, ok := g.Uint(g.Arg(v, 1)); ok {
			return arg(0) - int(min(amount, 64))
		}
	case op.And:
		n := fewestSignBits(g, g.Args(v), depth)
		return max(n, bits.LeadingZeros64(^(find(g, g.Arg(v, 1), 0).zeros << (64 - width))))
	case op.Or, op.Xor:
		return fewestSignBits(g, g.Args(v), depth)
	case op.Add, op.Sub:
		return fewestSignBits(g, g.Args(v), depth) - 1
	case op.Mul:
		if n := arg(0); n > 1 {
			return n + arg(1) - width - 1
		}
	case op.Srem:
		return arg(0)
	case op.Bitcast:
		// Lanes of all ones or all zeros stay so when they are cut up.
		if from := g.Type(g.Arg(v, 0)).Width(); from%width == 0 && arg(0) == from {
			return width
		}
	case op.Phi:
		return fewestSignBits(g, phiSources(g, v), min(depth, 1))
	case op.MaskEq, op.MaskNe, op.MaskUlt, op.MaskUle, op.MaskUgt, op.MaskUge, op.MaskSlt, op.MaskSle, op.MaskSgt, op.MaskSge,
		op.MaskFoeq, op.MaskFone, op.MaskFord, op.MaskFuno, op.MaskFueq, op.MaskFune,
		op.MaskFolt, op.MaskFole, op.MaskFogt, op.MaskFoge, op.MaskFult, op.MaskFule, op.MaskFugt, op.MaskFuge:
		return width
	default:
		return fewestSignBits(g, sources(g, v), depth)
	}
	return 1
}
