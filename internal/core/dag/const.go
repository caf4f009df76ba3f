package dag

import (
	"math/big"
	"slices"

	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// irregular marks a const node that Aux cannot describe. Its operands are a
// vector's lanes, or a wide integer's 64-bit words from the lowest on.
const irregular prim.Flags = 1 << 15

// Int returns the number n, converted to t's elements, in every lane of t.
func (g *Graph) Int(t prim.Type, n int64) Value {
	if t.IsInt() && t.Width() <= 64 {
		return g.Bits(t, uint64(n))
	}
	return g.Const(t, prim.Number(t, n))
}

// Bits returns the constant that has the bits, cut or zero-extended, in every lane of t.
func (g *Graph) Bits(t prim.Type, bits uint64) Value {
	if t.Width() > 64 {
		return g.wideBits(t, bits)
	}
	bits &= ^uint64(0) >> (-uint(t.Width()) % 64)
	recent := &g.constants[(bits+uint64(t)<<20)*spread>>56]
	if v := *recent; int(v) < len(g.Nodes) {
		if n := &g.Nodes[v]; n.Aux == bits && n.Type == t && n.Op == op.Const && n.Flags == 0 {
			return v
		}
	}
	*recent = g.Make(op.Const, t, 0, bits)
	return *recent
}

func (g *Graph) wideBits(t prim.Type, bits uint64) Value { return g.Const(t, prim.FromBits(t, bits)) }

// Undef returns a value of type t whose lanes are all undef.
func (g *Graph) Undef(t prim.Type) Value { return g.Make(op.Undef, t, 0, 0) }

// Poison returns a value of type t whose lanes are all poison.
func (g *Graph) Poison(t prim.Type) Value { return g.Make(op.Poison, t, 0, 0) }

// Const returns s in every lane of t. Undefined behaviour becomes poison.
func (g *Graph) Const(t prim.Type, s prim.Scalar) Value {
	switch {
	case s.State == prim.Undef:
		return g.Undef(t)
	case s.State != prim.Defined:
		return g.Poison(t)
	case t.Width() <= 64:
		return g.Bits(t, s.Bits())
	}
	var parts []Value
	if t.IsVector() {
		lane := g.Const(t.Elem(), s)
		for range t.Lanes() {
			parts = append(parts, lane)
		}
	} else {
		for at := 0; at < t.Width(); at += 64 {
			parts = append(parts, g.Bits(prim.I64, prim.FromBig(prim.I64, new(big.Int).Rsh(s.Big(), uint(at))).Bits()))
		}
	}
	return g.Make(op.Const, t, irregular, 0, parts...)
}

// ConstLanes returns the constant of type t that has the lanes.
func (g *Graph) ConstLanes(t prim.Type, lanes []prim.Scalar) Value {
	var room [16]Value
	values := room[:0]
	for _, lane := range lanes {
		values = append(values, g.Const(t.Elem(), lane))
	}
	return g.constVector(t, values)
}

// ConstReinterpreted returns the constant of type t that has the bits of the lanes. Where a poison lane joins
// others it counts as zero, rather than spoil them: front ends pad vectors with poison, and LLVM lets that pass.
func (g *Graph) ConstReinterpreted(t prim.Type, lanes []prim.Scalar) Value {
	result := prim.Reinterpret(lanes, t, g.Module.BigEndian)
	if !slices.ContainsFunc(result, func(lane prim.Scalar) bool { return lane.State == prim.Poison }) {
		return g.ConstLanes(t, result)
	}
	mild := slices.Clone(lanes)
	for i, lane := range mild {
		if lane.State == prim.Poison {
			mild[i].State = prim.Undef
		}
	}
	for i, lane := range prim.Reinterpret(mild, t, g.Module.BigEndian) {
		if lane.State == prim.Defined {
			result[i] = lane
		}
	}
	return g.ConstLanes(t, result)
}

func (g *Graph) constVector(t prim.Type, lanes []Value) Value {
	for _, lane := range lanes[1:] {
		if lane != lanes[0] {
			return g.Make(op.Const, t, irregular, 0, lanes...)
		}
	}
	return g.Const(t, g.Lane(lanes[0], 0))
}

// IsConstant reports whether v is a const, undef or poison node.
func (g *Graph) IsConstant(v Value) bool {
	code := g.Nodes[v].Op
	return code == op.Const || code == op.Undef || code == op.Poison
}

// Uint returns the bits of a constant of at most 64 bits, or of a vector that has one such in every lane.
func (g *Graph) Uint(v Value) (uint64, bool) {
	n := &g.Nodes[v]
	return n.Aux, n.Op == op.Const && n.Flags == 0
}

// Sint is Uint with the bits sign-extended.
func (g *Graph) Sint(v Value) (int64, bool) {
	n := &g.Nodes[v]
	spare := uint(64-n.Type.Width()) & 63
	return int64(n.Aux<<spare) >> spare, n.Op == op.Const && n.Flags == 0
}

// IsInt reports whether v is g.Int(g.Type(v), n).
func (g *Graph) IsInt(v Value, n int64) bool {
	node := &g.Nodes[v]
	if node.Flags == 0 && node.Type.IsInt() {
		return node.Op == op.Const && (node.Aux^uint64(n))<<(-uint(node.Type.Width())%64) == 0
	}
	return g.isUnusualNumber(v, n)
}

func (g *Graph) isUnusualNumber(v Value, n int64) bool { return g.IsUniform(v) && g.Lane(v, 0).Is(n) }

// IsUniform reports whether v is a constant with the same defined value in every lane.
func (g *Graph) IsUniform(v Value) bool {
	n := &g.Nodes[v]
	if n.Op != op.Const || n.Flags == 0 || !n.Type.IsVector() {
		return n.Op == op.Const
	}
	lanes := g.Args(v)
	for _, lane := range lanes {
		if lane != lanes[0] {
			return false
		}
	}
	return true
}

// HasUndefLane reports whether some lane of a constant is undef.
func (g *Graph) HasUndefLane(constant Value) bool {
	for _, lane := range g.Args(constant) {
		if g.Code(lane) == op.Undef {
			return true
		}
	}
	return g.Code(constant) == op.Undef
}

// Lane returns lane i of a value for which IsConstant holds. A scalar is its own lane.
func (g *Graph) Lane(v Value, i int) prim.Scalar {
	n := &g.Nodes[v]
	switch {
	case n.Op == op.Undef:
		return prim.Undefined(n.Type, prim.Undef)
	case n.Op == op.Poison:
		return prim.Undefined(n.Type, prim.Poison)
	case n.Flags == 0:
		return prim.FromBits(n.Type, n.Aux)
	case n.Type.IsVector():
		return g.Lane(g.Arg(v, i), 0)
	}
	number := new(big.Int)
	for w := int(n.count) - 1; w >= 0; w-- {
		number.Lsh(number, 64).Or(number, new(big.Int).SetUint64(g.Nodes[g.Arg(v, w)].Aux))
	}
	return prim.FromBig(n.Type, number)
}

// Lanes returns all lanes of a value for which IsConstant holds.
func (g *Graph) Lanes(v Value) []prim.Scalar {
	lanes := make([]prim.Scalar, g.Type(v).Lanes())
	for i := range lanes {
		lanes[i] = g.Lane(v, i)
	}
	return lanes
}

// BytesOf returns what a store of the constant writes, with zeros for what is undefined.
// Its size must be whole bytes.
func (g *Graph) BytesOf(v Value) []byte {
	t := g.Type(v)
	bytes := make([]byte, 0, t.Bytes())
	if size := t.Width() / 8; t.Width()%8 == 0 && size <= 8 {
		for i := range t.Lanes() {
			bits := g.Lane(v, i).Bits()
			for j := range size {
				bytes = append(bytes, byte(bits>>(8*j)))
			}
			if g.Module.BigEndian {
				slices.Reverse(bytes[len(bytes)-size:])
			}
		}
		return bytes
	}
	// Eight lanes always fill whole bytes, and never more than a vector type can count.
	for lanes := range slices.Chunk(g.Lanes(g.Op(op.Freeze, t, v)), 8) {
		for _, b := range prim.Reinterpret(lanes, prim.Vector(prim.I8, len(lanes)*t.Width()/8), g.Module.BigEndian) {
			bytes = append(bytes, byte(b.Bits()))
		}
	}
	return bytes
}
