package combiner

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// maxPeel bounds the operations that are taken off each part of an address.
const maxPeel = 8

// object tells what kind of storage an address is known to start from.
type object uint8

const (
	anyObject    object = iota
	ownSlot             // of this function's frame
	incomingSlot        // of the caller's, where slots may overlap
	sharedSymbol        // which may have other names
	soleSymbol
	argument
	noAliasArgument
)

// origin is the part of an address that is not constant: base + extension(index) * scale.
type origin struct {
	base      int32 // the number of the slot or symbol, or else a value, or zero
	index     dag.Value
	scale     int32
	space     uint16
	object    object
	extension op.Extension
}

// place is the memory that an access touches.
type place struct {
	origin
	offset, size int32
}

func (p *place) end() int32 { return p.offset + p.size }

func (p *place) contains(q *place) bool {
	return p.origin == q.origin && p.offset <= q.offset && q.end() <= p.end()
}

func (p *place) mayOverlap(q *place) bool {
	if p.origin == q.origin {
		return p.offset < q.end() && q.offset < p.end()
	}
	// Pointers are integers here, so an index may be the distance from one object to another.
	if p.index != 0 || q.index != 0 || p.object == q.object && p.base == q.base {
		return true
	}
	a, b := min(p.object, q.object), max(p.object, q.object)
	switch {
	case a == anyObject:
		return true
	case a == ownSlot:
		return false
	case b == noAliasArgument:
		return a == incomingSlot
	case b == soleSymbol:
		return false
	}
	return true
}

func isLoad(code op.Code) bool {
	return code == op.Load || code == op.Zextload || code == op.Sextload || code == op.Anyextload
}

func isStore(code op.Code) bool { return code == op.Store || code == op.Truncstore }

// isPlain reports whether v is a load or store that may be moved, resized or dropped.
func (c *Combiner) isPlain(v dag.Value) bool {
	code := c.g.Code(v)
	return (isLoad(code) || isStore(code)) && !c.g.Access(v).Is(dag.Volatile)
}

// addressOf returns the address of a load or store.
func (c *Combiner) addressOf(v dag.Value) dag.Value { return c.g.Arg(v, c.g.NumArgs(v)-1) }

// placeOf takes the address of a load or store apart.
func (c *Combiner) placeOf(v dag.Value) place {
	g := c.g
	address := c.addressOf(v)
	access := g.Access(v)
	p := place{size: int32(access.Type().Bytes())}
	base, offset := c.peelOffset(address)
	if g.Code(base) == op.Add {
		a, more := c.peelOffset(g.Arg(base, 0))
		b, yetMore := c.peelOffset(g.Arg(base, 1))
		if x, y := c.baseRank(a), c.baseRank(b); x < y || x == y && a > b {
			a, b = b, a
		}
		base = a
		offset = offset + more + yetMore + c.peelIndex(b, &p.origin)
	}
	offset += c.identify(base, &p.origin)

	// Offsets this small cannot meet by wrapping around.
	width := min(g.Type(address).Width(), 64)
	offset = offset << (64 - width) >> (64 - width)
	if limit := int64(1) << max(min(width, 31)-2, 0); offset <= -limit || offset >= limit {
		p.origin, offset = origin{base: int32(address)}, 0
	}
	p.offset, p.space = int32(offset), uint16(access.Space())
	return p
}

// constantAdded returns k if v is its first operand plus k, and stays so under the extension.
func (c *Combiner) constantAdded(v dag.Value, under op.Extension) (int64, bool) {
	n := &c.g.Nodes[v]
	noWrap := [...]prim.Flags{op.ZeroBits: prim.NUW, op.SignBits: prim.NSW}[under]
	if (n.Op != op.Add || n.Flags&noWrap != noWrap) && (n.Op != op.Or || n.Flags&prim.Disjoint == 0) {
		return 0, false
	}
	if under == op.ZeroBits {
		k, ok := c.g.Uint(c.g.Arg(v, 1))
		return int64(k), ok
	}
	return c.g.Sint(c.g.Arg(v, 1))
}

func (c *Combiner) peelOffset(v dag.Value) (base dag.Value, offset int64) {
	for range maxPeel {
		k, ok := c.constantAdded(v, op.AnyBits)
		if !ok {
			break
		}
		v, offset = c.g.Arg(v, 0), offset+k
	}
	return v, offset
}

// baseRank is higher for the operand of a sum that is more likely to be the pointer.
func (c *Combiner) baseRank(v dag.Value) int {
	switch c.g.Code(v) {
	case op.Slot, op.Symbol, op.GotSymbol:
		return 2
	case op.Shl, op.Mul, op.Zext, op.Sext:
		return 0
	}
	return 1
}

// peelIndex fills in o's index, and returns the constant that v adds to it.
func (c *Combiner) peelIndex(v dag.Value, o *origin) (offset int64) {
	const maxScale = 1 << 15
	g := c.g
	o.scale = 1
	for range maxPeel {
		k, adds := c.constantAdded(v, o.extension)
		switch code := g.Code(v); {
		case adds:
			offset += k * int64(o.scale)
		case o.extension != op.AnyBits:
			o.index = v
			return offset
		case code == op.Zext:
			o.extension = op.ZeroBits
		case code == op.Sext:
			o.extension = op.SignBits
		default:
			factor := c.constantFactor(v)
			if factor == 0 || factor > maxScale || o.scale > maxScale {
				o.index = v
				return offset
			}
			o.scale *= int32(factor)
		}
		v = g.Arg(v, 0)
	}
	o.index = v
	return offset
}

// constantFactor returns k if v is its first operand times k, and otherwise zero.
func (c *Combiner) constantFactor(v dag.Value) uint64 {
	code := c.g.Code(v)
	if code != op.Shl && code != op.Mul {
		return 0
	}
	switch k, ok := c.g.Uint(c.g.Arg(v, 1)); {
	case !ok:
		return 0
	case code == op.Shl:
		return 1 << k
	default:
		return k
	}
}

// identify fills in o's base, and returns the constant that v adds to it.
func (c *Combiner) identify(v dag.Value, o *origin) (offset int64) {
	g := c.g
	o.base = int32(v)
	switch g.Code(v) {
	case op.Const:
		if k, ok := g.Sint(v); ok {
			o.base, offset = 0, k
		}
	case op.Slot:
		id, k := g.SlotOf(v)
		o.base = int32(id)
		o.object = ownSlot
		offset = k
		if g.Slots[id].Incoming {
			o.object = incomingSlot
		}
	case op.Symbol, op.GotSymbol:
		id, k := g.SymbolOf(v)
		o.base = int32(id)
		o.object = sharedSymbol
		offset = k
		if g.Symbol(id).Distinct {
			o.object = soleSymbol
		}
	case op.Param:
		if param := &g.Function.Params[g.Nodes[v].Aux]; param.NoAlias {
			o.object = noAliasArgument
		} else if param.IsPointer {
			o.object = argument
		}
	}
	return offset
}

// offsetAddress is Graph.Offset for nodes that the walk will not come back to simplify.
func (c *Combiner) offsetAddress(address dag.Value, bytes int64) dag.Value {
	if k, ok := c.constantAdded(address, op.AnyBits); ok && bytes != 0 {
		return c.g.Offset(c.g.Arg(address, 0), k+bytes)
	}
	return c.g.Offset(address, bytes)
}

// isFast reports whether the processor does an access in one piece.
func (c *Combiner) isFast(a dag.Access) bool {
	return c.ctx.Machine.Tuning.Misaligned || a.Align() >= a.Type().Bytes()
}

// joined returns the access a, of the memory at whole, once it stands for the access of v too.
func (c *Combiner) joined(a dag.Access, whole *place, v dag.Value, part *place) dag.Access {
	other := c.g.Access(v)
	if !other.Is(dag.Invariant) {
		a &^= dag.Invariant
	}
	a |= other & dag.Bytewise
	align := max(a.Align(), other.Part(a.Type(), int64(whole.offset-part.offset)).Align())
	if whole.index == 0 {
		baseAlign := 1
		switch whole.object {
		case ownSlot:
			baseAlign = c.g.Slots[whole.base].Align
		case soleSymbol, sharedSymbol:
			baseAlign = c.g.Symbol(module.SymbolID(whole.base)).Align
		}
		align = max(align, 1<<bits.TrailingZeros32(uint32(max(baseAlign, 1))|uint32(whole.offset)|1<<30))
	}
	return a.WithAlign(align)
}

// isBytes reports whether every element of t fills whole bytes.
func isBytes(t prim.Type) bool { return t.Width()%8 == 0 }

func isScalarInt(t prim.Type) bool { return t.IsInt() && !t.IsVector() }

// mirrored converts between a part's offset in memory and its offset from the
// lowest byte of the integer that holds it.
func (c *Combiner) mirrored(offset, part, whole int) int {
	if c.g.Module.BigEndian {
		return whole - part - offset
	}
	return offset
}
