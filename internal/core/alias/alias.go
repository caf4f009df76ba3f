// Package alias takes addresses apart, and tells whether two accesses may touch the same memory.
//
// An address is read as an origin, base + extension(index) * scale, plus a constant offset:
//
//	load i32 (add p, (shl (add i, 1), 2))    origin p + i*4, bytes 4 to 8
//	store i32 (add p, (shl i, 2))            origin p + i*4, bytes 0 to 4
//
// Accesses with one origin overlap just where their bytes do, so these two do not. Accesses with
// different origins may overlap, unless they start from objects that are known to be distinct, such
// as two stack slots. The search goes a few operands deep and keeps nothing, so no answer goes stale.
package alias

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
)

// object tells what kind of storage an address is known to start from. MayOverlap relies on the order.
type object uint8

const (
	anyObject    object = iota
	localSlot           // of this function's frame
	incomingSlot        // of the caller's, where slots may overlap
	sharedSymbol        // which may have other names
	distinctSymbol
	argument
	noAliasArgument
)

// Origin is the part of an address that is not constant: base + extension(index) * scale.
// Equal origins have the same value.
type Origin struct {
	base      int32 // the number of the slot or symbol, or else a value, or zero
	index     dag.Value
	scale     int32
	space     uint16
	object    object
	extension op.Extension
}

// LocalSlot returns the slot of this function's frame that is the base, if one is.
func (o *Origin) LocalSlot() (dag.SlotID, bool) { return dag.SlotID(o.base), o.object == localSlot }

// IsLocal reports whether the memory is sure to lie in this function's frame.
func (o *Origin) IsLocal() bool { return o.object == localSlot && o.index == 0 }

// Location is the memory that an access touches.
type Location struct {
	Origin
	Offset, Size int32
}

// End returns the offset of the first byte after p.
func (p *Location) End() int32 { return p.Offset + p.Size }

// Contains reports whether every byte of q is sure to be one of p.
func (p *Location) Contains(q *Location) bool {
	return p.Origin == q.Origin && p.Offset <= q.Offset && q.End() <= p.End()
}

// MayOverlap reports whether p and q could have a byte in common.
func (p *Location) MayOverlap(q *Location) bool {
	if p.Origin == q.Origin {
		return p.Offset < q.End() && q.Offset < p.End()
	}
	// Pointers are integers here, so an index may be the distance from one object to another.
	if p.index != 0 || q.index != 0 {
		return true
	}
	if p.object == q.object && p.base == q.base {
		return true
	}
	a, b := min(p.object, q.object), max(p.object, q.object)
	switch {
	case a == anyObject:
		return true
	case a == localSlot:
		return false
	case b == noAliasArgument:
		return a == incomingSlot
	case b == distinctSymbol:
		return false
	}
	return true
}

// Align returns the alignment that p has from its slot or symbol, or 1.
func (p *Location) Align(g *dag.Graph) int {
	if p.index != 0 {
		return 1
	}
	baseAlign := 1
	switch p.object {
	case localSlot:
		baseAlign = g.Slots[p.base].Align
	case distinctSymbol, sharedSymbol:
		baseAlign = g.Symbol(module.SymbolID(p.base)).Align
	}
	const maxAlign = 1 << 30
	return 1 << bits.TrailingZeros32(uint32(max(baseAlign, 1))|uint32(p.Offset)|maxAlign)
}
