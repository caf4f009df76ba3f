package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// schedulingClasses are those whose records make a target need target.Scheduling.
var schedulingClasses = []string{"Fusion", "Predication", "OfKinds", "Hazard", "DelaySlots", "NoOperation"}

func (b *builder) readScheduling() {
	isUsed := func(class string) bool { return len(b.records.DerivedFrom(class)) > 0 }
	if b.hasWaves() || !slices.ContainsFunc(schedulingClasses, isUsed) {
		return
	}
	s := &b.Tables.Scheduling
	s.Insts = make([]target.ScheduledInst, len(b.Tables.Insts))
	for _, inst := range b.Insts {
		s.Insts[inst.Opcode] = b.scheduledInst(inst)
	}
	b.each("Fusion", b.readFusion)
	b.each("Predication", b.readPredication)
	b.readWaiting()
}

func (c *claimer) claimScheduling() {
	for _, f := range c.fusions {
		c.claimFusion(f)
	}
	for _, r := range c.records.DerivedFrom("Predication") {
		c.claimPredication(r)
	}
}

func (b *builder) scheduledInst(inst *Inst) (row target.ScheduledInst) {
	for _, t := range inst.Implicit {
		row.Reads = append(row.Reads, t.Fixed)
	}
	for _, st := range inst.Statements {
		if st.To != nil && st.To.Name == "" && !st.To.IsFlags {
			row.Writes = append(row.Writes, st.To.Fixed)
		}
	}
	// The return address is in the link register, or else on the stack.
	frame := &b.Tables.Frame
	switch calls, returns := inst.Is(target.Calls), inst.only("ret") != nil; {
	case frame.Link == 0 && (calls || returns):
		row.Reads = append(row.Reads, frame.StackPointer)
		row.Writes = append(row.Writes, frame.StackPointer)
	case calls:
		row.Writes = append(row.Writes, frame.Link)
	case returns:
		row.Reads = append(row.Reads, frame.Link)
	}
	if len(row.Writes) == 0 && inst.hasOnlyPlainEffects() {
		row.Bytes = inst.extent()
	}
	return row
}

// effects lists the terms of a meaning that are not pure, each after its operands.
func (inst *Inst) effects() (effects []*Term) {
	for _, st := range inst.Statements {
		st.Value.Walk(func(t *Term) {
			if t.Kind == Apply && !t.Op.Pure() && !slices.Contains(effects, t) {
				effects = append(effects, t)
			}
		})
	}
	return effects
}

var plainAccesses = []string{"load", "zextload", "sextload", "anyextload", "store", "truncstore"}

// hasOnlyPlainEffects reports whether an instruction does nothing but compute, load and store.
func (inst *Inst) hasOnlyPlainEffects() bool {
	isOther := func(t *Term) bool { return !slices.Contains(plainAccesses, t.Op.Name) }
	return !flag(inst.Record, "HasEffects") && !inst.Is(target.Calls) && !slices.ContainsFunc(inst.effects(), isOther)
}

// extent returns how many bytes from its one address operand an instruction accesses, or zero if that is not plain to see.
func (inst *Inst) extent() (bytes int) {
	first := slices.IndexFunc(inst.Inputs, func(t *Term) bool { return t.Mode != nil })
	for _, access := range inst.effects() {
		address, offset := access.Address(), int64(0)
		if address.Kind == Apply && address.Op.Name == "add" && address.Args[1].Kind == Literal {
			address, offset = address.Args[0], address.Args[1].Value
		}
		if first < 0 || address != inst.Inputs[first] || offset < 0 || offset > 1<<16 {
			return 0
		}
		bytes = max(bytes, int(offset)+access.TypeInMemory().Bytes())
	}
	return bytes
}

// TypeInMemory returns the type of what an access reads or writes.
func (t *Term) TypeInMemory() prim.Type {
	switch {
	case t.Memory != prim.Void:
		return t.Memory
	case t.Type.Type == prim.Void:
		return t.Args[0].Type.Type
	}
	return t.Type.Type
}

func isStore(access *Term) bool { return access.Op.Is(opdef.Writes) }
