package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// findFills reads from the meanings what each instruction leaves in the top bits of its result.
// Only a target that has something to drop or to replace pays for following that.
func (b *builder) findFills() {
	extends := func(inst *Inst) bool { return flag(inst.Record, "Extends") }
	hasZero := func(c target.Class) bool { return c.Zero != 0 }
	if !slices.ContainsFunc(b.Insts, extends) && !slices.ContainsFunc(b.Tables.Classes, hasZero) {
		return
	}
	b.Tables.Tuning.FollowsFills = true
	for _, inst := range b.Insts {
		b.guard(inst.Record.Pos(), inst.Record.Origins, func() {
			if b.fillsRegister(inst) {
				inst.Fill = inst.fillOf(inst.Statements[0].Value)
			}
			inst.Fill.Extends = extends(inst)
			if inst.Fill.Extends && !(inst.Fill.Signs > 0 && inst.isExtension()) {
				failAt(inst.Record, "Extends", "Extends needs a meaning that only sets a whole register to the zext or sext of a part of another")
			}
		})
	}
}

// fillsRegister reports whether the first statement writes all of a register of the pointer's width.
func (b *builder) fillsRegister(inst *Inst) bool {
	if len(inst.Results) == 0 || inst.Statements[0].To != inst.Results[0] {
		return false
	}
	result := inst.Results[0]
	holder := b.Tables.Classes[result.Class.ID].Holder
	return result.Type.Type == b.Tables.Pointer && b.Tables.Classes[holder].Bytes == b.Tables.Pointer.Bytes()
}

func (inst *Inst) isExtension() bool {
	value := inst.Statements[0].Value
	return len(inst.Statements) == 1 && len(inst.Operands) == 2 && len(value.Args) == 1 && value.Args[0] == inst.Inputs[0] &&
		inst.Inputs[0].Class != nil && slices.Equal(inst.Inputs[0].Class.Members, inst.Results[0].Class.Members)
}

func (inst *Inst) fillOf(value *Term) (fill target.Fill) {
	sources := []*Term{value}
	if value.Kind == Apply {
		switch value.Op.Name {
		case "zext":
			fill.Zeros = uint8(value.Type.Type.Width() - value.Args[0].Type.Type.Width())
			fill.Signs = fill.Zeros
			return fill
		case "sext":
			fill.Signs = uint8(value.Type.Type.Width() - value.Args[0].Type.Type.Width() + 1)
			return fill
		case "and", "or", "xor", "smin", "smax", "umin", "umax":
			sources, fill.Masks = value.Args, value.Op.Name == "and"
		case "select":
			sources = value.Args[1:]
		}
	}
	for _, source := range sources {
		at := slices.Index(inst.Variables(), source)
		// The runtime counts an address as several operands.
		if at < 0 || source.Class == nil && source.Immediate == nil || slices.ContainsFunc(inst.Variables()[:at], func(t *Term) bool { return t.Mode != nil }) {
			return target.Fill{}
		}
		fill.From |= 1 << at
	}
	return fill
}
