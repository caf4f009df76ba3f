package finish

// Processors that guard the flow of control need two things of a function: a mark wherever an
// indirect branch may land, and a signature on the return address while that lies in memory.
//
//	f: mark for calls
//	   sign link
//	   save link, ..., restore link
//	   check link
//	   return

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// markLandings runs once the blocks are in their order, so that nothing gets before a mark.
func (p *Finisher) markLandings() {
	f := p.f
	all := f.Machine.Protections.Marks
	at := slices.IndexFunc(all, func(m target.LandingMarks) bool { return m.When.Holds(f.Machine.Enabled) })
	if at < 0 {
		return
	}
	marks := &all[at]
	for _, table := range f.JumpTables {
		for _, id := range table.Targets {
			p.blocks[id].isLanding = true
		}
	}
	for _, call := range f.Calls {
		if call.Pad != 0 {
			p.blocks[call.Pad].isLanding = true
		}
	}
	for _, id := range f.Order {
		b := &f.Blocks[id]
		p.insts = p.insts[:0]
		if id == 0 {
			p.insts = append(p.insts, p.newInst(marks.ForCalls))
		} else if p.blocks[id].isLanding || b.Label != 0 {
			p.insts = append(p.insts, p.newInst(marks.ForJumps))
		}
		for _, inst := range b.Insts {
			p.insts = append(p.insts, inst)
			if inst.Call != 0 && f.Calls[inst.Call-1].ReturnsTwice {
				p.insts = append(p.insts, p.newInst(marks.ForJumps))
			}
		}
		p.f.SetInsts(b, p.insts)
	}
}

// findSigning returns how the processor signs return addresses, or nil.
func (p *Finisher) findSigning() (signing *target.ReturnSigning) {
	m := p.f.Machine
	for i := range m.Protections.Signing {
		if s := &m.Protections.Signing[i]; s.When.Holds(m.Enabled) {
			signing = s
		}
	}
	return signing
}

// toggleSignature adds an instruction that signs or checks the return address to a prologue or an epilogue.
func (p *Finisher) toggleSignature(opcode target.Opcode) {
	p.insts = append(p.insts, p.newInst(opcode))
	p.frame.now.signed = !p.frame.now.signed
	p.markState()
}
