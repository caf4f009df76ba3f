package isel

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

func (s *Selector) resolve(r mir.Reg) mir.Reg {
	last := r
	for last.IsVirtual() && s.aliases[last-mir.FirstVirtual] != 0 {
		last = s.aliases[last-mir.FirstVirtual]
	}
	for r != last {
		r, s.aliases[r-mir.FirstVirtual] = s.aliases[r-mir.FirstVirtual], last
	}
	return last
}

// resolveAliases also notes which registers are read.
func (s *Selector) resolveAliases() {
	for i := range s.f.Operands {
		if o := &s.f.Operands[i]; o.Kind == mir.Use {
			o.ID = int32(s.resolve(o.Reg()))
			if o.Reg().IsVirtual() {
				s.usages[o.Reg()-mir.FirstVirtual].read = true
			}
		}
	}
}

// holderOf returns the class at whose width r is copied and spilled. Bits beyond that do not last.
func (s *Selector) holderOf(r mir.Reg) target.ClassID {
	return s.f.Machine.Classes[s.f.Classes[r-mir.FirstVirtual]].Holder
}

// dropZeroExtensions removes each instruction that only clears bits which are zero
// already, because the definition of its input cleared them.
func (s *Selector) dropZeroExtensions() {
	f := s.f
	// cleared holds, for each register, from which byte on it is known to be zero; 0 if unknown.
	s.scratch = grow.Zeroed(s.scratch, len(f.Classes))
	cleared := s.scratch
	var extends bool
	for _, b := range f.Order {
		for i := range f.Blocks[b].Insts {
			inst := &f.Blocks[b].Insts[i]
			info := f.Info(inst)
			extends = extends || info.Is(target.ZeroExtends)
			if len(info.Operands) > 0 && info.Operands[0].Kind <= target.EarlyDef && !info.Is(target.KeepsHolder) {
				class := &f.Machine.Classes[info.Operands[0].Class]
				r := f.OperandsOf(inst)[0].Reg()
				if class.ZeroesHolder && s.holderOf(r) == class.Holder {
					cleared[r-mir.FirstVirtual] = uint8(class.Bytes)
				}
			}
		}
	}
	if !extends {
		return
	}
	s.clearPhis(cleared)
	for _, b := range f.Order {
		kept := f.Blocks[b].Insts[:0]
		for _, inst := range f.Blocks[b].Insts {
			if f.Info(&inst).Is(target.ZeroExtends) {
				operands := f.OperandsOf(&inst)
				from := s.resolve(operands[1].Reg())
				class := &f.Machine.Classes[operands[1].Class]
				if n := int(cleared[from-mir.FirstVirtual]); n != 0 && n <= class.Bytes && s.holderOf(from) == class.Holder {
					s.aliases[operands[0].Reg()-mir.FirstVirtual] = from
					continue
				}
			}
			kept = append(kept, inst)
		}
		f.Blocks[b].Insts = kept
	}
}

// clearPhis finds phis all of whose inputs are cleared, or are such phis that come earlier.
func (s *Selector) clearPhis(cleared []uint8) {
	f := s.f
	for _, b := range f.Order {
		insts := f.Blocks[b].Insts
		for i := 0; i < len(insts) && insts[i].Op == mir.Phi; i++ {
			operands := f.OperandsOf(&insts[i])
			var from uint8
			for _, o := range operands[1:] {
				r := s.resolve(o.Reg())
				n := cleared[r-mir.FirstVirtual]
				from = max(from, n)
				if n == 0 || s.holderOf(r) != s.holderOf(operands[0].Reg()) {
					from = 0
					break
				}
			}
			cleared[operands[0].Reg()-mir.FirstVirtual] = from
		}
	}
}
