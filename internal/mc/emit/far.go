package emit

import (
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// distances bounds how far branches go. It takes every branch to have its far form, so one pass is enough.
type distances struct {
	description *target.Description
	bytes       []int64    // by opcode
	spans       [][2]int64 // where each block starts and ends; empty if every branch reaches
}

func (d *distances) measure(f *mir.Function) {
	m := f.Machine
	if d.spans = d.spans[:0]; m.Syntax.BranchReach == 0 {
		return
	}
	if d.description != m.Description {
		d.description, d.bytes = m.Description, d.bytes[:0]
		for _, inst := range m.Insts {
			lines := 1 + max(strings.Count(inst.Asm, "\n"), strings.Count(inst.Far, "\n"))
			d.bytes = append(d.bytes, int64(lines*m.Syntax.MaxLineBytes))
		}
	}
	d.spans = append(d.spans, make([][2]int64, len(f.Blocks))...)
	var at int64
	for _, id := range f.Order {
		b := &f.Blocks[id]
		start := at
		at += int64(b.Align)
		for i := range b.Insts {
			at += d.bytes[b.Insts[i].Op]
		}
		d.spans[id] = [2]int64{start, at}
	}
	if at < int64(m.Syntax.BranchReach) {
		d.spans = d.spans[:0]
	}
}

// isFar reports whether an instruction of a block needs its far text.
func (e *Emitter) isFar(id mir.BlockID, inst *mir.Inst) bool {
	if e.f.Info(inst).Far == "" {
		return false
	}
	from, to := e.distances.spans[id], e.distances.spans[e.targetOf(&e.f.Blocks[id], inst)]
	return max(from[1], to[1])-min(from[0], to[0]) >= int64(e.description.Syntax.BranchReach)
}

func (e *Emitter) farTemplate(inst *mir.Inst) []piece {
	info := *e.f.Info(inst)
	info.Asm = info.Far
	return parseTemplate(e.description, &info)
}
