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
	traits := g.Ops[code].Traits
	if traits&(Impure|op.Floating) == 0 && len(args) > 0 && g.mayFold(args[0]) {
		var folded Value
		code, args, folded = g.simplify(code, t, flags, args)
		if folded != 0 {
			return folded
		}
	}
	n := g.draft(code, t, flags, aux, args)
	if traits&op.Floating == 0 {
		n.Block = g.Nodes[g.cursor].Block
		if traits&Impure != 0 {
			if isEssential(n, traits) {
				n.marks |= essential
			}
			return g.add(n)
		}
		n.marks |= pure
	}
	e := g.find(n)
	if e.value != 0 {
		equal := &g.Nodes[e.value]
		if n.Block == 0 || g.isBeforeCursor(e.value) {
			equal.Flags &= n.Flags
			return e.value
		}
		equal.marks |= stale
		n.marks |= stale
	}
	e.value = Value(len(g.Nodes))
	return g.add(n)
}

// mayFold reports whether a first operand floats, or was replaced. If not, there is nothing to order or to fold.
func (g *Graph) mayFold(first Value) bool {
	n := &g.Nodes[first]
	return n.Block == 0 || n.Op == op.Invalid
}

// simplify returns a pure operation with its operands in order, and what it folds to, or zero.
func (g *Graph) simplify(code op.Code, t prim.Type, flags prim.Flags, given []Value) (op.Code, []Value, Value) {
	g.operands = g.operands[:0]
	for _, a := range given {
		g.operands = append(g.operands, g.Resolve(a))
	}
	args := g.operands
	if swapped, exchange := g.ordered(code, args); exchange {
		code = swapped
		args[0], args[1] = args[1], args[0]
	}
	return code, args, g.fold(code, t, flags, args)
}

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
func (g *Graph) Placeholder(t prim.Type) Value { return g.addBare(op.Opaque, t) }

// addBare adds a node without operands, outside all blocks, that is never shared.
func (g *Graph) addBare(code op.Code, t prim.Type) Value {
	grow.Reserve(&g.Nodes, 1)
	g.Nodes = append(g.Nodes, Node{Op: code, Type: t, Pos: g.Pos, marks: built})
	return Value(len(g.Nodes) - 1)
}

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

// draft writes a node right behind the last, where it can be looked up. It is lost unless add comes before the next draft.
func (g *Graph) draft(code op.Code, t prim.Type, flags prim.Flags, aux uint64, args []Value) *Node {
	nodes, first := g.Nodes, len(g.args)
	if len(nodes) == cap(nodes) || first+len(args) > cap(g.args) {
		return g.growAndDraft(code, t, flags, aux, args)
	}
	// Filled in place: copying a node that was just written field by field stalls the processor.
	n := &nodes[:len(nodes)+1][len(nodes)]
	*n = Node{}
	n.Op = code
	n.Flags = flags
	n.Type = t
	n.Aux = aux
	n.Pos = g.Pos
	n.first = int32(first)
	n.count = int32(len(args))
	n.marks = built
	stored := g.args[:cap(g.args)]
	for i, a := range args {
		if nodes[a].Op == op.Invalid { // the caller has kept it while it was replaced
			a = g.Resolve(a)
		}
		stored[first+i] = a
	}
	return n
}

// growAndDraft is apart from draft, which then has nothing to save round a call.
func (g *Graph) growAndDraft(code op.Code, t prim.Type, flags prim.Flags, aux uint64, args []Value) *Node {
	grow.Reserve(&g.Nodes, 1)
	g.reserveArgs(len(args))
	return g.draft(code, t, flags, aux, args)
}

// add makes the draft a node, at the cursor unless it has no block.
func (g *Graph) add(n *Node) Value {
	v, end := Value(len(g.Nodes)), int(n.first+n.count)
	g.Nodes = g.Nodes[:int(v)+1]
	g.args = g.args[:end]
	nodes, args, uses := g.Nodes, g.args, g.uses
	for at := int(n.first); at < end; at++ {
		uses.link(&nodes[args[at]], int32(at), v)
	}
	if n.Block != 0 {
		next := &nodes[g.cursor]
		n.Prev = next.Prev
		n.Next = g.cursor
		nodes[next.Prev].Next = v
		next.Prev = v
	}
	return v
}
