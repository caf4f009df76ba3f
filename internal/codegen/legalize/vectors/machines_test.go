package vectors_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// A subject is a machine and its rules.
type subject struct {
	name    string
	machine *machine.Machine
	rules   rewrite.Matchers
}

func processor(t testing.TB, name string) subject { return processorOf(t, x86.Backend, name) }

func processorOf(t testing.TB, backend *match.Backend, name string) subject {
	d := backend.Description
	at := slices.IndexFunc(d.CPUs, func(cpu target.CPU) bool { return cpu.Name == name })
	if at < 0 {
		t.Fatalf("there is no CPU %s", name)
	}
	return subject{name, machine.New(d, d.CPUs[at].Features), rewrite.Matchers{Expand: backend.Expand}}
}

// madeUp describes a machine by its vector types, and the operations that all of them have.
func madeUp(name string, bigEndian bool, types []prim.Type, ops ...op.Code) subject {
	d := &target.Description{Pointer: prim.I64, BigEndian: bigEndian, Frame: target.Frame{Align: 16}, Classes: make([]target.Class, 2)}
	for _, t := range append([]prim.Type{prim.I1, prim.I32, prim.I64, prim.F32, prim.F64}, types...) {
		d.Types = append(d.Types, target.LegalType{Type: t, Class: 1})
	}
	infos := op.Table(nil)
	for _, code := range ops {
		for _, first := range types {
			seconds := types
			if infos[code].Key[1] == op.NoType {
				seconds = []prim.Type{prim.Void}
			}
			for _, second := range seconds {
				d.Actions = append(d.Actions, target.Action{Op: code, Types: [2]prim.Type{first, second}, How: target.Legal})
			}
		}
	}
	slices.SortStableFunc(d.Actions, func(a, b target.Action) int { return cmp.Compare(a.Op, b.Op) })
	return subject{name: name, machine: machine.New(d, 0)}
}

func subjects(t testing.TB) []subject {
	vector := prim.Vector
	sixteenBytes := []prim.Type{vector(prim.I8, 16), vector(prim.I16, 8), vector(prim.I32, 4), vector(prim.I64, 2), vector(prim.F32, 4)}
	all := []subject{
		madeUp("no vectors", false, nil),
		madeUp("no vectors, big-endian", true, nil),
		madeUp("tuples", false, []prim.Type{vector(prim.I32, 2), vector(prim.I32, 3), vector(prim.I32, 4), vector(prim.F32, 3), vector(prim.I16, 2)},
			op.Load, op.Store, op.Build, op.Extract),
		madeUp("only memory", false, sixteenBytes, op.Load, op.Store, op.Add, op.Sdiv, op.Urem),
		madeUp("any shuffle, big-endian", true, sixteenBytes, op.Load, op.Store, op.Bitcast, op.Shuffle, op.Insert, op.Extract,
			op.Add, op.Sub, op.And, op.Or, op.Xor, op.Shl, op.Lshr, op.Ashr, op.MaskEq, op.MaskSgt, op.Fadd, op.MaskFolt, op.MaskedLoad, op.MaskedStore),
	}
	for _, name := range []string{"x86-64", "core2", "x86-64-v2", "sandybridge", "x86-64-v3", "x86-64-v4"} {
		all = append(all, processor(t, name))
	}
	return append(all, processorOf(t, aarch64.Backend, "cortex-a53"))
}
