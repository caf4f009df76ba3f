package isel

// A pattern spells an instruction as a chain of calls, one for each input:
//
//	s.Start(instAddMemory, 4).Reg(x).Address(p).Finish()
//
// Start sets the operands' room aside, so that each is written once, in its place, although
// computing an input may emit other instructions. Those come first, as Finish comes last.

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// Builder is an instruction that awaits inputs. It is small enough to stay in registers.
type Builder struct {
	s     *Selector
	first int32 // of its operands, among the function's
	at    int32 // the next one
	progress
}

type progress struct {
	opcode   target.Opcode
	declared uint16 // the index of the next declared operand
}

// Start begins the last instruction of a pattern, whose inputs take up that many operands.
func (s *Selector) Start(opcode target.Opcode, inputs int) Builder {
	return s.start(opcode, inputs, s.result)
}

// StartInner begins any other.
func (s *Selector) StartInner(opcode target.Opcode, inputs int) Builder {
	s.mayHaveConstant = true
	return s.start(opcode, inputs, 0)
}

// start gives new registers to all results but result.
func (s *Selector) start(opcode target.Opcode, inputs int, result mir.Reg) Builder {
	declared := s.insts[opcode].Operands
	results := 0
	for results < len(declared) && declared[results].Kind <= target.EarlyDef {
		results++
	}
	f := s.f
	first := len(f.Operands)
	end := first + results + inputs
	if end > len(s.nextUse) || results > 1 || results == 1 && result == 0 {
		return s.startSlowly(opcode, results, inputs, result)
	}
	f.Operands = f.Operands[:end]
	if results == 1 {
		s.reg(result).definer = opcode
		setResult(&f.Operands[first], declared[0], result)
	}
	return Builder{s, int32(first), int32(first + results), progress{opcode, uint16(results)}}
}

// startSlowly is apart from start, which then keeps its variables in registers.
func (s *Selector) startSlowly(opcode target.Opcode, results, inputs int, result mir.Reg) Builder {
	first := s.addOperands(results + inputs)
	for i, o := range s.insts[opcode].Operands[:results] {
		if i > 0 || result == 0 {
			result = s.newReg(o.Class)
		}
		if i == 0 {
			s.reg(result).definer = opcode
		}
		setResult(&s.f.Operands[first+i], o, result)
	}
	return Builder{s, int32(first), int32(first + results), progress{opcode, uint16(results)}}
}

func setResult(o *mir.Operand, declared target.Operand, r mir.Reg) {
	o.Set(mir.Def+mir.Kind(declared.Kind-target.Def), declared.Class, declared.Fixed, int32(r), 0)
}

func (b Builder) operand() *mir.Operand { return &b.s.f.Operands[b.at] }

func (b Builder) declaration() *target.Operand { return &b.s.insts[b.opcode].Operands[b.declared] }

// past returns the builder once an input has taken some operands.
func (b Builder) past(operands int32) Builder {
	b.at += operands
	b.declared++
	return b
}

// Reg gives it the register that holds v.
func (b Builder) Reg(v dag.Value) Builder {
	r := b.s.regOf(v)
	o := b.declaration()
	b.operand().Set(mir.Use, o.Class, o.Fixed, int32(r), 0)
	b.s.addUse(r, b.at)
	return b.past(1)
}

// Result gives it the result of an inner instruction.
func (b Builder) Result(r mir.Reg) Builder {
	o := b.declaration()
	b.operand().Set(mir.Use, o.Class, o.Fixed, int32(r), 0)
	b.s.addUse(r, b.at)
	return b.past(1)
}

// Imm gives it an immediate.
func (b Builder) Imm(n int64) Builder {
	b.operand().Set(mir.Imm, 0, 0, 0, n)
	return b.past(1)
}

// Symbol gives it the symbol whose address is v.
func (b Builder) Symbol(v dag.Value) Builder {
	id, offset := b.s.g.SymbolOf(v)
	b.operand().Set(mir.Symbol, 0, 0, int32(id), offset)
	return b.past(1)
}

// Address gives it v as an address.
func (b Builder) Address(v dag.Value) Builder {
	b.s.setAddress(b.at, b.declaration().Table, v)
	return b.past(mir.AddressParts)
}

// Flags emits the instructions that set the flags to v. They are the last input, and no operand.
func (b Builder) Flags(v dag.Value) Builder {
	b.s.rematerialize(v, 0)
	return b
}

// After stands where an inner instruction has set the flags.
func (b Builder) After(mir.Reg) Builder { return b }

// Finish emits the instruction.
func (b Builder) Finish() {
	s := b.s
	inst := s.add(b.opcode, b.first, b.at)
	inst.Rule = int32(s.c.Last) + 1
}

// Emit emits an inner instruction, and returns its first result, if it has any.
func (b Builder) Emit() mir.Reg {
	b.Finish()
	if b.at == b.first || !b.s.f.Operands[b.first].IsDef() {
		return 0
	}
	return b.s.f.Operands[b.first].Reg()
}
