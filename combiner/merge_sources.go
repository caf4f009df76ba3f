package combiner

// Where the values of stores come from, and the one value that stands for a run of them.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/known"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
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
	value    dag.Value // that pieces are of
	lanesOf  prim.Type
	loaded   alias.Origin
	distance int32 // from the store's offset to the load's
}

type source struct {
	family
	at     int32
	vector dag.Value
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
		return source{family{kind: loadSource, loaded: load.Origin, distance: load.Offset - store.Offset}, at, 0}
	case code == op.Extract && g.Type(value) == memory:
		if vector, index, ok := c.extracted(value); ok {
			return source{family{kind: laneSource, lanesOf: g.Type(vector)}, int32(index), vector}
		}
	}
	if !isScalarInt(memory) {
		return source{}
	}
	whole, at := c.pieceOf(value, memory.Width())
	if g.Type(whole) == memory {
		return source{}
	}
	return source{family{kind: pieceSource, value: whole}, int32(at), 0}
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
	case reversed && singleBytes && m.Selects(op.Bswap, carrier, prim.Void):
		return c.shiftedDown(g.Op(op.Bswap, carrier, piece()), carrier.Width()-memory.Width())
	}
	return 0
}

// shufflesCheaply reports whether any shuffle of type t costs less than taking out and storing each lane.
// It does where a table chooses the lanes, or where there are four and an immediate chooses each.
func (c *Combiner) shufflesCheaply(t prim.Type) bool {
	const leastLanes = 4
	m := c.ctx.Machine
	return t.Lanes() >= leastLanes && slices.ContainsFunc(m.Shuffles, func(s target.Shuffle) bool {
		byTable := s.Kind == target.TableShuffle && s.Type.Width() <= t.Width()
		byFields := s.Kind == target.FieldShuffle && s.Type.Lanes() == leastLanes && t.Lanes() == leastLanes
		return (byTable || byFields) && s.Type.Bits() == t.Bits() && s.When.Holds(m.Enabled)
	})
}

func (c *Combiner) mergedLanes(r *run) dag.Value {
	g := c.g
	effects := c.memory.effects
	m := c.ctx.Machine
	first := effects[r.members[0]].source.vector
	from := g.Type(first)
	t := prim.Vector(from, len(r.members))
	var second dag.Value
	consecutive := true
	c.mask = c.mask[:0]
	for i, member := range r.members {
		s := &effects[member].source
		index := int(s.at)
		if s.vector != first {
			if second != 0 && second != s.vector {
				return 0
			}
			second = s.vector
			index += from.Lanes()
		}
		c.mask = append(c.mask, index)
		consecutive = consecutive && second == 0 && index == c.mask[0]+i
	}
	if t == from && consecutive {
		return first
	}
	shuffles := t == from && c.shufflesCheaply(t)
	if !c.beforeLegalizing || !m.Selects(op.Store, t, prim.Void) || !consecutive && !shuffles {
		return 0
	}
	if second == 0 {
		second = g.Poison(from)
	}
	return g.Shuffle(first, second, c.mask)
}

func (c *Combiner) mergedLoad(stores, loads *run) dag.Value {
	g := c.g
	effects := c.memory.effects
	m := c.ctx.Machine
	if !c.ctx.IsFast(loads.access) || !c.loadsMaySink(loads) {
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
