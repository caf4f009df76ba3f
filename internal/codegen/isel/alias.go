package isel

import (
	"github.com/tdgen/tdgen/internal/core/mir"
)

// resolve returns the register that r is an alias of in the end, and shortens the path to it.
func (s *Selector) resolve(r mir.Reg) mir.Reg {
	last := r
	for last.IsVirtual() && s.reg(last).alias != 0 {
		last = s.reg(last).alias
	}
	for r != last {
		r, s.reg(r).alias = s.reg(r).alias, last
	}
	return last
}

// resolveAliases also notes which registers are read.
func (s *Selector) resolveAliases() {
	operands, regs := s.f.Operands, s.regs
	for i := range operands {
		o := &operands[i]
		at := uint(o.Reg() - mir.FirstVirtual)
		if o.Kind != mir.Use || at >= uint(len(regs)) {
			continue
		}
		if regs[at].alias != 0 {
			o.ID = int32(s.resolve(o.Reg()))
			at = uint(o.Reg() - mir.FirstVirtual)
		}
		regs[at].read = true
	}
}
