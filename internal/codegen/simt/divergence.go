package simt

// Divergence analysis finds the values and branches that differ between a wave's lanes, and the blocks
// at which lanes reconverge.
//
// The wave only ever moves forward in the order of blocks, except at the end of a loop. Lanes that
// take an edge which the wave does not take at once are parked, in a mask of the edge's target, and
// reconverge when the wave comes to that block. An edge parks if it is the further one of a divergent
// branch, or if it would pass a block where lanes may be parked. All others are jumps.
//
//	b0: if lane < 8 goto b1 else b2   divergent, so b0→b2 parks
//	b1: x = 1; goto b3                would pass b2, so b1→b3 parks
//	b2: x = 2; goto b3                the lanes of b0→b2 run; a plain jump
//	b3: phi x                         the lanes of b1→b3 rejoin, so the phi is divergent
//
// So the analysis follows from how the code will run. Values are divergent if their operands are, if
// they are phis of a block that reconverges (sync dependence), or if they are used after a loop with a
// divergent exit (temporal divergence). Values and edges depend on each other, so the sweep repeats to a fixed point.

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// control is what is known of a function's control flow and of its values.
type control struct {
	blocks []block
	place  []int // by dag.BlockID
	// These are indexed by dag.Value. A value that is the same in all lanes may still be in a vector register.
	divergent, vector []bool
	open              []int // the blocks at which lanes may be parked, the nearest last
	changed           bool
}

// flow is how lanes pass through a block.
type flow struct {
	// masked is set if each lane takes the block's branch for itself, and parks for each successor whose edge parks.
	masked bool
	parks  [2]bool
	// reconverges is set if lanes may be parked for the block, from the end of block since on.
	reconverges bool
	since       int
	// opens starts the list of blocks whose since is this one, and nextOpened continues it.
	opens, nextOpened int
	// Where the wave goes if no lane is active at the start of the block, and at its end. Zero if that cannot be.
	skipAtStart, skipAtEnd int
	// hasDivergentExit is set for the header of a loop that has an exit which parks.
	hasDivergentExit bool
	// horizon is the end of the innermost such loop around the block.
	horizon int
}

// maxSweeps bounds the time that a long chain of phis can take. After that many, all loops' phis count as divergent.
const maxSweeps = 32

func (p *Passes) isDivergent(v dag.Value) bool { return p.divergent[v] }

// IsMasked reports whether each lane takes a block's branch for itself.
func (p *Passes) IsMasked(b dag.BlockID) bool { return p.blocks[p.place[b]].masked }

// InVectors says for each value whether it is in vector registers.
func (p *Passes) InVectors() []bool { return p.vector }

// FindDivergence orders the blocks, decides which edges park, and keeps in vector registers what each lane needs for itself.
func (p *Passes) FindDivergence() {
	p.orderBlocks()
	p.analyze(true)
	p.keepForLanes()
	p.analyze(false)
}

// ChooseBanks finds the bank of each value of the lowered graph.
func (p *Passes) ChooseBanks() {
	g := p.g
	g.Sweep()
	p.eachNode(func(v dag.Value) {
		// Lowering may have folded an address into a constant.
		if i := addressIndex(g, v); i >= 0 && g.IsConstant(g.Arg(v, i)) {
			p.at(v)
			g.SetArg(v, i, p.formAddress(v, g.Op(op.Freeze, g.Type(g.Arg(v, i)), g.Arg(v, i)), false))
		}
	})
	if p.c.Optimize {
		p.schedule()
	}
	p.analyze(false)
	p.eachNode(func(v dag.Value) {
		switch {
		case g.Code(v) == op.Call && p.divergent[g.Arg(v, 0)]:
			p.at(v)
			g.Unsupported("a call whose callee may differ between threads")
		case g.Code(v) == op.Phi && !p.divergent[v]:
			// What a register happens to hold need not be the same in all lanes.
			for i, a := range g.Args(v) {
				if g.IsConstant(a) && g.Code(a) != op.Const {
					g.SetArg(v, i, g.Int(g.Type(v), 0))
				}
			}
		}
	})
}

func (p *Passes) analyze(decideEdges bool) {
	g := p.g
	p.divergent = grow.Zeroed(p.divergent, len(g.Nodes))
	p.vector = grow.Zeroed(p.vector, len(g.Nodes))
	hasLoops := slices.ContainsFunc(p.blocks, func(b block) bool { return b.loop != 0 })
	for sweep := 0; ; sweep++ {
		p.changed = false
		p.open = p.open[:0]
		if decideEdges {
			p.listOpenings()
			p.findHorizons()
		}
		for at := range p.blocks {
			b := &p.blocks[at]
			for v := g.First(b.id); !g.IsHead(v); v = g.Nodes[v].Next {
				p.classify(v, at, sweep >= maxSweeps)
			}
			if decideEdges {
				p.decideEdges(at)
			}
		}
		if !p.changed || !hasLoops {
			return
		}
	}
}

// usedAt returns the place at which a node in the block at a place reads operand i.
func (p *Passes) usedAt(v dag.Value, at, i int) int {
	if p.g.Code(v) == op.Phi {
		return p.place[p.g.Blocks[p.blocks[at].id].Preds[i]]
	}
	return at
}

// escapes reports whether a value is used after a loop that lanes leave one by one.
func (p *Passes) escapes(v dag.Value, usedAt int) bool {
	b := p.g.Nodes[v].Block
	return b != 0 && usedAt > p.blocks[p.place[b]].horizon
}

func (p *Passes) classify(v dag.Value, at int, giveUp bool) {
	g := p.g
	var divergent, vector bool
	for i, a := range g.Args(v) {
		divergent = divergent || p.divergent[a] || p.escapes(a, p.usedAt(v, at, i))
		vector = vector || p.vector[a]
	}
	switch code := g.Code(v); code {
	case op.Phi:
		assumed := giveUp && p.blocks[at].isHeader(at)
		divergent = divergent || p.blocks[at].reconverges || assumed
	case op.Incoming:
		divergent = p.isVectorReg(target.Reg(g.Nodes[v].Aux))
	case op.Result, op.LaneCopy:
		divergent = true
	case op.FirstLane, op.ReadLane, op.Ballot, op.Window, op.GetStack, op.FrameAddress:
		divergent = false
		vector = false
	default:
		if i := addressIndex(g, v); i >= 0 {
			role := p.spaceOf(v).Role
			divergent = divergent || !dag.IsLoad(code) || role == target.Private || role == target.Flat
			vector = g.Code(g.Arg(v, i)) != op.SharedAddress
		} else if code >= op.FirstTarget && g.Info(v).Is(op.Pinned) {
			divergent = true // its meaning asks for the lane
		} else if !vector && !divergent && !isel.Regroups(g, v) {
			key := g.KeyTypes(v)
			vector = !slices.ContainsFunc(p.w.ScalarOps, func(a target.Action) bool { return a.Op == code && a.Types == key })
		}
	}
	vector = (vector || divergent) && g.Type(v) != prim.I1
	turnsDivergent := divergent && !p.divergent[v]
	turnsVector := vector && !p.vector[v]
	if turnsDivergent || turnsVector {
		p.divergent[v] = p.divergent[v] || divergent
		p.vector[v] = p.vector[v] || vector
		p.changed = true
	}
}

// findHorizons runs before each sweep, as a loop's phis ask about blocks that come later.
func (p *Passes) findHorizons() {
	for at := range p.blocks {
		switch b := &p.blocks[at]; {
		case b.loop == 0:
			b.horizon = math.MaxInt
		case !b.isHeader(at):
			b.horizon = p.blocks[b.loop].horizon
		case b.hasDivergentExit:
			b.horizon = b.last
		default:
			b.horizon = p.blocks[b.outer].horizon
		}
	}
}

func (p *Passes) listOpenings() {
	for at := range p.blocks {
		p.blocks[at].opens = 0
	}
	for at := range p.blocks {
		if b := &p.blocks[at]; b.reconverges {
			b.nextOpened = p.blocks[b.since].opens
			p.blocks[b.since].opens = at
		}
	}
}

func (p *Passes) nearestOpen() int {
	if len(p.open) == 0 {
		return 0
	}
	return p.open[len(p.open)-1]
}

func (p *Passes) openBlock(at int) {
	if i, found := slices.BinarySearchFunc(p.open, at, func(a, b int) int { return b - a }); !found {
		p.open = slices.Insert(p.open, i, at)
	}
}

func (p *Passes) decideEdges(at int) {
	g, b := p.g, &p.blocks[at]
	if p.nearestOpen() == at && at != 0 {
		p.open = p.open[:len(p.open)-1]
	}
	b.skipAtStart = p.nearestOpen()
	succs := g.Blocks[b.id].Succs
	furthest := 0
	for _, s := range succs {
		furthest = max(furthest, p.place[s])
	}
	passes := func(to int) bool { return b.skipAtStart != 0 && b.skipAtStart < to }
	b.masked = len(succs) == 2 && (p.divergent[g.Last(b.id)] || passes(furthest))
	for i, s := range succs {
		if to := p.place[s]; passes(to) || b.masked && to == furthest {
			p.openBlock(to)
			if !b.parks[i] {
				b.parks[i] = true
				p.park(at, to)
			}
		}
	}
	b.skipAtEnd = p.nearestOpen()
	for opened := b.opens; opened != 0; opened = p.blocks[opened].nextOpened {
		p.openBlock(opened)
	}
}

// park notes that an edge parks. If it leaves loops, its lanes wait through their later rounds.
func (p *Passes) park(from, to int) {
	p.changed = true
	for loop := p.blocks[from].loop; loop != 0 && p.blocks[loop].last < to; loop = p.blocks[loop].outer {
		p.blocks[loop].hasDivergentExit = true
	}
	b := &p.blocks[to]
	since := p.outsideLoops(from, to)
	if !b.reconverges || since < b.since {
		b.reconverges = true
		b.since = since
	}
}

// keepForLanes puts into vector registers the values that lanes compute at different times and use together:
// those that escape from a loop, and the masks that a reconverging block chooses between.
func (p *Passes) keepForLanes() {
	g := p.g
	toWord := func(c dag.Value) dag.Value { return g.Op(op.Zext, prim.I32, c) }
	toMask := func(x dag.Value) dag.Value { return g.Op(op.Ne, prim.I1, x, g.Int(prim.I32, 0)) }
	afterPhis := func(v dag.Value) {
		for v = g.Nodes[v].Next; g.Code(v) == op.Phi; {
			v = g.Nodes[v].Next
		}
		g.Before(v)
	}
	kept := make([]dag.Value, len(g.Nodes))
	p.eachNode(func(v dag.Value) {
		at := p.place[g.Nodes[v].Block]
		for i := range g.NumArgs(v) {
			a := g.Arg(v, i)
			usedAt := p.usedAt(v, at, i)
			if !p.escapes(a, usedAt) || g.Code(a) == op.LaneCopy {
				continue
			}
			if kept[a] == 0 {
				x := a
				afterPhis(a)
				if g.Code(a) == op.Result {
					g.AtEnd(g.Nodes[a].Block) // nothing may come between a call's results
				}
				if g.Type(a) == prim.I1 {
					x = toWord(a)
				}
				kept[a] = g.Op(op.LaneCopy, g.Type(x), x)
			}
			with := kept[a]
			if g.Type(a) == prim.I1 {
				g.Before(v)
				if g.Code(v) == op.Phi {
					g.AtEnd(p.blocks[usedAt].id)
				}
				with = toMask(with)
			}
			g.SetArg(v, i, with)
		}
	})
	for _, b := range p.blocks {
		for v := g.First(b.id); b.reconverges && g.Code(v) == op.Phi; {
			next := g.Nodes[v].Next
			if g.Type(v) == prim.I1 {
				p.values = p.values[:0]
				for i, pred := range g.Blocks[b.id].Preds {
					g.AtEnd(pred)
					p.values = append(p.values, toWord(g.Arg(v, i)))
				}
				g.Before(v)
				word := g.Make(op.Phi, prim.I32, 0, 0, p.values...)
				afterPhis(v)
				g.Replace(v, toMask(word))
			}
			v = next
		}
	}
}
