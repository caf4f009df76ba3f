package model

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// Class is a register class.
type Class struct {
	Record *tdlang.Record
	ID     target.ClassID
	Types  []prim.Type
	// Members includes the reserved registers.
	Members []target.Reg
}

const maxRegisters = 1023

func (b *builder) reg(r *tdlang.Record) target.Reg { return b.registers[r] }

func (b *builder) classID(r *tdlang.Record) target.ClassID { return b.classes[r].ID }

func (b *builder) member(class, register *tdlang.Record) target.Reg {
	if !slices.Contains(b.classes[class].Members, b.reg(register)) {
		failf("%s is not in %s", register, class)
	}
	return b.reg(register)
}

func (b *builder) readRegisters() {
	d := &b.Tables
	d.Registers = make([]target.Register, 1)
	d.Classes = make([]target.Class, 1)
	b.each("Register", func(r *tdlang.Record) {
		if len(d.Registers) > maxRegisters {
			failf("a target has at most %d registers", maxRegisters)
		}
		b.registers[r] = target.Reg(len(d.Registers))
		d.Registers = append(d.Registers, target.Register{Name: r.Name(), Needs: b.featureClosure(refs(r, "ExistsWith"))})
	})
	b.readTuples()
	b.each("RegisterClass", b.readClass)
	if len(b.faults) > 0 {
		return
	}
	b.each("Addresses", b.readAddressMode)
	b.each("NamedImmediate", b.readEnum)
	b.each("ImmediateFormat", b.readFormat)
	b.each("LegalTypes", func(r *tdlang.Record) {
		class := b.classes[ref(r, "Registers")]
		for _, t := range typeList(r, "Types") {
			if !slices.Contains(class.Types, t) {
				failf("%s is not among the types of %s", t, class.Record)
			}
			d.Types = append(d.Types, target.LegalType{Type: t, Class: class.ID, When: b.condition(r)})
		}
	})
}

func (b *builder) readClass(r *tdlang.Record) {
	d := &b.Tables
	if len(d.Classes) > math.MaxUint8 {
		failf("a target has at most %d register classes", math.MaxUint8)
	}
	class := &Class{r, target.ClassID(len(d.Classes)), typeList(r, "Types"), listOf(r, "Members", b.reg)}
	refuseBfloat(class.Types...)
	row := target.Class{Name: r.Name(), Holder: class.ID, ZeroesHolder: flag(r, "ZeroesHolder")}
	b.classes[r], d.Classes = class, append(d.Classes, row)
	names := texts(r, "Names")
	if len(class.Types) == 0 || slices.Contains(class.Types, prim.Void) || len(class.Members) == 0 || len(names) != len(class.Members) {
		failf("%s needs a type, a member, and a name for each member", r)
	}
	for _, t := range class.Types {
		row.Bytes = max(row.Bytes, t.Bytes())
	}
	row.Names = make([]string, slices.Max(class.Members)+1)
	for i, member := range refs(r, "Members") {
		if slices.Index(class.Members, class.Members[i]) != i {
			failf("%s lists %s twice", r, member)
		}
		row.Names[class.Members[i]] = names[i]
		if !flag(member, "Reserved") {
			row.Regs = append(row.Regs, class.Members[i])
		} else if member.IsA("ZeroRegister") {
			row.Zero = class.Members[i]
		}
	}
	if holder := optional(r, "Holder"); holder != nil {
		row.Holder = b.classID(holder)
		if wide := d.Classes[row.Holder]; wide.Holder != row.Holder || wide.Bytes < row.Bytes {
			failAt(r, "Holder", "the holder of %s must be at least as wide, and have no holder itself", r)
		}
		for _, member := range refs(r, "Members") {
			b.member(holder, member)
		}
	}
	d.Classes[class.ID] = row
}

func bytesOf(r *tdlang.Record, name string, least, greatest int) []uint8 {
	return listOf(r, name, func(n tdlang.Int) uint8 {
		if int64(n) < int64(least) || int64(n) > int64(greatest) {
			failAt(r, name, "%s holds %d, but allows only %d to %d", name, n, least, greatest)
		}
		return uint8(n)
	})
}

func (b *builder) readEnum(r *tdlang.Record) {
	enum := target.Enum{Names: texts(r, "Names")}
	enum.Opposite = bytesOf(r, "Opposites", 0, min(len(enum.Names)-1, math.MaxUint8))
	if len(enum.Opposite) > 0 && len(enum.Opposite) != len(enum.Names) {
		failf("%s needs an opposite for each name, or none", r)
	}
	if len(b.enums) > math.MaxUint8 {
		failf("a target has at most %d named immediates", math.MaxUint8+1)
	}
	b.enums[r] = uint8(len(b.enums))
	b.Tables.Enums = append(b.Tables.Enums, enum)
}
