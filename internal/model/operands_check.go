package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// checkOperands refuses an instruction for which no allocation exists, or that destroys what the code around it needs.
func (b *builder) checkOperands() {
	if b.waves { // their allocator has its own rules
		return
	}
	b.each("Inst", func(r *tdlang.Record) {
		inst := b.insts[r]
		b.checkRoom(inst)
		b.checkClobbers(inst)
	})
}

// checkRoom sees that the results, and the inputs with the early results, can each have a register of their own.
func (b *builder) checkRoom(inst *Inst) {
	var results, inputs [][]target.Reg
	for i, t := range inst.Variables() {
		o := inst.Operands[i]
		if o.Kind != target.Def && o.Kind != target.EarlyDef && o.Kind != target.Use {
			continue
		}
		choices := b.Tables.Classes[o.Class].Regs
		if o.Fixed != 0 && !slices.Contains(choices, o.Fixed) {
			failf("%s is fixed in %s, which is Reserved; such an operand has no name", t.brief(), b.registerName(o.Fixed))
		}
		if o.Fixed != 0 {
			choices = []target.Reg{o.Fixed}
		}
		if len(choices) > 0 {
			choices = b.onEvery(inst.When, choices, t.brief())
		}
		if o.Kind != target.Use {
			results = append(results, choices)
		}
		if o.Kind != target.Def && !(o.Tied && inst.Operands[o.TiedTo].Kind == target.EarlyDef) {
			inputs = append(inputs, choices)
		}
		if t.Tied && inst.Operands[0].Kind == target.EarlyDef && len(inst.Operands) == 2 {
			failf("%s is tied to a result that is early, but there is no other input to keep from its register", t.brief())
		}
	}
	if !haveRoom(results) || !haveRoom(inputs) {
		failf("the operands of %s cannot each have a register of their own", inst.Name)
	}
}

// haveRoom reports whether no operand's choices are fewer than the operands that are confined to them.
func haveRoom(operands [][]target.Reg) bool {
	for _, choices := range operands {
		confined := 0
		for _, other := range operands {
			if !slices.ContainsFunc(other, func(r target.Reg) bool { return !slices.Contains(choices, r) }) {
				confined++
			}
		}
		if confined > len(choices) {
			return false
		}
	}
	return true
}

func (b *builder) checkClobbers(inst *Inst) {
	frame := &b.Tables.Frame
	for _, reg := range inst.Clobbers {
		switch {
		case reg == frame.StackPointer || reg == frame.FramePointer:
			failAt(inst.Record, "Clobbers", "%s cannot destroy %s, which holds the frame", inst.Name, b.registerName(reg))
		case inst.Is(target.Branches|target.Leaves) && b.isAllocated(reg):
			failAt(inst.Record, "Clobbers", "%s ends a block, so it can destroy only Reserved registers, which %s is not", inst.Name, b.registerName(reg))
		}
	}
}

func (b *builder) isAllocated(reg target.Reg) bool {
	return slices.ContainsFunc(b.Tables.Classes, func(c target.Class) bool { return slices.Contains(c.Regs, reg) })
}

// checkLibCalls refuses a routine that the prelude knows to do something else.
func (b *builder) checkLibCalls() {
	standard := map[string]*tdlang.Record{}
	b.each("LibCall", func(r *tdlang.Record) {
		name := text(r, "Name")
		if b.inPrelude[r] {
			standard[name] = r
			return
		}
		known := standard[name]
		if known == nil {
			return
		}
		if ref(known, "Op") != ref(r, "Op") || !slices.Equal(typeList(known, "Types"), typeList(r, "Types")) {
			failf("%s does %s of %v, at %s", name, ref(known, "Op"), typeList(known, "Types"), b.place(known))
		}
	})
}
