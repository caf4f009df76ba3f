package isel

// An optimistic dataflow analysis finds how each register's top bits are filled. Phis and bitwise
// instructions start with the best answer, all zeros, and are lowered until nothing changes:
//
//	loop: i = phi n, m      n arrives sign-extended from 32 bits
//	      x = a load that extends the sign of 32 bits
//	      m = xor i, x
//
// A pessimistic analysis knows nothing of m when it comes to i, and so nothing of either. This one
// settles on 33 equal top bits for both, so that no use of them needs an extension.
// A value that is all zeros is read from the zero register.

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// maxFillRounds bounds the search for a fixed point. After that one pessimistic round stands in for it.
const maxFillRounds = 6

// fill counts the top bits of a register that are clear, and those that are equal.
type fill struct{ zeros, signs uint8 }

func (a fill) meet(b fill) fill { return fill{min(a.zeros, b.zeros), min(a.signs, b.signs)} }

func (a fill) has(b fill) bool { return a.meet(b) == b }

type fills struct {
	of      []fill      // by virtual register
	derived []*mir.Inst // those whose fill depends on their inputs, in order
	zero    fill        // that of the number
}

// findFills works out s.fills.
func (s *Selector) findFills() {
	f, p := s.f, &s.fills
	width := uint8(f.Machine.Pointer.Width())
	p.of = grow.Zeroed(p.of, len(f.Classes))
	p.derived = p.derived[:0]
	p.zero = fill{width, width}
	for _, e := range s.g.Extended {
		if r := s.nodes[e.Value].reg; r != 0 && s.g.Type(e.Value) == f.Machine.Pointer {
			spare := width - uint8(e.From.Width())
			p.of[r-mir.FirstVirtual] = fill{spare, spare}
			if e.How == op.SignBits {
				p.of[r-mir.FirstVirtual] = fill{0, spare + 1}
			}
		}
	}
	s.eachInst(func(inst *mir.Inst) {
		switch known := f.Info(inst).Fill; {
		case inst.Op == mir.Phi || known.From != 0 || known.Extends:
			p.derived = append(p.derived, inst)
			*s.fillOfResult(inst) = p.zero
		case known.Signs != 0:
			*s.fillOfResult(inst) = fill{known.Zeros, known.Signs}
		}
	})
	for round := 0; s.deriveFills(); round++ {
		if round == maxFillRounds {
			for _, inst := range p.derived {
				*s.fillOfResult(inst) = fill{}
			}
			s.deriveFills()
			break
		}
	}
}

// dropFilled removes the extensions whose inputs have the top bits that they would give them.
func (s *Selector) dropFilled() {
	s.findFills()
	for i := range s.code {
		inst := &s.code[i]
		known := &s.insts[inst.Op].Fill
		if known.Extends && s.fillOf(&s.f.Operands[inst.First+1]).has(fill{known.Zeros, known.Signs}) {
			s.dropExtension(inst)
		}
	}
	s.eachInst(s.useZeroRegister)
}

func (s *Selector) eachInst(visit func(*mir.Inst)) {
	for i := range s.code {
		visit(&s.code[i])
	}
}

func (s *Selector) fillOfResult(inst *mir.Inst) *fill {
	return &s.fills.of[s.f.Operands[inst.First].Reg()-mir.FirstVirtual]
}

func (s *Selector) fillOf(o *mir.Operand) fill {
	if o.Kind == mir.Imm {
		width := int(s.fills.zero.zeros)
		top := uint64(o.Imm) << (64 - width)
		zeros := uint8(min(bits.LeadingZeros64(top), width))
		return fill{zeros, max(zeros, uint8(bits.LeadingZeros64(^top)))}
	}
	if o.Kind == mir.Use && o.Reg().IsVirtual() {
		if r, m := s.resolve(o.Reg()), s.f.Machine; m.Classes[s.holderOf(r)].Bytes == m.Pointer.Bytes() {
			return s.fills.of[r-mir.FirstVirtual]
		}
	}
	return fill{}
}

// deriveFills goes once through the instructions that depend on their inputs, and reports whether anything changed.
func (s *Selector) deriveFills() (changed bool) {
	for _, inst := range s.fills.derived {
		known, operands := s.f.Info(inst).Fill, s.f.OperandsOf(inst)
		all, mostZeros := s.fills.zero, uint8(0)
		for i := 1; i < len(operands); i++ {
			if known.From == 0 || known.From>>i&1 != 0 {
				input := s.fillOf(&operands[i])
				all = all.meet(input)
				mostZeros = max(mostZeros, input.zeros)
			}
		}
		if own := (fill{known.Zeros, known.Signs}); !all.has(own) {
			all = own
		} else if known.Masks {
			all = fill{mostZeros, max(mostZeros, all.signs)}
		}
		if result := s.fillOfResult(inst); *result != all {
			*result, changed = all, true
		}
	}
	return changed
}

func (s *Selector) useZeroRegister(inst *mir.Inst) {
	info, operands := s.f.Info(inst), s.f.OperandsOf(inst)
	at := 0
	for i, declared := range info.Operands {
		o := &operands[at]
		at++
		if declared.Kind == target.Address {
			at += mir.AddressParts - 1
		}
		if declared.Kind != target.Use || declared.Tied || o.Fixed != 0 {
			continue
		}
		zero := s.f.Machine.Classes[declared.Class].Zero
		if zero == 0 || s.fillOf(o) != s.fills.zero {
			continue
		}
		// Allocation may exchange the operand with a tied one.
		x, y := info.Commutes[0], info.Commutes[1]
		commutes := i == int(x) || i == int(y)
		mayBecomeTied := commutes && (info.Operands[x].Tied || info.Operands[y].Tied)
		if !mayBecomeTied {
			o.ID = int32(zero)
		}
	}
}
