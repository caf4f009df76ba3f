package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// readTuples finds the units of each tuple, and which registers overlap. A part is defined before its tuple.
func (b *builder) readTuples() {
	d := &b.Tables
	b.each("RegisterTuple", func(r *tdlang.Record) {
		if len(refs(r, "Parts")) < 2 {
			failAt(r, "Parts", "a tuple needs two parts or more; a class can name a single register at another width")
		}
		var units []target.Reg
		for _, part := range refs(r, "Parts") {
			if part == r || d.OverlapsAny(units, b.reg(part)) {
				failAt(r, "Parts", "the parts of %s overlap in %s", r, part)
			}
			if part.IsA("ZeroRegister") || flag(part, "Reserved") && !flag(r, "Reserved") {
				failAt(r, "Parts", "%s cannot be part of %s: no tuple holds a ZeroRegister, and only a Reserved one a Reserved register", part, r)
			}
			units = slices.AppendSeq(units, d.UnitsOf(b.reg(part)))
		}
		b.addTuple(b.reg(r), units)
	})
}

func (b *builder) addTuple(tuple target.Reg, units []target.Reg) {
	d := &b.Tables
	var overlaps []target.Reg
	for _, unit := range units {
		overlaps = append(overlaps, unit)
		overlaps = append(overlaps, d.Registers[unit].Overlaps...)
	}
	slices.Sort(overlaps)
	overlaps = slices.Compact(overlaps)
	for _, other := range overlaps {
		d.Registers[other].Overlaps = append(d.Registers[other].Overlaps, tuple)
	}
	d.Registers[tuple].Units = units
	d.Registers[tuple].Overlaps = overlaps
	d.HasTuples = true
}

// BytesOf returns the size of the widest class that has a register, or zero.
func (m *Model) BytesOf(r target.Reg) (bytes int) {
	for _, class := range m.Tables.Classes {
		if int(r) < len(class.Names) && class.Names[r] != "" {
			bytes = max(bytes, class.Bytes)
		}
	}
	return bytes
}

func (b *builder) checkTuples() {
	if b.hasWaves() {
		return
	}
	b.each("RegisterTuple", func(r *tdlang.Record) {
		room := 0
		for _, unit := range b.Tables.Registers[b.reg(r)].Units {
			if b.BytesOf(unit) == 0 {
				failAt(r, "Parts", "%s is in no class, so nothing says how much of %s it is", b.registerName(unit), r)
			}
			room += b.BytesOf(unit)
		}
		if bytes := b.BytesOf(b.reg(r)); bytes > room {
			failAt(r, "Parts", "a class holds %d bytes in %s, but its parts have only %d", bytes, r, room)
		}
	})
	b.each("RegisterClass", b.refuseHiddenTuples)
}

// refuseHiddenTuples looks for a class that names tuples by their first parts, as one for a machine with
// waves does: after each of its members comes a register that is only in narrower classes of that member's.
func (b *builder) refuseHiddenTuples(r *tdlang.Record) {
	d := &b.Tables
	wide := &d.Classes[b.classID(r)]
	for _, narrow := range d.Classes {
		startsTuple := func(first target.Reg) bool {
			return slices.Contains(narrow.Regs, first) && slices.Contains(narrow.Regs, first+1) && b.BytesOf(first+1) < wide.Bytes
		}
		standsAlone := func(first target.Reg) bool { return !startsTuple(first) }
		if len(wide.Regs) < 2 || narrow.Bytes >= wide.Bytes || slices.ContainsFunc(wide.Regs, standsAlone) {
			continue
		}
		first := wide.Regs[0]
		failAt(r, "Members", "%s seems to take %s and %s of %s together, but they would be allocated apart. "+
			"If so, list a RegisterTuple of each such run; if not, define the members of %[1]s one after another",
			r, b.registerName(first), b.registerName(first+1), narrow.Name)
	}
}

// checkOverlapsIn makes sure that a convention says one thing of each unit.
func (b *builder) checkOverlapsIn(r *tdlang.Record, c *target.Convention) {
	d := &b.Tables
	refuse := func(field string, regs, others []target.Reg, why string) {
		for _, reg := range regs {
			if i := slices.IndexFunc(others, func(other target.Reg) bool { return other != reg && d.Overlap(reg, other) }); i >= 0 {
				failAt(r, field, "%s overlaps %s, %s", b.registerName(reg), b.registerName(others[i]), why)
			}
		}
	}
	refuse("Preserved", c.Preserved, c.Preserved, "so list only one of them")
	refuse("Preserved", []target.Reg{d.Frame.FramePointer, d.Frame.Link}, c.Preserved, "which would be saved apart from it")
	var saved []target.Reg
	for _, pool := range c.Arguments {
		refuse("Arguments", pool.Regs, pool.Regs, "which is in the same pool")
		refuse("Arguments", pool.Regs, []target.Reg{c.CountRegister, d.Frame.FramePointer, d.Frame.Link}, "which has another use in a call")
		if pool.SaveAs != 0 {
			refuse("Arguments", pool.Regs, saved, "so only one of their pools can have a SaveAs")
			saved = append(saved, pool.Regs...)
		}
	}
	for _, pool := range c.Results {
		refuse("Results", pool.Regs, pool.Regs, "which is in the same pool")
		refuse("Results", pool.Regs, append(slices.Clone(c.Preserved), d.Frame.Link), "which is restored before a return")
	}
}
