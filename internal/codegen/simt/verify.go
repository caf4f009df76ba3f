package simt

import (
	"fmt"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// Verify checks that each operand of finished code is one that its instruction can have.
func (p *Passes) Verify() error {
	f := p.f
	for _, id := range f.Order {
		for i := range f.Blocks[id].Insts {
			inst := &f.Blocks[id].Insts[i]
			if problem := p.checkInst(inst); problem != "" {
				return fmt.Errorf("instruction %d of block %d, %s, %s", i, id, f.Info(inst).Name, problem)
			}
		}
	}
	return nil
}

func (p *Passes) checkInst(inst *mir.Inst) string {
	info := p.f.Info(inst)
	operands := p.f.OperandsOf(inst)
	if inst.Op < target.FirstOpcode || p.w.Insts[inst.Op].Joins || len(operands) < len(info.Operands) {
		return "is not finished"
	}
	scalars := 0
	literals := 0
	lastScalar := int32(0)
	for i, declared := range info.Operands {
		if declared.Kind > target.Use {
			continue
		}
		o := operands[i]
		class := p.w.Classes[declared.Class]
		names := p.m.Classes[declared.Class].Names
		switch {
		case o.Kind == mir.Imm && class.Inline && p.w.IsInline(o.Imm, p.wordsIn(declared.Class)):
		case o.Kind == mir.Imm && class.Literal:
			scalars++
			literals++
		case !o.IsReg() || int(o.ID) >= len(names) || names[o.ID] == "":
			return fmt.Sprintf("has an operand %d outside %s", i, p.m.Classes[declared.Class].Name)
		case p.inVectors(o.Reg()) && int(o.ID)+p.wordsIn(declared.Class) > int(p.limit):
			return "uses more vector registers than its work-group leaves it"
		case declared.Kind == target.Use && !p.inVectors(o.Reg()) && o.ID != lastScalar:
			scalars++
			lastScalar = o.ID
		}
	}
	if literals > 1 || p.w.Insts[inst.Op].PerLane && scalars > p.w.ScalarReads {
		return "reads too many scalars or literals"
	}
	return ""
}
