package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// readReservations makes sure that only the allocator would have used each register, since only that avoids them.
func (b *builder) readReservations() {
	d := &b.Tables
	var reserved []target.Reg
	b.each("RegisterReservation", func(r *tdlang.Record) {
		reg := b.reg(ref(r, "Register"))
		if b.hasWaves() {
			failf("a machine with waves cannot reserve a register for some processors only")
		}
		if user := b.userOf(reg); user != "" {
			failf("%s cannot be reserved, since %s needs it", b.registerName(reg), user)
		}
		reserved = append(reserved, reg)
		for _, class := range d.Classes {
			isLeft := func(member target.Reg) bool { return !d.OverlapsAny(reserved, member) }
			if len(class.Regs) > 0 && !slices.ContainsFunc(class.Regs, isLeft) {
				failf("reserving %s would leave %s without a register", b.registerName(reg), class.Name)
			}
		}
		d.Reservations = append(d.Reservations, target.Reservation{Reg: reg, When: b.condition(r)})
	})
}

func (b *builder) isInFrame(reg target.Reg) bool {
	f := &b.Tables.Frame
	return b.Tables.OverlapsAny([]target.Reg{f.StackPointer, f.FramePointer, f.Link, f.Scratch, f.ExceptionPointer, f.ExceptionSelector}, reg)
}

// userOf names something that uses a register whatever the allocator does, or returns "".
func (b *builder) userOf(reg target.Reg) string {
	d := &b.Tables
	if b.isInFrame(reg) {
		return "the Frame"
	}
	for i := range d.Conventions {
		// The others are refused where the IR names them.
		if c := &d.Conventions[i]; (i == 0 || len(c.Routines) > 0) && d.PassesIn(c, reg) {
			return "a Convention"
		}
	}
	for _, inst := range d.Insts {
		isFixed := func(o target.Operand) bool { return d.Overlap(o.Fixed, reg) }
		if d.OverlapsAny(inst.Clobbers, reg) || slices.ContainsFunc(inst.Operands, isFixed) {
			return inst.Name
		}
	}
	return ""
}
