package finish

// Layout follows Pettis and Hansen: from the most frequent edge down, an edge joins two chains
// of blocks if it leads from the end of one to the start of the other, and then costs no jump.
// An edge without a condition counts for more, since it saves a whole instruction. So the last
// edge of a loop to be looked at, which finds the chain closed, has a condition: the loop is rotated.
//
//	head: if done goto exit            jump head
//	body: ...                    =>    body: ...
//	      jump head                    head: if !done goto body
//	exit:                              exit:

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	unconditionalBonus = 1.5
	// A chain goes last if none of its blocks runs on more than this share of calls.
	coldFrequency = 1.0 / 128
	// A block is aligned if jumps back reach it this often in a call, and
	// alignedRatio times as often as control runs through the padding.
	alignedFrequency = 2
	alignedRatio     = 3
	// A loop or a dispatch of up to this many instructions is tiny.
	tinyLoop = 9
)

// link is a block's part in the layout.
type link struct {
	forward  mir.BlockID // where a jump to the block may go instead
	threaded threadState
	entries  int // how many edges lead to it; only predication counts them
	// frequency says how often a branch goes to each of its successors.
	frequency [2]float32

	// next is the following block in its chain, or zero.
	next        mir.BlockID
	hasPrevious bool
	// otherEnd is valid at both ends of a chain.
	otherEnd mir.BlockID
	head     mir.BlockID
	hot      bool // of the chain, at its head
	placed   bool
	isLater  bool    // than the block that addJumps is at
	backward float32 // how often later blocks jump to it
}

type threadState uint8

const (
	unthreaded threadState = iota
	threading
	threaded
)

func (p *Finisher) layOut() {
	f := p.f
	p.weighEdges()
	p.threadJumps()
	if p.optimize && f.Machine.Scheduling.Predicates {
		p.predicate()
	}
	if p.optimize && f.Machine.Tuning.MinSharedTail > 0 && len(f.Order) > 2 && p.mergeTails() {
		for _, id := range f.Order {
			p.blocks[id].threaded = unthreaded
		}
		p.threadJumps()
	}
	if p.optimize && len(f.Order) > 2 {
		p.chain()
		p.placeChains()
	}
	for position, id := range f.Order {
		if len(f.Blocks[id].Succs) == 2 {
			p.orient(id, p.following(position))
		}
	}
	isForSpeed := p.optimize && !f.Scope.Function.OptimizeForSize
	if isForSpeed {
		p.duplicateTails()
	}
	p.addJumps(isForSpeed)
	f.LaidOut = true
}

// weighEdges needs them still split, so that each successor of a branch runs as often as its edge.
func (p *Finisher) weighEdges() {
	blocks := p.f.Blocks
	for _, id := range p.f.Order {
		b, frequency := &blocks[id], &p.blocks[id].frequency
		frequency[0] = b.Frequency
		if p.branchOf(b) != nil {
			frequency[0] = blocks[b.Succs[0]].Frequency
			frequency[1] = blocks[b.Succs[1]].Frequency
		}
	}
}

// branchOf returns the conditional branch that ends b, or nil.
func (p *Finisher) branchOf(b *mir.Block) *mir.Inst {
	if n := len(b.Insts); len(b.Succs) == 2 && n > 0 && p.infos[b.Insts[n-1].Op].Is(target.Branches) {
		return &b.Insts[n-1]
	}
	return nil
}

// fallsThrough reports whether control can leave b for its last successor without a jump.
func (p *Finisher) fallsThrough(b *mir.Block) bool {
	var last target.InstTraits
	if n := len(b.Insts); n > 0 {
		last = p.infos[b.Insts[n-1].Op].Traits
	}
	return len(b.Succs) == 1 && last&mir.Ends == 0 || len(b.Succs) == 2 && last&target.Branches != 0
}

// threadJumps leads edges past empty blocks, and drops those.
func (p *Finisher) threadJumps() {
	f := p.f
	blocks, kept := f.Blocks, f.Order[:0]
	for _, id := range f.Order {
		b := &blocks[id]
		if len(b.Insts) == 0 && id != 0 && p.destination(id) != id {
			continue
		}
		kept = append(kept, id)
		p.thread(b.Succs)
		if b.Table != 0 {
			p.thread(f.JumpTables[b.Table-1].Targets)
		}
		if len(b.Succs) != 2 || b.Succs[0] != b.Succs[1] {
			continue
		}
		if branch := p.branchOf(b); branch != nil && p.onlyBranches(branch) {
			b.Insts = b.Insts[:len(b.Insts)-1]
			b.Succs = b.Succs[:1]
			p.blocks[id].frequency[0] = b.Frequency
			p.blocks[id].forward = id
			p.blocks[id].threaded = threaded
		}
	}
	f.Order = kept
	p.threadPads()
}

func (p *Finisher) thread(targets []mir.BlockID) {
	for i, s := range targets {
		if len(p.f.Blocks[s].Insts) == 0 {
			targets[i] = p.destination(s)
		}
	}
}

func (p *Finisher) onlyBranches(branch *mir.Inst) bool {
	info := p.f.Info(branch)
	return !info.Is(target.HasEffects|target.Loads|target.Stores) && (branch.Count == 0 || !p.f.Operands[branch.First].IsDef())
}

// destination returns the first block from id on that has to stay.
func (p *Finisher) destination(id mir.BlockID) mir.BlockID {
	f := p.f
	if p.blocks[id].threaded == threaded {
		return p.blocks[id].forward
	}
	// Most empty blocks split an edge, and lead straight to code.
	if b := &f.Blocks[id]; p.isPassed(b) && b.Label == 0 && len(f.Blocks[b.Succs[0]].Insts) > 0 {
		p.blocks[id].forward = b.Succs[0]
		p.blocks[id].threaded = threaded
		return b.Succs[0]
	}
	p.work = p.work[:0]
	for p.blocks[id].threaded == unthreaded {
		p.blocks[id].forward = id
		p.blocks[id].threaded = threading
		p.work = append(p.work, id)
		if b := &f.Blocks[id]; p.isPassed(b) {
			id = b.Succs[0]
		}
	}
	id = p.blocks[id].forward
	for _, passed := range slices.Backward(p.work) {
		if label := f.Blocks[passed].Label; label != 0 && passed != id {
			if f.Blocks[id].Label != 0 {
				id = passed // a block has room for one label only
			} else {
				f.Blocks[id].Label = label
			}
		}
		p.blocks[passed].forward = id
		p.blocks[passed].threaded = threaded
	}
	return id
}

// isPassed reports whether a jump to a block can as well go to its successor.
func (p *Finisher) isPassed(b *mir.Block) bool {
	return len(b.Insts) == 0 && len(b.Succs) == 1 && !p.isBareJump(b)
}

func (p *Finisher) chain() {
	f := p.f
	// An edge is its weight's bits, which sort like the weight, then its source's position and its index there.
	edges := grow.Room(p.edges[:0], 2*len(f.Order))[:2*len(f.Order)]
	p.edges = edges
	count := 0
	add := func(weight float32, position, i int) {
		edges[count] = uint64(^math.Float32bits(weight))<<32 | uint64(position)<<1 | uint64(i)
		count++
	}
	for position, id := range f.Order {
		b := &f.Blocks[id]
		facts := &p.blocks[id]
		facts.otherEnd = id
		switch {
		case !p.fallsThrough(b):
		case len(b.Succs) == 1:
			add(facts.frequency[0]*unconditionalBonus, position, 0)
		default:
			if !closesLoop(b, b.Succs[0]) && p.canInvert(&b.Insts[len(b.Insts)-1]) {
				add(facts.frequency[0], position, 0)
			}
			if !closesLoop(b, b.Succs[1]) {
				add(facts.frequency[1], position, 1)
			}
		}
	}
	slices.Sort(edges[:count])
	for _, edge := range edges[:count] {
		id := f.Order[uint32(edge)>>1]
		s := f.Blocks[id].Succs[edge&1]
		from := &p.blocks[id]
		to := &p.blocks[s]
		if from.next != 0 || to.hasPrevious || from.otherEnd == s {
			continue
		}
		head := from.otherEnd
		tail := to.otherEnd
		from.next = s
		to.hasPrevious = true
		p.blocks[head].otherEnd = tail
		p.blocks[tail].otherEnd = head
	}
}

// closesLoop reports whether an edge goes back to the header of its source's loop.
// If it has a condition, the loop is as it should be already.
func closesLoop(from *mir.Block, to mir.BlockID) bool { return from.Depth > 0 && from.Header == to }

// placeChains orders the chains by their earliest blocks, the cold ones after all others.
func (p *Finisher) placeChains() {
	f, blocks := p.f, p.blocks
	// A chain's head may be the entry, although zero also ends a chain.
	for _, head := range f.Order {
		if blocks[head].hasPrevious {
			continue
		}
		hot := head == 0
		for id := head; ; {
			blocks[id].head = head
			hot = hot || f.Blocks[id].Frequency > coldFrequency
			id = blocks[id].next
			if id == 0 {
				break
			}
		}
		blocks[head].hot = hot
	}
	heads := p.work[:0]
	for _, id := range f.Order {
		if head := blocks[id].head; !blocks[head].placed {
			blocks[head].placed = true
			heads = append(heads, head)
		}
	}
	p.work = heads
	order := f.Order[:0]
	for _, hot := range [...]bool{true, false} {
		for _, head := range heads {
			if blocks[head].hot != hot {
				continue
			}
			order = append(order, head)
			for id := blocks[head].next; id != 0; id = blocks[id].next {
				order = append(order, id)
			}
		}
	}
}

// alignLoop aligns the block at a position if a hot loop starts there in memory. It must have seen all later blocks, and no earlier one.
func (p *Finisher) alignLoop(position int) {
	f := p.f
	id := f.Order[position]
	b, facts := &f.Blocks[id], &p.blocks[id]
	if len(b.Succs) <= 2 && b.Table == 0 {
		for i, s := range b.Succs {
			if !p.blocks[s].isLater {
				p.blocks[s].backward += facts.frequency[i]
			}
		}
	}
	facts.isLater = true
	if facts.backward < alignedFrequency || facts.backward < b.Frequency/2 || b.Depth == 0 {
		return
	}
	before := f.Order[position-1]
	if last := len(f.Blocks[before].Succs) - 1; p.fallsThrough(&f.Blocks[before]) && f.Blocks[before].Succs[last] == id {
		if facts.backward < alignedRatio*p.blocks[before].frequency[last] {
			return
		}
	}
	b.Align = f.Machine.Tuning.LoopAlign
	if b.Align > 1 && p.isTinyRun(position) {
		b.Align *= 2
	}
}

// isTinyRun reports whether a few instructions from a position on are all of a loop, or an interpreter's
// way to its indirect jump. Either takes up to twice as long if it has to be fetched in two parts.
func (p *Finisher) isTinyRun(position int) bool {
	f := p.f
	first := f.Order[position]
	length := 0
	for _, id := range f.Order[position:] {
		b := &f.Blocks[id]
		length += max(len(b.Insts), 1)
		switch {
		case length > tinyLoop:
			return false
		case id == first && slices.Contains(b.Succs, first) || b.Table != 0 || len(b.Succs) > 2:
			return true
		case !p.fallsThrough(b):
			return false
		}
	}
	return false
}
