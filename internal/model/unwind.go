package model

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// readDwarfNumbers gives a target unwind tables if it numbers any register. It must then number all that those name.
func (b *builder) readDwarfNumbers() {
	d := &b.Tables
	needed := map[target.Reg]bool{d.Frame.StackPointer: true, d.Frame.FramePointer: true, d.Frame.Link: true}
	for _, c := range d.Conventions {
		for _, r := range c.Preserved {
			needed[r] = true
		}
	}
	isNumbered := func(r *tdlang.Record) bool {
		_, ok := r.Value("DwarfNumber").(tdlang.Int)
		return ok
	}
	owners := map[int]*tdlang.Record{}
	b.each("Register", func(r *tdlang.Record) {
		if !isNumbered(r) {
			return
		}
		n := ranged(r, "DwarfNumber", 0, math.MaxUint16)
		if b.hasWaves() {
			failAt(r, "DwarfNumber", "unwind tables are not supported on a machine with waves")
		}
		if other := owners[n]; other != nil {
			failAt(r, "DwarfNumber", "%s has the DwarfNumber %d already", other, n)
		}
		owners[n] = r
		d.Registers[b.reg(r)].DwarfNumber = n
	})
	d.Frame.Unwinds = len(owners) > 0
	b.each("Register", func(r *tdlang.Record) {
		if d.Frame.Unwinds && needed[b.reg(r)] && !isNumbered(r) {
			failf("%s needs a DwarfNumber, since unwind tables name it", r)
		}
	})
}

// readExceptionRegisters comes after the conventions and the DWARF numbers.
func (b *builder) readExceptionRegisters(r *tdlang.Record) {
	d := &b.Tables
	if optional(r, "ExceptionPointer") == nil && optional(r, "ExceptionSelector") == nil {
		return
	}
	if !d.Frame.Unwinds {
		failAt(r, "ExceptionPointer", "exceptions need unwind tables, so the registers need a DwarfNumber")
	}
	read := func(field string) target.Reg {
		register := ref(r, field)
		if flag(register, "Reserved") {
			failAt(r, field, "%s cannot carry an exception, as it is Reserved", register)
		}
		clobbers := func(c target.Convention) bool { return !slices.Contains(c.Preserved, b.reg(register)) }
		if !slices.ContainsFunc(d.Conventions, clobbers) {
			failAt(r, field, "%s cannot carry an exception, as calls preserve it", register)
		}
		return b.reg(register)
	}
	d.Frame.ExceptionPointer = read("ExceptionPointer")
	d.Frame.ExceptionSelector = read("ExceptionSelector")
	if d.Frame.ExceptionPointer == d.Frame.ExceptionSelector {
		failAt(r, "ExceptionSelector", "the exception and its selector need a register each")
	}
}
