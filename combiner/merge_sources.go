package combiner

// Where the values of stores come from, and the one value that stands for a run of them.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/alias"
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
	loaded   alias.Origin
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
	case dag.IsLoad(code) && c.isPlain(value) && c.hasOneUse(value) && c.inBlock(value) && g.Access(value).Type() == memory:
		at := m.effectOf[value]
		load := &m.effects[at]
		return source{family{kind: loadSource, loaded: load.Origin, distance: load.Offset - store.Offset}, at}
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
	const maxDepth = 8
	for range maxDepth {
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
	carrier := c.intAccessType(r.access.Type(), op.Store, op.Truncstore)
	if carrier == prim.Void || r.Size > 8 {
		carrier = c.vectorAccessType(r.Size, 64)
		isNonzero := func(i int32) bool { return !c.mayBeZero(g.Arg(effects[i].node, 0)) }
		if carrier == prim.Void || slices.ContainsFunc(r.members, isNonzero) {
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
			at := c.endianOffset(int(e.Offset-r.Offset)+lane*size, size, int(r.Size))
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
	memory, size := r.access.Type(), int(r.Size)
	first := &effects[r.members[0]]
	lowest := int(min(first.source.at, effects[r.members[len(r.members)-1]].source.at))
	inOrder := true
	reversed := true
	singleBytes := true
	for _, i := range r.members {
		e := &effects[i]
		at := c.endianOffset(int(e.Offset-r.Offset), int(e.Size), size)
		inOrder = inOrder && int(e.source.at) == lowest+8*at
		reversed = reversed && int(e.source.at) == lowest+8*(size-int(e.Size)-at)
		singleBytes = singleBytes && e.Size == 1
	}
	carrier := c.intAccessType(memory, op.Store, op.Truncstore)
	piece := func() dag.Value { return g.Resize(c.shiftedDown(first.source.value, lowest), carrier, op.AnyBits) }
	switch {
	case carrier == prim.Void:
	case inOrder:
		return piece()
	case reversed && len(r.members) == 2 && carrier == memory && m.Selects(op.Rotl, memory, prim.Void):
		at := c.endianOffset(0, int(first.Size), size)
		if at == 0 {
			at = int(first.Size)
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
	case c.beforeLegalizing && m.Selects(op.Store, t, prim.Void) && (consecutive || whole && m.Selects(op.Shuffle, t, t)):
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
	if c.beforeLegalizing {
		for _, i := range stores.members {
			maxWidth = min(maxWidth, g.Access(effects[i].node).Type().Width())
		}
	}
	g.Before(effects[loads.last].node)
	memory := loads.access.Type()
	switch carrier := c.intAccessType(memory, op.Store, op.Truncstore); {
	case carrier == prim.Void:
		carrier = c.vectorAccessType(loads.Size, maxWidth)
		if carrier != prim.Void {
			return g.Load(loads.access.WithType(carrier), loads.address)
		}
	case c.beforeLegalizing:
	case m.Selects(op.Anyextload, carrier, memory):
		return g.ExtendingLoad(carrier, op.AnyBits, loads.access, loads.address)
	default:
		return g.ExtendingLoad(carrier, op.ZeroBits, loads.access, loads.address)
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
			clobbers := e.kind == writing && e.MayOverlap(&effects[at].Location) && !slices.Contains(loads.members, i)
			if e.kind == barrier || clobbers {
				return false
			}
		}
	}
	return true
}
