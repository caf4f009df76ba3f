package finish

// A return or a tail call runs after the epilogue, so it can read neither the frame nor a callee-saved
// register. What it needs from there moves to a free register first.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// exemptResults keeps the epilogue from restoring a register in which the function returns a value.
func (p *Finisher) exemptResults(ret *mir.Inst) {
	info := p.f.Info(ret)
	for _, o := range p.f.OperandsOf(ret)[mir.OperandIndex(info, len(info.Operands)):] {
		r := target.Reg(o.ID)
		if o.Kind != mir.Use || !p.frame.restored.Has(r) {
			continue
		}
		if !slices.ContainsFunc(p.f.Convention.Results, func(pool target.Pool) bool { return slices.Contains(pool.Regs, r) }) {
			p.f.Scope.Unsupported("a tail call with an argument in a preserved register")
		}
		p.frame.restored.Remove(r)
	}
}

// rescueOperands moves what a tail call reads to where the epilogue leaves it alone.
func (p *Finisher) rescueOperands(b *mir.Block) {
	f := p.f
	info := f.Info(p.returnOf(b))
	for k := range mir.OperandIndex(info, len(info.Operands)) {
		call := p.returnOf(b)
		switch o := f.OperandsOf(call)[k]; {
		case o.Kind == mir.Slot:
			p.unfold(b, k-(mir.AddressParts-1))
			return
		case o.Kind == mir.Use && o.Fixed == 0 && p.frame.restored.Has(target.Reg(o.ID)):
			free := p.freeAt(call, o.Class)
			f.OperandsOf(call)[k].ID = int32(free)
			p.insertBeforeLast(b, p.newCopy(o.Class, free, target.Reg(o.ID)))
		}
	}
}

// unfold loads the operand that a block's tail call would read from the frame into a register.
func (p *Finisher) unfold(b *mir.Block, at int) {
	f, call := p.f, p.returnOf(b)
	declared := mir.DeclaredAt(f.Info(call), at)
	for opcode := range f.Machine.Insts {
		plain := &f.Machine.Insts[opcode]
		if !slices.ContainsFunc(plain.Folds, func(fold target.Fold) bool { return fold.Inst == call.Op && int(fold.Operand) == declared }) {
			continue
		}
		class := plain.Operands[declared].Class
		old := f.OperandsOf(call)
		free := mir.Reg(p.freeAt(call, class))
		loads := f.Machine.MovesOf(class).Load
		load := f.NewInst(loads, mir.RegOperand(mir.Def, free, f.Machine.Insts[loads].Operands[0].Class), old[at], old[at+1], old[at+2])
		unfolded := f.NewInst(target.Opcode(opcode), slices.Concat(old[:at], []mir.Operand{mir.RegOperand(mir.Use, free, class)}, old[at+mir.AddressParts:])...)
		call.Op = unfolded.Op
		call.First = unfolded.First
		call.Count = unfolded.Count
		p.insertBeforeLast(b, load)
		p.rescueOperands(b)
		return
	}
	f.Scope.Unsupported("a tail call that reads the stack frame")
}

// freeAt returns a register of a class that neither a tail call nor the epilogue uses.
func (p *Finisher) freeAt(call *mir.Inst, class target.ClassID) target.Reg {
	var taken mir.RegSet
	for _, o := range p.f.OperandsOf(call) {
		if o.IsReg() {
			taken.Add(target.Reg(o.ID))
		}
	}
	for _, r := range p.f.Info(call).Clobbers {
		taken.Add(r)
	}
	taken.AddOverlaps(p.f.Machine.Description)
	regs := p.f.Machine.Classes[class].Regs
	i := slices.IndexFunc(regs, func(r target.Reg) bool { return !taken.Has(r) && !p.frame.restored.Has(r) })
	if i < 0 {
		p.f.Scope.Unsupported("a tail call that leaves no register for its target")
	}
	return regs[i]
}
