// Package dag holds a function as a graph of nodes placed in blocks.
//
// Nodes live in one flat array and refer to each other by index. The order of a
// block's nodes is the order of their effects; constants and addresses float
// outside all blocks. Each node lists its uses, and a change marks the nodes
// that it concerns, so that a pass can visit those alone: see walk.go.
package dag

import (
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// Value identifies a node. Zero is no value.
type Value = op.Value

// Node is an operation applied to operands.
type Node struct {
	Op    op.Code // op.Invalid once the node is removed or replaced
	Flags prim.Flags
	Type  prim.Type
	// Aux is the rest of the operation:
	//
	//	const                        the bits of each lane, if Graph.Uint succeeds
	//	symbols, slot                see Graph.SymbolOf and Graph.SlotOf
	//	operations that access memory   an Access
	//	param                        the index in the signature
	//	incoming                     the register
	//	outgoing                     the offset from the stack pointer, or AboveOutgoing
	//	set_stack                    0, or the bytes after which to touch the stack on the way down
	//	call, tail_call              the index in Graph.Calls
	//	ret                          once lowered, the index in Graph.Calls
	//	result                       the index in the callee's results, or in Call.ResultRegs once lowered
	//	inline_assembly              the index in Scope.Assemblies
	//	inline_assembly_result       the index in its Operands
	//	switch                       the index in Graph.Switches
	//	indirect_br                  0, or 1 + the index in Graph.JumpTables
	Aux        uint64
	Block      BlockID
	Uses       int32
	Prev, Next Value
	Pos        module.Pos

	first, count int32  // operands, in Graph.args
	firstUse     int32  // in Graph.uses
	passedBy     uint32 // the number of the last walk that is done with it
	marks        Marks
}

// Graph is one function. It is reused from function to function.
type Graph struct {
	// Scope.Pos is given to new nodes. Walk sets it.
	module.Scope
	// Go inlines the methods of Info only if its package is imported by name.
	Ops []opdef.Info

	Nodes  []Node
	Blocks []Block
	Entry  BlockID

	Slots      []module.Slot
	Calls      []Call
	Switches   []Switch
	JumpTables []JumpTable
	Extended   []Extended
	// Names holds the source's names for values, if it is not nil.
	Names map[Value]string
	// Legality is set once the function is legal, so that the builder turns no comparison into one that is not.
	Legality interface {
		Selects(code op.Code, first, second prim.Type) bool
	}

	budget Budget
	paid   int // nodes

	args []Value
	uses useLists // as long as args has room

	cursor     Value // new nodes go before it
	sinceMoved Value // the nodes from this one on were built since the cursor last moved
	values     valueTable
	walk       walk
	everything Filter
	operands   []Value // of the operation that is being simplified
	// constants has some that were asked for of late. An entry counts only if its node is the one wanted.
	constants [256]Value
	maybeDead []Value
	reached   []bool
	unswept   Value // an unused node before this one is among maybeDead
	sweep     sweep
}

// New returns an empty graph that knows the operations, which come from op.Table.
func New(ops []op.Info) *Graph {
	g := &Graph{Ops: ops}
	g.everything = g.NewFilter(Any)
	return g
}

// Reset empties g for a function. The first block that is added becomes the entry.
func (g *Graph) Reset(m *module.Module, f *module.Function) {
	g.Enter(m, f)
	g.Legality = nil
	g.budget = nil
	g.Nodes = append(g.Nodes[:0], Node{})
	g.Blocks = append(g.Blocks[:0], Block{})
	g.Slots = g.Slots[:0]
	g.Calls = g.Calls[:0]
	g.Switches = g.Switches[:0]
	g.JumpTables = g.JumpTables[:0]
	g.Extended = g.Extended[:0]
	g.args = g.args[:0]
	g.reserveArgs(1)
	g.args = append(g.args, 0)
	g.maybeDead = g.maybeDead[:0]
	g.Entry = 0
	g.cursor = 0
	g.sinceMoved = 0
	g.unswept = 0
	g.walk = walk{number: 1}
	g.values.reset(0)
	clear(g.Names)
}

// Expect makes room for about so many nodes, which spares growing step by step. It follows Reset at once.
func (g *Graph) Expect(nodes int) {
	// Falling short costs three times the memory, so these lie above the usual.
	grow.Reserve(&g.Nodes, nodes+nodes/7)
	g.reserveArgs(2 * nodes)
	g.values.reset(nodes - nodes/4)
}

func (g *Graph) reserveArgs(count int) {
	if len(g.args)+count > cap(g.args) {
		g.args = grow.Room(g.args, count)
		g.uses = grow.Room(g.uses, cap(g.args)-len(g.uses))[:cap(g.args)]
	}
}

// Code returns v's operation.
func (g *Graph) Code(v Value) op.Code { return g.Nodes[v].Op }

// Info describes v's operation.
func (g *Graph) Info(v Value) *op.Info { return &g.Ops[g.Nodes[v].Op] }

// Type returns the type of v's result.
func (g *Graph) Type(v Value) prim.Type { return g.Nodes[v].Type }

// NumArgs returns how many operands v has.
func (g *Graph) NumArgs(v Value) int { return int(g.Nodes[v].count) }

// Arg returns operand i of v.
func (g *Graph) Arg(v Value, i int) Value { return g.args[int(g.Nodes[v].first)+i] }

// FirstArg returns n's first operand, or zero.
func (g *Graph) FirstArg(n *Node) Value {
	if n.count == 0 {
		return 0
	}
	return g.args[n.first]
}

// SecondArg returns n's second operand, or zero.
func (g *Graph) SecondArg(n *Node) Value {
	if n.count < 2 {
		return 0
	}
	return g.args[n.first+1]
}

// Args returns v's operands. The caller must not change them. The slice stays
// readable while nodes are built, but may or may not see later replacements.
func (g *Graph) Args(v Value) []Value { return g.argsOf(&g.Nodes[v]) }

func (g *Graph) argsOf(n *Node) []Value {
	end := n.first + n.count
	return g.args[n.first:end:end]
}

// Resolve returns what stands for v now: v itself, unless it was replaced. Operands never need it.
func (g *Graph) Resolve(v Value) Value {
	last := v
	for g.Nodes[last].Op == op.Invalid && g.Nodes[last].Aux != 0 {
		last = Value(g.Nodes[last].Aux)
	}
	for v != last {
		v, g.Nodes[v].Aux = Value(g.Nodes[v].Aux), uint64(last)
	}
	return last
}

// KeyTypes returns the two types on which the legality of v's operation depends.
func (g *Graph) KeyTypes(v Value) [2]prim.Type {
	n := &g.Nodes[v]
	key := g.Ops[n.Op].Key
	return [2]prim.Type{g.keyType(n, key[0]), g.keyType(n, key[1])}
}

func (g *Graph) keyType(n *Node, source op.TypeSource) prim.Type {
	switch source {
	case op.NoType:
		return prim.Void
	case op.ResultType:
		return n.Type
	case op.MemoryType:
		return Access(n.Aux).Type()
	}
	return g.Nodes[g.args[int(n.first)+int(source-op.FirstOperand)]].Type
}
