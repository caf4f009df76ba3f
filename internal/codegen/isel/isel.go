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
// Two passes over the machine code follow: redundant extensions go (extensions.go), and
// machine CSE makes one of instructions that do the same work on the same inputs (cse.go).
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

	nodes   []nodeState   // by dag.Value
	blocks  []mir.BlockID // by dag.BlockID
	aliases []mir.Reg     // by virtual register; zero for none
	usages  []usage       // by virtual register
	edges   edgeIndex

	block   dag.BlockID
	writes  int32     // how many effects precede the root in its block
	place   int32     // how many nodes do
	current dag.Value // the node being selected: the root, or one that is computed for it
	result  mir.Reg   // where current goes
	// repeated is set once the root's instructions hold a node that is selected for other users too.
	repeated bool
	shared   bool          // likewise for a node that they only look through
	sinks    bool          // nodes of this block may move down to their users
	nesting  int           // of the nodes that are being computed for the root
	inputs   []mir.Operand // what each Input stands for
	operands []mir.Operand
	emitted  []mir.Inst // for the root, in order
	selected []mir.Inst // for the block so far, last to first
	// defined holds the fixed results of the call, or the entry, that is selected next.
	defined []mir.Operand
	outputs []output
	scratch []uint8
	fills   fills
	// hasDirectForms is set once an instruction is seen that could read the flags directly.
	hasDirectForms bool
	vectors        []bool // by dag.Value, on a machine with waves
}

type nodeState struct {
	reg    mir.Reg // zero until a user asks for the node
	writes int32   // how many effects precede it in its block
	place  int32   // how many nodes do
	// carried is set where a phi takes the node, and sunk once it is selected right before its user.
	carried, sunk bool
}

// Run lowers the graph and selects its instructions into f.
func (p *Pass) Run(c *rewrite.Context, match Matcher, f *mir.Function) {
	s, g := &p.Selector, c.Graph
	s.View = rewrite.NewView(c)
	s.c = c
	s.g = g
	s.f = f
	s.match = match
	f.Reset(c.Machine, &g.Scope, g.Slots)
	s.nodes = grow.Zeroed(s.nodes, len(g.Nodes))
	// Room for the usual numbers spares growing step by step.
	s.aliases = grow.Room(s.aliases[:0], len(g.Nodes)/2)
	s.usages = grow.Room(s.usages[:0], len(g.Nodes)/2)
	grow.Reserve(&f.Operands, 2*len(g.Nodes))
	s.defined = s.defined[:0]
	s.outputs = s.outputs[:0]
	// The last function may have been refused half-way.
	s.emitted = s.emitted[:0]
	s.inputs = s.inputs[:0]
	s.repeated = false
	s.nesting = 0
	s.current = 0
	order := s.makeBlocks()
	for _, b := range slices.Backward(order) {
		s.selectBlock(b)
	}
	s.eliminateExtensions()
	s.resolveAliases()
	if c.Optimize {
		s.hasDirectForms = false
		s.eliminateCommonInsts()
		if s.hasDirectForms {
			s.readFlagsDirectly()
		}
	}
}

// numberNodes gives each node of b its place, and counts the effects before it.
func (s *Selector) numberNodes(b dag.BlockID) {
	g := s.g
	var writes, place int32
	for v := g.First(b); !g.IsHead(v); v = g.Nodes[v].Next {
		state := &s.nodes[v]
		state.writes, state.place = writes, place
		place++
		info := g.Info(v)
		isOrdered := info.Is(op.Accesses) && (g.Access(v).Is(dag.Volatile) || g.Code(v) == op.AtomicLoad || g.Code(v) == op.AtomicStore)
		if isOrdered {
			s.f.OrdersAccesses = true
		}
		if isOrdered || info.Is(op.Writes) {
			writes++
		}
	}
	s.writes, s.place = writes, place
}

func (s *Selector) selectBlock(b dag.BlockID) {
	g := s.g
	s.block = b
	s.numberNodes(b)
	// A machine with waves hides the wait for a load behind the work that follows it.
	s.sinks = s.c.Optimize && s.place >= minSinkingBlock && s.c.Machine.Wave.Lanes == 0
	s.selected = s.selected[:0]
	last := g.Last(b)
	for v := last; !g.IsHead(v) && g.Code(v) != op.Phi; v = g.Nodes[v].Prev {
		state := &s.nodes[v]
		isUnused := state.reg == 0 && !g.Essential(v)
		if state.sunk || isUnused {
			continue
		}
		s.writes = state.writes
		s.place = state.place
		g.Pos = g.Nodes[v].Pos
		if v == last {
			s.setPhiInputs(b)
		}
		s.selectNode(v, state.reg)
		s.endRoot()
	}
	if b == g.Entry {
		s.emit(mir.Entry, s.defined...)
		s.endRoot()
	}
	block := &s.f.Blocks[s.blocks[b]]
	insts := append(s.f.NewInsts(len(block.Insts) + len(s.selected))[:0], block.Insts...)
	for i := len(s.selected) - 1; i >= 0; i-- {
		insts = append(insts, s.selected[i])
	}
	block.Insts = insts
}

// endRoot puts the root's instructions before those that are selected already.
func (s *Selector) endRoot() {
	for i := len(s.emitted) - 1; i >= 0; i-- {
		s.selected = append(s.selected, s.emitted[i])
	}
	s.emitted = s.emitted[:0]
	s.inputs = s.inputs[:0]
	s.repeated = false
	s.shared = false
}

// selectNode emits the instructions that compute v into result.
func (s *Selector) selectNode(v dag.Value, result mir.Reg) {
	outer, outerResult := s.current, s.result
	s.current, s.result = v, result
	if !s.selectBuiltin(v) && !s.match(s, v) {
		s.g.Unsupported(s.describe(v) + " on this processor")
	}
	s.current, s.result = outer, outerResult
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

func (s *Selector) newReg(class target.ClassID) mir.Reg {
	s.aliases = append(s.aliases, 0)
	s.usages = append(s.usages, usage{})
	return s.f.NewReg(class)
}

// regOf returns the register that holds v at the current place.
func (s *Selector) regOf(v dag.Value) mir.Reg {
	if s.g.Info(v).Is(op.Floating|op.Recomputed) || s.g.Code(v) == op.Outgoing {
		r := s.newReg(s.classOf(s.g.Type(v)))
		if s.g.Code(v) == op.Const {
			s.usages[r-mir.FirstVirtual].constant = v
		}
		s.rematerialize(v, r)
		return r
	}
	if v == s.current {
		s.g.Unsupported(s.describe(v) + ", whose pattern takes it for an address that the mode cannot hold,")
	}
	n := &s.nodes[v]
	if n.reg == 0 {
		n.reg = s.newReg(s.classOf(s.g.Type(v)))
		if s.place-n.place > maxUserDistance && s.maySink(v) {
			n.sunk = true
			s.rematerialize(v, n.reg)
		}
	}
	return n.reg
}

// maxNesting stops patterns that need the very constant that they are to compute.
const maxNesting = 64

func (s *Selector) rematerialize(v dag.Value, result mir.Reg) {
	s.nesting++
	if s.nesting > maxNesting {
		s.g.Unsupported(s.describe(v) + ", whose patterns need themselves,")
	}
	rule, pos := s.c.Last, s.g.Pos
	// A constant lies in no block, and belongs to the line of its user.
	if s.g.Nodes[v].Block != 0 {
		s.g.Pos = s.g.Nodes[v].Pos
	}
	s.noteRepeats(v)
	s.selectNode(v, result)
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

func (s *Selector) emit(opcode target.Opcode, operands ...mir.Operand) *mir.Inst {
	return s.emitFrom(int(s.f.NewInst(opcode, operands...).First), opcode)
}

// emitFrom emits an instruction that has the function's operands from first on.
func (s *Selector) emitFrom(first int, opcode target.Opcode) *mir.Inst {
	s.emitted = append(s.emitted, mir.Inst{})
	inst := &s.emitted[len(s.emitted)-1]
	inst.Op = opcode
	inst.First = int32(first)
	inst.Count = int32(len(s.f.Operands) - first)
	inst.Pos = s.g.Pos
	return inst
}
