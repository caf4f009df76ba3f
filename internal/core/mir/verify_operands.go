package mir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// operands checks an instruction's operands against the tables.
func (v *verifier) operands(b *Block, inst *Inst) error {
	operands := v.OperandsOf(inst)
	for k := range operands {
		if err := v.operand(&operands[k]); err != nil {
			return err
		}
	}
	if inst.Op == Assembly {
		return v.assemblyOperands(inst)
	}
	if inst.Op < target.FirstOpcode {
		return v.runtimeOperands(b, inst.Op, operands)
	}
	info := v.Info(inst)
	declared := OperandIndex(info, len(info.Operands))
	takesMore := inst.Call != 0 || info.Is(target.Calls|target.Returns)
	if len(operands) < declared || len(operands) > declared && !takesMore {
		return fmt.Errorf("it has %d operands, not %d", len(operands), declared)
	}
	for i := range info.Operands {
		if err := v.declared(&info.Operands[i], operands[OperandIndex(info, i):]); err != nil {
			return fmt.Errorf("operand %d: %w", i, err)
		}
	}
	for k := declared; k < len(operands); k++ {
		if o := &operands[k]; !o.IsReg() || o.Fixed == 0 && o.Reg().IsVirtual() {
			return errors.New("an argument or result is not in a fixed register")
		}
	}
	if v.allocated {
		return CheckSharing(v.Machine.Description, info, operands)
	}
	return nil
}

// operand checks what holds of an operand in any instruction.
func (v *verifier) operand(o *Operand) error {
	switch o.Kind {
	case Use, Def, EarlyDef:
		return v.register(o)
	case Symbol:
		if o.ID == 0 || int(o.ID) >= len(v.Scope.Module.Symbols) {
			return errors.New("its symbol does not exist")
		}
	case Slot, Outgoing, AboveOutgoing:
		if v.LaidOut {
			return errors.New("an address in the frame is not resolved")
		}
		if o.Kind == Slot && (o.ID < 0 || int(o.ID) >= len(v.Slots)) {
			return errors.New("its slot does not exist")
		}
	}
	return nil
}

func (v *verifier) register(o *Operand) error {
	m, r := v.Machine, o.Reg()
	if o.Class == 0 || int(o.Class) >= len(m.Classes) {
		return fmt.Errorf("%s has no class", v.regName(r))
	}
	class := &m.Classes[o.Class]
	if o.Fixed != 0 && !hasName(class, Reg(o.Fixed)) {
		return fmt.Errorf("%s is not in %s", v.regName(Reg(o.Fixed)), class.Name)
	}
	if r.IsVirtual() {
		switch {
		case v.allocated:
			return fmt.Errorf("%s has no register", v.regName(r))
		case int(r-FirstVirtual) >= len(v.Classes):
			return fmt.Errorf("%s does not exist", v.regName(r))
		case !v.overlap(o.Class, v.ClassOf(r)):
			return fmt.Errorf("%s is of class %s, not %s", v.regName(r), m.Classes[v.ClassOf(r)].Name, class.Name)
		}
		return nil
	}
	switch {
	case !hasName(class, r):
		return fmt.Errorf("%s is not in %s", v.regName(r), class.Name)
	case !m.Exists(target.Reg(r), m.Enabled):
		return fmt.Errorf("the processor has no %s", v.regName(r))
	case o.Fixed != 0 && r != Reg(o.Fixed):
		return fmt.Errorf("%s stands where %s must", v.regName(r), v.regName(Reg(o.Fixed)))
	case o.Fixed == 0 && slices.Contains(m.Classes[class.Holder].Regs, target.Reg(r)) && !slices.Contains(class.Regs, target.Reg(r)):
		return fmt.Errorf("%s may not be allocated in %s", v.regName(r), class.Name)
	}
	return nil
}

func hasName(class *target.Class, r Reg) bool {
	return r > 0 && int(r) < len(class.Names) && class.Names[r] != ""
}

// overlap reports whether two classes are views of the same registers.
func (v *verifier) overlap(a, b target.ClassID) bool {
	classes := v.Machine.Classes
	return classes[a].Holder == classes[b].Holder ||
		slices.ContainsFunc(classes[a].Regs, func(r target.Reg) bool { return slices.Contains(classes[b].Regs, r) })
}

func (v *verifier) runtimeOperands(b *Block, opcode target.Opcode, operands []Operand) error {
	defs, uses := 0, 0
	switch opcode {
	case Entry:
		defs = len(operands)
	case Phi:
		defs, uses = 1, len(b.Preds)
	case Copy:
		defs, uses = 1, 1
	case Undefined:
		defs = 1
	}
	if len(operands) != defs+uses {
		return fmt.Errorf("it has %d operands, not %d", len(operands), defs+uses)
	}
	for k := range operands {
		kind := Use
		if k < defs {
			kind = Def
		}
		switch o := &operands[k]; {
		case o.Kind != kind:
			return fmt.Errorf("operand %d is of the wrong kind", k)
		case opcode == Entry && o.Fixed == 0 && o.Reg().IsVirtual():
			return fmt.Errorf("operand %d is not in a fixed register", k)
		case k >= defs && !v.overlap(o.Class, operands[0].Class):
			return fmt.Errorf("operand %d shares no registers with the result", k)
		}
	}
	return nil
}

// declared checks the operands that start at rest[0] against one row of the tables.
func (v *verifier) declared(want *target.Operand, rest []Operand) error {
	o, ok := &rest[0], false
	switch want.Kind {
	case target.Def:
		ok = o.Kind == Def
	case target.EarlyDef:
		ok = o.Kind == EarlyDef
	case target.Use:
		ok = o.Kind == Use
	case target.Signed, target.Unsigned:
		ok = o.Kind == Imm
	case target.Named:
		ok = o.Kind == Imm && uint64(o.Imm) < uint64(len(v.Machine.Enums[want.Table].Names))
	case target.Symbol:
		ok = o.Kind == Symbol
	case target.Address:
		return v.address(&v.Machine.AddressModes[want.Table], rest)
	}
	// A move is given its holder, which its own class may only spell otherwise.
	declared := &v.Machine.Classes[want.Class]
	isHolder := o.Class == declared.Holder && v.Machine.Classes[o.Class].Bytes == declared.Bytes && slices.Equal(v.Machine.Classes[o.Class].Regs, declared.Regs)
	switch {
	case !ok:
		return errors.New("it is of the wrong kind")
	case o.IsReg() && o.Class != want.Class && !isHolder:
		return fmt.Errorf("its class is not %s", v.Machine.Classes[want.Class].Name)
	case want.Fixed != 0 && o.Fixed != want.Fixed && o.Reg() != Reg(want.Fixed):
		return fmt.Errorf("it is not fixed to %s", v.regName(Reg(want.Fixed)))
	}
	return nil
}

func (v *verifier) address(mode *target.AddressMode, parts []Operand) error {
	base, index, displacement := &parts[0], &parts[1], &parts[2]
	if base.Kind != None && (base.Kind != Use || base.Class != mode.Class) || index.Kind != None && index.Kind != Use {
		return fmt.Errorf("a base or index is no use of %s", v.Machine.Classes[mode.Class].Name)
	}
	shape := ShapeOf(parts)
	hasScale := func(f target.AddressForm) bool { return slices.Contains(f.ScaleList(), index.Imm&^operand.SignedIndex) }
	if index.Kind != None && !slices.ContainsFunc(mode.Forms, hasScale) {
		return fmt.Errorf("%s has no scale %d", mode.Name, index.Imm)
	}
	switch displacement.Kind {
	case Symbol, Imm:
		if mode.Find(shape) >= 0 {
			return nil
		}
		suits := func(f target.AddressForm) bool { return f.Suits(shape) }
		reaches := func(f target.AddressForm) bool { return f.Displacement.Holds(shape.Displacement) }
		if slices.ContainsFunc(mode.Forms, suits) || !slices.ContainsFunc(mode.Forms, reaches) {
			return errors.New("the displacement is out of range")
		}
	case Slot, Outgoing, AboveOutgoing:
		if base.Kind != None {
			return errors.New("an address in the frame has a base")
		}
		if mode.FrameForm(shape) != nil {
			return nil
		}
	default:
		return errors.New("the displacement is of the wrong kind")
	}
	return fmt.Errorf("%s has no such form", mode.Name)
}

// CheckSharing checks how an allocated instruction's registers relate to each other.
func CheckSharing(d *target.Description, info *target.Inst, operands []Operand) error {
	tied, result := -1, 0
	for i := range info.Operands {
		if info.Operands[i].Tied {
			tied = OperandIndex(info, i)
			result = int(info.Operands[i].TiedTo)
			if operands[tied].ID != operands[result].ID {
				return fmt.Errorf("operand %d is not in the register of the result", i)
			}
		}
	}
	for at := range operands {
		def := &operands[at]
		if !def.IsDef() {
			continue
		}
		for k := range operands {
			switch o := &operands[k]; {
			case k == at || !o.IsReg() || !d.Overlap(target.Reg(o.ID), target.Reg(def.ID)):
			case o.IsDef():
				return fmt.Errorf("%s holds two results", d.Registers[def.ID].Name)
			case def.Kind == EarlyDef && (at != result || k != tied):
				return fmt.Errorf("%s is written before it is read", d.Registers[def.ID].Name)
			}
		}
	}
	return nil
}
