package flow

// Selection builds a constant or an address anew before each use. This pass does loop-invariant code
// motion and machine CSE for those. One that is built in a loop without calls is hoisted, and one that was
// built a moment ago is used again; failing that, its user may read it from the pool itself (fold.go).
//
//	loop: k1 = 1000           k1 = 1000
//	      a = mul x, k1   =>  loop: a = mul x, k1
//	      k2 = 1000                 b = mul y, k1
//	      b = mul y, k2
//
// This only lengthens live ranges that the allocator can cut short at no cost, by rematerializing the value.

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
)

const (
	// nearby is how many instructions back a constant is still worth keeping.
	nearby = 48
	// rareCalls is the share of a loop's trips on which it may call and still count as free of calls.
	rareCalls = 1.0 / 16
)

type constants struct {
	placed []constant
	next   []int32    // like block.firstConstant, from each constant to the following one of its block
	loops  []loopFact // indexed by header
	table  []int32    // 1 + indices into placed, by open addressing; holds the latest of equal constants
}

// constant is an instruction that builds one, in its home.
type constant struct {
	inst mir.Inst
	home mir.BlockID
	// time is how many instructions come before it, or its latest reuse. A call counts as more than nearby.
	time      int32
	isHoisted bool
}

type loopFact struct {
	calls float32 // how often it makes one
	// outermost is the header of the largest loop without calls that is or holds this one.
	outermost mir.BlockID
}

func (p *Flow) placeConstants() {
	f, c := p.f, &p.constants
	count := len(f.Constants)
	nothingToGain := count == 1 && len(p.loops) == 0 && len(f.Scope.Pool) == 0
	if count == 0 || nothingToGain {
		return
	}
	c.next = grow.Zeroed(c.next, count)
	for i := count - 1; i >= 0; i-- {
		b := &p.blocks[f.Constants[i].Block]
		c.next[i] = b.firstConstant
		b.firstConstant = int32(i + 1)
	}
	p.dominators.areKnown = false
	p.findCallFreeLoops()
	c.table = grow.Zeroed(c.table, 2<<bits.Len(uint(count)))
	c.placed = grow.Room(c.placed[:0], count)
	var time int32
	for _, id := range f.Order {
		if p.splitOf(id) != nil {
			continue
		}
		b := &f.Blocks[id]
		if first := p.blocks[id].firstConstant; first != 0 {
			time = p.placeFrom(first, time)
		} else if b.Calls {
			time += nearby
		}
		time += int32(len(b.Insts))
	}
	c.insertHoisted(f)
}

// placeFrom places the constants of a block, which starts at a time. It returns that with the block's calls added.
func (p *Flow) placeFrom(first, time int32) int32 {
	f, c := p.f, &p.constants
	id := f.Constants[first-1].Block
	b := &f.Blocks[id]
	home := p.hoistTarget(id)
	var passed int32
	passCalls := func(end int32) {
		for ; b.Calls && passed < end; passed++ {
			if f.IsCall(&b.Insts[passed]) {
				time += nearby
			}
		}
	}
	for i := first; i != 0; i = c.next[i-1] {
		site := f.Constants[i-1]
		passCalls(site.Index)
		if home == id && len(f.Scope.Pool) > 0 && c.foldIntoUser(f, i) {
			continue
		}
		inst := &b.Insts[site.Index]
		here := constant{*inst, home, time + site.Index, home != id}
		entry := c.find(f, inst)
		if *entry != 0 && p.canReuse(&c.placed[*entry-1], &here) {
			earlier := &c.placed[*entry-1]
			earlier.time = here.time
			f.Operands[site.Use].ID = f.Operands[earlier.inst.First].ID
			*inst = mir.Inst{}
			continue
		}
		c.placed = append(c.placed, here)
		*entry = int32(len(c.placed))
		if here.isHoisted {
			*inst = mir.Inst{}
		}
	}
	passCalls(int32(len(b.Insts)))
	return time
}

// findCallFreeLoops finds the loops that hardly ever call.
func (p *Flow) findCallFreeLoops() {
	f, c := p.f, &p.constants
	if len(p.loops) == 0 {
		return
	}
	c.loops = grow.Zeroed(c.loops, len(f.Blocks))
	for _, id := range f.Order {
		b := &f.Blocks[id]
		if b.Calls {
			c.loops[b.Header].calls += b.Frequency
		}
	}
	for _, header := range p.loops {
		c.loops[p.blocks[header].loop].calls += c.loops[header].calls
	}
	for _, header := range slices.Backward(p.loops) {
		if loop := &c.loops[header]; loop.calls <= f.Blocks[header].Frequency*rareCalls {
			loop.outermost = c.loops[p.blocks[header].loop].outermost
			if loop.outermost == none {
				loop.outermost = header
			}
		}
	}
}

// hoistTarget returns the block in which a block's constants are best built.
func (p *Flow) hoistTarget(id mir.BlockID) mir.BlockID {
	f, c := p.f, &p.constants
	b := &f.Blocks[id]
	if b.Depth == 0 {
		return id
	}
	header := c.loops[b.Header].outermost
	if header == none {
		return id
	}
	home := p.dominator(header)
	if !p.dominates(home, id) || 2*f.Blocks[home].Frequency > b.Frequency {
		return id
	}
	return home
}

// canReuse reports whether an earlier constant can, and should, stand for an equal one.
func (p *Flow) canReuse(earlier, here *constant) bool {
	if earlier.home == here.home && here.isHoisted {
		return true
	}
	sameLoop := p.f.Blocks[earlier.home].Header == p.f.Blocks[here.home].Header
	return here.time-earlier.time <= nearby && sameLoop && p.dominates(earlier.home, here.home)
}

// find returns the table's entry for a constant, which is zero if the constant is new.
func (c *constants) find(f *mir.Function, inst *mir.Inst) *int32 {
	operands := f.OperandsOf(inst)
	hash := uint64(inst.Op)
	for k := 1; k < len(operands); k++ {
		hash = (bits.RotateLeft64(hash, 29) ^ uint64(operands[k].Imm) ^ uint64(operands[k].ID)<<32) * 0x9e3779b97f4a7c15
	}
	holder := f.ClassOf(operands[0].Reg())
	for at := int(hash>>32 ^ hash&0xffff); ; at++ {
		entry := &c.table[at&(len(c.table)-1)]
		if *entry == 0 {
			return entry
		}
		other := &c.placed[*entry-1]
		if others := f.OperandsOf(&other.inst); other.inst.Op == inst.Op && slices.Equal(others[1:], operands[1:]) && f.ClassOf(others[0].Reg()) == holder {
			return entry
		}
	}
}

func (c *constants) insertHoisted(f *mir.Function) {
	for i := range c.placed {
		h := &c.placed[i]
		if !h.isHoisted {
			continue
		}
		b := &f.Blocks[h.home]
		at := len(b.Insts)
		if f.Terminator(b) != nil {
			for at--; b.Insts[at].Op == mir.Nop; at-- {
			}
		}
		h.inst.Pos = 0 // a debugger would seem to enter the loop early
		f.Insert(b, at, h.inst)
	}
}
