package simt

// This turns the plan of divergence.go into code. A block at which lanes reconverge gets a head, which adds
// the parked lanes to the active ones and skips on if there still are none. So no block's own code ever
// runs without a lane. The edges of the machine code are those that the wave takes. For "if c { then }":
//
//	      saved = active; active &= c
//	      branch to head if no lane is active
//	      then
//	head: active |= saved

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// reconvergence is the state of a block for which lanes are parked.
type reconvergence struct {
	head mir.BlockID
	mask mir.Reg
	// start is the block at whose end the mask is first written. It dominates all others that write it.
	start mir.BlockID
	// whole is set if all lanes that leave start come here, and no others. The mask is then simply theirs.
	whole bool
}

// maxWholeSpan bounds the search for lanes that go past a block.
const maxWholeSpan = 256

type masker struct {
	*Passes
	reconvergences []reconvergence // by place
	// targets holds, by place, where the block's edges go for each lane.
	targets [][]mir.BlockID
}

func (p *Passes) setMasks() {
	f := p.f
	k := masker{
		Passes:         p,
		reconvergences: make([]reconvergence, len(p.blocks)),
		targets:        make([][]mir.BlockID, len(p.blocks)),
	}
	f.Order = f.Order[:0]
	p.placeOf = p.placeOf[:0]
	for at := range p.blocks {
		p.placeOf = append(p.placeOf, at)
	}
	for at, b := range p.blocks {
		k.targets[at] = slices.Clone(f.Blocks[at].Succs)
		if b.reconverges {
			k.reconvergences[at] = reconvergence{head: f.NewBlock(), mask: p.newReg(p.w.Scalars[1])}
			f.Order = append(f.Order, k.reconvergences[at].head)
			p.placeOf = append(p.placeOf, at)
		}
		f.Order = append(f.Order, mir.BlockID(at))
	}
	f.LanePreds = make([][]mir.BlockID, len(f.Blocks))
	for at := range p.blocks {
		f.LanePreds[at] = slices.Clone(f.Blocks[at].Preds)
	}
	k.link()
	starting := k.findStarts()
	for _, id := range f.Order {
		b := &f.Blocks[id]
		at := p.placeOf[id]
		p.out = append(p.out[:0], b.Insts...)
		if int(id) != at {
			k.reconverge(at, starting[id])
		} else {
			k.leave(at, starting[id])
		}
		p.f.SetInsts(b, p.out)
	}
}

func (k *masker) entry(at int) mir.BlockID {
	if k.blocks[at].reconverges {
		return k.reconvergences[at].head
	}
	return mir.BlockID(at)
}

// running returns the index of the successor into which a masked branch's other lanes run on, or -1.
func (k *masker) running(at int) int {
	return slices.Index(k.blocks[at].parks[:len(k.targets[at])], false)
}

// link gives the blocks the wave's edges. Of two, the first is taken if no lane is active, unless the branch is a plain one.
func (k *masker) link() {
	f := k.f
	for _, id := range f.Order {
		f.Blocks[id].Preds = f.Blocks[id].Preds[:0]
		f.Blocks[id].Succs = f.Blocks[id].Succs[:0]
	}
	edge := func(from, to mir.BlockID) {
		if !slices.Contains(f.Blocks[from].Succs, to) {
			f.Blocks[from].Succs = append(f.Blocks[from].Succs, to)
			f.Blocks[to].Preds = append(f.Blocks[to].Preds, from)
		}
	}
	for at, b := range k.blocks {
		id := mir.BlockID(at)
		if b.reconverges {
			if b.skipAtStart != 0 {
				edge(k.entry(at), k.entry(b.skipAtStart))
			}
			edge(k.entry(at), id)
		}
		if b.parks != [2]bool{} {
			edge(id, k.entry(b.skipAtEnd))
		}
		for i, to := range k.targets[at] {
			if !b.parks[i] {
				edge(id, k.entry(int(to)))
			}
		}
	}
}

// findStarts returns, for each block, the places whose masks start there.
func (k *masker) findStarts() [][]int {
	f := k.f
	var tree mir.Dominators
	f.FindDominators(&tree)
	for at, b := range k.blocks {
		if b.reconverges {
			k.reconvergences[at].start = tree.Parent(k.entry(at))
		}
	}
	for at, b := range k.blocks {
		for i, to := range k.targets[at] {
			for g := &k.reconvergences[to]; b.parks[i] && !tree.Dominates(g.start, mir.BlockID(at)); {
				g.start = tree.Parent(g.start)
			}
		}
	}
	starting := make([][]int, len(f.Blocks))
	for at, b := range k.blocks {
		g := &k.reconvergences[at]
		if b.reconverges {
			if from := k.placeOf[g.start]; k.outsideLoops(from, at) != from {
				g.start = mir.BlockID(k.outsideLoops(from, at))
			}
			g.whole = k.placeOf[g.start] == int(g.start) && k.isClosed(int(g.start), at)
			starting[g.start] = append(starting[g.start], at)
		}
	}
	return starting
}

// isClosed reports whether lanes enter the places from first to last only at the first, and leave only from the last.
func (k *masker) isClosed(first, last int) bool {
	if last-first > maxWholeSpan {
		return false
	}
	for at := first; at < last; at++ {
		if slices.ContainsFunc(k.targets[at], func(to mir.BlockID) bool { return int(to) > last }) {
			return false
		}
		for _, pred := range k.g.Blocks[k.blocks[at+1].id].Preds {
			if k.place[pred] < first {
				return false
			}
		}
	}
	return true
}

func (k *masker) maskDef(r mir.Reg) mir.Operand { return mir.RegOperand(mir.Def, r, k.w.Scalars[1]) }
func (k *masker) maskUse(r mir.Reg) mir.Operand { return mir.RegOperand(mir.Use, r, k.w.Scalars[1]) }

func (k *masker) reconverge(at int, starting []int) {
	g := &k.reconvergences[at]
	active := mir.Reg(k.w.Mask)
	for _, other := range starting {
		k.emit(k.w.MoveMask, k.maskDef(k.reconvergences[other].mask), immediate(0))
	}
	k.emit(k.w.Or, k.maskDef(active), k.maskUse(active), k.maskUse(g.mask))
	head := &k.f.Blocks[g.head]
	if g.whole {
		head.Succs = append(head.Succs[:0], mir.BlockID(at))
	} else if len(head.Succs) == 2 {
		k.emit(k.w.BranchIfNone)
	}
}

func (k *masker) leave(at int, starting []int) {
	w := k.w
	b := &k.blocks[at]
	active := mir.Reg(k.w.Mask)
	var branch []mir.Inst
	if len(k.targets[at]) == 2 && !b.masked {
		branch = []mir.Inst{k.out[len(k.out)-1]}
		k.out = k.out[:len(k.out)-1]
	}
	var saved mir.Reg // a mask that is still to get the active lanes
	for _, other := range starting {
		g := &k.reconvergences[other]
		i := slices.Index(k.targets[at], mir.BlockID(other))
		switch {
		case g.whole && saved == 0:
			saved = g.mask
		case g.whole:
			k.emit(w.MoveMask, k.maskDef(g.mask), k.maskUse(active))
		case i < 0 || !b.parks[i]:
			k.emit(w.MoveMask, k.maskDef(g.mask), immediate(0))
		}
	}
	choose := [2]target.Opcode{w.And, w.AndNot}
	for i, to := range k.targets[at] {
		g := &k.reconvergences[to]
		switch first := int(g.start) == at; {
		case !b.parks[i] || g.whole:
		case first && b.masked:
			k.emit(choose[i], k.maskDef(g.mask), k.maskUse(active), k.conditions[at])
		case first:
			k.emit(w.MoveMask, k.maskDef(g.mask), k.maskUse(active))
		case b.masked:
			lanes := k.newReg(w.Scalars[1])
			k.emit(choose[i], k.maskDef(lanes), k.maskUse(active), k.conditions[at])
			k.emit(w.Or, k.maskDef(g.mask), k.maskUse(g.mask), k.maskUse(lanes))
		default:
			k.emit(w.Or, k.maskDef(g.mask), k.maskUse(g.mask), k.maskUse(active))
		}
	}
	running := k.running(at)
	if saved != 0 && b.masked && running == 0 {
		k.emit(w.SaveAnd, k.maskDef(saved), k.conditions[at])
	} else {
		if saved != 0 {
			k.emit(w.MoveMask, k.maskDef(saved), k.maskUse(active))
		}
		if b.masked && running >= 0 {
			k.emit(choose[running], k.maskDef(active), k.maskUse(active), k.conditions[at])
		} else if b.parks[0] {
			k.emit(w.MoveMask, k.maskDef(active), immediate(0))
		}
	}
	k.out = append(k.out, branch...)
	if b.masked && len(k.f.Blocks[at].Succs) == 2 {
		k.emit(w.BranchIfNone)
	}
}
