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
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	// nearby is how many instructions back a constant is still worth keeping.
	nearby = 48
	// rareCalls is the share of a loop's trips on which it may call and still count as free of calls.
	rareCalls = 1.0 / 16
)

type constants struct {
	list    []constant // in order
	numbers []int32    // by virtual register: 1 + an index into list, or zero
	loops   []loopFact // indexed by header
	table   []int32    // of such numbers, by open addressing; holds the latest of equal constants
	counted bool       // the uses are
}

// constant is an instruction for which mir.Function.IsConstant holds.
type constant struct {
	block mir.BlockID
	index int32
	// home is where it is built, and inst is a copy, as the one in the block may go.
	home mir.BlockID
	inst mir.Inst
	// time is how many instructions come before it, or its latest reuse. A call counts as more than nearby.
	time int32
	reg  mir.Reg // its result, or that of the constant which replaces it
	// shareable is set where its first user reads the register in place. A copy costs as much as the constant.
	shareable, isRead bool
	isHoisted         bool
	uses              uint8 // up to two
}

type loopFact struct {
	calls float32 // how often it makes one
	// outermost is the header of the largest loop without calls that is or holds this one.
	outermost mir.BlockID
}

func (p *Flow) placeConstants() {
	f, c := p.f, &p.constants
	count := c.survey(f)
	nothingToGain := count == 1 && len(p.loops) == 0 && len(f.Scope.Pool) == 0
	if count == 0 || nothingToGain {
		return
	}
	p.findDominators()
	p.findCallFreeLoops()
	c.table = grow.Zeroed(c.table, 2<<bits.Len(uint(count)))
	hoisted, replaced := false, false
	for i := range c.list {
		here := &c.list[i]
		if !here.shareable {
			continue
		}
		insts := f.Blocks[here.block].Insts[here.index:]
		here.home = p.hoistTarget(here.block)
		if here.home == here.block && len(f.Scope.Pool) > 0 && c.foldIntoUser(f, insts) {
			continue
		}
		entry := c.find(f, &here.inst)
		if *entry != 0 && p.canReuse(&c.list[*entry-1], here) {
			earlier := &c.list[*entry-1]
			earlier.time = here.time
			here.reg = earlier.reg
			insts[0] = mir.Inst{}
			replaced = true
			continue
		}
		*entry = int32(i + 1)
		if here.home != here.block {
			insts[0] = mir.Inst{}
			here.isHoisted = true
			hoisted = true
		}
	}
	if hoisted {
		c.insertHoisted(f)
	}
	if replaced {
		c.rename(f)
	}
}

// survey lists the constants, and returns how many are shareable.
func (c *constants) survey(f *mir.Function) (count int) {
	c.list = c.list[:0]
	c.numbers = grow.Zeroed(c.numbers, len(f.Classes))
	c.counted = false
	var time int32
	for _, id := range f.Order {
		b := &f.Blocks[id]
		// Users are looked for only while a constant of the block has none yet, which is seldom for long.
		unread := 0
		for i := 0; i < len(b.Insts); i++ {
			if unread == 0 && !b.Calls {
				if i += f.SkipNonConstants(b.Insts[i:]); i == len(b.Insts) {
					break
				}
			}
			switch inst := &b.Insts[i]; {
			case f.IsConstant(inst) && f.Operands[inst.First].Reg().IsVirtual():
				c.add(f, id, i, time+int32(i))
				unread++
			case b.Calls && f.IsCall(inst):
				time += nearby
				fallthrough
			case unread > 0:
				read, shared := c.noteReads(f, inst)
				unread = max(unread-read, 0)
				count += shared
			}
		}
		time += int32(len(b.Insts))
	}
	return count
}

func (c *constants) add(f *mir.Function, id mir.BlockID, index int, time int32) {
	c.list = append(c.list, constant{})
	added := &c.list[len(c.list)-1]
	added.block = id
	added.index = int32(index)
	added.inst = f.Blocks[id].Insts[index]
	added.time = time
	added.reg = f.Operands[added.inst.First].Reg()
	c.numbers[added.reg-mir.FirstVirtual] = int32(len(c.list))
}

// of returns the constant that an operand reads, or nil.
func (c *constants) of(o *mir.Operand) *constant {
	if at := uint(o.Reg() - mir.FirstVirtual); at < uint(len(c.numbers)) && c.numbers[at] != 0 && o.Kind == mir.Use {
		return &c.list[c.numbers[at]-1]
	}
	return nil
}

// noteReads returns of how many constants an instruction is the first user, and how many of those it reads in place.
func (c *constants) noteReads(f *mir.Function, inst *mir.Inst) (read, shared int) {
	operands := f.OperandsOf(inst)
	for k := range operands {
		used := c.of(&operands[k])
		if used == nil || used.isRead {
			continue
		}
		used.isRead = true
		read++
		if inst.Op < target.FirstOpcode || operands[k].Fixed != 0 {
			continue
		}
		info := f.Info(inst)
		isOverwritten := info.Commutes == [2]uint8{} && info.Operands[mir.DeclaredAt(info, k)].Tied
		if !isOverwritten {
			used.shareable = true
			shared++
		}
	}
	return read, shared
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
	if !p.dominators.dominates(home, id) || 2*f.Blocks[home].Frequency > b.Frequency {
		return id
	}
	return home
}

// canReuse reports whether an earlier constant can, and should, stand for an equal one.
func (p *Flow) canReuse(earlier, here *constant) bool {
	if earlier.home == here.home && here.home != here.block {
		return true
	}
	sameLoop := p.f.Blocks[earlier.home].Header == p.f.Blocks[here.home].Header
	return here.time-earlier.time <= nearby && sameLoop && p.dominators.dominates(earlier.home, here.home)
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
		other := &c.list[*entry-1]
		if other.inst.Op == inst.Op && slices.Equal(f.OperandsOf(&other.inst)[1:], operands[1:]) && f.ClassOf(other.reg) == holder {
			return entry
		}
	}
}

func (c *constants) insertHoisted(f *mir.Function) {
	for i := range c.list {
		h := &c.list[i]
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

func (c *constants) rename(f *mir.Function) {
	operands := f.Operands
	for i := range operands {
		if used := c.of(&operands[i]); used != nil {
			operands[i].ID = int32(used.reg)
		}
	}
}
