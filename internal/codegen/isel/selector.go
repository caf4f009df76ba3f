package isel

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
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
	s.setAlias(result, from)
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
	first, uses := len(f.Operands), len(s.uses)
	for i, o := range info.Operands {
		if o.Kind <= target.EarlyDef {
			if result == 0 || i > 0 {
				result = s.newReg(o.Class)
			}
			if i == 0 {
				s.reg(result).definer = opcode
			}
			f.NewOperand().Set(mir.Def+mir.Kind(o.Kind-target.Def), o.Class, o.Fixed, int32(result), 0)
			continue
		}
		// The flags are an input, the last, but no operand.
		input := inputs[0]
		inputs = inputs[1:]
		switch o.Kind {
		case target.Use:
			reg := s.addUse(mir.Reg(input), len(f.Operands))
			if o.Tied && info.Commutes == [2]uint8{} {
				reg.isCopied = true
			}
			f.NewOperand().Set(mir.Use, o.Class, o.Fixed, int32(input), 0)
		case target.Address:
			s.appendAddress(&s.addresses[input])
		case target.Symbol:
			id, offset := s.g.SymbolOf(dag.Value(input))
			f.NewOperand().Set(mir.Symbol, 0, 0, int32(id), offset)
		default:
			f.NewOperand().Set(mir.Imm, 0, 0, 0, int64(input))
		}
	}
	if len(s.uses) == uses {
		s.mayHaveConstant = true
	}
	inst := s.emitFrom(first, opcode)
	inst.Rule = int32(s.c.Last) + 1
	return inst
}

func (s *Selector) appendAddress(parts *[mir.AddressParts]mir.Operand) {
	f := s.f
	first := len(f.Operands)
	f.Operands = append(f.Operands, parts[0], parts[1], parts[2])
	if parts[0].Kind == mir.Use {
		s.addUse(parts[0].Reg(), first)
	}
	if parts[1].Kind == mir.Use {
		s.addUse(parts[1].Reg(), first+1)
	}
}
