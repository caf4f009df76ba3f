package combiner

// Load combining. An integer that is put together from loads of neighbouring bytes becomes one
// load, with a byte swap if their order is not the machine's. On a little-endian machine:
//
//	or (zextload i8 p), (shl (zextload i8 (add p, 1)), 8)   =>   zext (load i16 p)
//
// Each byte of the integer is followed back to its provider: a byte of a load, or zero.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// provider says where a byte of an integer comes from. The zero provider stands for "unknown".
type provider struct {
	load   dag.Value
	offset int8 // in the load's memory
	zero   bool
}

// providers lists the bytes of an integer from the lowest on.
type providers [8]provider

var zeroByte = provider{zero: true}

func (c *Combiner) joinLoads(v dag.Value) bool {
	g := c.g
	t := g.Type(v)
	if g.Code(v) != op.Or || t.IsVector() {
		return false
	}
	all := c.providersOf(v, c.native.depth)
	bytes, low := all[:min(t.Bytes(), len(all))], 0
	for len(bytes) > 0 && bytes[0].zero {
		bytes, low = bytes[1:], low+1
	}
	for len(bytes) > 0 && bytes[len(bytes)-1].zero {
		bytes = bytes[:len(bytes)-1]
	}
	isUnknown := func(p provider) bool { return p.load == 0 }
	if len(bytes) < 2 || slices.ContainsFunc(bytes, isUnknown) || !c.canLoad(prim.Int(8*len(bytes))) {
		return false
	}
	value := c.loadBytes(bytes)
	if value == 0 {
		return false
	}
	g.Before(v)
	value = g.Op(op.Zext, t, value)
	if low > 0 {
		value = g.Op(op.Shl, t, value, g.Int(t, int64(8*low)))
	}
	return c.replace(v, value)
}

// loadBytes builds the integer that has the bytes, or returns zero.
func (c *Combiner) loadBytes(bytes []provider) dag.Value {
	g, size := c.g, len(bytes)
	var places [len(providers{})]alias.Location
	for i, p := range bytes {
		places[i] = alias.Of(g, p.load)
	}
	offsetOf := func(i int) int32 { return places[i].Offset + int32(bytes[i].offset) }
	lowest := 0
	if offsetOf(size-1) < offsetOf(0) {
		lowest = size - 1
	}
	whole := alias.Location{Origin: places[0].Origin, Offset: offsetOf(lowest), Size: int32(size)}
	memory := prim.Int(8 * size)
	access := g.Access(bytes[lowest].load).Part(memory, int64(bytes[lowest].offset))
	for i, p := range bytes {
		if places[i].Origin != whole.Origin || int(offsetOf(i)-whole.Offset) != max(i-lowest, lowest-i) {
			return 0
		}
		access = c.mergedAccess(access, &whole, p.load, &places[i])
	}
	swap := (lowest != 0) != g.Module.BigEndian
	if !c.ctx.IsFast(access) || swap && !c.canSwap(memory) {
		return 0
	}
	last := c.lastUnclobberedLoad(bytes, &whole)
	if last == 0 {
		return 0
	}
	cursor := g.Cursor()
	g.Before(last)
	value := g.Load(access, alias.Offset(g, alias.AddressOf(g, bytes[lowest].load), int64(bytes[lowest].offset)))
	g.Before(cursor)
	if swap {
		value = g.Op(op.Bswap, memory, value)
	}
	return value
}

func (c *Combiner) canSwap(memory prim.Type) bool {
	m := c.ctx.Machine
	return slices.ContainsFunc(m.LegalTypes, func(t prim.Type) bool {
		return (t == memory || t.Wider(memory)) && m.Selects(op.Bswap, t, prim.Void)
	})
}

// lastUnclobberedLoad returns the last of the loads, if all are shortly before the
// cursor and nothing between them may write to their memory. Otherwise it returns zero.
func (c *Combiner) lastUnclobberedLoad(bytes []provider, whole *alias.Location) (last dag.Value) {
	g, missing := c.g, len(bytes)
	v := g.Cursor()
	for range c.native.window {
		v = g.Nodes[v].Prev
		if g.IsHead(v) {
			break
		}
		if last != 0 && g.Essential(v) {
			if !c.isPlain(v) {
				break
			}
			if written := alias.Of(g, v); written.MayOverlap(whole) {
				break
			}
		}
		for _, p := range bytes {
			if p.load != v {
				continue
			}
			if last == 0 {
				last = v
			}
			missing--
			if missing == 0 {
				return last
			}
		}
	}
	return 0
}

// providersOf looks only through nodes that go when v goes.
func (c *Combiner) providersOf(v dag.Value, depth int) (bytes providers) {
	g := c.g
	t := g.Type(v)
	size := t.Bytes()
	if depth == 0 || !isBytes(t) || size > len(bytes) {
		return bytes
	}
	operand := func(i int) providers {
		if a := g.Arg(v, i); c.hasOneUse(a) {
			return c.providersOf(a, depth-1)
		}
		return providers{}
	}
	switch code := g.Code(v); code {
	case op.Load, op.Zextload, op.Sextload, op.Anyextload:
		if memory := g.Access(v).Type(); c.isPlain(v) && isBytes(memory) {
			for i := range memory.Bytes() {
				bytes[i] = provider{load: v, offset: int8(c.endianOffset(i, 1, memory.Bytes()))}
			}
			if code == op.Zextload {
				setZero(bytes[memory.Bytes():size])
			}
		}
	case op.Zext, op.Sext, op.Anyext, op.Trunc:
		bytes = operand(0)
		clear(bytes[size:])
		from := g.Type(g.Arg(v, 0)).Bytes()
		if code == op.Zext {
			setZero(bytes[from:size])
		}
	case op.Bswap:
		bytes = operand(0)
		slices.Reverse(bytes[:size])
	case op.Shl, op.Lshr:
		if places, ok := c.shiftOf(v); ok && places%8 == 0 {
			from := operand(0)
			setZero(bytes[:size])
			if code == op.Shl {
				copy(bytes[places/8:size], from[:])
			} else {
				copy(bytes[:], from[places/8:size])
			}
		}
	case op.And:
		if mask, ok := g.Uint(g.Arg(v, 1)); ok {
			bytes = masked(operand(0), mask, size)
		}
	case op.Or:
		bytes = operand(1)
		if bytes != (providers{}) {
			bytes = overlaid(bytes, operand(0))
		}
	}
	return bytes
}

func setZero(bytes []provider) {
	for i := range bytes {
		bytes[i] = zeroByte
	}
}

func masked(bytes providers, mask uint64, size int) providers {
	for i := range size {
		switch uint8(mask >> (8 * i)) {
		case 0:
			bytes[i] = zeroByte
		case 0xff:
		default:
			bytes[i] = provider{}
		}
	}
	return bytes
}

func overlaid(a, b providers) providers {
	for i := range a {
		if a[i].zero {
			a[i] = b[i]
		} else if !b[i].zero {
			a[i] = provider{}
		}
	}
	return a
}
