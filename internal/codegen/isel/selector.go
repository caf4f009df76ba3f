package isel

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// Input is an input of an instruction that is about to be emitted. The kind of the operand says
// what it holds: a register, a number, the node of a symbol, or an index into Selector.addresses.
type Input int64

// Covers reports whether the root's instructions may compute the inner node v themselves.
func (s *Selector) Covers(v dag.Value) bool {
	n, info := &s.g.Nodes[v], s.g.Info(v)
	switch {
	case info.Is(op.Recomputed):
		s.noteRepeats(v)
		return true
	case n.Uses != 1 || n.Block != s.block:
		return s.isModifier(n)
	case info.Is(op.Reads):
		return !s.repeated && s.nodes[v].reg == 0 && !s.crossesEffect(v) && !s.g.Essential(v)
	}
	s.lookThrough(v)
	return true
}

// Reg returns the register that holds v.
func (s *Selector) Reg(v dag.Value) Input { return Input(s.regOf(v)) }

// Flags emits the instructions that set the flags to v.
func (s *Selector) Flags(v dag.Value) Input {
	s.rematerialize(v, 0)
	return 0
}

// Imm returns an immediate.
func (s *Selector) Imm(n int64) Input { return Input(n) }

// Symbol returns the symbol whose address is v.
func (s *Selector) Symbol(v dag.Value) Input { return Input(v) }

// Pooled returns the address of read-only memory that holds the constant v.
func (s *Selector) Pooled(v dag.Value) dag.Value { return s.g.Pooled(s.g.BytesOf(v)) }

// Alias ends a pattern whose result is in the register of v already.
func (s *Selector) Alias(v dag.Value) {
	result, from := s.result, s.regOf(v)
	s.reg(result).alias = from
}

// Emit emits an inner instruction of a pattern, and returns its first result.
func (s *Selector) Emit(opcode target.Opcode, inputs ...Input) Input {
	operands := s.f.OperandsOf(s.build(opcode, 0, inputs))
	if len(operands) == 0 || !operands[0].IsDef() {
		return 0
	}
	return Input(operands[0].ID)
}

// Finish emits the last instruction of a pattern.
func (s *Selector) Finish(opcode target.Opcode, inputs ...Input) {
	if code := s.g.Code(s.current); code == op.Call || code == op.TailCall || code == op.Ret {
		s.finishCall(opcode, inputs)
	} else {
		s.build(opcode, s.result, inputs)
	}
}

// build emits an instruction of the target. Results other than result get new registers.
func (s *Selector) build(opcode target.Opcode, result mir.Reg, inputs []Input) *mir.Inst {
	f, info := s.f, &s.insts[opcode]
	declared := info.Operands
	first := len(f.Operands)
	grow.Reserve(&f.Operands, mir.AddressParts*len(declared))
	if info.Is(target.ZeroExtends) {
		s.extensions = append(s.extensions, extension{s.block, int32(first)})
	}
	results := 0
	for ; results < len(declared) && declared[results].Kind <= target.EarlyDef; results++ {
		if result == 0 || results > 0 {
			result = s.newReg(declared[results].Class)
		}
		if results == 0 {
			s.reg(result).definer = opcode
		}
		o := &declared[results]
		f.Operands[:cap(f.Operands)][first+results].Set(mir.Def+mir.Kind(o.Kind-target.Def), o.Class, o.Fixed, int32(result), 0)
	}
	operands, at := f.Operands[:cap(f.Operands)], first+results
	declared = declared[results:]
	// The flags are an input, the last, but no operand.
	for i, input := range inputs[:len(declared)] {
		switch o := &declared[i]; o.Kind {
		case target.Use:
			operands[at].Set(mir.Use, o.Class, o.Fixed, int32(input), 0)
		case target.Address:
			*(*[mir.AddressParts]mir.Operand)(operands[at:]) = s.addresses[input]
			at += mir.AddressParts - 1
		case target.Symbol:
			id, offset := s.g.SymbolOf(dag.Value(input))
			operands[at].Set(mir.Symbol, 0, 0, int32(id), offset)
		default:
			operands[at].Set(mir.Imm, 0, 0, 0, int64(input))
		}
		at++
	}
	f.Operands = f.Operands[:at]
	inst := s.emitFrom(first, opcode)
	inst.Rule = int32(s.c.Last) + 1
	return inst
}
