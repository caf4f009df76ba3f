package isel

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/target"
)

// output is a result of the inline assembly that is selected next.
type output struct {
	operand int
	reg     mir.Reg
}

// selectAssembly emits a statement that package inline has lowered.
func (s *Selector) selectAssembly(v dag.Value) {
	g := s.g
	a := &g.Assemblies[g.Nodes[v].Aux]
	args := g.Args(v)
	operands := []mir.Operand{{Kind: mir.Imm, Imm: int64(g.Nodes[v].Aux)}}
	for i := range a.Operands {
		o := &a.Operands[i]
		o.At = len(operands)
		switch {
		case o.Kind == target.AsNumber:
			operands = append(operands, mir.Operand{Kind: mir.Imm, Imm: o.Number})
		case o.Kind == target.AsSymbol:
			operands = append(operands, mir.Operand{Kind: mir.Symbol, ID: int32(o.Symbol), Imm: o.Number})
		case o.Kind == target.InMemory:
			operands = append(operands, s.assemblyAddress(o.Mode, args[0])...)
			args = args[1:]
		case o.IsOutput:
			operands = append(operands, s.assemblyOutput(i, o))
		default:
			operands = append(operands, s.use(args[0]))
			args = args[1:]
		}
		if len(o.Among) == 1 {
			operands[o.At].Fixed = o.Among[0]
		}
	}
	for _, o := range a.Operands {
		if o.Tied != 0 && o.Kind == target.InRegister {
			operands[o.At].Imm = int64(a.Operands[o.Tied-1].At)
		}
	}
	s.outputs = s.outputs[:0]
	s.emit(mir.Assembly, s.appendClobbers(operands, a)...)
	if s.pushes(a) {
		// The unwind table has no rows within an instruction.
		s.f.UsesFramePointer = true
		a.NeedsStack = true
	}
	if a.ReturnsTwice {
		s.f.UsesFramePointer = true
		s.addCall(mir.Call{Preserved: []target.Reg{s.c.Machine.Frame.FramePointer}, ReturnsTwice: true})
	}
}

// pushes reports whether a statement is an intrinsic that is known to move the stack pointer.
func (s *Selector) pushes(a *module.Assembly) bool {
	m := s.c.Machine
	return a.Intrinsic != "" && slices.ContainsFunc(m.InlineAssembly.Intrinsics, func(row target.AssemblyIntrinsic) bool {
		return row.Pushes && row.Name == a.Intrinsic && row.When.Holds(m.Enabled)
	})
}

// assemblyAddress keeps an address clear of the Frame's Scratch, which serves only one, and which the text may write.
func (s *Selector) assemblyAddress(mode uint8, v dag.Value) []mir.Operand {
	m := s.c.Machine
	if m.Frame.AddFar != 0 {
		return []mir.Operand{mir.RegOperand(mir.Use, s.regOf(v), m.AddressModes[mode].Class), {}, {Kind: mir.Imm}}
	}
	// The statement gets a copy, so these operands are left behind as uses that do no harm.
	at := s.addOperands(mir.AddressParts)
	s.setAddress(int32(at), mode, v)
	return s.f.Operands[at : at+mir.AddressParts]
}

func (s *Selector) assemblyOutput(index int, o *module.AssemblyOperand) mir.Operand {
	kind := mir.Def
	if o.Early {
		kind = mir.EarlyDef
	}
	if at := slices.IndexFunc(s.outputs, func(out output) bool { return out.operand == index }); at >= 0 {
		return mir.RegOperand(kind, s.outputs[at].reg, o.Class)
	}
	if o.Via != 0 {
		return mir.Operand{} // nothing needs a copy
	}
	return mir.RegOperand(kind, s.newReg(o.Class), o.Class)
}

// appendClobbers leaves out the registers that are never allocated, and those of results.
func (s *Selector) appendClobbers(operands []mir.Operand, a *module.Assembly) []mir.Operand {
	classes := s.c.Machine.Classes
	for _, r := range a.Clobbers {
		var narrowest target.ClassID
		for c := range classes {
			if slices.Contains(classes[c].Regs, r) && (narrowest == 0 || classes[c].Bytes < classes[narrowest].Bytes) {
				narrowest = target.ClassID(c)
			}
		}
		isWritten := slices.ContainsFunc(operands, func(o mir.Operand) bool { return o.IsDef() && (o.Fixed == r || o.Reg() == mir.Reg(r)) })
		if narrowest != 0 && !isWritten {
			operands = append(operands, mir.RegOperand(mir.Def, mir.Reg(r), narrowest))
		}
	}
	return operands
}
