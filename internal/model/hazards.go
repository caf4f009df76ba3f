package model

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

const (
	maxWaitStates = 16
	maxDelaySlots = 8
	maxInstKinds  = 32

	passesControl = target.Branches | target.Leaves | target.Calls
)

func (b *builder) kinds(r *tdlang.Record, name string) target.KindSet {
	return target.KindSet(b.setOf(r, name, "InstKind"))
}

func (b *builder) readHazard(r *tdlang.Record, mostStates int) target.Hazard {
	h := target.Hazard{
		First:  b.kinds(r, "First"),
		Second: b.kinds(r, "Second"),
		How:    target.Conflict(choice(r, "How", "WriteRead", "ReadWrite", "Always")),
		States: ranged(r, "States", 1, mostStates),
		Clause: flag(r, "Clause"),
	}
	if class := optional(r, "Registers"); class != nil {
		h.Class = b.classID(class)
	}
	return h
}

// readWaiting reads the hazards and delay slots of a machine without waves.
func (b *builder) readWaiting() {
	s := &b.Tables.Scheduling
	if len(b.records.DerivedFrom("InstKind")) > maxInstKinds {
		failf("a target has at most %d kinds of instruction", maxInstKinds)
	}
	b.each("InstKind", func(r *tdlang.Record) {
		if flag(r, "PerLane") || flag(r, "Unordered") || flag(r, "Drained") {
			failf("a target without a Wave would ignore PerLane, Unordered and Drained")
		}
	})
	b.each("OfKinds", func(r *tdlang.Record) {
		if b.insts[r] == nil {
			failf("only an Inst has kinds")
		}
		if r.IsA("WaveInst") && (optional(r, "Space") != nil || flag(r, "Coherent") || flag(r, "Joins")) {
			failf("a target without a Wave would ignore Space, Coherent and Joins")
		}
		s.Insts[b.insts[r].Opcode].Kinds = b.kinds(r, "Kinds")
	})
	if len(b.records.DerivedFrom("NoOperation")) > 0 {
		b.one("NoOperation", b.readNoOperation)
	}
	b.each("Hazard", b.readPlainHazard)
	b.each("DelaySlots", b.readDelaySlots)
}

func (b *builder) readNoOperation(r *tdlang.Record) {
	nop := b.insts[ref(r, "Inst")]
	if len(nop.Statements)+len(nop.Clobbers) > 0 || nop.Is(target.Calls) || !nop.isOneLine() || nop.When != (target.Condition{}) {
		failf("%s must be one line without a meaning, which every processor has", nop.Name)
	}
	if b.Tables.Scheduling.Insts[nop.Opcode].Kinds != 0 {
		failf("%s can have no kinds, as it is what keeps them apart", nop.Name)
	}
	b.Tables.Scheduling.Nop = nop.Opcode
}

func (inst *Inst) isOneLine() bool {
	return inst.Asm != "" && !strings.Contains(strings.TrimSpace(inst.Asm), "\n")
}

func (b *builder) needsNoOperation() {
	if len(b.records.DerivedFrom("NoOperation")) == 0 {
		failf("this needs an instruction that does nothing: def : NoOperation<NOP>;")
	}
}

// ofKinds returns the instructions that are of any of the kinds in a field.
func (b *builder) ofKinds(r *tdlang.Record, name string) []*Inst {
	kinds := b.kinds(r, name)
	insts := slices.DeleteFunc(slices.Clone(b.Insts), func(inst *Inst) bool { return b.Tables.Scheduling.Insts[inst.Opcode].Kinds&kinds == 0 })
	if len(insts) == 0 && (kinds != 0 || name != "Fillers") {
		failAt(r, name, "this would be ignored: no instruction is of the kinds in %s", name)
	}
	return insts
}

func (b *builder) readPlainHazard(r *tdlang.Record) {
	b.needsNoOperation()
	h := b.readHazard(r, maxWaitStates)
	if h.Clause {
		failAt(r, "Clause", "a target without a Wave would ignore Clause")
	}
	b.ofKinds(r, "Second")
	for _, inst := range b.ofKinds(r, "First") {
		if inst.Is(passesControl) {
			failAt(r, "First", "%s passes control, so no wait state can follow it; give it DelaySlots", inst.Name)
		}
	}
	b.Tables.Scheduling.Hazards = append(b.Tables.Scheduling.Hazards, h)
}

func (b *builder) readDelaySlots(r *tdlang.Record) {
	b.needsNoOperation()
	s := &b.Tables.Scheduling
	slots := ranged(r, "Slots", 1, maxDelaySlots)
	s.MaxDelaySlots = max(s.MaxDelaySlots, slots)
	for _, inst := range b.ofKinds(r, "Transfers") {
		row := &s.Insts[inst.Opcode]
		if !inst.Is(passesControl) || flag(inst.Record, "Calls") {
			failAt(r, "Transfers", "the meaning of %s is no branch, jump, call or return", inst.Name)
		}
		if row.DelaySlots != 0 {
			failAt(r, "Transfers", "%s has delay slots already", inst.Name)
		}
		row.DelaySlots = slots
	}
	var startsHazard target.KindSet
	for _, h := range s.Hazards {
		startsHazard |= h.First
	}
	if first := b.records.DerivedFrom("DelaySlots")[0]; b.kinds(first, "Fillers") != b.kinds(r, "Fillers") {
		failAt(r, "Fillers", "all DelaySlots have the same Fillers")
	}
	for _, inst := range b.ofKinds(r, "Fillers") {
		row := &s.Insts[inst.Opcode]
		if inst.Is(passesControl) || !inst.isOneLine() {
			failAt(r, "Fillers", "%s cannot fill a slot, as it passes control or is not one line", inst.Name)
		}
		isMovable := !inst.Is(target.HasEffects) || row.Bytes != 0
		row.FillsSlot = isMovable && row.Kinds&startsHazard == 0 && len(row.Reads)+len(row.Writes) == 0
	}
}
