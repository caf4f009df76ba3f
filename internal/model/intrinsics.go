package model

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

func (b *builder) readIntrinsics() {
	d := &b.Tables
	b.each("Intrinsic", func(r *tdlang.Record) {
		d.Intrinsics = append(d.Intrinsics, target.Intrinsic{Name: text(r, "Name"), Op: b.ops[ref(r, "Op")].Code, When: b.condition(r)})
	})
	b.each("CarryIntrinsic", func(r *tdlang.Record) {
		link := b.ops[ref(r, "Op")]
		if link != b.Op("add") && link != b.Op("sub") {
			failAt(r, "Op", "only add and sub have a carry, and not %s", link.Name)
		}
		d.Intrinsics = append(d.Intrinsics, target.Intrinsic{Name: text(r, "Name"), Link: link.Code})
	})
	b.each("InstIntrinsic", b.readInstIntrinsic)
	b.each("AssemblyIntrinsic", func(r *tdlang.Record) {
		d.InlineAssembly.Intrinsics = append(d.InlineAssembly.Intrinsics, target.AssemblyIntrinsic{
			Name:         text(r, "Name"),
			Template:     text(r, "Template"),
			Constraints:  text(r, "Constraints"),
			ReturnsTwice: flag(r, "ReturnsTwice"),
			Pushes:       flag(r, "Pushes"),
			When:         b.condition(r),
		})
	})
	b.each("NonTemporal", b.readNonTemporal)
	b.each("FrameRecord", func(r *tdlang.Record) {
		if d.FrameRecord != (target.FrameRecord{}) {
			failf("a description has at most one FrameRecord")
		}
		d.FrameRecord.FramePointer = ranged(r, "FramePointer", math.MinInt16, math.MaxInt16)
		d.FrameRecord.ReturnAddress = ranged(r, "ReturnAddress", math.MinInt16, math.MaxInt16)
		if d.FrameRecord.FramePointer == d.FrameRecord.ReturnAddress {
			failf("the two pointers of a FrameRecord need places of their own")
		}
	})
}

// boundInst returns the instruction that a record lets IR ask for, and where it may.
func (b *builder) boundInst(r *tdlang.Record) (*Inst, target.Condition) {
	inst := b.insts[ref(r, "Inst")]
	if inst.Is(target.ReadsFlags|target.Branches|target.Leaves|target.Calls) || inst.Guard != nil {
		failAt(r, "Inst", "only a pattern can select %s, as it reads the flags, passes control or has a Guard", inst.Name)
	}
	when := b.condition(r)
	when.Has |= inst.When.Has
	when.Lacks |= inst.When.Lacks
	return inst, when
}

func (b *builder) readInstIntrinsic(r *tdlang.Record) {
	inst, when := b.boundInst(r)
	row := target.InstIntrinsic{Name: text(r, "Name"), Inst: inst.Opcode, When: when}
	for _, result := range inst.Results {
		row.Results = append(row.Results, result.Type.Type)
	}
	var inputs []string
	for _, input := range inst.Inputs {
		inputs = append(inputs, input.Name)
	}
	order := texts(r, "Arguments")
	if len(order) == 0 {
		order = inputs
	}
	if !slices.Equal(slices.Sorted(slices.Values(order)), slices.Sorted(slices.Values(inputs))) {
		failAt(r, "Arguments", "Arguments must name each input of %s once: %q", inst.Name, inputs)
	}
	for _, name := range order {
		row.Arguments = append(row.Arguments, inst.argument(slices.Index(inputs, name)))
	}
	for _, n := range numbers(r, "Constants") {
		row.Arguments = append(row.Arguments, target.IntrinsicArgument{Input: uint8(len(inputs)), Least: n, Greatest: n})
	}
	b.Tables.InstIntrinsics = append(b.Tables.InstIntrinsics, row)
}

// argument says what a call must pass for an input.
func (inst *Inst) argument(i int) target.IntrinsicArgument {
	input := inst.Inputs[i]
	a := target.IntrinsicArgument{Input: uint8(i)}
	switch imm := input.Immediate; {
	case input.Class != nil || input.Mode != nil:
		a.Type = input.Type.Type
	case imm == nil || !imm.Ranged || imm.Min < math.MinInt16 || imm.Max > math.MaxInt16:
		failf("no argument can stand for %s of %s: it needs a register, an address or a range within 16 bits", input.brief(), inst.Name)
	case stated(imm.Record, "Accepts") != nil && !imm.Record.IsA("TableImmediate"):
		failf("no argument can stand for %s of %s: list its values in a TableImmediate", input.brief(), inst.Name)
	default:
		a.Least = imm.Min
		a.Greatest = imm.Max
	}
	return a
}

func (b *builder) readNonTemporal(r *tdlang.Record) {
	inst, when := b.boundInst(r)
	row := target.NonTemporal{Inst: inst.Opcode, When: when, Parts: len(inst.Statements), Align: inst.Align}
	if !inst.loadsResultsInOrder() && !inst.storesInputsInOrder() {
		failAt(r, "Inst", "%s must only load or only store like registers, one after another from an address", inst.Name)
	}
	if row.Parts > 2 {
		failAt(r, "Inst", "%s moves more than two registers", inst.Name)
	}
	row.Type = inst.Variables()[0].Type.Type
	b.Tables.NonTemporals = append(b.Tables.NonTemporals, row)
}

func (inst *Inst) loadsResultsInOrder() bool {
	if len(inst.Results) == 0 || len(inst.Results) != len(inst.Statements) || len(inst.Inputs) != 1 {
		return false
	}
	t, address := inst.Results[0].Type.Type, inst.Inputs[0]
	for i, st := range inst.Statements {
		if load := st.Value; !load.Is("load") || load.Type.Type != t || !load.Address().isOffsetFrom(address, i*t.Bytes()) {
			return false
		}
	}
	return address.Mode != nil
}

func (inst *Inst) storesInputsInOrder() bool {
	if len(inst.Statements) == 0 || len(inst.Results) > 0 || len(inst.Inputs) != len(inst.Statements)+1 {
		return false
	}
	// The first statement names its register and then the address.
	first, address := inst.Inputs[0], inst.Inputs[1]
	registers := slices.Delete(slices.Clone(inst.Inputs), 1, 2)
	for i, st := range inst.Statements {
		store, register := st.Value, registers[i]
		if !store.Is("store") || store.Args[0] != register || register.Class == nil || register.Type.Type != first.Type.Type {
			return false
		}
		if !store.Address().isOffsetFrom(address, i*first.Type.Type.Bytes()) {
			return false
		}
	}
	return address.Mode != nil
}

func (t *Term) isOffsetFrom(base *Term, bytes int) bool {
	if bytes == 0 {
		return t == base
	}
	return t.Is("add") && t.Args[0] == base && t.Args[1].Kind == Literal && t.Args[1].Value == int64(bytes)
}
