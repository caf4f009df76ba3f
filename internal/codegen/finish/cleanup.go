package finish

// A Cleanup is an instruction that must run between a use of certain classes and the next call or return,
// as when wide vector registers slow down code that knows only their low halves. Whether the state is
// dirty is a forward dataflow problem, solved optimistically: every block starts clean until shown otherwise.
//
//	w = add wide, wide    dirty from here on
//	cleanup               is inserted
//	call f

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// classSet is indexed by target.ClassID.
type classSet [256]bool

// insertCleanup puts a Cleanup before each call and return that some use of its dirty classes reaches.
func (p *Finisher) insertCleanup(c *target.Cleanup) {
	f := p.f
	var dirty classSet
	for _, class := range c.Dirty {
		dirty[class] = true
	}
	if !slices.ContainsFunc(f.Operands, func(o mir.Operand) bool { return dirty[o.Class] }) {
		return
	}
	for _, id := range f.Order {
		p.blocks[id].dirty = false
		p.blocks[id].dirtyAtEnd = false
	}
	// A block is looked at once more if it turns out to start dirty.
	for p.work = append(p.work[:0], f.Order...); len(p.work) > 0; {
		id := p.work[len(p.work)-1]
		p.work = p.work[:len(p.work)-1]
		b := &p.blocks[id]
		if b.dirtyAtEnd {
			continue
		}
		b.dirtyAtEnd = b.dirty
		for i := range f.Blocks[id].Insts {
			_, b.dirtyAtEnd = p.transfer(&f.Blocks[id].Insts[i], &dirty, b.dirtyAtEnd)
		}
		for _, s := range f.Blocks[id].Succs {
			if b.dirtyAtEnd && !p.blocks[s].dirty {
				p.blocks[s].dirty = true
				p.work = append(p.work, s)
			}
		}
	}
	for _, id := range f.Order {
		b := &f.Blocks[id]
		state := p.blocks[id].dirty
		p.insts = p.insts[:0]
		for i := range b.Insts {
			var due bool
			due, state = p.transfer(&b.Insts[i], &dirty, state)
			if due {
				p.insts = append(p.insts, p.newInst(c.Inst))
				for _, r := range p.infos[c.Inst].Clobbers {
					p.overwrite(r)
				}
			}
			p.insts = append(p.insts, b.Insts[i])
		}
		p.f.SetInsts(b, p.insts)
	}
}

// transfer is the transfer function. It reports whether a cleanup is due before an instruction, and whether the state is dirty after it.
func (p *Finisher) transfer(inst *mir.Inst, dirty *classSet, before bool) (due, after bool) {
	var reads, writes bool
	for _, o := range p.f.OperandsOf(inst) {
		if o.IsReg() && dirty[o.Class] {
			reads = reads || !o.IsDef()
			writes = writes || o.IsDef()
		}
	}
	// Without a Call nothing says that the dirty registers are free to be destroyed.
	if inst.Call != 0 || p.f.Info(inst).Is(target.Returns) {
		return before && !reads, reads || writes
	}
	return false, before || reads || writes
}
