package finish

// Tail merging lets blocks that end alike, and go to the same places, share that end. Successors
// are merged first, so whole chains of equal blocks become one.
//
//	a: x; p; q; r; goto c          a: x; goto t
//	b: y; p; q; r; goto c    =>    b: y; goto t
//	                               t: p; q; r; goto c

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// A block is not given a jump if it runs on this share of the trips through its loop.
const busyShare = 1.0 / 8

// mergeTails leaves empty blocks behind, and reports whether it changed anything.
func (p *Finisher) mergeTails() (changed bool) {
	f := p.f
	// A block that hashes like a later one is forgotten, which only costs a merge.
	p.tails = grow.Zeroed(p.tails, 8<<bits.Len(uint(len(f.Order))))
	for position := len(f.Order) - 1; position > 0; position-- {
		id := f.Order[position]
		for p.mayShareTail(id) {
			slot := p.tailSlot(id)
			count := p.commonTail(id, *slot)
			if count == 0 {
				*slot = id
				break
			}
			other := *slot
			p.shareLocations(&f.Blocks[other], &f.Blocks[id], count)
			if count < len(f.Blocks[other].Insts) {
				*slot = p.splitTail(other, count)
				*p.tailSlot(other) = other
				other = f.Blocks[other].Succs[0]
			}
			p.joinTail(id, other, count)
			changed = true
		}
	}
	return changed
}

func (p *Finisher) mayShareTail(id mir.BlockID) bool {
	b := &p.f.Blocks[id]
	isBusy := b.Depth > 0 && b.Frequency >= busyShare*p.f.Blocks[b.Header].Frequency
	return len(b.Insts) > 0 && !isBusy && (len(b.Succs) == 0 && b.Table == 0 || p.fallsThrough(b))
}

// survivor returns the block that has taken over all of one, or that block itself.
func (p *Finisher) survivor(id mir.BlockID) mir.BlockID {
	for p.blocks[id].isMerged {
		id = p.f.Blocks[id].Succs[0]
	}
	return id
}

// tailSlot returns the place in p.tails for blocks that end like this one.
func (p *Finisher) tailSlot(id mir.BlockID) *mir.BlockID {
	f := p.f
	b := &f.Blocks[id]
	var hash uint64
	mix := func(n int64) { hash = (bits.RotateLeft64(hash, 23) ^ uint64(n)) * 0x9e3779b97f4a7c15 }
	for _, s := range b.Succs {
		mix(int64(p.survivor(s)))
	}
	for i := max(len(b.Insts)-f.Machine.Tuning.MinSharedTail, 0); i < len(b.Insts); i++ {
		mix(int64(b.Insts[i].Op))
		for _, o := range f.OperandsOf(&b.Insts[i]) {
			mix(int64(o.ID)<<32 ^ o.Imm)
		}
	}
	return &p.tails[hash>>32%uint64(len(p.tails))]
}

// commonTail returns how many instructions two blocks can share, or zero if that is not worth a jump.
func (p *Finisher) commonTail(id, other mir.BlockID) int {
	a, b := &p.f.Blocks[id], &p.f.Blocks[other]
	sameBlock := func(x, y mir.BlockID) bool { return p.survivor(x) == p.survivor(y) }
	sameLoop := a.Depth == b.Depth && (a.Depth == 0 || a.Header == b.Header)
	if other == 0 || other == id || !sameLoop || a.InFrame != b.InFrame || !slices.EqualFunc(a.Succs, b.Succs, sameBlock) {
		return 0
	}
	i, j := len(a.Insts), len(b.Insts)
	for i > 0 && j > 0 && p.sameInst(&a.Insts[i-1], &b.Insts[j-1]) {
		i--
		j--
	}
	// The shared block must start with the frame that the two start with.
	changesFrame := func(inst mir.Inst) bool { return inst.Frame != 0 }
	if slices.ContainsFunc(a.Insts[:i], changesFrame) || slices.ContainsFunc(b.Insts[:j], changesFrame) {
		return 0
	}
	count := len(a.Insts) - i
	if count < p.f.Machine.Tuning.MinSharedTail && i+j > 0 {
		return 0
	}
	return count
}

func (p *Finisher) sameInst(a, b *mir.Inst) bool {
	f := p.f
	if a.Op != b.Op || a.Frame != b.Frame || (a.Call == 0) != (b.Call == 0) {
		return false
	}
	return slices.Equal(f.OperandsOf(a), f.OperandsOf(b)) && (a.Call == 0 || f.Calls[a.Call-1].Equal(&f.Calls[b.Call-1]))
}

// splitTail moves the last instructions of a block to a new one, which it returns.
func (p *Finisher) splitTail(id mir.BlockID, count int) mir.BlockID {
	f := p.f
	tailID := f.NewBlock()
	b, tail := &f.Blocks[id], &f.Blocks[tailID]
	f.SetInsts(tail, b.Insts[len(b.Insts)-count:])
	tail.Succs = append(tail.Succs, b.Succs...)
	tail.Depth, tail.Header = b.Depth, b.Header
	tail.InFrame = b.InFrame
	p.blocks = append(p.blocks, make([]block, len(f.Blocks)-len(p.blocks))...)
	f.Order = append(f.Order, tailID)
	p.joinTail(id, tailID, count)
	return tailID
}

// joinTail replaces the last instructions of a block by an edge to one that has them.
func (p *Finisher) joinTail(id, tailID mir.BlockID, count int) {
	b := &p.f.Blocks[id]
	own := &p.blocks[id]
	p.f.Blocks[tailID].Frequency += b.Frequency
	for i, frequency := range own.frequency {
		p.blocks[tailID].frequency[i] += frequency
	}
	b.Insts = b.Insts[:len(b.Insts)-count]
	b.Succs = append(b.Succs[:0], tailID)
	own.frequency = [2]float32{b.Frequency}
	own.isMerged = len(b.Insts) == 0
}
