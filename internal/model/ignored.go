package model

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// The classes that only one of the two pipelines reads.
var (
	onlyWithWaves = []string{"Wait", "Counter", "Constants", "AddressSpace", "RemoteMemory",
		"Kernels", "Input", "HiddenArgument", "AttributeSetting", "KernelExtent", "OpaqueArgument", "WaveIntrinsic", "FileVariant"}
	onlyWithoutWaves = []string{"RegisterTuple", "Moves", "Cleanup", "Addresses", "LibCall", "Shuffle", "ZeroTest", "DirectFromFlags", "ImmediateFormat", "Fusion", "Predication", "DelaySlots", "NoOperation",
		"InstIntrinsic", "NonTemporal", "FrameRecord", "AsmConstraint",
		"LandingMarks", "ReturnSigning", "WithoutFloats", "AssemblyIntrinsic"}
)

// refuseIgnored reports the records and fields that no pass would read. Their author relies on them.
func (b *builder) refuseIgnored() {
	classes, machine := onlyWithWaves, "without a Wave"
	if b.hasWaves() {
		classes, machine = onlyWithoutWaves, "with a Wave"
	}
	for _, class := range classes {
		b.each(class, func(r *tdlang.Record) {
			if !b.inPrelude[r] {
				failf("a target %s would ignore this %s", machine, class)
			}
		})
	}
	b.each("Frame", b.refuseIgnoredInFrame)
	b.each("Inst", func(r *tdlang.Record) {
		inst := b.insts[r]
		if inst.Align > 1 && !inst.Is(target.Loads|target.Stores) {
			failAt(r, "Align", "Align would be ignored, as %s does not access memory", inst.Name)
		}
		if b.hasWaves() && (inst.Far != "" || len(inst.Shorter) > 0) {
			failf("a target with a Wave would ignore Far and Shorter")
		}
	})
	b.each("Actions", func(r *tdlang.Record) {
		matters := func(t prim.Type) bool { return t == prim.Void || t.Kind() == prim.FlagsKind || b.isEverLegal(t) }
		if types := typeList(r, "Types"); len(types) > 0 && !slices.ContainsFunc(types, matters) {
			failAt(r, "Types", "this would be ignored: actions are for legal types, and no LegalTypes lists %s", types[0])
		}
	})
	var intrinsics []string
	for _, class := range []string{"Intrinsic", "CarryIntrinsic"} {
		b.each(class, func(r *tdlang.Record) {
			name := text(r, "Name")
			if slices.Contains(intrinsics, name) {
				failf("there is already an Intrinsic called %q", name)
			}
			intrinsics = append(intrinsics, name)
		})
	}
}

func (b *builder) refuseIgnoredInFrame(r *tdlang.Record) {
	frame := &b.Tables.Frame
	if optional(r, "Scratch") != nil && frame.AddFar == 0 {
		failAt(r, "Scratch", "Scratch would be ignored, as there is no AddFar")
	}
	if b.hasWaves() && (optional(r, "Add") != nil || frame.Address != 0 || frame.AddFar != 0 || frame.Push != 0 || frame.RedZone != 0 || frame.FramePointerBias != 0) {
		failf("a target with a Wave would ignore Add, Address, AddFar, Push, Pop, RedZone and FramePointerBias")
	}
}
