package legalize

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// The edges that leave a lowered switch take over from its own without touching a phi:
// where several lead to a block with phis, they meet in a new block first.

// exit is an edge from a block of the lowered switch to one of its targets.
type exit struct {
	from dag.BlockID
	succ int // its index among the successors
}

// targetState is what a switch needs to know about a block that it leads to.
type targetState struct {
	edges    int32
	lastFrom dag.BlockID // where the latest of the edges comes from,
	lastSucc int32       // and its index there
	merge    dag.BlockID
	// hint is where among the predecessors the last switch was found. It outlives the switch.
	hint int32
}

// detach takes the successors from the switch's block, though they keep it as a predecessor.
func (s *switchLowerer) detach(b dag.BlockID) {
	g := s.g
	block := &g.Blocks[b]
	s.last = b
	s.firstBlock = dag.BlockID(len(g.Blocks))
	s.exits = s.exits[:0]
	s.targets = append(s.targets[:0], block.Succs...)
	block.Succs = block.Succs[:0]
	block.Weights = block.Weights[:0]
	s.firstTable = len(g.JumpTables)
	if missing := len(g.Blocks) - len(s.states); missing > 0 {
		s.states = append(s.states, make([]targetState, missing)...)
	}
	for _, t := range s.targets {
		s.states[t] = targetState{hint: s.states[t].hint}
	}
}

func (s *switchLowerer) connect(from, to dag.BlockID) {
	if to >= s.firstBlock {
		s.g.AddEdge(from, to)
		return
	}
	block, state := &s.g.Blocks[from], &s.states[to]
	state.edges = state.edges + 1
	state.lastFrom = from
	state.lastSucc = int32(len(block.Succs))
	s.exits = append(s.exits, exit{from, len(block.Succs)})
	block.Succs = append(block.Succs, to)
}

// connectOnce adds an edge of a jump table to a target, or adds to its weight.
func (s *switchLowerer) connectOnce(from, to dag.BlockID, weight uint64) {
	block := &s.g.Blocks[from]
	if s.states[to].lastFrom != from {
		s.connect(from, to)
		if s.profiled {
			block.Weights = append(block.Weights, 1)
		}
	}
	if s.profiled {
		w := &block.Weights[s.states[to].lastSucc]
		*w = uint32(min(uint64(*w)+weight, 1<<31))
	}
}

// attach gives the targets their new predecessors in place of the switch's block b.
func (s *switchLowerer) attach(b dag.BlockID) {
	g := s.g
	for _, t := range s.targets {
		state := &s.states[t]
		newPred := state.lastFrom
		switch {
		case state.edges == 0:
			// Nothing reaches this block, so Reorder will remove its edge.
			newPred = g.NewBlock(0)
		case state.edges > 1 && g.Code(g.First(t)) == op.Phi:
			newPred = s.newBlock()
			state.merge = newPred
			g.AtEnd(newPred)
			g.Op(op.Br, prim.Void)
			g.Blocks[newPred].Succs = append(g.Blocks[newPred].Succs, t)
		}
		g.Blocks[t].Preds[s.predIndex(t, b)] = newPred
	}
	for _, e := range s.exits {
		to := &g.Blocks[e.from].Succs[e.succ]
		if state := &s.states[*to]; state.merge != 0 {
			*to = state.merge
		} else if e.from == state.lastFrom {
			continue
		}
		g.Blocks[*to].Preds = append(g.Blocks[*to].Preds, e.from)
	}
	for _, table := range g.JumpTables[s.firstTable:] {
		for i, t := range table.Targets {
			if merge := s.states[t].merge; merge != 0 {
				table.Targets[i] = merge
			}
		}
	}
}

// predIndex searches outwards from the last find, since many switches that share a target come in some order.
func (s *switchLowerer) predIndex(b, pred dag.BlockID) int {
	preds, hint := s.g.Blocks[b].Preds, &s.states[b].hint
	for distance := 0; ; distance++ {
		for _, step := range [...]int{distance, len(preds) - distance} {
			if i := (int(*hint) + step) % len(preds); preds[i] == pred {
				*hint = int32(i)
				return i
			}
		}
	}
}
