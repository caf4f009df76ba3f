// Package known finds the bits of a value that are the same on every run.
//
// An answer holds for every lane that is not poison. The search goes a few
// operands deep and keeps nothing, so a question costs a bounded time and no
// answer goes stale. Nothing is known of floats or of elements wider than 64 bits.
package known

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

const (
	maxDepth = 5
	// maxFanIn bounds the operands of a phi or a built vector that is looked into.
	maxFanIn = 4
)

// Bits returns the bits of v's elements that are sure to be zero, and those sure to be one.
func Bits(g *dag.Graph, v dag.Value) (zeros, ones uint64) {
	f := find(g, v, maxDepth)
	return f.zeros, f.ones
}

// Mask returns a number whose lowest n bits are set. All are, from 64 on.
func Mask(n int) uint64 { return 1<<uint(n) - 1 }

type facts struct{ zeros, ones uint64 }

func exactly(n uint64) facts { return facts{^n, n} }

// atMost describes the numbers up to limit.
func atMost(limit uint64) facts { return facts{zeros: ^Mask(bits.Len64(limit))} }

func (f facts) not() facts         { return facts{f.ones, f.zeros} }
func (f facts) meet(o facts) facts { return facts{f.zeros & o.zeros, f.ones & o.ones} }
func (f facts) trailingZeros() int { return bits.TrailingZeros64(^f.zeros) }

// largest returns the greatest number of the width that fits the facts.
func (f facts) largest(width int) uint64 { return ^f.zeros & Mask(width) }

func (f facts) zeroExtended(width int) facts { return facts{f.zeros | ^Mask(width), f.ones} }

func (f facts) signExtended(width int) facts {
	spare := uint(64-width) & 63
	return facts{uint64(int64(f.zeros<<spare) >> spare), uint64(int64(f.ones<<spare) >> spare)}
}

// sum knows a bit where both operands and the carry into it are known. A carry is
// known where the least and the greatest sum agree on it.
func sum(a, b facts, carry uint64) facts {
	least := a.ones + b.ones + carry
	greatest := ^a.zeros + ^b.zeros + carry
	carries := (least ^ a.ones ^ b.ones) | ^(greatest ^ a.zeros ^ b.zeros)
	sure := (a.zeros | a.ones) & (b.zeros | b.ones) & carries
	return facts{^least & sure, least & sure}
}

func find(g *dag.Graph, v dag.Value, depth int) facts {
	n := &g.Nodes[v]
	width := n.Type.Width()
	if !n.Type.IsInt() || width > 64 {
		return facts{}
	}
	var f facts
	switch {
	case n.Block == 0:
		f = ofFloating(g, v)
	case n.Op == op.Zextload:
		f = f.zeroExtended(g.Access(v).Type().Width())
	case depth > 0:
		f = ofOperation(g, v, width, depth-1)
	}
	return facts{f.zeros & Mask(width), f.ones & Mask(width)}
}

func ofFloating(g *dag.Graph, v dag.Value) facts {
	switch g.Code(v) {
	case op.Const:
		if n, ok := g.Uint(v); ok {
			return exactly(n)
		}
		return ofAll(g, g.Args(v), 0)
	case op.Slot:
		if id, offset := g.SlotOf(v); !g.Slots[id].Incoming {
			return aligned(g.Slots[id].Align, offset)
		}
	case op.Symbol, op.GotSymbol:
		id, offset := g.SymbolOf(v)
		return aligned(g.Symbol(id).Align, offset)
	}
	return facts{}
}

func aligned(align int, offset int64) facts {
	low := uint64(max(align, 1) - 1)
	return facts{^uint64(offset) & low, uint64(offset) & low}
}

// ofAll returns what the values have in common.
func ofAll(g *dag.Graph, values []dag.Value, depth int) facts {
	var f facts
	first := true
	for _, v := range values {
		if g.Code(v) == op.Poison {
			continue
		}
		next := find(g, v, depth)
		if first {
			f, first = next, false
		} else {
			f = f.meet(next)
		}
		if f == (facts{}) {
			break
		}
	}
	return f
}

// sources returns the operands among which each lane of v is chosen, or nil.
func sources(g *dag.Graph, v dag.Value) []dag.Value {
	switch g.Code(v) {
	case op.Select, op.Blend:
		return g.Args(v)[1:]
	case op.Smin, op.Smax, op.Umin, op.Umax, op.Insert, op.Concat:
		return g.Args(v)[:2]
	case op.Splat, op.Extract, op.Subvector, op.Widen:
		return g.Args(v)[:1]
	case op.Build:
		if g.NumArgs(v) <= maxFanIn {
			return g.Args(v)
		}
	case op.Shuffle:
		if !g.HasUndefLane(g.Arg(v, 2)) {
			return g.Args(v)[:2]
		}
	}
	return nil
}

// phiSources returns nil for a phi that is too wide, or that a pass is still filling in.
func phiSources(g *dag.Graph, phi dag.Value) []dag.Value {
	if n := g.NumArgs(phi); n > maxFanIn || n != len(g.Blocks[g.Nodes[phi].Block].Preds) {
		return nil
	}
	for _, a := range g.Args(phi) {
		if g.Code(a) == op.Poison {
			return nil
		}
	}
	return g.Args(phi)
}

// ofOperation may leave anything in the bits above the width.
func ofOperation(g *dag.Graph, v dag.Value, width, depth int) facts {
	arg := func(i int) facts { return find(g, g.Arg(v, i), depth) }
	switch code := g.Code(v); code {
	case op.And:
		a, b := arg(0), arg(1)
		return facts{a.zeros | b.zeros, a.ones & b.ones}
	case op.Or:
		a, b := arg(0), arg(1)
		return facts{a.zeros & b.zeros, a.ones | b.ones}
	case op.Xor, op.Add, op.Sub:
		a := arg(0)
		if a == (facts{}) {
			return a
		}
		b := arg(1)
		switch code {
		case op.Add:
			return sum(a, b, 0)
		case op.Sub:
			return sum(a, b.not(), 1)
		default:
			return facts{a.zeros&b.zeros | a.ones&b.ones, a.zeros&b.ones | a.ones&b.zeros}
		}
	case op.Mul:
		a, b := arg(0), arg(1)
		f := facts{zeros: Mask(a.trailingZeros() + b.trailingZeros())}
		if high, low := bits.Mul64(a.largest(width), b.largest(width)); high == 0 {
			f.zeros |= atMost(low).zeros
		}
		return f
	case op.Udiv:
		return atMost(arg(0).largest(width) / max(arg(1).ones, 1))
	case op.Urem:
		return atMost(min(arg(0).largest(width), arg(1).largest(width)-1))
	case op.Umin:
		return atMost(min(arg(0).largest(width), arg(1).largest(width)))
	case op.Shl, op.Lshr, op.Ashr:
		return shifted(code, arg(0), arg(1), width)
	case op.Ctpop, op.Ctlz, op.Cttz:
		return atMost(uint64(width))
	case op.CtlzNonzero, op.CttzNonzero:
		return atMost(uint64(width - 1))
	case op.Bswap:
		a := arg(0)
		return facts{bits.ReverseBytes64(a.zeros) >> (64 - width), bits.ReverseBytes64(a.ones) >> (64 - width)}
	case op.Trunc, op.Anyext:
		return arg(0)
	case op.Zext:
		return arg(0).zeroExtended(g.Type(g.Arg(v, 0)).Width())
	case op.Sext:
		return arg(0).signExtended(g.Type(g.Arg(v, 0)).Width())
	case op.Bitcast:
		return ofJoinedLanes(g, g.Arg(v, 0), width, depth)
	case op.Phi:
		return ofAll(g, phiSources(g, v), min(depth, 1))
	case op.Smax:
		a, b := arg(0), arg(1)
		f := a.meet(b)
		f.zeros |= (a.zeros | b.zeros) &^ Mask(width-1)
		return f
	}
	return ofAll(g, sources(g, v), depth)
}

// ofJoinedLanes describes lanes of the width that are made of a shuffle's, as a legalized extension is.
func ofJoinedLanes(g *dag.Graph, v dag.Value, width, depth int) (f facts) {
	narrow := g.Type(v).Width()
	if g.Code(v) != op.Shuffle || width%narrow != 0 || g.HasUndefLane(g.Arg(v, 2)) {
		return f
	}
	ratio := width / narrow
	count := g.Type(g.Arg(v, 0)).Lanes()
	from := [2]facts{find(g, g.Arg(v, 0), depth), find(g, g.Arg(v, 1), depth)}
	for piece := range ratio {
		own := facts{Mask(narrow), Mask(narrow)}
		for i := piece; i < g.Type(v).Lanes(); i += ratio {
			if index := g.MaskIndex(v, i); index >= 0 {
				own = own.meet(from[index/count])
			}
		}
		shift := piece * narrow
		if g.Module.BigEndian {
			shift = width - narrow - shift
		}
		f.zeros |= own.zeros << shift
		f.ones |= (own.ones &^ own.zeros) << shift
	}
	return f
}

func shifted(code op.Code, a, amount facts, width int) facts {
	least := amount.ones
	if least >= uint64(width) {
		return facts{}
	}
	switch code {
	case op.Shl:
		a = facts{a.zeros<<least | Mask(int(least)), a.ones << least}
	case op.Lshr:
		a = facts{a.zeros>>least | ^Mask(width-int(least)), a.ones >> least}
	default:
		a = a.signExtended(width)
		a = facts{uint64(int64(a.zeros) >> least), uint64(int64(a.ones) >> least)}
	}
	switch {
	case amount.largest(width) == least:
		return a
	case code == op.Shl:
		return facts{zeros: Mask(a.trailingZeros())}
	}
	// A longer shift keeps only the run of equal bits at the top.
	f := atMost(a.largest(width))
	if code == op.Ashr {
		f.ones = atMost(a.not().largest(width)).zeros
	}
	return f
}
