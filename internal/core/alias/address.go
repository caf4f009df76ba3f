package alias

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// maxPeel bounds the operations that are taken off each part of an address.
const maxPeel = 8

// AddressOf returns the address of a load or store.
func AddressOf(g *dag.Graph, v dag.Value) dag.Value { return g.Arg(v, g.NumArgs(v)-1) }

// IsSum reports whether v adds its operands: it is an add, or an or of disjoint bits.
func IsSum(g *dag.Graph, v dag.Value) bool {
	n := &g.Nodes[v]
	return n.Op == op.Add || n.Op == op.Or && n.Flags&prim.Disjoint != 0
}

// Of returns the memory that a load or store touches.
func Of(g *dag.Graph, v dag.Value) Location {
	address := AddressOf(g, v)
	access := g.Access(v)
	p := Location{Size: int32(access.Type().Bytes())}
	base, offset := SplitOffset(g, address)
	if g.Code(base) == op.Add {
		a, more := SplitOffset(g, g.Arg(base, 0))
		b, yetMore := SplitOffset(g, g.Arg(base, 1))
		// A tie goes by the nodes' order, so that a + b and b + a have one origin.
		rankA, rankB := baseRank(g, a), baseRank(g, b)
		if rankA < rankB || rankA == rankB && a > b {
			a, b = b, a
		}
		base = a
		offset += more + yetMore + peelIndex(g, b, &p.Origin)
	}
	offset += identify(g, base, &p.Origin)

	// Offsets this small cannot meet by wrapping around.
	width := min(g.Type(address).Width(), 64)
	spare := uint(-width) % 64
	offset = offset << spare >> spare
	if limit := int64(1) << (uint(max(min(width, 31)-2, 0)) % 64); offset <= -limit || offset >= limit {
		p.Origin, offset = Origin{base: int32(address)}, 0
	}
	p.Offset, p.space = int32(offset), uint16(access.Space())
	return p
}

// ConstantAdded returns k if v is its first operand plus k, and stays so under the extension.
func ConstantAdded(g *dag.Graph, v dag.Value, under op.Extension) (int64, bool) {
	n := &g.Nodes[v]
	noWrap := [...]prim.Flags{op.ZeroBits: prim.NUW, op.SignBits: prim.NSW}[under]
	if !IsSum(g, v) {
		return 0, false
	}
	if n.Op == op.Add && n.Flags&noWrap != noWrap {
		return 0, false
	}
	if under == op.ZeroBits {
		k, ok := g.Uint(g.Arg(v, 1))
		return int64(k), ok
	}
	return g.Sint(g.Arg(v, 1))
}

// SplitOffset takes the constants that are added to v off it.
func SplitOffset(g *dag.Graph, v dag.Value) (base dag.Value, offset int64) {
	for range maxPeel {
		if !IsSum(g, v) {
			break
		}
		k, ok := g.Sint(g.Arg(v, 1))
		if !ok {
			break
		}
		v, offset = g.Arg(v, 0), offset+k
	}
	return v, offset
}

// baseRank is higher for the operand of a sum that is more likely to be the pointer.
func baseRank(g *dag.Graph, v dag.Value) int {
	switch g.Code(v) {
	case op.Slot, op.Symbol, op.GotSymbol:
		return 2
	case op.Shl, op.Mul, op.Zext, op.Sext:
		return 0
	}
	return 1
}

// peelIndex fills in o's index, and returns the constant that v adds to it.
func peelIndex(g *dag.Graph, v dag.Value, o *Origin) (offset int64) {
	const maxScale = 1 << 15
	o.scale = 1
	for range maxPeel {
		k, adds := int64(0), IsSum(g, v)
		if adds {
			k, adds = ConstantAdded(g, v, o.extension)
		}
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
			factor := constantFactor(g, v)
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
func constantFactor(g *dag.Graph, v dag.Value) uint64 {
	code := g.Code(v)
	if code != op.Shl && code != op.Mul {
		return 0
	}
	switch k, ok := g.Uint(g.Arg(v, 1)); {
	case !ok:
		return 0
	case code == op.Shl:
		return 1 << k
	default:
		return k
	}
}

// identify fills in o's base, and returns the constant that v adds to it.
func identify(g *dag.Graph, v dag.Value, o *Origin) (offset int64) {
	o.base = int32(v)
	switch g.Code(v) {
	case op.Const:
		if k, ok := g.Sint(v); ok {
			o.base, offset = 0, k
		}
	case op.Slot:
		id, k := g.SlotOf(v)
		o.base = int32(id)
		o.object = localSlot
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
			o.object = distinctSymbol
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

// Offset is Graph.Offset for nodes that the walk will not come back to simplify.
func Offset(g *dag.Graph, address dag.Value, bytes int64) dag.Value {
	if k, ok := ConstantAdded(g, address, op.AnyBits); ok && bytes != 0 {
		return g.Offset(g.Arg(address, 0), k+bytes)
	}
	return g.Offset(address, bytes)
}
