package combiner

// Where the values of stores come from, and the one value that stands for a run of them.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

type sourceKind uint8

const (
	noSource sourceKind = iota
	constantSource
	loadSource  // at is the load's effect
	laneSource  // at is a lane of the vector
	pieceSource // at is the lowest stored bit of the integer
)

// family is equal for stores whose values may be joined.
type family struct {
	kind     sourceKind
	value    dag.Value
	loaded   origin
	distance int32 // from the store's offset to the load's
}

type source struct {
	family
	at int32
}

func (c *Combiner) sourceOf(store *effect) source {
	g, m := c.g, &c.memory
	value := g.Arg(store.node, 0)
	memory := g.Access(store.node).Type()
	switch code := g.Code(value); {
	case !isBytes(memory):
		return source{}
	case g.IsConstant(value):
		return source{family: family{kind: constantSource}}
	case isLoad(code) && c.isPlain(value) && c.sole(value) && c.local(value) && g.Access(value).Type() == memory:
		at := m.effectOf[value]
		load := &m.effects[at]
		return source{family{kind: loadSource, loaded: load.origin, distance: load.offset - store.offset}, at}
	case code == op.Extract && g.Type(value) == memory:
		if vector, index, ok := c.extracted(value); ok {
			return source{family{kind: laneSource, value: vector}, int32(index)}
		}
	}
	if !isScalarInt(memory) {
		return source{}
	}
	whole, at := c.pieceOf(value, memory.Width())
	if g.Type(whole) == memory {
		return source{}
	}
	return source{family{kind: pieceSource, value: whole}, int32(at)}
}

// pieceOf finds the integer of which v's lowest bits are a part, and where in it they start.
func (c *Combiner) pieceOf(v dag.Value, width int) (whole dag.Value, at int) {
	g := c.g
	for range maxPeel {
		skip := 0
		switch g.Code(v) {
		case op.Trunc, op.Zext, op.Sext, op.Anyext:
		case op.HighHalf:
			skip = g.Type(v).Width()
		case op.Lshr, op.Ashr:
			places, ok := c.shiftOf(v)
			if !ok {
				return v, at
			}
			skip = places
		case op.And:
			if k, ok := g.Uint(g.Arg(v, 1)); !ok || known.Mask(width)<<at&^k != 0 {
				return v, at
			}
		default:
			return v, at
		}
		if at+skip+width > g.Type(g.Arg(v, 0)).Width() {
			break
		}
		v, at = g.Arg(v, 0), at+skip
	}
	return v, at
}

// shiftOf returns the amount of a shift, if it is a constant below the width.
func (c *Combiner) shiftOf(shift dag.Value) (int, bool) {
	amount := c.g.Arg(shift, 1)
	places, ok := c.g.Uint(amount)
	if !ok && c.g.IsUniform(amount) {
		wide := c.g.Lane(amount, 0)
		places, ok = wide.Bits(), wide.Big().IsUint64()
	}
	return int(places), ok && places < uint64(c.g.Type(shift).Width())
}

func (c *Combiner) mergedConstant(r *run) dag.Value {
	g, effects := c.g, c.memory.effects
	carrier := c.intCarrier(r.access.Type(), op.Store, op.Truncstore)
	if carrier == prim.Void || r.place.size > 8 {
		carrier = c.vectorCarrier(r.place.size, 64)
		if carrier == prim.Void || slices.ContainsFunc(r.members, func(i int32) bool { return !c.mayBeZero(g.Arg(effects[i].node, 0)) }) {
			return 0
		}
		return g.Bits(carrier, 0)
	}
	var number uint64
	for _, i := range r.members {
		e := &effects[i]
		value, memory := g.Arg(e.node, 0), g.Access(e.node).Type()
		for lane := range memory.Lanes() {
			size := memory.Elem().Bytes()
			at := c.mirrored(int(e.offset-r.place.offset)+lane*size, size, int(r.place.size))
			number |= g.Lane(value, lane).Bits() & known.Mask(8*size) << (8 * at)
		}
	}
	return g.Bits(carrier, number)
}

func (c *Combiner) mayBeZero(constant dag.Value) bool {
	if bits, ok := c.g.Uint(constant); ok {
		return bits == 0
	}
	return !slices.ContainsFunc(c.g.Args(constant), func(part dag.Value) bool { return !c.mayBeZero(part) })
}

func (c *Combiner) mergedPieces(r *run) dag.Value {
	g := c.g
	effects := c.memory.effects
	m := c.ctx.Machine
	memory, size := r.access.Type(), int(r.place.size)
	first := &effects[r.members[0]]
	lowest := int(min(first.source.at, effects[r.members[len(r.members)-1]].source.at))
	inOrder := true
	reversed := true
	singleBytes := true
	for _, i := range r.members {
		e := &effects[i]
		at := c.mirrored(int(e.offset-r.place.offset), int(e.size), size)
		inOrder = inOrder && int(e.source.at) == lowest+8*at
		reversed = reversed && int(e.source.at) == lowest+8*(size-int(e.size)-at)
		singleBytes = singleBytes && e.size == 1
	}
	carrier := c.intCarrier(memory, op.Store, op.Truncstore)
	piece := func() dag.Value { return g.Resize(c.shiftedDown(first.source.value, lowest), carrier, op.AnyBits) }
	switch {
	case carrier == prim.Void:
	case inOrder:
		return piece()
	case reversed && len(r.members) == 2 && carrier == memory && m.Selects(op.Rotl, memory, prim.Void):
		at := c.mirrored(0, int(first.size), size)
		if at == 0 {
			at = int(first.size)
		}
		return g.Op(op.Rotl, memory, piece(), g.Int(memory, int64(8*at)))
	case reversed && singleBytes && m.Selects(op.Bswap, carrier, prim.Void):
		return c.shiftedDown(g.Op(op.Bswap, carrier, piece()), carrier.Width()-memory.Width())
	}
	return 0
}

func (c *Combiner) mergedLanes(r *run) dag.Value {
	g := c.g
	effects := c.memory.effects
	m := c.ctx.Machine
	vector := effects[r.members[0]].source.value
	t := prim.Vector(g.Type(vector), len(r.members))
	consecutive := true
	c.mask = c.mask[:0]
	for i, member := range r.members {
		c.mask = append(c.mask, int(effects[member].source.at))
		consecutive = consecutive && c.mask[i] == c.mask[0]+i
	}
	switch whole := t == g.Type(vector); {
	case whole && consecutive:
		return vector
	case c.early && m.Selects(op.Store, t, prim.Void) && (consecutive || whole && m.Selects(op.Shuffle, t, t)):
		return g.Shuffle(vector, g.Poison(g.Type(vector)), c.mask)
	}
	return 0
}

func (c *Combiner) mergedLoad(stores, loads *run) dag.Value {
	g := c.g
	effects := c.memory.effects
	m := c.ctx.Machine
	if !c.isFast(loads.access) || !c.loadsMaySink(loads) {
		return 0
	}
	// A lane that holds several of the values is poison if one is. That is harmless only
	// after legalization, where memory holds nothing but bits.
	maxWidth := 64
	if c.early {
		for _, i := range stores.members {
			maxWidth = min(maxWidth, g.Access(effects[i].node).Type().Width())
		}
	}
	g.Before(effects[loads.last].node)
	memory := loads.access.Type()
	switch carrier := c.intCarrier(memory, op.Store, op.Truncstore); {
	case carrier == prim.Void:
		carrier = c.vectorCarrier(loads.place.size, maxWidth)
		if carrier != prim.Void {
			return g.Load(loads.access.WithType(carrier), loads.address)
		}
	case c.early:
	case m.Selects(op.Anyextload, carrier, memory):
		return c.extendingLoad(op.AnyBits, carrier, loads.access, loads.address)
	default:
		return c.extendingLoad(op.ZeroBits, carrier, loads.access, loads.address)
	}
	return 0
}

// loadsMaySink reports whether each load can move down to the last. The run's own stores go further down still.
func (c *Combiner) loadsMaySink(loads *run) bool {
	effects := c.memory.effects
	for _, store := range loads.members {
		at := effects[store].source.at
		if int(loads.last-at) > c.native.window {
			return false
		}
		for i := at + 1; i < loads.last; i++ {
			e := &effects[i]
			if e.kind == barrier || e.kind == writing && e.mayOverlap(&effects[at].place) && !slices.Contains(loads.members, i) {
				return false
			}
		}
	}
	return true
}
