package llvmir

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/dominance"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
)

// BodyReader reads the bodies of functions. Its zero value is ready for use, and it
// keeps its scratch space. Several may read from one unit at the same time.
type BodyReader struct {
	// Machine is the processor of the next function. Without one, no intrinsic is an instruction.
	Machine *machine.Machine
	p       parser
}

// body is the state of the function that is being read.
type body struct {
	function    *function // nil outside bodies
	machine     *machine.Machine
	block       dag.BlockID
	blocks      []blockState // by BlockID
	inPhis      bool         // the block has had nothing but phis
	keepsSource bool         // locations or names are wanted
	// newSyntax is set once a load or getelementptr has named its type apart from the pointer.
	newSyntax bool

	numberedLocals, namedLocals []local
	localNames                  nameTable
	nextNumber                  uint64
	pending                     int // locals that are used but not yet defined
	uses                        []use
	phis                        []phi
	incoming                    []incoming
	impossible                  [][2]dag.BlockID // edges that only count while the function is checked
	pads, unwinds               []landing
	dominators                  dominance.Tree[dag.BlockID]
	hasDominators               bool
	lifetimes                   lifetimes
	debug                       bodyDebug

	site             callSite
	arguments        []argument
	headPhrases      phraseTable
	heads            []head
	newHead          head
	newCallHead      callHead
	inlineAttributes functionAttributes
	values           []dag.Value
	mask             []int
	caseKeys         []uint64
	// The graph's calls and switches refer to these two.
	params []module.Param
	cases  []dag.Case
}

type blockState struct {
	origin dag.BlockID // the block in the source: itself, unless it was added on an edge
	label  module.SymbolID
	// from is the last block to branch here, and edge the index among its successors.
	from dag.BlockID
	edge int32
	// phi is 1 + the index of the last phi to list this block, negated once it has proved a predecessor. Entry is that place in incoming.
	phi, entry int32
	usedIn     dag.BlockID // the last block for which a use of this one's values is noted, or needs no note
	cutFrom    dag.BlockID // the last successor that was found impossible
	isPad      bool
	handler    module.HandlerID // of a landing pad
	unwind     int32            // on an edge to one: 1 + an index into unwinds
}

// Read resets g and builds in it the body of f, which is one of the unit's functions.
// An error is a *dag.Error.
func (r *BodyReader) Read(u *Unit, g *dag.Graph, f *module.Function) (err error) {
	defer catch(&err)
	p := &r.p
	p.reset(u, g, f)
	p.machine = r.Machine
	p.parameters()
	g.Pos = f.Pos
	p.callHook(p.function.attributes.entryHook)
	p.seek(p.function.bodyStart)
	for first := true; first || !p.sees('}'); first = false {
		p.basicBlock(first)
		for p.sees('u') && p.peek() == tUseListOrder {
			p.skipUseListOrder()
		}
	}
	if p.offset()+1 != p.function.bodyEnd {
		p.fail(p.offset(), "the function's braces do not match")
	}
	p.checkDefined()
	for _, marker := range p.debug.markers {
		p.readMarker(marker)
	}
	p.fillPads()
	p.fillPhis()
	p.checkUses()
	p.removeImpossibleEdges()
	g.Reorder()
	p.lifetimes.findSlots(g)
	p.dropUnused()
	p.lifetimes.shareSlots(g)
	g.Pos = f.Pos
	return nil
}

// removeImpossibleEdges goes over each list of predecessors once. Such edges come last among their sources' successors.
func (p *parser) removeImpossibleEdges() {
	g := p.g
	slices.SortFunc(p.impossible, func(a, b [2]dag.BlockID) int { return cmp.Compare(a[1], b[1]) })
	for i, edge := range p.impossible {
		from, to := edge[0], edge[1]
		succs := &g.Blocks[from].Succs
		*succs = (*succs)[:len(*succs)-1]
		p.blocks[from].cutFrom = to
		if i+1 == len(p.impossible) || p.impossible[i+1][1] != to {
			g.RemovePreds(to, func(pred dag.BlockID) bool { return p.blocks[pred].cutFrom == to })
		}
	}
}

// dropUnused removes the nodes that nothing uses. One pass from the last node does that for
// straight code. Where it drops a computation, whole loops of phis may have served only that.
func (p *parser) dropUnused() {
	g, computations := p.g, false
	nodes := g.Nodes
	for v := dag.Value(len(nodes) - 1); v > 0; v-- {
		if n := &nodes[v]; n.Uses == 0 && n.Block != 0 && n.Op != op.Invalid && !g.Essential(v) {
			computations = computations || n.Op != op.Param && n.Op != op.Result
			g.Remove(v)
		}
	}
	if computations && len(p.phis)+len(p.pads) > 0 {
		g.Sweep()
	}
}

func (p *parser) reset(u *Unit, g *dag.Graph, f *module.Function) {
	if p.unit != u {
		p.unit = u
		p.layout = &u.layout
		p.types = u.types.clone()
		p.pointer = u.layout.pointer(0)
		clear(p.passingKeywords[:])
		clear(p.passingAttributes[:])
		p.headPhrases.clear()
		p.parameterPhrases.clear()
	}
	if p.g != g { // the earlier graph may still be in use
		p.g = g
		p.params = nil
		p.cases = nil
	}
	if u.options.KeepNames && g.Names == nil {
		g.Names = map[dag.Value]string{}
	}
	g.Reset(u.Module, f)
	p.function = u.globals[f.Symbol].function
	p.length = p.function.bodyEnd - p.function.bodyStart
	p.allowance = maxExpansion + p.length
	// Growing step by step would copy a large function's arrays several times.
	// The nodes include those that later stages build.
	const bytesPerNode, bytesPerLocal, bytesPerBlock, longest = 28, 56, 240, 32 << 20
	length := min(p.length, longest)
	g.Expect(length / bytesPerNode)
	g.Blocks = grow.Room(g.Blocks, length/bytesPerBlock)
	p.blocks = grow.Room(p.blocks[:0], length/bytesPerBlock)
	p.numberedLocals = grow.Room(p.numberedLocals[:0], length/bytesPerLocal)
	p.namedLocals = p.namedLocals[:0]
	p.open(u.src, p.function.bodyStart)
	p.hasDominators = false
	p.depth = 0
	p.inConstant = 0
	p.nextNumber = 0
	p.pending = 0
	p.newSyntax = false
	p.layingOut = p.layingOut[:0]
	p.typeStack = p.typeStack[:0]
	p.valueStack = p.valueStack[:0]
	p.parts = p.parts[:0]
	p.blocks = append(p.blocks, blockState{})
	p.uses = p.uses[:0]
	p.phis = p.phis[:0]
	p.incoming = p.incoming[:0]
	p.impossible = p.impossible[:0]
	p.pads = p.pads[:0]
	p.unwinds = p.unwinds[:0]
	p.params = p.params[:0]
	p.cases = p.cases[:0]
	p.lifetimes.markers = p.lifetimes.markers[:0]
	p.debug.reset(u, f)
	p.keepsSource = p.debug.info != nil || u.options.KeepNames
	p.localNames.clear()
	p.block = p.newBlock()
	g.AtEnd(p.block)
}

func (p *parser) newBlock() dag.BlockID {
	b := p.g.NewBlock(0)
	p.blocks = append(grow.Room(p.blocks, 1), blockState{origin: b})
	return b
}

func (p *parser) parameters() {
	count := 0
	for i := range p.function.params {
		param := &p.function.params[i]
		target := unnamed
		if param.nameAt != 0 {
			p.seek(int(param.nameAt))
			target = p.definition()
		}
		first := dag.Value(len(p.g.Nodes))
		v := p.assemble(param.typ, func(_ int, l leaf) dag.Value {
			count++
			return p.g.Make(op.Param, l.typ.prim(), 0, uint64(count-1))
		})
		p.define(target, operand{param.typ, v})
		if p.unit.options.KeepNames && target != unnamed {
			p.keepName(operand{param.typ, v}, int(param.nameAt), first)
		}
	}
	for _, label := range p.function.labels {
		p.seek(label.nameAt)
		b := p.blockNamed()
		p.blocks[b].label = label.symbol
	}
}
