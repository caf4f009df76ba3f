package prove

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// The result of a Pat is run on registers, which have no types and no poison. For
// (zext i32:$a) => (MOVE32 $a), $a goes into a register whose upper bits are arbitrary, the
// instruction's meaning reads 32 of them, and the source's type then reads 64 from its result.
// So the rule is right only if that result's class zeroes the rest.

// register holds a value in its low bits, with its lanes from the lowest on.
// What lies above is zero, or else arbitrary.
type register struct {
	low        value
	zeroesRest bool
	rest       []lane // bytes, made as they are read
}

// hold puts a value in a register, where poison is just some bits.
func (s *side) hold(v value, zeroesRest bool) *register {
	held := value{v.typ, slices.Clone(v.lanes)}
	for i, l := range held.lanes {
		held.lanes[i] = s.defined(s.settle(l))
	}
	return &register{low: held, zeroesRest: zeroesRest}
}

func (s *side) read(r *register, t prim.Type) value {
	if r.low.typ.Width() == t.Width() && t.Lanes() <= r.low.typ.Lanes() {
		return value{t, r.low.lanes[:t.Lanes()]}
	}
	whole := s.reinterpret(r.low, prim.Int(r.low.typ.Bits()), false).lanes[0].bits
	for i := 0; whole.Width < t.Bits(); i++ {
		if i == len(r.rest) && r.zeroesRest {
			r.rest = append(r.rest, s.defined(s.Int(8, 0)))
		} else if i == len(r.rest) {
			r.rest = append(r.rest, s.defined(s.Var(8, false)))
		}
		whole = s.Join(r.rest[i].bits, whole)
	}
	return s.reinterpret(uniform(prim.Int(t.Bits()), s.defined(s.Slice(whole, 0, t.Bits()))), t, false)
}

// selection computes the instructions of a Pat's result.
type selection struct {
	*side
	terms     *frame
	registers map[*model.Term]*register
}

// register returns the register that holds an instruction's first result, or a value.
func (s *selection) register(t *model.Term) *register {
	if s.registers[t] == nil {
		if t.Kind == model.Instruction {
			s.registers[t], _ = s.run(t)
		} else if v := s.operand(t); v.typ == prim.I1 && s.hasWaves() {
			mask := s.maskOf(s.settle(v.lanes[0]))
			s.registers[t] = s.hold(uniform(prim.Int(mask.Width), s.defined(mask)), false)
		} else {
			s.registers[t] = s.hold(v, false)
		}
	}
	return s.registers[t]
}

// operand is eval, but takes a variable's bits as they are even where it is poison.
func (s *selection) operand(t *model.Term) value {
	v := s.eval(t, s.terms)
	if _, isInput := s.inputs[t]; isInput {
		v.lanes = slices.Clone(v.lanes)
		for i, l := range v.lanes {
			v.lanes[i] = s.defined(l.bits)
		}
	}
	return v
}

func (s *selection) flags(t *model.Term) value {
	if t.Kind != model.Instruction {
		return s.register(t).low
	}
	_, flags := s.run(t)
	return flags
}

func (s *selection) run(t *model.Term) (result *register, flags value) {
	inst := t.Inst
	f := &frame{values: map[*model.Term]value{}}
	for i, input := range inst.Inputs {
		f.values[input] = s.input(inst, input, t.Args[i])
	}
	for _, implicit := range inst.Implicit {
		f.values[implicit] = s.variable(implicit.Type.Type, false)
		t := implicit.Type.Type
		if s.hasWaves() && implicit.Fixed == s.model.Tables.Wave.Mask {
			f.values[implicit] = uniform(t, s.defined(s.Slice(s.activeLanes(), 0, t.Width())))
		}
	}
	for _, accepts := range inst.Accepts {
		holds := s.eval(accepts, f).lanes[0]
		s.fail(fmt.Sprintf("%s gets an immediate that it does not accept", inst.Name), s.Any(holds.poison, s.Not(holds.bits)))
	}
	s.instruction++
	for _, st := range inst.Statements {
		switch v := s.eval(st.Value, f); {
		case st.To == nil:
		case st.To.IsFlags:
			flags = s.hold(v, false).low
		case len(inst.Results) > 0 && st.To == inst.Results[0]:
			class := &s.model.Tables.Classes[st.To.Class.ID]
			result = s.hold(v, class.ZeroesHolder && !inst.Is(target.KeepsHolder) && v.typ.Bits() == 8*class.Bytes)
		}
	}
	return result, flags
}

func (s *selection) input(inst *model.Inst, input, arg *model.Term) value {
	t := input.Type.Type
	switch {
	case input.IsFlags:
		return s.flags(arg)
	case input.Class != nil:
		return s.read(s.register(arg), t)
	case arg.Kind == model.Pooled:
		address := s.variable(t, false)
		s.pooled[address.lanes[0].bits] = s.bytesOf(s.register(arg.Args[0]).low)
		return address
	case input.IsSymbol() && input.Op != arg.Op:
		return s.variable(t, false)
	case input.Immediate == nil:
		return s.operand(arg)
	}
	// This is the number that selection hands to the instruction.
	imm, extend := input.Immediate, prim.Sext
	if imm.Unsigned {
		extend = prim.Zext
	}
	number := s.Resize(extend, 64, s.settle(s.operand(arg).lanes[0]))
	if arg.Kind == model.Literal && arg.Type.Type.IsInt() {
		number = s.Int(64, arg.Value)
	}
	if imm.Ranged {
		s.fail(fmt.Sprintf("$%s of %s gets a number outside %d to %d", input.Name, inst.Name, imm.Min, imm.Max), s.Not(s.inRange(number, imm)))
	}
	return uniform(t, s.defined(s.Slice(number, 0, t.Width())))
}

func (q *query) inRange(number *node, imm *model.Immediate) *node {
	return q.Not(q.Any(q.Op(prim.Slt, number, q.Int(64, imm.Min)), q.Op(prim.Slt, q.Int(64, imm.Max), number)))
}

// selected computes a Pat's result as a value of the source's type.
func (s *side) selected(terms *frame, t prim.Type) value {
	run := &selection{s, terms, map[*model.Term]*register{}}
	result := s.rule.Result
	switch {
	case t == prim.Void:
		run.run(result)
		return value{}
	case t.Kind() == prim.FlagsKind:
		return run.flags(result)
	}
	return s.read(run.register(result), t)
}
