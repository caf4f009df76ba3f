package flow

// Frequencies follow Wu and Larus. Each edge gets a probability, from the profile or
// from heuristics. Then, from the inner loops outwards, one unit flows through each loop;
// if r of it comes back, the header runs 1/(1-r) times for each entry. A last pass lets one
// unit flow through the function.
//
// A loop whose one exit has odds of 1 to 15 gets back r = 15/16, so its header runs 16 times,
// and each arm of an even branch in it 8 times.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
)

// The odds of an edge, against one about which nothing is known.
const (
	deadEndOdds = 1.0 / 4096
	exitOdds    = 1.0 / 15
	callOdds    = 1.0 / 2
	entryOdds   = 1.25 // into a loop
)

const (
	maxTrips = 4096
	// A block is visited once for each loop around it, so loops that hold a taller nest
	// than maxHeight get tallTrips unseen.
	maxHeight = 12
	tallTrips = 2
	// Frequencies stay within bounds at which sums of them are still finite and positive.
	minFrequency = 1e-12
	maxFrequency = 1e15
)

// classify finds the blocks that are dead ends, and those that have a terminator.
func (p *Flow) classify() {
	f, blocks := p.f, p.blocks
	someCallStays := slices.ContainsFunc(f.Calls, func(call mir.Call) bool { return call.NoReturn })
	stays := func(inst mir.Inst) bool { return inst.Call != 0 && f.Calls[inst.Call-1].NoReturn }
	for _, id := range slices.Backward(f.Order) {
		b, facts := &f.Blocks[id], &blocks[id]
		switch len(b.Succs) {
		case 0:
			last := f.Terminator(b)
			facts.deadEnd = last != nil && last.Op == mir.Unreachable
		case 1:
			facts.hasTerminator = f.Terminator(b) != nil
			facts.deadEnd = blocks[b.Succs[0]].deadEnd
		default:
			facts.hasTerminator = true
			facts.deadEnd = !slices.ContainsFunc(b.Succs, func(s mir.BlockID) bool { return !blocks[s].deadEnd })
		}
		if someCallStays && b.Calls && !facts.deadEnd {
			facts.deadEnd = slices.ContainsFunc(b.Insts, stays)
		}
	}
}

// guessOdds gives the edges of a branch their odds, before loops are known.
func (p *Flow) guessOdds(b *mir.Block, edges []edge) {
	for i := range edges {
		e := &edges[i]
		if len(b.Weights) > 0 {
			e.probability = max(float32(b.Weights[i]), deadEndOdds)
		}
		switch {
		case isProfiled(b):
		case p.blocks[e.to].deadEnd:
			e.probability *= deadEndOdds
		case len(edges) == 2 && p.f.Blocks[b.Succs[i]].Calls:
			e.probability *= callOdds
		}
	}
}

func isProfiled(b *mir.Block) bool { return len(b.Weights) > 0 && !b.Guessed }

// weigh turns the odds of a branch's edges into probabilities.
func (p *Flow) weigh(b *mir.Block, edges []edge) {
	blocks := p.f.Blocks
	knowsLoops := len(p.loops) > 0 && !isProfiled(b)
	var sum float32
	for i := range edges {
		e := &edges[i]
		if knowsLoops {
			s := &blocks[b.Succs[i]]
			to := b.Succs[i]
			if e.middle != none {
				to = s.Succs[0]
			}
			if b.Depth > 0 && !p.blocks[to].deadEnd && !p.inLoop(b.Header, to) {
				e.probability *= exitOdds
			}
			if len(s.Succs) == 1 && blocks[s.Succs[0]].Depth > b.Depth {
				e.probability *= entryOdds
			}
		}
		sum += e.probability
	}
	for i := range edges {
		edges[i].probability /= sum
	}
}

func (p *Flow) estimate() {
	f := p.f
	for _, id := range p.preorder {
		if b := &p.blocks[id]; b.endEdge-b.firstEdge > 1 {
			p.weigh(&f.Blocks[id], p.edges[b.firstEdge:b.endEdge])
		}
	}
	for _, header := range p.loops {
		trips := float64(tallTrips)
		if p.blocks[header].height <= maxHeight {
			trips = 1 / max(1-p.propagate(p.body(header)), 1.0/maxTrips)
		}
		p.blocks[header].trips = trips
	}
	p.propagate(f.Order)
}

// propagate lets one unit flow from the first of some blocks through them, sets their frequencies
// to what passes, and returns how much comes back to the first. All masses are zero before and after.
func (p *Flow) propagate(body []mir.BlockID) (back float64) {
	blocks, edges, out := p.blocks, p.edges, p.f.Blocks
	first := body[0]
	end := blocks[first].position + int32(len(body))
	blocks[first].mass = 1
	for _, id := range body {
		if uint(id) >= uint(len(blocks)) {
			continue
		}
		b := &blocks[id]
		mass := b.mass * b.trips
		if mass < minFrequency {
			mass = minFrequency
		} else if mass > maxFrequency {
			mass = maxFrequency
		}
		b.mass = 0
		out[id].Frequency = float32(mass)
		for i := b.firstEdge; i < b.endEdge; i++ {
			e := &edges[i]
			// The conversion forbids a fused multiply-add, which only some hosts would use.
			share := float64(mass * float64(e.probability))
			if e.middle != none {
				if share < minFrequency {
					share = minFrequency
				}
				out[e.middle].Frequency = float32(share)
			}
			if e.to == first {
				back += share
			} else if to := &blocks[e.to]; b.position < to.position && to.position < end {
				to.mass += share
			}
		}
	}
	return back
}
