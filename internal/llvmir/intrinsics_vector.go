package llvmir

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

var vectorIntrinsics = []intrinsic{
	{"vector.reverse", "VV", 0, reverse}, {"vector.splice", "VVVk", 0, splice},
	{"vector.splice.left", "VVVk", 0, splice}, {"vector.splice.right", "VVVk", 0, splice},
	{"vector.extract", "V.k", 0, extractLanes}, {"vector.insert", "VV.k", 0, insertLanes},
	{"vector.interleave2", ".VV", 0, interleave}, {"vector.deinterleave2", ".V", 0, deinterleave},
	{"vector.compress", "VVmV", 0, compress},
	{"stepvector", "I", 0, steps}, {"get.active.lane.mask", "Inn", 0, activeLanes},
	{"cttz.elts", "nIk", 0, firstSetLane}, {"vector.extract.last.active", "eVme", 0, lastActive},

	{"vector.reduce.add", "eI", op.Add, reduce}, {"vector.reduce.mul", "eI", op.Mul, reduce},
	{"vector.reduce.and", "eI", op.And, reduce}, {"vector.reduce.or", "eI", op.Or, reduce},
	{"vector.reduce.xor", "eI", op.Xor, reduce},
	{"vector.reduce.smin", "eI", op.Smin, reduce}, {"vector.reduce.smax", "eI", op.Smax, reduce},
	{"vector.reduce.umin", "eI", op.Umin, reduce}, {"vector.reduce.umax", "eI", op.Umax, reduce},
	{"vector.reduce.fmin", "eF", op.Minnum, reduce}, {"vector.reduce.fmax", "eF", op.Maxnum, reduce},
	{"vector.reduce.fminimum", "eF", op.Minimum, reduce}, {"vector.reduce.fmaximum", "eF", op.Maximum, reduce},
	{"vector.reduce.fadd", "eeF", op.Fadd, accumulate}, {"vector.reduce.fmul", "eeF", op.Fmul, accumulate},
	{"vector.reduce.v2.fadd", "eeF", op.Fadd, accumulate}, {"vector.reduce.v2.fmul", "eeF", op.Fmul, accumulate},
}

// shuffle takes lane index(i) of a and b for each of the lanes. Without b, the second operand is poison.
func (p *parser) shuffle(a, b dag.Value, lanes int, index func(i int) int) dag.Value {
	if b == 0 {
		b = p.g.Poison(p.g.Type(a))
	}
	p.mask = p.mask[:0]
	for i := range lanes {
		p.mask = append(p.mask, index(i))
	}
	return p.g.Shuffle(a, b, p.mask)
}

func (p *parser) lanesFrom(v dag.Value, first, lanes int) dag.Value {
	return p.shuffle(v, 0, lanes, func(i int) int { return first + i })
}

func reduce(p *parser, c *callSite) dag.Value {
	v := p.arg(len(p.arguments) - 1)
	return p.g.Reduce(c.intrinsic.code, graphFlags(c.flags), v)
}

// accumulate adds or multiplies lane after lane, unless the call allows any order.
func accumulate(p *parser, c *callSite) dag.Value {
	code := c.intrinsic.code
	t := c.result.prim()
	flags := graphFlags(c.flags)
	result := p.arg(0)
	if c.flags&prim.Reassociate != 0 {
		return p.g.Make(code, t, flags, 0, result, reduce(p, c))
	}
	for i := range p.g.Type(p.arg(1)).Lanes() {
		result = p.g.Make(code, t, flags, 0, result, p.extract(p.arg(1), i))
	}
	return result
}

func reverse(p *parser, c *callSite) dag.Value {
	lanes := c.result.prim().Lanes()
	return p.shuffle(p.arg(0), 0, lanes, func(i int) int { return lanes - 1 - i })
}

func splice(p *parser, c *callSite) dag.Value {
	lanes := int64(c.result.prim().Lanes())
	first, _ := p.g.Sint(p.arg(2))
	if c.intrinsic.name == "vector.splice.right" {
		first = lanes - first
	} else if first < 0 {
		first += lanes
	}
	if first < 0 || first > lanes {
		p.badIntrinsic(c)
	}
	return p.shuffle(p.arg(0), p.arg(1), int(lanes), func(i int) int { return int(first) + i })
}

// checkInside fails unless the vector part fits into whole from the lane first on.
func (p *parser) checkInside(c *callSite, whole, part irType, first uint64) {
	if !whole.isVector() || !part.isVector() || whole.elem() != part.elem() ||
		first > maxLanes || int(first)+part.prim().Lanes() > whole.prim().Lanes() {
		p.badIntrinsic(c)
	}
}

func extractLanes(p *parser, c *callSite) dag.Value {
	p.checkInside(c, p.arguments[0].typ, c.result, p.constantArg(1))
	return p.lanesFrom(p.arg(0), int(p.constantArg(1)), c.result.prim().Lanes())
}

func insertLanes(p *parser, c *callSite) dag.Value {
	p.checkInside(c, c.result, p.arguments[1].typ, p.constantArg(2))
	lanes := c.result.prim().Lanes()
	first := int(p.constantArg(2))
	count := p.g.Type(p.arg(1)).Lanes()
	wide := p.shuffle(p.arg(1), 0, lanes, func(i int) int { return min(i, count) })
	return p.shuffle(p.arg(0), wide, lanes, func(i int) int {
		if i >= first && i < first+count {
			return lanes + i - first
		}
		return i
	})
}

func interleave(p *parser, c *callSite) dag.Value {
	half := p.g.Type(p.arg(0)).Lanes()
	if c.result != p.arguments[0].typ.vector(2*half) {
		p.badIntrinsic(c)
	}
	return p.shuffle(p.arg(0), p.arg(1), 2*half, func(i int) int { return i%2*half + i/2 })
}

func deinterleave(p *parser, c *callSite) dag.Value {
	lanes := p.g.Type(p.arg(0)).Lanes()
	if half := p.arguments[0].typ.vector(lanes / 2); lanes%2 != 0 || !p.isPair(c.result, half, half) {
		p.badIntrinsic(c)
	}
	return p.pair(p.shuffle(p.arg(0), 0, lanes/2, func(i int) int { return 2 * i }),
		p.shuffle(p.arg(0), 0, lanes/2, func(i int) int { return 2*i + 1 }))
}

// compress stores the chosen lanes over the start of the vector that supplies the rest.
func compress(p *parser, c *callSite) dag.Value {
	g, t := p.g, c.result.prim()
	held := t.WithElem(prim.Int(8 * t.Elem().Bytes()))
	if t.IsFloat() {
		held = t
	}
	align := min(held.Elem().Bytes()&-held.Elem().Bytes(), g.Module.Pointer.Bytes())
	access := dag.NewAccess(held, align)
	slot := g.NewSlot(module.Slot{Size: int64(held.Bytes()), Align: align})
	g.Store(access, g.Op(op.Zext, held, p.arg(2)), slot)
	g.Make(op.CompressStore, prim.Void, 0, uint64(access), g.Op(op.Zext, held, p.arg(0)), slot, p.arg(1))
	return g.Op(op.Trunc, t, g.Load(access, slot))
}

func (p *parser) laneNumbers(t prim.Type) dag.Value {
	return p.byLane(irType(t), func(i int) dag.Value { return p.g.Int(t.Elem(), int64(i)) })
}

func steps(p *parser, c *callSite) dag.Value { return p.laneNumbers(c.result.prim()) }

// activeLanes sets lane i where base + i < limit, without wrapping.
func activeLanes(p *parser, c *callSite) dag.Value {
	g := p.g
	if c.result.elem() != boolType || p.arguments[0].typ != p.arguments[1].typ {
		p.badIntrinsic(c)
	}
	left := p.binaryOp(op.UsubSat, p.arg(1), p.arg(0))
	if g.Type(left).Width() < 16 { // too narrow to number the lanes
		left = g.Op(op.Zext, prim.I16, left)
	}
	t := c.result.prim().WithElem(g.Type(left))
	return p.test(op.Ult, p.laneNumbers(t), g.Op(op.Splat, t, left))
}

// clearLanes counts the lanes of a mask that are clear at its start or end. The count has at least 32 bits.
func (p *parser) clearLanes(mask dag.Value, atStart bool) dag.Value {
	g, code := p.g, op.Ctlz
	if atStart != g.Module.BigEndian {
		code = op.Cttz
	}
	t := prim.Int(g.Type(mask).Lanes())
	return g.Op(op.Zext, max(t, prim.I32), g.Op(code, t, g.Op(op.Bitcast, t, mask)))
}

func firstSetLane(p *parser, c *callSite) dag.Value {
	set := p.arg(0)
	if t := p.g.Type(set); t.Width() > 1 {
		set = p.test(op.Ne, set, p.g.Int(t, 0))
	}
	return p.g.Resize(p.clearLanes(set, true), c.result.prim(), op.ZeroBits)
}

func lastActive(p *parser, _ *callSite) dag.Value {
	g := p.g
	last := g.Int(prim.I32, int64(g.Type(p.arg(0)).Lanes()-1))
	after := p.freeze(g.Resize(p.clearLanes(p.arg(1), false), prim.I32, op.ZeroBits))
	lane := g.Op(op.Extract, g.Type(p.arg(2)), p.arg(0), p.binaryOp(op.UsubSat, last, after))
	return p.pick(p.test(op.Ule, after, last), lane, p.arg(2))
}
