package combiner

// Demanded bits. A truncation, a mask or a shift needs only some bits of its operand.
// That need is passed down through values that nothing else uses, and masks and
// extensions that serve only the other bits go:
//
//	trunc i8 (add (and x, 255), y)   =>   trunc i8 (add x, y)

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
)

func (c *Combiner) demandBits(v dag.Value) bool {
	g := c.g
	if g.Code(v) != op.Truncstore {
		t := g.Type(v)
		if !t.IsInt() || t.Width() > 64 {
			return false
		}
		return c.replace(v, c.rebuiltForBits(v, known.Mask(t.Width()), c.native.depth))
	}
	value := g.Arg(v, 0)
	simpler := c.simplifyDemandedBits(value, known.Mask(g.Access(v).Type().Width()), c.native.depth)
	if simpler == value || !c.commit(v) {
		return false
	}
	g.SetArg(v, 0, simpler)
	return true
}

// simplifyDemandedBits returns v, or a simpler value that has the same bits where they are demanded.
func (c *Combiner) simplifyDemandedBits(v dag.Value, demanded uint64, depth int) dag.Value {
	g := c.g
	n := &g.Nodes[v]
	if depth <= 0 || n.Uses != 1 || n.Block == 0 || n.Type.Width() > 64 {
		return v
	}
	if operand := c.decidingOperand(v, demanded); operand != 0 {
		return c.simplifyDemandedBits(operand, demanded, depth-1)
	}
	if !c.inBlock(v) {
		return v
	}
	return c.rebuiltForBits(v, demanded, depth-1)
}

// decidingOperand returns an operand of v that has v's demanded bits, or zero.
func (c *Combiner) decidingOperand(v dag.Value, demanded uint64) dag.Value {
	g := c.g
	switch code := g.Code(v); code {
	case op.And, op.Add:
		k, isConstant := g.Uint(g.Arg(v, 1))
		masksNothing := code == op.And && demanded&^k == 0
		addsNothing := code == op.Add && upTo(demanded)&k == 0
		if isConstant && (masksNothing || addsNothing) {
			return g.Arg(v, 0)
		}
	case op.Or, op.Xor:
		for i := range 2 {
			switch other := g.Arg(v, 1-i); g.Code(other) {
			case op.Const, op.Shl, op.Lshr, op.And, op.Zext:
				if zeros, _ := known.Bits(g, other); demanded&^zeros == 0 {
					return g.Arg(v, i)
				}
			}
		}
	}
	return 0
}

// upTo returns the bits from which a carry can reach the demanded ones.
func upTo(demanded uint64) uint64 { return known.Mask(bits.Len64(demanded)) }

// rebuiltForBits drops v's flags when it changes an operand, since they speak of all bits.
func (c *Combiner) rebuiltForBits(v dag.Value, demanded uint64, depth int) dag.Value {
	g := c.g
	code, t := g.Code(v), g.Type(v)
	all := known.Mask(t.Width())
	var wanted [3]uint64 // of each operand; zero leaves it alone
	switch code {
	case op.And, op.Or, op.Xor:
		wanted[0], wanted[1] = demanded, demanded
		if k, ok := g.Uint(g.Arg(v, 1)); ok && code == op.And {
			wanted[0] &= k
		} else if ok && code == op.Or {
			wanted[0] &^= k
		}
	case op.Add, op.Sub, op.Mul:
		wanted[0], wanted[1] = upTo(demanded), upTo(demanded)
	case op.Select:
		wanted[1], wanted[2] = demanded, demanded
	case op.Trunc:
		wanted[0] = demanded
	case op.Zext, op.Sext, op.Anyext:
		if demanded&^known.Mask(g.Type(g.Arg(v, 0)).Width()) != 0 || t.IsVector() {
			return v
		}
		code, wanted[0] = op.Anyext, demanded
	case op.Shl, op.Lshr, op.Ashr:
		places, ok := c.shiftOf(v)
		switch {
		case !ok:
			return v
		case code == op.Shl:
			wanted[0] = demanded >> places
		case code == op.Lshr || demanded&^(all>>places) == 0:
			code, wanted[0] = op.Lshr, demanded<<places&all
		default:
			wanted[0] = demanded<<places&all | (all ^ all>>1)
		}
	default:
		return v
	}
	var room [3]dag.Value
	args := append(room[:0], g.Args(v)...)
	changed := code != g.Code(v)
	for i, a := range args {
		if wanted[i] != 0 && wanted[i] != known.Mask(g.Type(a).Width()) {
			args[i] = c.simplifyDemandedBits(a, wanted[i], depth)
			changed = changed || args[i] != a
		}
	}
	if !changed {
		return v
	}
	return g.Op(code, t, args...)
}
