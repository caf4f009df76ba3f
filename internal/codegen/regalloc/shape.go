package regalloc

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// shape is what allocation needs to know of an opcode. Indices count the parts of
// addresses, and zero is none.
type shape struct {
	clobbers regSet
	roles    [maxPlainOperands]role // of the first operands
	// shortens has a bit for each input that allows a shorter form if it shares the result's register.
	shortens uint16
	folds    uint16 // a bit for each operand that can be read from memory
	// Plain instructions clobber nothing, and have no result but the first, which is not early and does not come of a jump.
	plain    bool
	tied     uint8
	untied   uint8 // a bit for each of the first operands but that
	tiedTo   uint8 // the result
	partner  uint8 // the input that commutes with the tied one
	commutes [2]uint8
	negates  uint8
	id       shapeID
}

// shapeID indexes registers.shapes. Zero is none.
type shapeID uint16

// isTiedResult reports whether operand i is a result that overwrites an input.
func (s *shape) isTiedResult(i int) bool { return i == int(s.tiedTo) && s.tied != 0 }

func (a *Allocator) describeOpcode(op target.Opcode) shapeID {
	info := &a.machine.Insts[op]
	index := func(declared uint8) uint8 { return uint8(mir.OperandIndex(info, int(declared))) }
	s := shape{clobbers: a.setOf(info.Clobbers), untied: 0xff}
	s.plain = s.clobbers == 0 && op != mir.Entry && op != mir.Assembly && !info.Is(target.Returns)
	if op == mir.Copy {
		s.tied = 1
	}
	for i := range info.Operands {
		o := &info.Operands[i]
		if o.Tied {
			s.tied = index(uint8(i))
			s.tiedTo = o.TiedTo
		}
		if o.Kind == target.EarlyDef || o.Kind == target.Def && (i > 0 || info.Is(mir.Ends)) {
			s.plain = false
		}
	}
	if info.Commutes != [2]uint8{} {
		s.commutes = [2]uint8{index(info.Commutes[0]), index(info.Commutes[1])}
		s.negates = index(info.Negates)
	}
	for i, operand := range s.commutes {
		if s.tied != 0 && operand == s.tied {
			s.partner = s.commutes[1-i]
		}
	}
	// The frame is gone by the time that a returning instruction runs.
	if !info.Is(target.Returns) {
		for _, fold := range info.Folds {
			s.folds |= 1 << index(fold.Operand)
		}
		s.folds &^= 1 << s.tied & ^uint16(1)
	}
	for _, short := range info.Shorter {
		for i, o := range a.machine.Insts[short.Inst].Operands {
			if o.Tied {
				s.shortens |= 1 << index(short.From[i])
			}
		}
	}
	for i := range maxPlainOperands {
		s.roles[i] = role(s.folds>>i&1) * foldable
	}
	if s.tied != 0 && s.tied < maxPlainOperands {
		s.roles[s.tied] |= tied
		s.untied &^= 1 << s.tied
	}
	if s.partner != 0 && s.partner < maxPlainOperands {
		s.roles[s.partner] |= commuted
	}
	s.id = shapeID(len(a.shapes))
	a.shapeOf[op] = s.id
	a.shapes = append(a.shapes, s)
	return s.id
}
