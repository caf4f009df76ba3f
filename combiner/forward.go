package combiner

// Store-to-load forwarding and redundant load elimination. The walk remembers the block's latest
// loads and stores. A load that lies within one of them, with no store between that may overlap
// it, takes its value from there. On a little-endian machine:
//
//	store i32 x, p
//	load i8 (add p, 1)   =>   trunc (lshr x, 8)

import (
	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// maxConstantBytes bounds the constants that are taken apart.
const maxConstantBytes = 128

// memory is what is known of the visited block's accesses.
type memory struct {
	// isPartlySeen is set if the walk skips some of the block's effects. Then nothing is remembered.
	isPartlySeen bool
	// recent lists the plain accesses since the last effect that is not one. It lacks
	// loads that were built behind the walk, so it only tells what memory holds.
	recent []available
	// latest is the location of the node at.
	latest alias.Location
	at     dag.Value

	stores   int
	effects  []effect
	effectOf []int32 // by node; it counts only if the effect points back
	group    []int32
}

// available says that memory holds a value, or its low bits.
type available struct {
	alias.Location
	value  dag.Value
	memory prim.Type
	stored bool
}

func (m *memory) reset() {
	m.recent = m.recent[:0]
	m.isPartlySeen = false
	m.at = 0
	m.stores = 0
}

// remember notes an effect that the walk is done with.
func (c *Combiner) remember(v dag.Value) {
	g, m := c.g, &c.memory
	if !c.isPlain(v) {
		if g.Essential(v) {
			m.recent = m.recent[:0]
		}
		return
	}
	if m.at != v {
		m.latest = alias.Of(g, v)
	}
	held := available{m.latest, v, g.Access(v).Type(), dag.IsStore(g.Code(v))}
	if held.stored {
		held.value = g.Arg(v, 0)
		m.stores++
		g.Mark(g.Last(c.flow.block), dag.Changed)
	}
	m.recent = append(m.recent, held)
}

func (c *Combiner) forwardMemory(v dag.Value) bool {
	if !c.isPlain(v) {
		return false
	}
	g, m := c.g, &c.memory
	store, memory := dag.IsStore(g.Code(v)), g.Access(v).Type()
	// Memory may hold poison, which is why a store of undef stays.
	if store && g.Code(g.Arg(v, 0)) == op.Poison {
		return c.remove(v)
	}
	m.latest, m.at = alias.Of(c.g, v), v
	recent := m.recent[max(0, len(m.recent)-c.native.window):]
	for i := len(recent) - 1; i >= 0; i-- {
		held := &recent[i]
		// One poison byte spoils a whole load, so a load tells nothing of its parts.
		if held.Contains(&m.latest) && (held.stored || held.memory == memory) {
			switch value := g.Resolve(held.value); {
			case g.Code(value) == op.Invalid:
			case !store:
				return c.replace(v, c.withoutStalePoison(c.loadedFrom(v, value, held), held))
			case value == g.Arg(v, 0) && held.memory == memory:
				return c.remove(v)
			}
		}
		if held.stored && held.MayOverlap(&m.latest) {
			break
		}
	}
	return false
}

// withoutStalePoison freezes what is forwarded through a shared slot. The store may be to an earlier
// variable, and the load from a later one that is not yet set, which holds undef but never poison.
func (c *Combiner) withoutStalePoison(loaded dag.Value, held *available) dag.Value {
	slot, inSlot := held.LocalSlot()
	if loaded == 0 || !inSlot || !c.g.Slots[slot].Shared || !held.stored {
		return loaded
	}
	return c.g.Op(op.Freeze, c.g.Type(loaded), loaded)
}

// loadedFrom builds what a load gives when memory holds value, or returns zero.
func (c *Combiner) loadedFrom(load, value dag.Value, held *available) dag.Value {
	g := c.g
	t := g.Type(load)
	memory := g.Access(load).Type()
	from := g.Type(value)
	offset := int(c.memory.latest.Offset - held.Offset)
	if held.memory == memory {
		isSameLoad := !held.stored && g.Code(value) == g.Code(load) && from == t
		if isSameLoad && g.Access(value).Type() == memory {
			return value
		}
		return c.asLoaded(load, value)
	}
	isTruncatedVector := from.IsVector() && from != held.memory
	if !isBytes(memory) || !isBytes(held.memory) || isTruncatedVector {
		return 0
	}
	// The wide loads of copies must not spread the poison of one lane to its neighbours.
	copies := !c.beforeLegalizing || g.Access(load).Is(dag.Bytewise)
	if copies && memory.Width() > held.memory.Width() && !g.IsUniform(value) {
		return 0
	}
	switch size := memory.Bytes(); {
	case g.IsConstant(value) && held.Size <= maxConstantBytes:
		lanes := g.Lanes(g.Op(op.Trunc, held.memory, value))
		bytes := prim.Reinterpret(lanes, prim.Vector(prim.I8, int(held.Size)), g.Module.BigEndian)
		value = g.ConstReinterpreted(memory, bytes[offset:offset+size])
	case size == from.Bytes():
		value = g.Op(op.Bitcast, memory, value)
	case from.IsVector():
		if !c.beforeLegalizing || memory.IsVector() || memory.Width() != from.Width() || offset%size != 0 {
			return 0
		}
		value = g.Op(op.Bitcast, memory, g.Op(op.Extract, from.Elem(), value, g.Int(prim.I32, int64(offset/size))))
	case memory.IsVector():
		return 0
	default:
		value = c.shiftedDown(g.Op(op.Bitcast, from.AsInt(), value), 8*c.endianOffset(offset, size, int(held.Size)))
		if memory.IsFloat() {
			value = g.Op(op.Bitcast, memory, g.Op(op.Trunc, memory.AsInt(), value))
		}
	}
	return c.asLoaded(load, value)
}

func (c *Combiner) shiftedDown(v dag.Value, places int) dag.Value {
	if places == 0 {
		return v
	}
	t := c.g.Type(v)
	return c.g.Op(op.Lshr, t, v, c.g.Int(t, int64(places)))
}

// asLoaded extends the low bits of value as the load extends what it reads.
func (c *Combiner) asLoaded(load, value dag.Value) dag.Value {
	g := c.g
	t := g.Type(load)
	memory := g.Access(load).Type()
	extension := extensionOf(g.Code(load))
	switch {
	case extension == op.AnyBits:
		return g.Resize(value, t, op.AnyBits)
	case c.beforeLegalizing || c.ctx.Machine.IsLegal(memory) || g.IsConstant(value):
		return g.Resize(g.Op(op.Trunc, memory, value), t, extension)
	}
	spare := g.Int(t, int64(t.Width()-memory.Width()))
	down := op.Lshr
	if extension == op.SignBits {
		down = op.Ashr
	}
	return g.Op(down, t, g.Op(op.Shl, t, g.Resize(value, t, op.AnyBits), spare), spare)
}

// extensionOf returns what an extension or a load puts in the upper bits.
func extensionOf(code op.Code) op.Extension {
	switch code {
	case op.Zext, op.Zextload:
		return op.ZeroBits
	case op.Sext, op.Sextload:
		return op.SignBits
	}
	return op.AnyBits
}
