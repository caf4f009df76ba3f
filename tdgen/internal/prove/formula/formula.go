// Package formula builds expressions over bit vectors, evaluates them, and decides whether they can hold.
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
	bits  uint64   // of a Constant
	wide  string   // all the bits of a Constant that has more than 64
}

// Builder makes nodes. Operands always have lower IDs than their users.
type Builder struct {
	Nodes   []*Node
	shared  map[shape]*Node
	no, yes *Node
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
	b.shared[s] = n
	b.Nodes = append(b.Nodes, n)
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
	key := shape{Kind: Constant, Width: s.Type.Width(), bits: s.Bits()}
	if key.Width > 64 {
		key.wide = string(s.Big().Bytes())
	}
	n := b.node(key)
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
	case o == prim.Sext && x.Kind == Concat && x.Args[0].Kind == Constant:
		return b.Join(b.Convert(o, width-x.Args[1].Width, x.Args[0]), x.Args[1])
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

// Bool returns a truth value.
func (b *Builder) Bool(holds bool) *Node {
	if b.no == nil {
		b.no, b.yes = b.Int(1, 0), b.Int(1, 1)
	}
	if holds {
		return b.yes
	}
	return b.no
}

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
