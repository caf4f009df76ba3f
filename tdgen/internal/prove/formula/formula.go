// Package formula builds expressions over bit vectors, which can be evaluated or handed to a solver.
//
// Equal expressions are one node, and the builder simplifies as it goes. So a rule whose
// two sides compute the same thing in the same way is proved without a solver.
package formula

import "github.com/tdgen/tdgen/runtime/prim"

// Kind says what a node is.
type Kind uint8

// The kinds of node.
const (
	Constant Kind = iota
	Variable
	Primitive // total: where prim gives poison or traps, the value does not matter
	Extract
	Concat
)

// Node is an expression. A truth value has one bit, and a float is its bits.
type Node struct {
	shape
	ID    int
	Value prim.Scalar // of a Constant
	// Chosen is set if it depends on a variable that is chosen after the others are known.
	Chosen bool
}

type shape struct {
	Kind  Kind
	Op    prim.Op
	Width int
	Low   int      // of an Extract
	Args  [3]*Node // a Concat has the high part first
	name  string   // tells constants and variables apart
}

// Builder makes nodes. Operands always have lower IDs than their users.
type Builder struct {
	Nodes  []*Node
	shared map[shape]*Node
}

func (b *Builder) node(s shape) *Node {
	if n := b.shared[s]; n != nil {
		return n
	}
	n := &Node{shape: s, ID: len(b.Nodes)}
	for _, a := range s.Args {
		n.Chosen = n.Chosen || a != nil && a.Chosen
	}
	if b.shared == nil {
		b.shared = map[shape]*Node{}
	}
	b.shared[s], b.Nodes = n, append(b.Nodes, n)
	return n
}

// Var returns a new variable.
func (b *Builder) Var(width int, chosen bool) *Node {
	n := &Node{shape: shape{Kind: Variable, Width: width}, ID: len(b.Nodes), Chosen: chosen}
	b.Nodes = append(b.Nodes, n)
	return n
}

// Const returns the bits of s.
func (b *Builder) Const(s prim.Scalar) *Node {
	s.Type, s.State = prim.Int(s.Type.Width()), prim.Defined
	n := b.node(shape{Kind: Constant, Width: s.Type.Width(), name: s.Big().Text(32)})
	n.Value = s
	return n
}

// Int returns a number, wrapped to the width.
func (b *Builder) Int(width int, n int64) *Node { return b.Const(prim.Number(prim.Int(width), n)) }

// Is reports whether n is a constant that equals the number.
func (n *Node) Is(number int64) bool { return n.Kind == Constant && n.Value.Is(number) }

func (b *Builder) build(s shape) *Node {
	var values [3]prim.Scalar
	for i, a := range s.Args {
		if a != nil && a.Kind != Constant {
			return b.node(s)
		} else if a != nil {
			values[i] = a.Value
		}
	}
	return b.Const(s.compute(&values))
}

// Convert applies a primitive whose result has a width of its own.
func (b *Builder) Convert(o prim.Op, width int, x *Node) *Node {
	switch {
	case o == prim.Trunc || o <= prim.Anyext && width == x.Width:
		return b.Slice(x, 0, width)
	case o == prim.Zext:
		return b.Join(b.Int(width-x.Width, 0), x)
	case o == prim.Sext && x.Op == prim.Sext:
		x = x.Args[0]
	}
	return b.build(shape{Kind: Primitive, Op: o, Width: width, Args: [3]*Node{x}})
}

// Resize truncates x, or extends it by prim.Zext or prim.Sext.
func (b *Builder) Resize(extend prim.Op, width int, x *Node) *Node {
	if width <= x.Width {
		return b.Slice(x, 0, width)
	}
	return b.Convert(extend, width, x)
}

// Op applies any other primitive.
func (b *Builder) Op(o prim.Op, x ...*Node) *Node {
	// These identities are beyond the solver, so both sides of a rule are put in one form.
	switch {
	case o == prim.Fsub:
		return b.Op(prim.Fadd, x[0], b.Op(prim.Xor, x[1], b.Int(x[1].Width, -1<<(x[1].Width-1))))
	case (o == prim.Urem || o == prim.Srem) && x[1].Kind != Constant:
		return b.Op(prim.Sub, x[0], b.Op(prim.Mul, b.Op(o-prim.Urem+prim.Udiv, x...), x[1]))
	}
	s := shape{Kind: Primitive, Op: o, Width: x[len(x)-1].Width}
	copy(s.Args[:], x)
	switch o {
	case prim.Eq, prim.Ult, prim.Slt, prim.Foeq, prim.Folt:
		s.Width = 1
	}
	switch o {
	case prim.Add, prim.Mul, prim.And, prim.Or, prim.Xor, prim.Eq, prim.Fadd, prim.Fmul, prim.Fma, prim.Foeq:
		if p, q := x[0], x[1]; q.Kind != Constant && (p.Kind == Constant || p.ID > q.ID) {
			s.Args[0], s.Args[1] = q, p
		}
	}
	if len(x) > 1 {
		if n := b.simplify(o, s.Args[0], s.Args[1], s.Args[2]); n != nil {
			return n
		}
	}
	return b.build(s)
}

func (b *Builder) simplify(o prim.Op, x, y, z *Node) *Node {
	switch o {
	case prim.Add, prim.Sub, prim.Shl, prim.Lshr, prim.Ashr, prim.Xor, prim.Or:
		if y.Is(0) {
			return x
		}
	}
	switch {
	case o == prim.And && (x == y || y.Is(-1)), o == prim.Or && x == y, o == prim.Mul && y.Is(1):
		return x
	case (o == prim.And || o == prim.Mul) && y.Is(0), o == prim.Or && y.Is(-1):
		return y
	case (o == prim.Xor || o == prim.Sub) && x == y:
		return b.Int(x.Width, 0)
	case o == prim.Xor && x.Op == prim.Xor && x.Args[1] == y:
		return x.Args[0]
	case (o == prim.And || o == prim.Or) && (isNot(x, y) || isNot(y, x)):
		return b.Int(x.Width, map[prim.Op]int64{prim.Or: -1}[o])
	case (o == prim.Eq || o == prim.Ult || o == prim.Slt) && x == y:
		return b.Bool(o == prim.Eq)
	case o == prim.Select && (x.Is(1) || y == z):
		return y
	case o == prim.Select && x.Is(0):
		return z
	}
	return nil
}

func isNot(x, y *Node) bool { return x.Op == prim.Xor && x.Args[0] == y && x.Args[1].Is(-1) }

// Slice returns width bits of x from bit low on.
func (b *Builder) Slice(x *Node, low, width int) *Node {
	switch first, second := x.Args[0], x.Args[1]; {
	case width == x.Width:
		return x
	case x.Kind == Extract:
		return b.Slice(first, x.Low+low, width)
	case x.Kind == Concat && low+width <= second.Width:
		return b.Slice(second, low, width)
	case x.Kind == Concat && low >= second.Width:
		return b.Slice(first, low-second.Width, width)
	case x.Kind == Concat:
		return b.Join(b.Slice(first, 0, low+width-second.Width), b.Slice(second, low, second.Width-low))
	case x.Op == prim.Sext && low+width <= first.Width:
		return b.Slice(first, low, width)
	case x.Op == prim.Sext && low == 0:
		return b.Convert(prim.Sext, width, first)
	case x.Op == prim.And, x.Op == prim.Or, x.Op == prim.Xor, low == 0 && (x.Op == prim.Add || x.Op == prim.Sub || x.Op == prim.Mul):
		// The table of shared nodes keeps this from repeating work.
		key := shape{Kind: Extract, Width: width, Low: low, Args: [3]*Node{x}}
		if b.shared[key] == nil {
			b.shared[key] = b.Op(x.Op, b.Slice(first, low, width), b.Slice(second, low, width))
		}
		return b.shared[key]
	}
	return b.build(shape{Kind: Extract, Width: width, Low: low, Args: [3]*Node{x}})
}

// Join puts high above low.
func (b *Builder) Join(high, low *Node) *Node {
	if high.Kind == Extract && low.Kind == Extract && high.Args[0] == low.Args[0] && high.Low == low.Low+low.Width {
		return b.Slice(low.Args[0], low.Low, low.Width+high.Width)
	}
	return b.build(shape{Kind: Concat, Width: high.Width + low.Width, Args: [3]*Node{high, low}})
}

// Bool returns a truth value.
func (b *Builder) Bool(holds bool) *Node { return b.Int(1, map[bool]int64{true: 1}[holds]) }

// Not inverts every bit.
func (b *Builder) Not(x *Node) *Node { return b.Op(prim.Xor, x, b.Int(x.Width, -1)) }

// Differ is the opposite of prim.Eq.
func (b *Builder) Differ(x, y *Node) *Node { return b.Not(b.Op(prim.Eq, x, y)) }

// Any holds if one of the conditions does.
func (b *Builder) Any(conditions ...*Node) *Node { return b.reduce(prim.Or, b.Bool(false), conditions) }

// All holds if every condition does.
func (b *Builder) All(conditions ...*Node) *Node { return b.reduce(prim.And, b.Bool(true), conditions) }

func (b *Builder) reduce(o prim.Op, result *Node, parts []*Node) *Node {
	for _, part := range parts {
		result = b.Op(o, result, part)
	}
	return result
}

// Cone returns the nodes on which the roots depend, operands first.
func (b *Builder) Cone(roots ...*Node) (cone []*Node) {
	needed := make([]bool, len(b.Nodes))
	for _, r := range roots {
		needed[r.ID] = true
	}
	for id := len(needed) - 1; id >= 0; id-- {
		for _, a := range b.Nodes[id].Args {
			if a != nil && needed[id] {
				needed[a.ID] = true
			}
		}
	}
	for id, n := range b.Nodes {
		if needed[id] {
			cone = append(cone, n)
		}
	}
	return cone
}
