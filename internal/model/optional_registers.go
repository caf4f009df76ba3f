package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// checkOptionalRegisters makes sure that no processor is left to use a register that it lacks.
func (b *builder) checkOptionalRegisters() {
	d := &b.Tables
	b.each("Register", func(r *tdlang.Record) {
		reg := b.reg(r)
		for part := range d.UnitsOf(reg) {
			if !d.Exists(part, d.Registers[reg].Needs) {
				failAt(r, "ExistsWith", "%s needs all the features that its part %s exists with", r, b.registerName(part))
			}
		}
		if d.Registers[reg].Needs == 0 {
			return
		}
		needsIt := func(c target.Convention) bool { return d.PassesIn(&c, reg) || d.OverlapsAny(c.Preserved, reg) }
		switch {
		case b.hasWaves():
			failAt(r, "ExistsWith", "a machine with waves cannot have a register on some processors only")
		case b.isReserved(reg):
			failAt(r, "ExistsWith", "%s is Reserved, so ExistsWith would be ignored", r)
		case b.isInFrame(reg):
			failAt(r, "ExistsWith", "every processor must have %s, since the Frame needs it", r)
		case slices.ContainsFunc(d.Conventions, needsIt):
			failAt(r, "ExistsWith", "every processor must have %s, since a Convention needs it", r)
		}
	})
	b.each("LegalTypes", func(r *tdlang.Record) {
		class := ref(r, "Registers")
		b.onEvery(b.condition(r), d.Classes[b.classID(class)].Regs, class.Name())
	})
}

// onEvery returns those of some registers that exist wherever a condition holds, and fails if that leaves none for their user.
func (b *builder) onEvery(when target.Condition, regs []target.Reg, user string) []target.Reg {
	left := b.Tables.Existing(regs, b.Implied(when.Has))
	if len(left) == 0 {
		failf("%s has no register on some processors; require the features that %s exists with", user, b.registerName(regs[0]))
	}
	return left
}
