package check

// Following each read back to the definition that it expects.
//
//	r1 = add ...      defines x: the demand is met
//	spill s0, r1      r1 must hold x
//	r2 = reload s0    s0 must hold x
//	use r2            read x before allocation, so r2 must hold x
//
// Around a loop this is optimistic: a demand that is already being proved counts as met.

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// location is a register or, if negative, a spill slot.
type location int32

func slotLocation(slot int32) location { return location(-1 - slot) }
func (l location) isSlot() bool        { return l < 0 }

func (c *checker) name(l location) string {
	if l.isSlot() {
		return fmt.Sprintf("slot %d", -1-l)
	}
	return c.f.Machine.Registers[l].Name
}

type place struct {
	block    mir.BlockID
	location location
}

// write puts in a location a value, or bytes from another location, or else rubbish.
type write struct {
	index int
	value mir.Reg
	from  location
	bytes int
}

// spill is a write to a slot.
type spill struct {
	index int
	to    location
}

// demand says that a location must hold some bytes of a value before an instruction.
type demand struct {
	place
	index int
	value mir.Reg
	bytes int
}

// inputs are an instruction's reads. Those at commutes may have been exchanged.
type inputs struct {
	block    mir.BlockID
	index    int
	reads    []reading
	commutes [2]int
}

// addWrite also destroys the registers that overlap the location.
func (c *checker) addWrite(b mir.BlockID, l location, w write) {
	c.writes[place{b, l}] = append(c.writes[place{b, l}], w)
	if l.isSlot() {
		c.spills[b] = append(c.spills[b], spill{w.index, l})
		return
	}
	for _, r := range c.f.Machine.Registers[l].Overlaps {
		other := place{b, location(r)}
		c.writes[other] = append(c.writes[other], write{index: w.index})
	}
}

func (c *checker) addReads(b mir.BlockID, index int, info *target.Inst, reads []reading) {
	in := inputs{block: b, index: index, reads: reads}
	if info.Commutes != [2]uint8{} && info.Negates == 0 {
		in.commutes = [2]int{mir.OperandIndex(info, int(info.Commutes[0])), mir.OperandIndex(info, int(info.Commutes[1]))}
	}
	c.inputs = append(c.inputs, in)
}

func (c *checker) meetDemands() error {
	for _, in := range c.inputs {
		err := c.meet(in)
		i := in.commutes[0]
		j := in.commutes[1]
		if err != nil && i != j {
			in.reads[i].was, in.reads[j].was = in.reads[j].was, in.reads[i].was
			if c.meet(in) == nil {
				continue
			}
		}
		if err != nil {
			return c.errorAt(in.block, in.index, "%v", err)
		}
	}
	return c.checkResumedSlots()
}

// meet proves the demands of one instruction.
func (c *checker) meet(in inputs) error {
	c.trail = c.trail[:0]
	for _, r := range in.reads {
		if r.was.Kind != mir.Use || !r.was.Reg().IsVirtual() {
			continue
		}
		if r.from != 0 {
			c.demand(place{in.block, r.from}, in.index, r.was.Reg(), c.bytesOf(r.was.Reg()))
		} else if !c.isPooledAt(r) {
			return c.retract(errors.New("it reads the wrong constant"))
		}
	}
	return c.prove()
}

// prove meets the demands on the trail, and those that they lead to.
func (c *checker) prove() error {
	for i := 0; i < len(c.trail); i++ {
		if err := c.step(c.trail[i]); err != nil {
			return c.retract(err)
		}
	}
	for _, d := range c.trail {
		if d.location.isSlot() {
			c.slotDemands = append(c.slotDemands, d)
		}
	}
	return nil
}

// retract forgets what a failed proof assumed.
func (c *checker) retract(err error) error {
	for _, d := range c.trail {
		delete(c.seen, d)
	}
	return err
}

// isPooledAt reports whether a folded input reads the memory from which its value was loaded.
func (c *checker) isPooledAt(r reading) bool {
	def := c.defs[r.was.Reg()-mir.FirstVirtual]
	m := c.f.Machine
	bytes := c.bytesOf(r.was.Reg())
	if def == nil || !c.isRematerializable(def) || def.Op != m.MovesOf(c.f.ClassOf(r.was.Reg())).Load {
		return false
	}
	sameAddress := slices.Equal(c.operandsOf(def)[1:], r.address) && r.address[2].Imm == 0
	fits := r.fold.Bytes == bytes || r.fold.Bytes < bytes && !m.BigEndian
	return sameAddress && fits && c.symbol(r.address[2]).Align >= r.fold.Align
}

func (c *checker) bytesOf(r mir.Reg) int { return c.f.Machine.Classes[c.f.ClassOf(r)].Bytes }

// source returns the value of which r is a copy, and how many bytes of it survive the copying.
func (c *checker) source(r mir.Reg) (mir.Reg, int) {
	if alias, ok := c.aliases[r]; ok {
		return alias.of, alias.bytes
	}
	return r, c.bytesOf(r)
}

func (c *checker) demand(p place, index int, value mir.Reg, bytes int) {
	value, limit := c.source(value)
	if def := c.defs[value-mir.FirstVirtual]; def != nil && def.Op == mir.Undefined {
		return
	}
	if d := (demand{p, index, value, min(bytes, limit)}); !c.seen[d] {
		c.seen[d] = true
		c.trail = append(c.trail, d)
	}
}

// lastWrite returns the index of the last write to a place before an instruction, or -1.
func lastWrite(writes []write, index int) int {
	return sort.Search(len(writes), func(i int) bool { return writes[i].index >= index }) - 1
}

// step takes a demand back to the last write in its block, or to the predecessors.
func (c *checker) step(d demand) error {
	wrong := func(why string) error {
		return fmt.Errorf("%s should hold virtual register %d in block %d, but %s", c.name(d.location), d.value-mir.FirstVirtual, d.block, why)
	}
	writes := c.writes[d.place]
	if i := lastWrite(writes, d.index); i >= 0 {
		switch w := writes[i]; {
		case w.from != 0 && w.bytes < d.bytes:
			return wrong(fmt.Sprintf("instruction %d moves only a part", w.index))
		case w.from != 0:
			c.demand(place{d.block, w.from}, w.index, d.value, d.bytes)
		case w.value != d.value:
			return wrong(fmt.Sprintf("instruction %d overwrites it", w.index))
		}
		return nil
	}
	preds := c.f.Blocks[d.block].Preds
	if len(preds) == 0 {
		return wrong("nothing puts it there")
	}
	def := c.defs[d.value-mir.FirstVirtual]
	for i, pred := range preds {
		value := d.value
		if def != nil && def.Op == mir.Phi && def.block == d.block {
			value = c.operandsOf(def)[1+i].Reg()
		}
		c.demand(place{pred, d.location}, len(c.f.Blocks[pred].Insts), value, d.bytes)
	}
	return nil
}

// checkResumedSlots makes sure that a slot which carries a value across a call that
// returns twice holds no other, since any later code may run before the second return.
func (c *checker) checkResumedSlots() error {
	// One value can have several names, as phis and copies give it.
	names := map[location][]mir.Reg{}
	carries := map[location]bool{}
	for _, d := range c.slotDemands {
		writes := c.writes[d.place]
		written := -1
		if i := lastWrite(writes, d.index); i >= 0 {
			written = writes[i].index
		}
		crosses := slices.ContainsFunc(c.resumptions[d.block], func(call int) bool { return written < call && call < d.index })
		if crosses || c.defs[d.value-mir.FirstVirtual].Op != mir.Phi {
			names[d.location] = append(names[d.location], d.value)
		}
		carries[d.location] = carries[d.location] || crosses
	}
	for _, b := range c.f.Order {
		for _, w := range c.spills[b] {
			if !carries[w.to] {
				continue
			}
			slices.Sort(names[w.to])
			names[w.to] = slices.DeleteFunc(slices.Compact(names[w.to]), func(r mir.Reg) bool { return !c.stores(b, w, r) })
			if len(names[w.to]) == 0 {
				return c.errorAt(b, w.index, "%s keeps another value for a call that returns twice", c.name(w.to))
			}
		}
	}
	return nil
}

// stores reports whether a spill stores a value or, on an edge into its phi, what becomes it.
func (c *checker) stores(b mir.BlockID, w spill, value mir.Reg) bool {
	holds := func(r mir.Reg) bool {
		c.trail = c.trail[:0]
		c.demand(place{b, w.to}, w.index+1, r, 1)
		return c.prove() == nil
	}
	if def := c.defs[value-mir.FirstVirtual]; def.Op == mir.Phi {
		if i := slices.Index(c.f.Blocks[def.block].Preds, b); i >= 0 && holds(c.operandsOf(def)[1+i].Reg()) {
			return true
		}
	}
	return holds(value)
}
