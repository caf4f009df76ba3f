package simt

// The hazard recognizer. Before each instruction that can be the second of a hazard, it looks back along
// all paths for a first one that is too near, and pads with the wait states that are missing:
//
//	write r    the first of a hazard of 3 states
//	add ...    counts as one
//	idle 2     is inserted
//	read r     the second

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// maxLookBack bounds a search through a clause or through empty blocks. Where it runs out, the hazard counts as found.
const maxLookBack = 64

type lookBack struct {
	*Passes
	hazard *target.Hazard
	second *mir.Inst
	effort int
}

func (p *Passes) separateHazards() {
	f := p.f
	for _, id := range f.Order {
		b := &f.Blocks[id]
		p.out = p.out[:0]
		for i := range b.Insts {
			missing := 0
			for k := range p.w.Hazards {
				if h := &p.w.Hazards[k]; h.Second&p.w.Insts[b.Insts[i].Op].Kinds != 0 {
					l := lookBack{p, h, &b.Insts[i], maxLookBack}
					missing = max(missing, l.search(id, p.out, h.States))
				}
			}
			if missing > 0 {
				p.emit(p.w.Idle, immediate(int64(missing-1)))
			}
			p.out = append(p.out, b.Insts[i])
		}
		p.f.SetInsts(b, p.out)
	}
}

// search returns how many states are missing, if those after the instructions leave so many to find.
func (l *lookBack) search(id mir.BlockID, insts []mir.Inst, missing int) int {
	f, h := l.f, l.hazard
	for i := len(insts) - 1; i >= 0; i-- {
		inst := &insts[i]
		kinds := l.w.Insts[inst.Op].Kinds
		l.effort--
		if l.effort < 0 || kinds&h.First != 0 && l.conflicts(inst) {
			return missing
		}
		switch {
		case inst.Op == l.w.Idle:
			missing -= int(f.OperandsOf(inst)[0].Imm) + 1
		case inst.Op == l.m.Frame.Jump: // a branch before it may have been taken
		case !h.Clause || kinds&(h.First|h.Second) == 0:
			missing -= l.w.Insts[inst.Op].States
		}
		if missing <= 0 {
			return 0
		}
	}
	worst := 0
	for _, pred := range f.Blocks[id].Preds {
		l.effort--
		if l.effort < 0 {
			return missing
		}
		worst = max(worst, l.search(pred, f.Blocks[pred].Insts, missing))
	}
	return worst
}

func (l *lookBack) conflicts(first *mir.Inst) bool {
	writer := first
	reader := l.second
	switch l.hazard.How {
	case target.Always:
		return true
	case target.ReadWrite:
		writer, reader = reader, writer
	}
	names := l.m.Classes[l.hazard.Class].Names
	written := l.f.OperandsOf(writer)
	for _, o := range l.f.OperandsOf(reader) {
		if o.Kind != mir.Use {
			continue
		}
		inClass := int(o.ID) < len(names) && names[o.ID] != ""
		if l.hazard.Class != 0 && !inClass {
			continue
		}
		for r := target.Reg(o.ID); l.covers(&o, r); r++ {
			if slices.Contains(l.f.Info(writer).Clobbers, r) || slices.ContainsFunc(written, func(d mir.Operand) bool { return d.IsDef() && l.covers(&d, r) }) {
				return true
			}
		}
	}
	return false
}
