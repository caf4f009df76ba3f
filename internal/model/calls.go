package model

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// readMachineTables reads the records that give instructions their parts in moves, frames and calls.
func (b *builder) readMachineTables() {
	d := &b.Tables
	b.each("Moves", func(r *tdlang.Record) {
		d.Moves = append(d.Moves, target.Moves{
			Class: b.classID(ref(r, "Registers")),
			When:  b.condition(r),
			Copy:  b.role(r, "Copy", target.Def, target.Use),
			Load:  b.role(r, "Load", target.Def, target.Address),
			Store: b.role(r, "Store", target.Use, target.Address),
		})
	})
	b.each("Cleanup", func(r *tdlang.Record) {
		d.Cleanups = append(d.Cleanups, target.Cleanup{Inst: b.role(r, "Inst"), Dirty: listOf(r, "Dirty", b.classID), When: b.condition(r)})
	})
	b.one("Frame", func(r *tdlang.Record) {
		d.Frame = target.Frame{
			StackPointer: b.reg(ref(r, "StackPointer")),
			FramePointer: b.reg(ref(r, "FramePointer")),
			Link:         b.reg(optional(r, "Link")),
			Align:        alignment(r, "Align"),
			RedZone:      ranged(r, "RedZone", 0, 1<<16),
			Jump:         b.role(r, "Jump"),
		}
		if !b.hasWaves() {
			d.Frame.Add = b.role(r, "Add", target.Def, target.Use, target.Signed)
		}
		if optional(r, "Push") != nil || optional(r, "Pop") != nil {
			d.Frame.Push = b.role(r, "Push", target.Use)
			d.Frame.Pop = b.role(r, "Pop", target.Def)
		}
		d.Frame.FramePointerBias = ranged(r, "FramePointerBias", 0, 1024)
		if d.Frame.FramePointerBias != 0 && d.Frame.Push != 0 {
			failAt(r, "FramePointerBias", "a FramePointerBias is not supported together with Push")
		}
		if optional(r, "AddFar") != nil {
			b.readFarFrames(r)
		}
		if !flag(ref(r, "StackPointer"), "Reserved") {
			failf("the stack pointer must be Reserved")
		}
	})
	b.each("Convention", b.readConvention)
	if len(b.records.DerivedFrom("Convention")) == 0 {
		failf("the description defines no Convention")
	}
	b.readDwarfNumbers()
}

func (b *builder) readFarFrames(r *tdlang.Record) {
	frame := &b.Tables.Frame
	frame.AddFar = b.role(r, "AddFar", target.Def, target.Use, target.Signed)
	frame.Scratch = b.reg(ref(r, "Scratch"))
	if !flag(ref(r, "Scratch"), "Reserved") {
		failAt(r, "Scratch", "the scratch register must be Reserved")
	}
	frame.AddMin, frame.AddMax = b.insts[ref(r, "Add")].reach()
	least, greatest := b.insts[ref(r, "AddFar")].reach()
	frame.FarReach = min(-least, greatest)
}

// role returns the instruction in a field, which the runtime will give operands of the kinds.
func (b *builder) role(r *tdlang.Record, name string, kinds ...target.OperandKind) target.Opcode {
	inst := b.insts[ref(r, name)]
	fits := slices.EqualFunc(inst.Operands, kinds, func(o target.Operand, kind target.OperandKind) bool {
		return o.Kind == kind && !o.Tied && o.Fixed == 0
	})
	if !fits || inst.Is(target.WritesFlags) {
		var want []string
		for _, kind := range kinds {
			want = append(want, [...]string{target.Def: "result", target.Use: "register", target.Signed: "immediate", target.Address: "address"}[kind])
		}
		failAt(r, name, "%s needs an instruction with the operands (%s) that leaves the flags alone, but has %s", name, strings.Join(want, ", "), inst.Name)
	}
	return inst.Opcode
}

func (b *builder) readConvention(r *tdlang.Record) {
	pool := func(p *tdlang.Record) target.Pool {
		return target.Pool{
			Types:        typeList(p, "Types"),
			Regs:         listOf(p, "Members", b.reg),
			SaveAs:       typeOf(ref(p, "SaveAs")),
			CursorAt:     ranged(p, "CursorAt", 0, 1024),
			PrivateTypes: typeList(p, "PrivateTypes"),
			PrivateFrom:  ranged(p, "PrivateFrom", 0, len(refs(p, "Members"))),
		}
	}
	variant := func(v *tdlang.Record) target.Variant {
		if !slices.Contains(texts(r, "Names"), text(v, "Name")) {
			failAt(r, "Variants", "the variant %q is not among the Names", text(v, "Name"))
		}
		return target.Variant{Name: text(v, "Name"), SameInRegisters: flag(v, "SameInRegisters"), SameForCallers: flag(v, "SameForCallers")}
	}
	c := target.Convention{
		Names:                texts(r, "Names"),
		Arguments:            listOf(r, "Arguments", pool),
		Results:              listOf(r, "Results", pool),
		Preserved:            listOf(r, "Preserved", b.reg),
		SlotBytes:            alignment(r, "SlotBytes"),
		ExtendTo:             typeOf(ref(r, "ExtendTo")),
		SplitWhole:           flag(r, "SplitWhole"),
		ReturnsStructPointer: flag(r, "ReturnsStructPointer"),
		AlignsWide:           flag(r, "AlignsWide"),
		MaxWords:             ranged(r, "MaxWords", 0, 1024),
		MaxResults:           ranged(r, "MaxResults", 0, 1024),
		FloatsFallBack:       flag(r, "FloatsFallBack"),
		SignExtendsI32:       flag(r, "SignExtendsI32"),
		CountRegister:        b.reg(optional(r, "CountRegister")),
		TrustsExtension:      flag(r, "TrustsExtension"),
		VaList: target.VaList{
			Bytes:   ranged(r, "VaListBytes", 1, 1024),
			StackAt: ranged(r, "VaListStackAt", 0, 1024),
			SavedAt: ranged(r, "VaListSavedAt", -1, 1024),
		},
	}
	c.CountedPool = ranged(r, "CountedPool", 0, max(len(c.Arguments)-1, 0))
	c.Variants = listOf(r, "Variants", variant)
	c.PrivateTypes = typeList(r, "PrivateTypes")
	c.PrivateWideMembers = flag(r, "PrivateWideMembers")
	c.WholeType = typeOf(ref(r, "WholeType"))
	if c.WholeType != prim.Void && !c.SplitWhole {
		failAt(r, "WholeType", "a WholeType needs SplitWhole")
	}
	isLimited := func(p target.Pool) bool { return len(p.PrivateTypes) > 0 }
	first := slices.IndexFunc(c.Results, isLimited)
	if slices.ContainsFunc(slices.Concat(c.Arguments, c.Results[first+1:]), isLimited) {
		failf("only one pool, of results, may have PrivateTypes")
	}
	b.Tables.Conventions = append(b.Tables.Conventions, c)
}
