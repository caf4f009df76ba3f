package combiner

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// extendStride takes every second or fourth lane of a vector, when it is extended, as a field of a wider lane.
func (c *Combiner) extendStride(v dag.Value) bool {
	g := c.g
	code := g.Code(v)
	t := g.Type(v)
	isExtension := code == op.Zext || code == op.Sext
	if !isExtension || g.Code(g.Arg(v, 0)) != op.Shuffle || !c.hasOneUse(g.Arg(v, 0)) {
		return false
	}
	picked := g.Arg(v, 0)
	source, width := g.Arg(picked, 0), g.Type(picked).Width()
	stride := g.Type(source).Lanes() / t.Lanes()
	isStride := (stride == 2 || stride == 4) && stride*t.Lanes() == g.Type(source).Lanes()
	fitsLane := width%8 == 0 && stride*width <= min(64, 2*t.Width())
	if !isStride || !fitsLane {
		return false
	}
	c.mask = g.Mask(picked, c.mask[:0])
	first := c.mask[0]
	for i, at := range c.mask {
		if first < 0 || first >= stride || at != first+i*stride {
			return false
		}
	}
	wide := t.WithElem(prim.Int(stride * width))
	with := func(code op.Code, x dag.Value, n int) dag.Value { return g.Op(code, wide, x, g.Int(wide, int64(n))) }
	// A poison lane must not spoil its neighbours.
	lanes := g.Op(op.Bitcast, wide, g.Op(op.Freeze, g.Type(source), source))
	below := c.endianOffset(first*width, width, wide.Width())
	if code == op.Zext {
		return c.replace(v, g.Resize(with(op.And, with(op.Lshr, lanes, below), 1<<width-1), t, op.ZeroBits))
	}
	above := wide.Width() - width
	return c.replace(v, g.Resize(with(op.Ashr, with(op.Shl, lanes, above-below), above), t, op.SignBits))
}
