package isel

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

// selectIntrinsic emits the instruction that a node names, with the node's operands for its inputs.
func (s *Selector) selectIntrinsic(v dag.Value) {
	g := s.g
	opcode := s.foldLoad(v, target.Opcode(g.Nodes[v].Aux))
	info := &s.insts[opcode]
	results := len(info.Operands) - g.NumArgs(v)
	b := s.Start(opcode, mir.OperandIndex(info, len(info.Operands))-results)
	for i, o := range info.Operands[results:] {
		a := g.Arg(v, i)
		switch {
		case o.Kind == target.Use:
			b = b.Reg(a)
		case o.Kind != target.Address:
			n, _ := g.Sint(a)
			b = b.Imm(n)
		case s.isFolded(v, i):
			b = b.Address(g.Arg(a, 0))
		default:
			b = b.Address(a)
		}
	}
	inst := s.add(opcode, b.first, b.at)
	if g.Code(v) == op.IntrinsicEffect {
		s.giveResults(v, s.f.OperandsOf(inst))
	}
}

// foldLoad returns the form of an instruction that does the load of one of v's operands, or else the instruction.
func (s *Selector) foldLoad(v dag.Value, opcode target.Opcode) target.Opcode {
	g, inst := s.g, &s.c.Machine.Insts[opcode]
	results := len(inst.Operands) - g.NumArgs(v)
	at := slices.IndexFunc(inst.Folds, func(fold target.Fold) bool {
		a := g.Arg(v, int(fold.Operand)-results)
		return g.Code(a) == op.Load && g.Access(a).Align() >= fold.Align && s.Covers(a)
	})
	if at < 0 {
		return opcode
	}
	return inst.Folds[at].Inst
}

// isFolded reports whether an input that is an address in the chosen form is a register in v's own.
func (s *Selector) isFolded(v dag.Value, input int) bool {
	own := s.c.Machine.Insts[s.g.Nodes[v].Aux].Operands
	return own[len(own)-s.g.NumArgs(v)+input].Kind == target.Use
}

// giveResults makes v's instruction write the registers that were asked of the nodes after v.
func (s *Selector) giveResults(v dag.Value, operands []mir.Operand) {
	g := s.g
	left := g.Nodes[v].Uses
	for user := g.Nodes[v].Next; left > 0; user = g.Nodes[user].Next {
		if g.Code(user) != op.IntrinsicResult {
			continue
		}
		left--
		if reg := s.nodes[user].reg; reg != 0 {
			operands[g.Nodes[user].Aux].ID = int32(reg)
		}
	}
}
