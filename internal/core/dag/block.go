package dag

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// BlockID indexes Graph.Blocks. Zero is no block.
type BlockID int32

// Block is a run of nodes: phis first and one terminator last.
type Block struct {
	// Head closes the ring of the block's nodes. It is no operation.
	Head Value
	// Next is the following block. After Reorder a block comes after its dominators.
	Next BlockID
	// Preds and Succs hold no block twice. A phi has an operand for each of Preds;
	// brcond goes to Succs[0] if its condition holds.
	Preds, Succs []BlockID
	// Weights is empty, or says how often each of Succs is taken.
	Weights []uint32
	// Guessed is set where Weights come from no profile, so that what else is known of the successors counts too.
	Guessed bool
	// Label is set where the block's address is taken. Such a block has no phis, and
	// no predecessor but one indirect_br or br_unwound.
	Label module.SymbolID
	Name  string // in the source, if Graph.Names is not nil
}

// NewBlock adds an empty block that follows after. If after is zero the block is
// outside the order until Reorder, unless it is the first and so the entry.
func (g *Graph) NewBlock(after BlockID) BlockID {
	id := BlockID(len(g.Blocks))
	g.Blocks = grow.Room(g.Blocks, 1)[:id+1]
	head := g.addBare(op.Invalid, prim.Void)
	n := &g.Nodes[head]
	n.Prev = head
	n.Next = head
	n.Block = id
	b := &g.Blocks[id]
	*b = Block{Head: head, Preds: b.Preds[:0], Succs: b.Succs[:0], Weights: b.Weights[:0]}
	if after != 0 {
		b.Next, g.Blocks[after].Next = g.Blocks[after].Next, id
	} else if g.Entry == 0 {
		g.Entry = id
	}
	return id
}

// First returns b's first node, or its head if it is empty.
func (g *Graph) First(b BlockID) Value { return g.Nodes[g.Blocks[b].Head].Next }

// Last returns b's last node, or its head if it is empty.
func (g *Graph) Last(b BlockID) Value { return g.Nodes[g.Blocks[b].Head].Prev }

// IsHead reports whether following Next or Prev has led past a block's nodes.
func (g *Graph) IsHead(v Value) bool { return g.Nodes[v].Op == op.Invalid }

// AddEdge makes to the next successor of from, and from the next predecessor of to.
// The caller gives to's phis their operands.
func (g *Graph) AddEdge(from, to BlockID) {
	g.Blocks[from].Succs = append(g.Blocks[from].Succs, to)
	g.Blocks[to].Preds = append(g.Blocks[to].Preds, from)
}

// PredIndex returns the index of pred among b's predecessors.
func (g *Graph) PredIndex(b, pred BlockID) int { return slices.Index(g.Blocks[b].Preds, pred) }

// RemoveEdge removes an edge and the operands that to's phis have for it.
func (g *Graph) RemoveEdge(from, to BlockID) {
	source := &g.Blocks[from]
	i := slices.Index(source.Succs, to)
	source.Succs = slices.Delete(source.Succs, i, i+1)
	if len(source.Weights) > 0 {
		source.Weights = slices.Delete(source.Weights, i, i+1)
	}
	g.removePred(to, g.PredIndex(to, from))
}

// RemovePreds removes some of b's predecessors, and its phis' operands for them, in
// one pass. The caller removes b from their successors.
func (g *Graph) RemovePreds(b BlockID, gone func(pred BlockID) bool) {
	for i := len(g.Blocks[b].Preds) - 1; i >= 0; i-- {
		if gone(g.Blocks[b].Preds[i]) {
			g.removePred(b, i)
		}
	}
}

func (g *Graph) removePred(b BlockID, i int) {
	preds := g.Blocks[b].Preds
	last := len(preds) - 1
	preds[i] = preds[last]
	g.Blocks[b].Preds = preds[:last]
	for v := g.First(b); g.Code(v) == op.Phi; v = g.Nodes[v].Next {
		n := &g.Nodes[v]
		gone, end := n.first+int32(i), n.first+int32(last)
		g.release(gone, 1)
		if gone != end {
			g.detach(end)
			g.attach(v, gone, g.args[end])
		}
		n.count--
		n.marks = n.marks.edited()
	}
}

// Reorder links the blocks in reverse postorder and empties those that cannot be reached.
func (g *Graph) Reorder() {
	g.reached = grow.Zeroed(g.reached, len(g.Blocks))
	type visit struct {
		block BlockID
		left  int32
	}
	var next BlockID
	g.reached[g.Entry] = true
	const usualDepth = 256 // takes no memory from the heap
	stack := append(make([]visit, 0, usualDepth), visit{g.Entry, int32(len(g.Blocks[g.Entry].Succs))})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			g.Blocks[top.block].Next, next = next, top.block
			stack = stack[:len(stack)-1]
			continue
		}
		top.left--
		if s := g.Blocks[top.block].Succs[top.left]; !g.reached[s] {
			g.reached[s] = true
			stack = append(stack, visit{s, int32(len(g.Blocks[s].Succs))})
		}
	}
	if !slices.Contains(g.reached[1:], false) {
		return
	}
	for b := g.Entry; b != 0; b = g.Blocks[b].Next {
		g.RemovePreds(b, func(pred BlockID) bool { return !g.reached[pred] })
	}
	for b := BlockID(1); int(b) < len(g.Blocks); b++ {
		block := &g.Blocks[b]
		if !g.reached[b] {
			block.Preds = block.Preds[:0]
			block.Succs = block.Succs[:0]
			block.Next = 0
			for v := g.Last(b); !g.IsHead(v); v = g.Last(b) {
				g.Remove(v)
			}
		}
	}
}
