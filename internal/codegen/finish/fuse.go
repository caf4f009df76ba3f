package finish

// Fusion makes one instruction of two that the description names. Accesses are paired first, so that
// a pair can then take in the step of its base:
//
//	sp = sub sp, 16
//	store r1, [sp]        =>    sp = sub sp, 16          =>    store r1, r2, [sp-16]!
//	store r2, [sp+8]            store r1, r2, [sp]

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

func (p *Finisher) fuse() {
	for _, id := range p.f.Order {
		b := &p.f.Blocks[id]
		for _, pairsAccesses := range [...]bool{true, false} {
			fused := false
			for i := range b.Insts {
				if inst := &b.Insts[i]; p.scheduled(inst).Fuses && (!pairsAccesses || p.f.Info(inst).Is(accesses)) {
					fused = p.fuseFirst(b.Insts[i:min(i+2+moveReach, len(b.Insts))], pairsAccesses) || fused
				}
			}
			if fused {
				b.Insts = slices.DeleteFunc(b.Insts, func(inst mir.Inst) bool { return inst.Op == mir.Nop })
			}
		}
	}
}

// fuseFirst fuses the first of some instructions with another of them, if it can.
func (p *Finisher) fuseFirst(insts []mir.Inst, pairsAccesses bool) bool {
	f := p.f
	early := &insts[0]
	for j := 1; j < len(insts); j++ {
		late := &insts[j]
		if !p.scheduled(late).Fuses {
			continue
		}
		bothAccess := f.Info(early).Is(accesses) && f.Info(late).Is(accesses)
		if pairsAccesses && !bothAccess || bothAccess && p.mustStayApart(early, late) {
			continue
		}
		operands := len(f.Operands)
		fused, ok := p.fusionOf(early, late)
		if !ok {
			fused, ok = p.fusionOf(late, early)
			ok = ok && !p.dependent(early, late)
		}
		fused.Rule = early.Rule
		fused.Pos = early.Pos
		fused.Frame = late.Frame
		if fused.Frame == mir.SameFrame {
			fused.Frame = early.Frame
		}
		switch {
		case ok && p.mayPass(late, insts[1:j]):
			*early, *late = fused, mir.Inst{}
			return true
		case ok && p.mayPass(early, insts[1:j]):
			*early, *late = mir.Inst{}, fused
			return true
		}
		f.Operands = f.Operands[:operands]
	}
	return false
}

// fusionOf returns an instruction that does what one does and then another.
func (p *Finisher) fusionOf(first, second *mir.Inst) (mir.Inst, bool) {
	fusions := p.scheduled(first).Fusions
	for i := range fusions {
		fusion := &fusions[i]
		if fusion.Second != second.Op || !fusion.When.Holds(p.f.Machine.Enabled) {
			continue
		}
		var v variables
		if p.bind(&v, first, fusion.Operands[0]) && p.bind(&v, second, fusion.Operands[1]) && p.areApart(&v, fusion) {
			if fused, ok := p.build(&v, fusion); ok {
				return fused, true
			}
		}
	}
	return mir.Inst{}, false
}

// variables holds the registers and numbers that a fusion names. The first stands for none, and is zero.
type variables struct {
	values [target.MaxFusionVariables + 1]int64
	bound  uint16
}

func (v *variables) bind(variable uint8, value int64) bool {
	if variable != 0 && v.bound>>variable&1 == 0 {
		v.bound |= 1 << variable
		v.values[variable] = value
	}
	return v.values[variable] == value
}

func (v *variables) bindNumber(b *target.Binding, o *mir.Operand) bool {
	n := o.Imm - b.Plus
	if b.Negated {
		n = -n
	}
	return o.Kind == mir.Imm && v.bind(b.Number, n)
}

func (v *variables) number(b *target.Binding) mir.Operand {
	n := v.values[b.Number]
	if b.Negated {
		n = -n
	}
	return mir.Operand{Kind: mir.Imm, Imm: n + b.Plus}
}

func (p *Finisher) bind(v *variables, inst *mir.Inst, bindings []target.Binding) bool {
	operands := p.f.OperandsOf(inst)
	for i, declared := range p.f.Info(inst).Operands {
		b, o := &bindings[i], &operands[0]
		var matches bool
		switch {
		case declared.Kind == target.Address:
			matches = mir.ShapeOf(operands).Parts == target.HasBase && v.bind(b.Register, int64(o.ID)) && v.bindNumber(b, &operands[2])
			operands = operands[mir.AddressParts-1:]
		case o.IsReg():
			matches = v.bind(b.Register, int64(o.ID))
		default:
			matches = v.bindNumber(b, o)
		}
		if !matches {
			return false
		}
		operands = operands[1:]
	}
	return true
}

// areApart reports whether the second instruction meets the first one's results only where the fusion's proof has it so.
func (p *Finisher) areApart(v *variables, fusion *target.Fusion) bool {
	for i, written := range v.values {
		if fusion.Written>>i&1 == 0 {
			continue
		}
		for j, named := range v.values {
			if i != j && fusion.Named>>j&1 != 0 && p.f.Machine.Overlap(target.Reg(written), target.Reg(named)) {
				return false
			}
		}
	}
	return true
}

// build returns the fused instruction, and reports whether it can have these registers and numbers.
func (p *Finisher) build(v *variables, fusion *target.Fusion) (mir.Inst, bool) {
	m := p.f.Machine
	info := &m.Insts[fusion.Fused]
	operands := make([]mir.Operand, 0, 16)
	fits := true
	addRegister := func(kind mir.Kind, b *target.Binding, class target.ClassID) {
		r := v.values[b.Register]
		names := m.Classes[class].Names
		fits = fits && int(r) < len(names) && names[r] != ""
		operands = append(operands, mir.RegOperand(kind, mir.Reg(r), class))
	}
	for i, declared := range info.Operands {
		switch b := &fusion.Operands[2][i]; declared.Kind {
		case target.Def, target.EarlyDef, target.Use:
			addRegister(mir.KindOf(declared.Kind), b, declared.Class)
		case target.Address:
			mode := &m.AddressModes[declared.Table]
			addRegister(mir.Use, b, mode.Class)
			operands = append(operands, mir.Operand{}, v.number(b))
			fits = fits && mode.Find(mir.ShapeOf(operands[len(operands)-mir.AddressParts:])) >= 0
		default:
			operands = append(operands, v.number(b))
			fits = fits && b.Range.Holds(v.number(b).Imm)
		}
	}
	if !fits || mir.CheckSharing(m.Description, info, operands) != nil {
		return mir.Inst{}, false
	}
	return p.f.NewInst(fusion.Fused, operands...), true
}
