// Package flow shapes a function's control flow for the register allocator.
//
// Afterwards every edge has a place for moves: either its source has no terminator,
// or its target has one predecessor and no phis. Blocks know their loops and how often
// they run, and their order is topological but for back edges, with each loop in one piece.
package flow

import "github.com/tdgen/tdgen/internal/core/mir"

// Flow prepares functions. The zero value is ready for use.
type Flow struct {
	f      *mir.Function
	blocks []block // indexed by mir.BlockID
	edges  []edge
	// The blocks as a depth-first search enters and leaves them.
	preorder, postorder []mir.BlockID
	loops               []mir.BlockID // the headers, inner before outer
	redirect, work      []mir.BlockID
	splits              []split
	constants           constants
}

// none stands for no block. The entry can, since it is neither a successor nor in a loop.
const none mir.BlockID = 0

// block is what the passes know about a block.
type block struct {
	// deadEnd is set where every path ends in unreachable code, and calls where the block makes a call.
	deadEnd, calls bool

	state     searchState
	firstEdge int32 // its successors' edges follow each other
	visited   int32 // how many successors the search has followed
	parent    mir.BlockID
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

// edge is an edge of the graph. Edge 0 is unused, and ends lists.
type edge struct {
	from mir.BlockID
	// to is the target or, where the edge enters loops from the side, the outermost one's header.
	to          mir.BlockID
	next        int32
	probability float32
}

// Prepare splits and merges blocks, orders them and sets their Frequency, Depth and Header.
// When optimizing it also shares constants and moves them out of loops.
func (p *Flow) Prepare(f *mir.Function, optimize bool) {
	p.f = f
	p.mergeBlocks()
	p.classify()
	p.splitEdges()
	p.search()
	p.findLoops()
	p.order()
	p.estimate()
	if optimize {
		p.placeConstants()
	}
}
