package combiner

// C computes with bytes in 32 bits, where 16 are mostly enough and take half the registers. A tree of operations on
// short values is built anew in those, if that gives all the bits that are wanted of it:
//
//	trunc v16i8 (lshr v16i32 (mul (zext a), (splat t)), 8)   =>   trunc (lshr v16i16 (mul (zext a), (splat (trunc t))), 8)
//
// Sums and products keep their low bits right. Shifts to the right lose some, and comparisons need the whole
// value, unless it lies in a range that the narrow lanes hold.

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

const (
	wideLane   = prim.I32
	narrowLane = prim.I16
	narrowBits = 16
)

// interval holds the signed values of wide lanes.
type interval struct{ least, greatest int64 }

var anyValue = interval{math.MinInt32, math.MaxInt32}

// spanning returns the interval of the values, or all if one has wrapped round.
func spanning(values ...int64) interval {
	r := interval{slices.Min(values), slices.Max(values)}
	if r.least < anyValue.least || r.greatest > anyValue.greatest {
		return anyValue
	}
	return r
}

// narrowed is a wide value as it is computed in narrow lanes. The zero one is a failure.
type narrowed struct {
	value dag.Value
	right int // how many of its low bits are those of the wide value
	interval
}

func (n narrowed) isSigned() bool {
	return n.right == narrowBits && n.least >= math.MinInt16 && n.greatest <= math.MaxInt16
}

func (n narrowed) isUnsigned() bool {
	return n.right == narrowBits && n.least >= 0 && n.greatest <= math.MaxUint16
}

func (c *Combiner) narrowLanes(v dag.Value) bool {
	g := c.g
	t, tree := g.Type(v), v
	if !t.IsVector() {
		return false
	}
	if g.Code(v) == op.Trunc {
		tree = g.Arg(v, 0)
	}
	isOwned := tree == v || c.hasOneUse(tree) && c.inBlock(tree)
	if g.Type(tree).Elem() != wideLane || !isOwned || !c.multipliesNarrowLanes() {
		return false
	}
	switch n := c.narrowOperation(tree, c.native.depth); {
	case tree != v && n.right >= t.Width():
		return c.replace(v, g.Resize(n.value, t, op.AnyBits))
	case tree == v && n.isUnsigned():
		return c.replace(v, g.Op(op.Zext, t, n.value))
	case tree == v && n.isSigned():
		return c.replace(v, g.Op(op.Sext, t, n.value))
	}
	return false
}

func (c *Combiner) multipliesNarrowLanes() bool {
	m := c.ctx.Machine
	return slices.ContainsFunc(m.LegalTypes, func(t prim.Type) bool {
		return t.IsVector() && t.Elem() == narrowLane && m.Selects(op.Mul, t, prim.Void)
	})
}

// narrowOperand takes what costs nothing more in narrow lanes, and operations that nothing else uses.
func (c *Combiner) narrowOperand(v dag.Value, depth int) narrowed {
	g := c.g
	t := g.Type(v).WithElem(narrowLane)
	switch code := g.Code(v); code {
	case op.Const:
		if n, ok := g.Sint(v); ok {
			return narrowed{g.Int(t, n), narrowBits, interval{n, n}}
		}
	case op.Zext, op.Sext:
		short := g.Arg(v, 0)
		if width := g.Type(short).Width(); width <= narrowBits {
			values := interval{0, 1<<width - 1}
			if code == op.Sext {
				values = interval{-1 << (width - 1), 1<<(width-1) - 1}
			}
			return narrowed{g.Op(code, t, short), narrowBits, values}
		}
	case op.Splat:
		// It stays outside a loop that it was outside of.
		cursor := g.Cursor()
		g.Before(v)
		splat := g.Op(op.Splat, t, g.Op(op.Trunc, narrowLane, g.Arg(v, 0)))
		g.Before(cursor)
		zeros, _ := known.Bits(g, g.Arg(v, 0))
		return narrowed{splat, narrowBits, spanning(0, int64(uint32(^zeros)))}
	default:
		if depth > 0 && c.hasOneUse(v) && c.inBlock(v) {
			return c.narrowOperation(v, depth-1)
		}
	}
	return narrowed{}
}

func (c *Combiner) narrowOperation(v dag.Value, depth int) narrowed {
	g := c.g
	code := g.Code(v)
	switch code {
	case op.Shl, op.Lshr, op.Ashr:
		if n, ok := g.Uint(g.Arg(v, 1)); ok && n < narrowBits {
			return c.narrowShift(code, c.narrowOperand(g.Arg(v, 0), depth), int(n))
		}
	case op.Abs:
		if a := c.narrowOperand(g.Arg(v, 0), depth); a.isSigned() {
			return narrowed{g.Op(code, g.Type(a.value), a.value), narrowBits, interval{0, max(-a.least, a.greatest)}}
		}
	case op.Add, op.Sub, op.Mul, op.And, op.Or, op.Xor, op.Smin, op.Smax, op.Umin, op.Umax:
		if a := c.narrowOperand(g.Arg(v, 0), depth); a.right > 0 {
			if b := c.narrowOperand(g.Arg(v, 1), depth); b.right > 0 {
				return c.narrowBinary(code, a, b)
			}
		}
	}
	return narrowed{}
}

func (c *Combiner) narrowShift(code op.Code, a narrowed, n int) narrowed {
	if a.right <= 0 {
		return narrowed{}
	}
	right, values := a.right, interval{a.least >> n, a.greatest >> n}
	if code == op.Lshr && a.least < 0 {
		values = anyValue
	}
	switch {
	case code == op.Shl:
		values = spanning(a.least<<n, a.greatest<<n)
	case a.isUnsigned():
		code = op.Lshr
	case a.isSigned():
		code = op.Ashr
	default:
		code, right = op.Lshr, right-n
	}
	t := c.g.Type(a.value)
	return narrowed{c.g.Op(code, t, a.value, c.g.Int(t, int64(n))), right, values}
}

func (c *Combiner) narrowBinary(code op.Code, a, b narrowed) narrowed {
	values := anyValue
	arePositive := a.least >= 0 && b.least >= 0
	switch code {
	case op.Add:
		values = spanning(a.least+b.least, a.greatest+b.greatest)
	case op.Sub:
		values = spanning(a.least-b.greatest, a.greatest-b.least)
	case op.Mul:
		values = spanning(a.least*b.least, a.least*b.greatest, a.greatest*b.least, a.greatest*b.greatest)
	case op.And:
		if b.least >= 0 {
			values = interval{0, b.greatest}
		}
	case op.Or, op.Xor:
		if arePositive {
			values = spanning(0, a.greatest+b.greatest)
		}
	default:
		isSigned := code == op.Smin || code == op.Smax
		if !a.isSigned() || !b.isSigned() || !isSigned && !arePositive {
			return narrowed{}
		}
		values = interval{max(a.least, b.least), max(a.greatest, b.greatest)}
		if code == op.Smin || code == op.Umin {
			values = interval{min(a.least, b.least), min(a.greatest, b.greatest)}
		}
	}
	return narrowed{c.g.Op(code, c.g.Type(a.value), a.value, b.value), min(a.right, b.right), values}
}
