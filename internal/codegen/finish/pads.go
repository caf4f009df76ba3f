package finish

// So far an invoke has been a call that returns either way, and then a branch. But an exception skips
// what lies between the two, such as spills and copies, so the landing pad starts with a copy of that:
//
//	call f                        call f, whose pad is b
//	spill s0, r1            =>    spill s0, r1
//	unwound a, b                  goto a
//	b: ...                        b: spill s0, r1; ...

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
)

// makePads needs the edges still split, so that each pad belongs to one call.
func (p *Finisher) makePads() {
	f := p.f
	for _, id := range f.Order {
		b := &f.Blocks[id]
		if last := f.Terminator(b); last == nil || last.Op != mir.Unwound {
			continue
		}
		b.Insts = b.Insts[:len(b.Insts)-1]
		at := slices.IndexFunc(b.Insts, func(inst mir.Inst) bool { return inst.Call != 0 && f.Calls[inst.Call-1].Handler != 0 })
		if at < 0 {
			f.Scope.Unsupported("an invoke whose result takes branches to convert")
		}
		f.Calls[b.Insts[at].Call-1].Pad = b.Succs[1]
		pad := &f.Blocks[b.Succs[1]]
		f.Insert(pad, 0, b.Insts[at+1:]...)
		b.Succs = b.Succs[:1]
		b.Weights = b.Weights[:0]
	}
}

// threadPads leads exceptions past empty blocks.
func (p *Finisher) threadPads() {
	for i := range p.f.Calls {
		if call := &p.f.Calls[i]; call.Pad != 0 {
			call.Pad = p.destination(call.Pad)
		}
	}
}
