package dag

import (
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Impure are the traits of nodes that are neither folded nor shared.
const Impure = op.Reads | op.Writes | op.Ends | op.Pinned

// Make returns a value that stands for the operation: a constant, an equal node
// before the cursor, or a new node at the cursor. Every node is made here.
// Building moves g.Nodes, so no pointer to a node may be kept across it.
func (g *Graph) Make(code op.Code, t prim.Type, flags prim.Flags, aux uint64, args ...Value) Value {
	for _, a := range args {
		if g.Nodes[a].Op == op.Invalid {
			args = g.resolveAll(args)
			break
		}
	}
	switch traits := g.Ops[code].Traits; {
	case traits&op.Floating != 0:
		return g.floating(code, t, flags, aux, args)
	case traits&Impure != 0:
		v := g.newNode(code, t, flags, aux, args)
		g.link(v)
		return v
	}
	if g.mayFold(args) {
		if swapped, exchange := g.ordered(code, args); exchange {
			var room [3]Value
			code, args = swapped, append(append(room[:0], args[1], args[0]), args[2:]...)
		}
		if v := g.fold(code, t, flags, args); v != 0 {
			return v
		}
	}
	g.values.makeRoom()
	e := g.find(g.Nodes[g.cursor].Block, code, t, aux, args)
	equal := e.value
	if equal != 0 && g.isBeforeCursor(equal) {
		g.Nodes[equal].Flags &= flags
		return equal
	}
	v := g.newNode(code, t, flags, aux, args)
	g.link(v)
	e.value = v
	if equal != 0 {
		g.Nodes[equal].marks |= stale
		g.Nodes[v].marks |= stale
	}
	return v
}

// resolveAll returns what stands for values that a caller has kept while some were replaced.
func (g *Graph) resolveAll(values []Value) []Value {
	g.resolved = g.resolved[:0]
	for _, v := range values {
		g.resolved = append(g.resolved, g.Resolve(v))
	}
	return g.resolved
}

// mayFold reports whether the first operand floats. If not, there is nothing to order or to fold.
func (g *Graph) mayFold(args []Value) bool { return len(args) > 0 && g.Nodes[args[0]].Block == 0 }

// Op is Make without flags or Aux. A conversion to the operand's own type gives the operand.
func (g *Graph) Op(code op.Code, t prim.Type, args ...Value) Value {
	if len(args) == 1 && g.Type(args[0]) == t {
		switch code {
		case op.Trunc, op.Zext, op.Sext, op.Anyext, op.Bitcast, op.Widen:
			return args[0]
		}
	}
	return g.Make(code, t, 0, 0, args...)
}

// ordered returns the operation with its first two operands exchanged, if it allows that and
// a constant then comes second. So rules need one form.
func (g *Graph) ordered(code op.Code, args []Value) (swapped op.Code, exchange bool) {
	if len(args) < 2 || !g.IsConstant(args[0]) || g.IsConstant(args[1]) {
		return code, false
	}
	info := &g.Ops[code]
	if info.Swapped == op.Invalid {
		return code, info.Is(op.Commutative)
	}
	return info.Swapped, g.Legality == nil || g.Legality.Selects(info.Swapped, g.Type(args[0]), prim.Void)
}

// Load reads a value of the access's type.
func (g *Graph) Load(a Access, address Value) Value {
	return g.Make(op.Load, a.Type(), 0, uint64(a), address)
}

// ExtendingLoad reads a value of the access's type and extends it to t, which may be that type.
func (g *Graph) ExtendingLoad(t prim.Type, e op.Extension, a Access, address Value) Value {
	if t == a.Type() {
		return g.Load(a, address)
	}
	return g.Make(LoadCode(e), t, 0, uint64(a), address)
}

// Store writes a value, truncating it if the access's type is narrower.
func (g *Graph) Store(a Access, value, address Value) Value {
	code := op.Store
	if g.Type(value).Wider(a.Type()) {
		code = op.Truncstore
	}
	return g.Make(code, prim.Void, 0, uint64(a), value, address)
}

// Offset returns address + bytes.
func (g *Graph) Offset(address Value, bytes int64) Value {
	if bytes == 0 {
		return address
	}
	t := g.Type(address)
	return g.Op(op.Add, t, address, g.Int(t, bytes))
}

// Resize truncates v to t, or extends it as e says.
func (g *Graph) Resize(v Value, t prim.Type, e op.Extension) Value {
	if g.Type(v).Wider(t) {
		return g.Op(op.Trunc, t, v)
	}
	return g.Op(ExtendCode(e), t, v)
}

// ExtendCode returns the operation that extends as e says.
func ExtendCode(e op.Extension) op.Code {
	return [...]op.Code{op.AnyBits: op.Anyext, op.ZeroBits: op.Zext, op.SignBits: op.Sext}[e]
}

// Placeholder returns a value that can be used now and replaced later.
func (g *Graph) Placeholder(t prim.Type) Value { return g.newNode(op.Opaque, t, 0, 0, nil) }

// Before moves the cursor, so that new nodes go right before v.
func (g *Graph) Before(v Value) {
	g.cursor = v
	g.sinceMoved = Value(len(g.Nodes))
}

// AtStart moves the cursor to the start of b, where its phis go.
func (g *Graph) AtStart(b BlockID) { g.Before(g.First(b)) }

// AtEnd moves the cursor to the end of b, but before its terminator if it has one.
func (g *Graph) AtEnd(b BlockID) {
	if last := g.Last(b); g.Info(last).Is(op.Ends) {
		g.Before(last)
	} else {
		g.Before(g.Blocks[b].Head)
	}
}

// Cursor returns the node before which new nodes go.
func (g *Graph) Cursor() Value { return g.cursor }

func (g *Graph) newNode(code op.Code, t prim.Type, flags prim.Flags, aux uint64, args []Value) Value {
	if len(g.Nodes) == cap(g.Nodes) || len(g.args)+len(args) > cap(g.args) {
		grow.Reserve(&g.Nodes, 1)
		g.reserveArgs(len(args))
	}
	v := Value(len(g.Nodes))
	g.Nodes = g.Nodes[:v+1]
	// Filled in place: copying a node that was just written field by field stalls the processor.
	n := &g.Nodes[v]
	*n = Node{}
	n.Op = code
	n.Flags = flags
	n.Type = t
	n.Aux = aux
	n.Pos = g.Pos
	n.marks = built
	at := g.newArgs(n, len(args))
	for i, a := range args {
		g.attach(v, at+int32(i), a)
	}
	return v
}

// newArgs gives n places for its operands, for which there is room, and returns the first.
func (g *Graph) newArgs(n *Node, count int) int32 {
	first := len(g.args)
	g.args = g.args[:first+count]
	g.uses = g.uses[:first+count]
	n.first = int32(first)
	n.count = int32(count)
	return n.first
}

// link places v at the cursor.
func (g *Graph) link(v Value) {
	nodes := g.Nodes
	n, next := &nodes[v], &nodes[g.cursor]
	n.Prev = next.Prev
	n.Next = g.cursor
	n.Block = next.Block
	nodes[next.Prev].Next = v
	next.Prev = v
}
