package dag_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/exec/interp"
	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func check[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestFolding(t *testing.T) {
	for instruction, want := range map[string]string{
		"udiv <3 x i8> <i8 9, i8 9, i8 9>, <i8 2, i8 0, i8 3>":                                      "[4 poison 3]",
		"sdiv <3 x i8> <i8 -128, i8 8, i8 1>, <i8 -1, i8 -1, i8 1>":                                 "[poison -8 1]",
		"shl <3 x i8> splat (i8 1), <i8 1, i8 8, i8 2>":                                             "[2 poison 4]",
		"add nuw <3 x i8> <i8 -1, i8 undef, i8 1>, splat (i8 1)":                                    "[poison undef 2]",
		"shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> undef, <3 x i32> <i32 1, i32 2, i32 poison>": "[2 undef poison]",
		"insertelement <3 x i8> zeroinitializer, i8 1, i32 3":                                       "[poison poison poison]",
		"bitcast <6 x i4> <i4 1, i4 poison, i4 poison, i4 poison, i4 2, i4 1> to <3 x i8>":          "[1 poison 18]",
		"bitcast i24 197121 to <3 x i8>":                                                            "[1 2 3]",
		"fptosi <3 x float> <float 1.5, float 200.0, float -2.5> to <3 x i8>":                       "[1 poison -2]",
		"trunc <3 x i128> <i128 18446744073709551617, i128 -1, i128 0> to <3 x i8>":                 "[1 -1 0]",
		"freeze <3 x i8> <i8 poison, i8 undef, i8 1>":                                               "[0 0 1]",
	} {
		g := dagtest.Read(t, "define <3 x i8> @f() {\n%r = "+instruction+"\nret <3 x i8> %r\n}")
		check(t, instruction, want, fmt.Sprint(g.Lanes(g.Arg(g.First(g.Entry), 0))))
	}
}

// Once its parameters are constants, a walk must fold a function to what running it gives.
func TestFoldingAgreesWithRunning(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 1))
	for range 10_000 {
		g := dagtest.Arithmetic(r, true)
		args, before := dagtest.Arguments(r, g), g.String()
		want, err := new(interp.Interpreter).Run(g, args...)
		g.Walk(func(v dag.Value) {
			if g.Code(v) == op.Param {
				g.Replace(v, g.ConstLanes(g.Type(v), args[g.Nodes[v].Aux]))
			}
		})
		dagtest.Verify(t, g)
		if g.First(g.Entry) != g.Last(g.Entry) {
			t.Fatalf("not all was folded:\n%s", g)
		}
		for i, v := range g.Args(g.Last(g.Entry)) {
			if err == nil && fmt.Sprint(want[i]) != fmt.Sprint(g.Lanes(v)) {
				t.Fatalf("result %d for %v is %v, want %v, in\n%s", i, args, g.Lanes(v), want[i], before)
			}
		}
	}
}

func TestSharing(t *testing.T) {
	g, p := dagtest.Empty(prim.I32, prim.I64)
	one := g.Int(prim.I32, 1)
	access := dag.NewAccess(prim.I32, 4)
	sum := g.Make(op.Add, prim.I32, prim.NSW|prim.NUW, 0, p[0], one)
	g.Make(op.Ret, prim.Void, 0, 0, sum, g.Make(op.Add, prim.I32, prim.NUW, 0, one, p[0]),
		g.Op(op.Slt, prim.I1, one, p[0]), g.Load(access, p[1]), g.Load(access, p[1]), g.Offset(g.NewSlot(module.Slot{Size: 8}), 4))
	g.Before(sum)
	g.Store(access, g.Op(op.Add, prim.I32, p[0], one), p[1])
	dagtest.Verify(t, g)
	check(t, "graph", `b1:
  v1 = add i32 p0, 1
  store v1, p1 [i32 align 4]
  v2 = add nuw i32 p0, 1
  v3 = sgt i1 p0, 1
  v4 = load i32 p1 [i32 align 4]
  v5 = load i32 p1 [i32 align 4]
  ret v2, v2, v3, v4, v5, slot0+4
`, dagtest.Listing(g))
}

func TestPartOfAnAccess(t *testing.T) {
	a := dag.NewAccess(prim.I128, 16).WithSpace(3) | dag.Volatile
	for offset, align := range map[int64]int{0: 16, 4: 4, 6: 2, 32: 16, -8: 8, -3: 1} {
		check(t, "part", fmt.Sprintf("i8 align %d space 3 volatile", align), a.Part(prim.I8, offset).String())
	}
}

func TestBytesOf(t *testing.T) {
	g, _ := dagtest.Empty()
	long := g.Int(prim.Vector(prim.I32, 1024), 0x01020304)
	check(t, "a long vector", bytes.Repeat([]byte{4, 3, 2, 1}, 1024), g.BytesOf(long))
	g.Module.BigEndian = true
	check(t, "big-endian", []byte{1, 2, 0, 0},
		g.BytesOf(g.ConstLanes(prim.Vector(prim.I16, 2), []prim.Scalar{prim.Number(prim.I16, 258), prim.Undefined(prim.I16, prim.Poison)})))
}
