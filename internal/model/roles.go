package model

// The runtime emits the instructions of Moves, Frame and Wave after allocation, when nothing can make
// room for them. So each must take the registers that it will be given, and must do nothing else.
// What it computes is a claim.

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

func (b *builder) checkRoles() {
	b.each("Frame", b.checkFrame)
	b.each("Moves", b.checkMoves)
	b.each("Cleanup", func(r *tdlang.Record) { b.quietRole(r, "Inst", target.HasEffects) })
	b.each("Wave", b.checkWaveRoles)
	b.each("Wait", b.checkWait)
	readsFlags := slices.ContainsFunc(b.Insts, func(inst *Inst) bool { return inst.Is(target.ReadsFlags) })
	b.each("Inst", func(r *tdlang.Record) {
		if inst := b.insts[r]; inst.Is(target.Calls) {
			b.checkCall(inst, readsFlags)
		}
	})
}

// quietRole returns the instruction in a field, which may have only the traits and destroys no register in use.
func (b *builder) quietRole(r *tdlang.Record, field string, allowed target.InstTraits) *Inst {
	inst := b.insts[ref(r, field)]
	if inst.Traits&^allowed&^(target.KeepsHolder|target.ZeroExtends) != 0 {
		failAt(r, field, "%s cannot serve as %s, since it does more than that", inst.Name, field)
	}
	frame := &b.Tables.Frame
	for _, reg := range inst.destroyed() {
		isSpare := b.isReserved(reg) && reg != frame.StackPointer && reg != frame.FramePointer && reg != frame.Link
		isMeant := allowed&target.HasEffects != 0 && inst.valueIn(reg) != nil && (reg == frame.StackPointer || reg == b.Tables.Wave.Mask)
		if !isSpare && !isMeant {
			failAt(r, field, "%s cannot serve as %s, since it destroys %s", inst.Name, field, b.registerName(reg))
		}
	}
	return inst
}

// destroyed lists the registers that an instruction writes without an operand.
func (inst *Inst) destroyed() []target.Reg {
	registers := slices.Clone(inst.Clobbers)
	for _, st := range inst.Statements {
		if st.To != nil && st.To.Fixed != 0 && st.To.Name == "" {
			registers = append(registers, st.To.Fixed)
		}
	}
	return registers
}

// takes makes sure that each register operand of the instruction in a field can be any of the registers.
func (b *builder) takes(r *tdlang.Record, field string, registers ...target.Reg) {
	inst := b.insts[ref(r, field)]
	for _, t := range inst.Variables() {
		for _, reg := range registers {
			if t.Class != nil && !slices.Contains(t.Class.Members, reg) {
				failAt(r, field, "as %s, %s may be given %s, which is not in %s", field, inst.Name, b.registerName(reg), t.Class.Record)
			}
		}
	}
}

func (b *builder) checkMoves(r *tdlang.Record) {
	class := b.Tables.Classes[b.classID(ref(r, "Registers"))]
	if holder := b.Tables.Classes[class.Holder]; holder.Name != class.Name {
		failf("this would be ignored: values of %s are moved as %s, its Holder", class.Name, holder.Name)
	}
	b.quietRole(r, "Copy", 0)
	load := b.quietRole(r, "Load", target.Loads)
	store := b.quietRole(r, "Store", target.Stores|target.HasEffects)
	for _, field := range []string{"Copy", "Load", "Store"} {
		b.takes(r, field, class.Regs...)
	}
	if slot := min(class.Bytes, b.Tables.Frame.Align); max(load.Align, store.Align) > slot {
		failf("a slot for %s is aligned to %d bytes, which is too little for %s or %s", class.Name, slot, load.Name, store.Name)
	}
}

func (b *builder) checkFrame(r *tdlang.Record) {
	frame := &b.Tables.Frame
	special := []target.Reg{frame.StackPointer, frame.FramePointer, frame.Link, frame.Scratch}
	special = slices.DeleteFunc(special, func(reg target.Reg) bool { return reg == 0 })
	for i, reg := range special {
		if slices.Index(special, reg) != i || b.registerRecord(reg).IsA("ZeroRegister") {
			failf("the frame needs a register of its own for each purpose, which %s is not", b.registerName(reg))
		}
	}
	jump := b.quietRole(r, "Jump", target.Leaves|target.HasEffects)
	if jump.only("br") == nil {
		failAt(r, "Jump", "Jump needs an instruction that means (br), but has %s", jump.Name)
	}
	if b.hasWaves() {
		return
	}
	if frame.Align < b.Tables.Pointer.Bytes() && !b.Tables.Tuning.Misaligned {
		failAt(r, "Align", "the stack must be aligned at least like a pointer, unless the Target is Misaligned")
	}
	b.checkFrameSums(r)
	if frame.Push != 0 {
		b.checkPushAndPop(r)
	}
}

func (b *builder) checkFrameSums(r *tdlang.Record) {
	frame := &b.Tables.Frame
	add := b.quietRole(r, "Add", target.WritesFlags)
	b.takes(r, "Add", frame.StackPointer, frame.FramePointer)
	if frame.Address != 0 {
		b.checkFrameAddress(r, add)
	}
	if frame.AddFar != 0 {
		// The base of a far address may be set between a comparison and its reader.
		b.quietRole(r, "Add", 0)
		b.quietRole(r, "AddFar", 0)
		b.takes(r, "Add", frame.Scratch)
		b.takes(r, "AddFar", frame.StackPointer, frame.FramePointer, frame.Scratch)
		return
	}
	// Without AddFar, a frame may be as large as the address of a spill reaches.
	least, greatest := add.reach()
	for _, moves := range b.Tables.Moves {
		mode := b.Tables.AddressModes[b.Tables.Insts[moves.Load].Operands[1].Table]
		holdsPointers := slices.ContainsFunc(b.pointerClasses(), func(c *Class) bool { return b.Tables.Classes[c.ID].Holder == moves.Class })
		if largest := mode.Forms[0].Displacement.Max &^ int64(frame.Align-1); holdsPointers && min(-least, greatest) < largest {
			failAt(r, "Add", "%s adds %d to %d, but with %s a frame may have %d bytes; give the Frame an AddFar", add.Name, least, greatest, mode.Name, largest)
		}
	}
}

func (b *builder) checkFrameAddress(r *tdlang.Record, add *Inst) {
	address := b.quietRole(r, "Address", target.WritesFlags)
	if address.Statements[0].Value != address.Inputs[0] {
		failAt(r, "Address", "Address needs an instruction whose result is its address, but has %s", address.Name)
	}
	if add.Is(target.WritesFlags) && !address.Is(target.WritesFlags) {
		failAt(r, "Address", "%s must write the flags, since %s does and takes its place", address.Name, add.Name)
	}
	least, greatest := add.reach()
	forms := address.Inputs[0].Mode.Forms
	if reach := forms[0].Displacement; len(forms) > 1 || reach.Min < least || reach.Max > greatest {
		failAt(r, "Address", "%s needs a mode with only a base, and a displacement that %s can add", address.Name, add.Name)
	}
	b.takes(r, "Add", b.Tables.Classes[address.Results[0].Class.ID].Regs...)
}

func (b *builder) checkPushAndPop(r *tdlang.Record) {
	push := b.quietRole(r, "Push", target.Stores|target.HasEffects)
	pop := b.quietRole(r, "Pop", target.Loads|target.HasEffects)
	stackPointer, pointer := b.Tables.Frame.StackPointer, b.Tables.Pointer
	movesStack := func(inst *Inst) bool { return len(inst.Statements) == 2 && inst.valueIn(stackPointer) != nil }
	if stored := push.only("store"); stored == nil || stored.Args[0].Type.Type != pointer || push.Inputs[0].Type.Type != pointer || !movesStack(push) {
		failAt(r, "Push", "Push needs an instruction that stores an %s and sets the stack pointer, but has %s", pointer, push.Name)
	}
	if loaded := pop.only("load"); loaded == nil || loaded.Type.Type != pointer || loaded == pop.valueIn(stackPointer) || !movesStack(pop) {
		failAt(r, "Pop", "Pop needs an instruction that loads an %s and sets the stack pointer, but has %s", pointer, pop.Name)
	}
	for _, class := range b.pointerClasses() {
		saved := b.Tables.Classes[b.Tables.Classes[class.ID].Holder].Regs
		b.takes(r, "Push", saved...)
		b.takes(r, "Pop", saved...)
	}
}

// checkCall looks at an instruction that runs code which its meaning does not show.
func (b *builder) checkCall(inst *Inst, readsFlags bool) {
	if readsFlags && !inst.Is(target.WritesFlags) {
		failf("%s calls a routine, which may change the flags; add (set FLAGS, (undef)) to its meaning", inst.Name)
	}
	// A convention speaks only of the operation call.
	link := b.Tables.Frame.Link
	if link != 0 && inst.only("call") == nil && !b.isReserved(link) && !slices.Contains(inst.Clobbers, link) {
		failAt(inst.Record, "Clobbers", "%s calls a routine, so its Clobbers need %s, the Frame's Link", inst.Name, b.registerName(link))
	}
}

func (b *builder) checkWaveRoles(r *tdlang.Record) {
	const arithmetic = target.WritesFlags
	roles := []struct {
		fields  []string
		allowed target.InstTraits
		perLane bool
	}{
		{[]string{"MoveVector"}, 0, true},
		{[]string{"MoveScalar", "MoveMask"}, 0, false},
		{[]string{"And", "AndNot", "Or", "AddScalar"}, arithmetic, false},
		{[]string{"SaveAnd", "SaveOr"}, arithmetic | target.HasEffects, false},
		{[]string{"BranchIfNone", "BranchIfAny"}, target.Branches, false},
		{[]string{"Reload"}, target.Loads, true},
		{[]string{"Spill"}, target.Stores | target.HasEffects, true},
	}
	w := &b.Tables.Wave
	for _, role := range roles {
		for _, field := range role.fields {
			inst := b.quietRole(r, field, role.allowed)
			if w.Insts[inst.Opcode].PerLane != role.perLane {
				failAt(r, field, "%s needs an instruction whose PerLane is %v, but has %s", field, role.perLane, inst.Name)
			}
			if savesMask := field == "SaveAnd" || field == "SaveOr"; savesMask != (inst.valueIn(w.Mask) != nil) {
				failAt(r, field, "only SaveAnd and SaveOr set the Mask, and both must; %s is %s", field, inst.Name)
			}
			if role.allowed == target.Branches && inst.decider() == nil {
				failAt(r, field, "%s needs a conditional branch, but has %s", field, inst.Name)
			}
		}
	}
	for _, field := range []string{"Reload", "Spill"} {
		if space := w.Insts[b.insts[ref(r, field)].Opcode].Space; space == 0 || w.Spaces[space-1].Role != target.Private {
			failAt(r, field, "%s needs an instruction whose Space is the private one", field)
		}
	}
}

// checkWait makes sure that an instruction awaits each counter with an immediate of its own, for any count.
func (b *builder) checkWait(r *tdlang.Record) {
	inst, all := b.insts[ref(r, "Inst")], b.records.DerivedFrom("Counter")
	inputs := inst.Inputs
	for index, counter := range all {
		if !slices.Contains(refs(r, "Counters"), counter) {
			continue
		}
		left := inputs[0]
		inputs = inputs[1:]
		awaits := func(st Statement) bool {
			t := st.Value
			return t.Kind == Apply && t.Op.Name == "await" && t.Args[0].Kind == Literal && t.Args[0].Value == int64(index) && t.Args[1] == left
		}
		counts := &Immediate{Ranged: true, Max: number(counter, "Max")}
		if left.Immediate == nil || !left.Immediate.includes(counts) || !slices.ContainsFunc(inst.Statements, awaits) {
			failAt(r, "Inst", "%s must mean (await %d, %s), for 0 to %d", inst.Name, index, left.brief(), counts.Max)
		}
	}
}
