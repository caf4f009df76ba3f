package isel

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// selectNode emits the instructions that compute v into result.
func (s *Selector) selectNode(v dag.Value, result mir.Reg) {
	s.current = v
	s.result = result
	switch g := s.g; g.Code(v) {
	case op.Br:
	case op.BrUnwound:
		s.emit(mir.Unwound)
	case op.Unreachable:
		s.emit(mir.Unreachable)
	case op.Barrier:
		s.computeOperands(v)
		s.emit(mir.Barrier)
	case op.InlineAssembly:
		s.selectAssembly(v)
	case op.InlineAssemblyResult:
		s.outputs = append(s.outputs, output{int(g.Nodes[v].Aux), s.result})
	case op.Undef, op.Poison:
		s.emit(mir.Undefined, s.resultOperand())
	case op.Freeze, op.Opaque:
		if x := g.Arg(v, 0); s.mayOutgrowRegister(x) || g.Nodes[v].Aux == copyAux {
			s.emit(mir.Copy, s.resultOperand(), s.use(x))
		} else {
			s.Alias(x)
		}
	case op.Incoming:
		s.f.ReadsLink = s.f.ReadsLink || target.Reg(g.Nodes[v].Aux) == s.c.Machine.Frame.Link
		s.define(target.Reg(g.Nodes[v].Aux))
	case op.Result:
		s.define(g.Calls[g.Nodes[g.Arg(v, 0)].Aux].ResultRegs[g.Nodes[v].Aux])
	case op.IntrinsicValue, op.IntrinsicEffect:
		s.selectIntrinsic(v)
	case op.IntrinsicResult:
	case op.GetStack:
		s.copyFrom(s.c.Machine.Frame.StackPointer)
	case op.FrameAddress:
		s.f.UsesFramePointer = true
		s.copyFrom(s.c.Machine.Frame.FramePointer)
	case op.SetStack:
		s.f.UsesFramePointer, s.f.MovesStack = true, true
		from := s.use(g.Arg(v, 0))
		s.emit(mir.Copy, mir.RegOperand(mir.Def, mir.Reg(s.c.Machine.Frame.StackPointer), from.Class), from)
	default:
		if !s.match(s, v) {
			s.g.Unsupported(s.describe(v) + " on this processor")
		}
	}
}

// computeOperands asks for the operands of a barrier, which no instruction reads.
func (s *Selector) computeOperands(barrier dag.Value) {
	for _, a := range s.g.Args(barrier) {
		if !s.g.Info(a).Is(op.Floating) {
			s.regOf(a)
		}
	}
}

// mayOutgrowRegister reports whether a vector may be an alias of a narrower register.
// Its other lanes would then change when that is spilled, which a frozen value's must not.
func (s *Selector) mayOutgrowRegister(v dag.Value) bool {
	g := s.g
	if g.Code(v) == op.Bitcast {
		v = g.Arg(v, 0)
	}
	mayWiden := g.Code(v) == op.Widen || g.Code(v) >= op.FirstTarget
	if !mayWiden || !g.Type(v).IsVector() || g.NumArgs(v) != 1 {
		return false
	}
	return g.Type(g.Arg(v, 0)).Bits() < g.Type(v).Bits()
}

func (s *Selector) resultOperand() mir.Operand {
	return mir.RegOperand(mir.Def, s.result, s.classOf(s.g.Type(s.current)))
}

func (s *Selector) use(v dag.Value) mir.Operand {
	return mir.RegOperand(mir.Use, s.regOf(v), s.classOf(s.g.Type(v)))
}

func (s *Selector) copyFrom(r target.Reg) {
	if s.result == 0 { // nothing uses it
		return
	}
	to := s.resultOperand()
	s.emit(mir.Copy, to, mir.RegOperand(mir.Use, mir.Reg(r), to.Class))
}

// define notes that the call before the current node, or the entry, leaves it in r.
func (s *Selector) define(r target.Reg) {
	def := s.resultOperand()
	def.Fixed = r
	for i := range s.defined {
		if same := &s.defined[i]; same.Fixed == r {
			if s.c.Machine.Classes[def.Class].Bytes > s.c.Machine.Classes[same.Class].Bytes {
				*same, def = def, *same
			}
			s.setAlias(def.Reg(), same.Reg())
			return
		}
	}
	s.defined = append(s.defined, def)
}

// StartCall is Start for a call or a return, which also has operands for the registers that it reads and writes.
func (s *Selector) StartCall(opcode target.Opcode, inputs int) Builder {
	g := s.g
	inputs += len(g.Calls[g.Nodes[s.current].Aux].ArgRegs)
	if g.Code(s.current) == op.Call {
		inputs += len(s.defined)
	}
	return s.Start(opcode, inputs)
}

// FinishCall ends what StartCall began.
func (b Builder) FinishCall() {
	s := b.s
	g, f, v := s.g, s.f, s.current
	call := &g.Calls[g.Nodes[v].Aux]
	args := g.Args(v)
	for i, a := range args[len(args)-len(call.ArgRegs):] {
		r := s.regOf(a)
		b.operand().Set(mir.Use, s.classOf(g.Type(a)), call.ArgRegs[i], int32(r), 0)
		s.addUse(r, b.at)
		b.at++
	}
	if g.Code(v) != op.Call {
		b.Finish()
		return
	}
	b.at += int32(copy(f.Operands[b.at:], s.defined))
	s.defined = s.defined[:0]
	b.Finish()
	f.UsesFramePointer = f.UsesFramePointer || g.Function.FramePointerIfCalls
	f.OutgoingBytes = max(f.OutgoingBytes, call.StackBytes)
	s.addCall(mir.Call{Preserved: call.Preserved, ReturnsTwice: call.ReturnsTwice, NoReturn: call.NoReturn, Handler: call.Handler})
}

// addCall makes a call of the instruction that was emitted last.
func (s *Selector) addCall(call mir.Call) {
	f := s.f
	f.Calls = append(f.Calls, call)
	f.Blocks[s.into].Calls = true
	s.code[len(s.code)-1].Call = int32(len(f.Calls))
}
