package model

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// checkConventions makes sure that no two values share a place, and that each fits its own.
func (b *builder) checkConventions() {
	records := b.records.DerivedFrom("Convention")
	var taken []string
	b.each("Convention", func(r *tdlang.Record) {
		c := &b.Tables.Conventions[slices.Index(records, r)]
		isFree := func(name string) bool { return !slices.Contains(taken, name) }
		if !slices.ContainsFunc(c.Names, isFree) {
			failAt(r, "Names", "this convention would be ignored: it has no name that is not an earlier one's")
		}
		taken = append(taken, c.Names...)

		if c.ExtendTo != prim.Void && (!c.ExtendTo.IsInt() || c.ExtendTo.IsVector()) {
			failAt(r, "ExtendTo", "ExtendTo is %s, but must be an integer", c.ExtendTo)
		}
		b.checkPools(r, "Arguments", c.Arguments)
		b.checkPools(r, "Results", c.Results)
		b.checkPreserved(r, c)
		b.checkCountRegister(r, c)
		b.checkVaList(r, c)
	})
}

func (b *builder) checkPools(r *tdlang.Record, field string, pools []target.Pool) {
	frame := &b.Tables.Frame
	var used []target.Reg
	for _, pool := range pools {
		for _, reg := range pool.Regs {
			switch {
			case slices.Contains(used, reg):
				failAt(r, field, "%s is among the %s twice, so two values could be passed in it", b.registerName(reg), field)
			case b.isReserved(reg) || reg == frame.FramePointer || reg == frame.Link:
				failAt(r, field, "no value can be passed in %s, which is Reserved or the Frame's", b.registerName(reg))
			}
			used = append(used, reg)
		}
		for _, t := range append(slices.Clone(pool.Types), pool.SaveAs) {
			b.canHold(r, field, t, pool.Regs...)
		}
		if pool.SaveAs != prim.Void && b.legalClasses(pool.SaveAs) == nil && slices.ContainsFunc(pool.Types, b.isEverLegal) {
			failAt(r, field, "a pool is saved as %s, which no LegalTypes lists", pool.SaveAs)
		}
	}
}

func (b *builder) isEverLegal(t prim.Type) bool { return b.legalClasses(t) != nil }

// canHold makes sure that the registers are in the class of a type, wherever that is legal.
func (b *builder) canHold(r *tdlang.Record, field string, t prim.Type, registers ...target.Reg) {
	for _, class := range b.legalClasses(t) {
		for _, reg := range registers {
			if !slices.Contains(class.Members, reg) {
				failAt(r, field, "%s cannot carry %s, as it is not in %s", b.registerName(reg), t, class.Record)
			}
		}
	}
}

func (b *builder) checkPreserved(r *tdlang.Record, c *target.Convention) {
	frame := &b.Tables.Frame
	if !b.isReserved(frame.FramePointer) && !slices.Contains(c.Preserved, frame.FramePointer) {
		failAt(r, "Preserved", "the frame pointer %s must be Preserved, or a callee could destroy it", b.registerName(frame.FramePointer))
	}
	keepsLink := func(inst *Inst) bool { return inst.only("call") != nil && !slices.Contains(inst.Clobbers, frame.Link) }
	if slices.Contains(c.Preserved, frame.Link) && !b.isReserved(frame.Link) && slices.ContainsFunc(b.Insts, keepsLink) {
		failAt(r, "Preserved", "%s cannot be Preserved, as a call leaves its return address there", b.registerName(frame.Link))
	}
}

func (b *builder) checkCountRegister(r *tdlang.Record, c *target.Convention) {
	count := c.CountRegister
	if count == 0 {
		if c.CountedPool != 0 {
			failAt(r, "CountedPool", "CountedPool would be ignored, as there is no CountRegister")
		}
		return
	}
	carriesArguments := slices.ContainsFunc(c.Arguments, func(p target.Pool) bool { return slices.Contains(p.Regs, count) })
	if frame := &b.Tables.Frame; carriesArguments || len(c.Arguments) == 0 || b.isReserved(count) || count == frame.FramePointer || count == frame.Link {
		failAt(r, "CountRegister", "a CountRegister needs a pool to count, and must have no other use in a call")
	}
	b.canHold(r, "CountRegister", prim.I32, count)
}

// checkVaList makes sure that the fields of a va_list are aligned, inside it and apart.
func (b *builder) checkVaList(r *tdlang.Record, c *target.Convention) {
	list, pointer := &c.VaList, b.Tables.Pointer.Bytes()
	owners := make([]string, list.Bytes)
	place := func(name string, offset, bytes int) {
		if offset%bytes != 0 || offset+bytes > list.Bytes {
			failf("%s is %d, but must be a multiple of %d and leave room in the %d VaListBytes", name, offset, bytes, list.Bytes)
		}
		for i := offset; i < offset+bytes; i++ {
			if owners[i] != "" {
				failf("%s and %s overlap in a va_list", owners[i], name)
			}
			owners[i] = name
		}
	}
	place("VaListStackAt", list.StackAt, pointer)
	hasCursors := list.SavedAt >= 0
	if hasCursors {
		place("VaListSavedAt", list.SavedAt, pointer)
	} else {
		// va_copy must not write past a va_list that is one narrow pointer.
		list.Bytes = list.StackAt + pointer
	}
	for i, pool := range c.Arguments {
		name := fmt.Sprintf("CursorAt of pool %d", i)
		if hasCursors && pool.SaveAs != prim.Void {
			place(name, pool.CursorAt, prim.I32.Bytes())
		} else if pool.CursorAt != 0 {
			failf("%s would be ignored without SaveAs and VaListSavedAt", name)
		}
	}
}
