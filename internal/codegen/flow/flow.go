// Package flow shapes a function's control flow for the register allocator.
//
// Afterwards every edge has a place for moves: either its source has no terminator,
// or its target has one predecessor and no phis. Blocks know their loops and how often
// they run, and their order is topological but for back edges, with each loop in one piece.
// Without optimization loops are not looked for and all frequencies are 1, unless a terminator
// has a result, whose live range the allocator then needs.
package flow

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// Flow prepares functions. The zero value is ready for use.
//
// The blocks that split edges are nearly half of all. To the analyses they remain edges,
// which take their places, loops and frequencies along.
type Flow struct {
	f      *mir.Function
	blocks []block // indexed by mir.BlockID, without those that split edges
	edges  []edge
	splits []split // in the order of their blocks
	// The blocks as a depth-first search enters them, and as it leaves them and those that split edges.
	preorder, postorder []mir.BlockID
	loops               []mir.BlockID // the headers, inner before outer
	isIrreducible       bool
	work                []mir.BlockID
	dominators          dominators
	constants           constants
}

// none stands for no block. The entry can, since it is neither a successor nor in a loop.
const none mir.BlockID = 0

// block is what the passes know about a block.
type block struct {
	// deadEnd is set where every path ends in unreachable code.
	deadEnd       bool
	hasTerminator bool
	state         searchState
	isFirstRarer  bool // of two successors

	firstSplit int32       // 1 + an index into Flow.splits, or zero
	redirect   mir.BlockID // where the edge to it leads, from the block whose edges are being split

	offset int32 // of its instructions in the block that has taken it in
	// firstConstant is 1 + an index into mir.Function.Constants, or zero.
	firstConstant int32

	firstEdge, endEdge int32 // those to its successors follow each other
	unvisited          int32 // how many of them the search has yet to follow
	parent             mir.BlockID
	// Two union-find forests: towards the nearest block that the search is still in, and
	// towards the header of the outermost loop found so far.
	open, outermost mir.BlockID
	// Lists of edges: back to this block, whose ends have it as their nearest common
	// ancestor, and into it or the loop that it heads.
	back, spanned, entering int32

	loop     mir.BlockID // the header of the innermost loop around it, other than its own
	size     int32       // of its loop, or 1
	height   int32       // of the nest of loops that it heads; 0 if it is no header
	position int32       // in the order
	next     int32       // the next free position in its loop

	mass  float64
	trips float64 // how often it runs each time that it, or its loop, is entered
}

// edge is an edge of the graph as it was before splitting. Edge 0 is unused, and ends lists.
type edge struct {
	from mir.BlockID
	// to is the target or, where the edge enters loops from the side, the outermost one's header.
	to          mir.BlockID
	middle      mir.BlockID // the block that splits it, or none
	next        int32
	probability float32
}

// Prepare splits and merges blocks, orders them and sets their Frequency, Depth and Header.
// When optimizing it also shares constants and moves them out of loops.
func (p *Flow) Prepare(f *mir.Function, optimize bool) {
	p.f = f
	p.blocks = grow.Zeroed(p.blocks, len(f.Blocks))
	p.mergeBlocks()
	p.classify()
	p.splitEdges()
	if !optimize && !p.hasTerminatorWithResult() {
		p.keepOrder()
		return
	}
	p.loops = p.loops[:0]
	p.isIrreducible = false
	if hasLoops := p.search(); hasLoops {
		p.findLoops()
	}
	p.order()
	p.estimate()
	if optimize {
		p.placeConstants()
	}
}
