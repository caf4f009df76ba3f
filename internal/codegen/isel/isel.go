// Package isel selects instructions.
//
// Blocks and nodes are taken last to first, so that every user has been selected
// before its operand: a node that all users folded is never asked for, and gets no
// instruction. On a machine that can add from memory:
//
//	v1 = add p, 8      never asked for, as it is folded into the address
//	v2 = load v1       never asked for, as the add covers it
//	v3 = add x, v2     add r3, x, [p + 8]
//	ret v3             selected first; it asks for v3 in a register
//
// Constants, addresses and Recomputed nodes such as the flags are rematerialized right before
// each user. A pattern that needs no instruction makes one virtual register an alias of another.
// All instructions go into one list, last to first, which is turned round and cut into blocks in the end.
// Then redundant extensions go (extensions.go), and machine CSE makes one of instructions that do the
// same work on the same inputs (cse.go). To spare them a walk, the instructions that matter to them
// are noted on the way (notes.go), and so are the uses of each register (registers.go).
package isel

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Matcher is a target's generated selector.
type Matcher func(s *Selector, v dag.Value) bool

// Pass turns graphs into machine code. Its zero value is ready.
type Pass struct {
	Selector
}

// Selector is what generated patterns work through.
type Selector struct {
	rewrite.View
	c     *rewrite.Context
	g     *dag.Graph
	f     *mir.Function
	match Matcher

	insts    []target.Inst // the machine's
	optimize bool

	nodes     []nodeState  // by dag.Value
	marks     []mark       // likewise
	blocks    []blockState // by dag.BlockID
	order     []dag.BlockID
	edges     []phiEdge
	endOfPhis int32 // among the function's operands
	// code has the roots' instructions last to first, and then the current root's in their order.
	code []mir.Inst

	block   dag.BlockID
	into    mir.BlockID // the same in the machine code
	effects []int32     // the places of those that precede the root in its block, after a -1
	place   int32       // how many nodes do
	current dag.Value   // the node being selected: the root, or one that is computed for it
	result  mir.Reg     // where current goes
	// repeated is set once the root's instructions hold a node that is selected for other users too.
	repeated bool
	shared   bool // likewise for a node that they only look through
	sinks    bool // nodes of this block may move down to their users
	nesting  int  // of the nodes that are being computed for the root
	// defined holds the fixed results of the call, or the entry, that is selected next.
	defined []mir.Operand
	outputs []output

	registers
	notes
	fills   fills
	vectors []bool // by dag.Value, on a machine with waves
}

type nodeState struct {
	reg   mir.Reg // zero until a user asks for the node
	place int32   // how many nodes precede it in its block
}

type mark uint8

const (
	carried mark = 1 << iota // a phi takes the node
	sunk                     // it is selected right before its user
)

// Run selects the instructions of a lowered graph into f.
func (p *Pass) Run(c *rewrite.Context, match Matcher, f *mir.Function) {
	s := &p.Selector
	s.reset(c, match, f)
	s.makeBlocks()
	for _, b := range slices.Backward(s.order) {
		s.selectBlock(b)
	}
	s.fillBlocks()
	s.eliminateExtensions()
	s.resolveAliases()
	if c.Optimize {
		s.eliminateCommonInsts()
		if s.hasDirectForms {
			s.joinChains()
		}
		s.listConstants()
	}
}

// reset forgets the last function, which may have been refused half-way.
func (s *Selector) reset(c *rewrite.Context, match Matcher, f *mir.Function) {
	g := c.Graph
	s.View = rewrite.NewView(c)
	s.c = c
	s.g = g
	s.f = f
	s.match = match
	s.insts = c.Machine.Insts
	s.optimize = c.Optimize
	f.Reset(c.Machine, &g.Scope, g.Slots)
	count := len(g.Nodes)
	s.nodes = grow.Zeroed(s.nodes, count)
	s.marks = grow.Zeroed(s.marks, count)
	// Room for the usual numbers spares growing step by step. Later stages add operands too.
	s.regs = grow.Room(s.regs[:0], count*2/3)
	s.aliased = s.aliased[:0]
	s.code = grow.Room(s.code[:0], count*3/4)
	grow.Reserve(&f.Classes, count*2/3)
	s.nextUse = s.nextUse[:0]
	s.makeRoom(3 * count)
	s.notes.reset()
	s.defined = s.defined[:0]
	s.outputs = s.outputs[:0]
	s.repeated = false
	s.shared = false
	s.nesting = 0
	s.current = 0
}

// numberNodes gives each node of b its place, lists the effects, and returns how many nodes there are.
func (s *Selector) numberNodes(b dag.BlockID) (place int32) {
	nodes, ops, states := s.g.Nodes, s.g.Ops, s.nodes
	s.effects = append(s.effects[:0], -1)
	for v := s.g.First(b); nodes[v].Op != op.Invalid; v = nodes[v].Next {
		n := &nodes[v]
		states[v].place = place
		if traits := ops[n.Op].Traits; traits&(op.Accesses|op.Writes) != 0 {
			isOrdered := traits&op.Accesses != 0 && dag.Access(n.Aux).Is(dag.Volatile) || n.Op == op.AtomicLoad || n.Op == op.AtomicStore
			if isOrdered {
				s.f.OrdersAccesses = true
			}
			if isOrdered || traits&op.Writes != 0 {
				s.effects = append(s.effects, place)
			}
		}
		place++
	}
	return place
}

// crossesEffect reports whether v, a node of the root's block, is an effect or has one between it and the root.
func (s *Selector) crossesEffect(v dag.Value) bool {
	for s.effects[len(s.effects)-1] >= s.place {
		s.effects = s.effects[:len(s.effects)-1]
	}
	return s.nodes[v].place <= s.effects[len(s.effects)-1]
}

func (s *Selector) selectBlock(b dag.BlockID) {
	g := s.g
	s.block = b
	s.into = s.blocks[b].id
	count := s.numberNodes(b)
	// A machine with waves hides the wait for a load behind the work that follows it.
	s.sinks = count >= minSinkingBlock && s.optimize && s.c.Machine.Wave.Lanes == 0
	root := len(s.code)
	v := g.Last(b)
	s.place = count - 1
	s.current = 0
	g.Pos = g.Nodes[v].Pos
	s.setPhiInputs(b)
	for place, phis := count-1, s.blocks[b].phis.count; place >= phis; place-- {
		node, result := &g.Nodes[v], s.nodes[v].reg
		previous := node.Prev
		if (result != 0 || g.Essential(v)) && s.marks[v]&sunk == 0 {
			s.place = place
			g.Pos = node.Pos
			s.selectNode(v, result)
			s.endRoot(root)
			root = len(s.code)
		}
		v = previous
	}
	if b == g.Entry {
		s.emit(mir.Entry, s.defined...)
		s.endRoot(root)
	}
	s.endBlock(b)
}

// endRoot turns round the root's instructions, which begin at an index, and notes those that matter later.
func (s *Selector) endRoot(first int) {
	s.repeated = false
	s.shared = false
	code := s.code
	if len(code) > first+1 {
		slices.Reverse(code[first:])
	}
	for at := first; at < len(code); at++ {
		info := &s.insts[code[at].Op]
		if info.Is(target.ZeroExtends|target.Calls) || s.optimize && (len(info.Values) > 0 || info.Direct.Inst != 0 || s.mayHaveConstant) {
			s.note(at, info)
		}
	}
	s.mayHaveConstant = false
}

func (s *Selector) describe(v dag.Value) string {
	text := s.g.Info(v).Name
	for i, t := range s.g.KeyTypes(v) {
		if t != prim.Void {
			text += fmt.Sprint([]string{" of ", " and "}[i], t)
		}
	}
	return text
}

func (s *Selector) classOf(t prim.Type) target.ClassID {
	class := s.c.Machine.ClassOf(t)
	if class == 0 {
		class = s.tupleClass(t)
		if class == 0 {
			s.g.Unsupported(fmt.Sprintf("a value of type %s on this processor", t))
		}
	}
	return class
}

// regOf returns the register that holds v at the current place.
func (s *Selector) regOf(v dag.Value) mir.Reg {
	// Patterns build constants, which have no state.
	if states := s.nodes; uint(v) < uint(len(states)) && v != s.current {
		if r := states[uint(v)].reg; r != 0 {
			return r
		}
	}
	node := &s.g.Nodes[v]
	code := node.Op
	r := s.newReg(s.classOf(node.Type))
	if s.g.Ops[code].Is(op.Floating|op.Recomputed) || code == op.Outgoing {
		if code == op.Const {
			s.reg(r).constant = v
		}
		s.mayHaveConstant = true
		s.rematerialize(v, r)
		return r
	}
	if v == s.current {
		s.g.Unsupported(s.describe(v) + ", whose pattern takes it for an address that the mode cannot hold,")
	}
	s.nodes[v].reg = r
	if s.sinks && s.place-s.nodes[v].place > maxUserDistance && s.maySink(v) {
		s.marks[v] |= sunk
		s.rematerialize(v, r)
	}
	return r
}

// maxNesting stops patterns that need the very constant that they are to compute.
const maxNesting = 64

func (s *Selector) rematerialize(v dag.Value, result mir.Reg) {
	s.nesting++
	if s.nesting > maxNesting {
		s.g.Unsupported(s.describe(v) + ", whose patterns need themselves,")
	}
	rule, pos := s.c.Last, s.g.Pos
	outer, outerResult := s.current, s.result
	// A constant lies in no block, and belongs to the line of its user.
	if s.g.Nodes[v].Block != 0 {
		s.g.Pos = s.g.Nodes[v].Pos
	}
	s.noteRepeats(v)
	s.selectNode(v, result)
	s.current, s.result = outer, outerResult
	s.g.Pos = pos
	s.c.Last = rule
	s.nesting--
}

func (s *Selector) noteRepeats(v dag.Value) {
	n := &s.g.Nodes[v]
	if n.Block != 0 && n.Uses > 1 {
		s.repeated = true
	}
}

// emit emits an instruction of the runtime's.
func (s *Selector) emit(opcode target.Opcode, operands ...mir.Operand) {
	first := s.addOperands(len(operands))
	for i, o := range operands {
		s.f.Operands[first+i] = o
		if o.Kind == mir.Use && o.Reg().IsVirtual() {
			s.addUse(o.Reg(), int32(first+i))
		}
	}
	s.add(opcode, int32(first), int32(first+len(operands)))
}

// add emits an instruction that has the function's operands from first up to end.
func (s *Selector) add(opcode target.Opcode, first, end int32) *mir.Inst {
	s.code = append(s.code, mir.Inst{})
	inst := &s.code[len(s.code)-1]
	inst.Op = opcode
	inst.First = first
	inst.Count = end - first
	inst.Pos = s.g.Pos
	return inst
}
