package llvmir

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func checkEqual[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestAncientSpelling(t *testing.T) {
	checkEqual(t, "module", reprint(t, readFile(t, "testdata/modern.ll")), reprint(t, readFile(t, "testdata/ancient.ll")))
}

func TestLayoutOfTextChangesNothing(t *testing.T) {
	src := readFile(t, "testdata/program.ll")
	want := reprint(t, src)
	for name, variant := range map[string]string{
		"byte order mark":  byteOrderMark + src,
		"CRLF":             strings.ReplaceAll(src, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(src, "\n", "\r"),
		"no final newline": strings.TrimSpace(src),
		"a final comment":  src + "; \"",
		"tabs":             strings.NewReplacer("  ", "\t", ", !", " ,\t!").Replace(src),
		"comments":         strings.ReplaceAll(src, "\n", " ; {\" blockaddress(@f, /*\n"),
	} {
		checkEqual(t, name, want, reprint(t, variant))
	}
}

func TestTriple(t *testing.T) {
	for src, want := range map[string]string{
		byteOrderMark + `target datalayout = "e" target triple = "a-b"`:        "a-b",
		`define void @f() { ret void } @g = global {} {} target triple = "c"`:  "c",
		`@s = constant [13 x i8] c"target triple" ; target triple = "comment"`: "",
		`target triple = "`: "",
	} {
		checkEqual(t, src, want, Triple([]byte(src)))
	}
}

func TestHowSymbolsAreReached(t *testing.T) {
	const src = `
@defined = global i8 0
@declared = external global i8
@promised = dso_local global i8 0
@hidden = external hidden global i8
@absent = extern_weak hidden global i8
@own = internal thread_local global i8 0
@foreign = external thread_local global i8
@fast = external thread_local(localexec) global i8
`
	type reach struct {
		Local   string
		Threads []module.ThreadModel
	}
	dynamic := []module.ThreadModel{module.GeneralDynamic, module.GeneralDynamic, module.LocalExec}
	linked := []module.ThreadModel{module.LocalExec, module.InitialExec, module.LocalExec}
	for _, c := range []struct {
		flags  string
		static bool
		want   reach
	}{
		{"", false, reach{"promised hidden own ", dynamic}},
		{`!llvm.module.flags = !{!0} !0 = !{i32 8, !"PIC Level", i32 2}`, false, reach{"hidden own ", dynamic}},
		{`!llvm.module.flags = !{!0, !1} !0 = !{i32 8, !"PIC Level", i32 2} !1 = !{i32 7, !"PIE Level", i32 2}`, false, reach{"defined promised hidden own ", linked}},
		{"", true, reach{"defined promised hidden own ", linked}},
	} {
		var got reach
		for _, s := range mustRead(t, src+c.flags, Options{Pointer: prim.I64, Static: c.static}, nil).Module.Symbols {
			if s.Local {
				got.Local += s.Name + " "
			}
			if s.Thread != module.NotThreadLocal {
				got.Threads = append(got.Threads, s.Thread)
			}
		}
		checkEqual(t, fmt.Sprint(c.flags, c.static), c.want, got)
	}
}

func TestDataOnANarrowBigEndianMachine(t *testing.T) {
	const src = `
target datalayout = "E-p:32:32"
@a = global { i8, i64, ptr, [40 x i8], i24, <4 x i4>, i72 } { i8 1, i64 258, ptr getelementptr (i16, ptr @a, i32 -1),
	[40 x i8] undef, i24 -2, <4 x i4> <i4 1, i4 2, i4 3, i4 4>, i72 18446744073709551621 }
@b = global [2 x float] [float 0.0, float poison]`
	got := mustRead(t, src, Options{Pointer: prim.I32, BigEndian: true}, nil).Module.Variables
	checkEqual(t, "variables", []module.Variable{
		{Symbol: 1, Placement: module.Placement{Align: 16}, Size: 76, Data: []module.Datum{
			{Bytes: []byte{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2}},
			{Size: 4, Symbol: 1, Addend: -2},
			{Size: 40},
			{Bytes: []byte{0xFF, 0xFF, 0xFE, 0, 0x12, 0x34, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0}},
		}},
		{Symbol: 2, Placement: module.Placement{Align: 4}, Size: 8},
	}, got)
}

func TestLayoutForAnotherMachineIsIgnored(t *testing.T) {
	u := mustRead(t, `target datalayout = "e-p:32:32" @a = global { i8, i64, ptr } zeroinitializer`, wide, nil)
	checkEqual(t, "size", 24, u.Module.Variables[0].Size)
}

func TestCallsInheritAttributes(t *testing.T) {
	const src = `
declare signext i8 @g(i16 zeroext, ptr byval({ i8, i32 }), ...) #1
define void @f() {
  notail call coldcc i8 (i16, ptr, ...) @g(i16 1, ptr null, { float, ptr addrspace(3) } undef) noreturn
  unreachable
}
attributes #1 = { returns_twice unheard_of(1) }`
	var got []dag.Call
	mustRead(t, src, Options{Pointer: prim.I64, Layout: "e-p3:32:32"}, func(_ *Unit, g *dag.Graph) { got = g.Calls })
	checkEqual(t, "calls", []dag.Call{{NoTail: true, ReturnsTwice: true, NoReturn: true, Signature: module.Signature{
		Convention: "coldcc", Variadic: true, Fixed: 2,
		Params: []module.Param{
			{Type: prim.I16, Extension: op.ZeroBits},
			{Type: prim.I64, IsPointer: true, ByValue: true, Size: 8, Align: 4},
			{Type: prim.F32, IsMember: true},
			{Type: prim.I32, IsPointer: true, Space: 3, IsMember: true, Offset: 4},
		},
		Results: []module.Param{{Type: prim.I8, Extension: op.SignBits}},
	}}}, got)
}

func TestOnlyAnInvokeNeedsThePersonality(t *testing.T) {
	const pad = "pad: %e = landingpad { ptr, i32 } catch ptr null resume { ptr, i32 } %e"
	for body, want := range map[string]bool{
		"invoke void @g() to label %done unwind label %pad done: ret void " + pad:     true,
		"%x=invoke\ti8 @g() to label %done unwind label %pad done: ret void " + pad:   true,
		"br label %invoke.cont invoke.cont: call void @\"invoke \"() ret void " + pad: false,
	} {
		src := `declare void @g() declare void @"invoke "() define void @f() personality ptr @g { ` + body + " }"
		u := mustRead(t, src, Options{Pointer: prim.I64, Exceptions: true}, nil)
		checkEqual(t, body, want, u.Module.Functions[0].Personality != 0)
	}
}

func TestPrintedFunction(t *testing.T) {
	const src = `
define i32 @f(ptr %table, i32 %i, <2 x i8> %v) {
entry:
  %place = getelementptr { i64, [3 x ptr] }, ptr %table, i64 1, i32 1, i32 %i
  %p = load ptr, ptr %place
  %unused = add i32 %i, 1
  %six = mul i32 2, 3
  %s = shufflevector <2 x i8> %v, <2 x i8> poison, <3 x i32> <i32 undef, i32 poison, i32 0>
  store <3 x i8> %s, ptr %p
  switch i32 %i, label %b [ i32 1, label %a  i32 2, label %b  i32 3, label %a ], !prof !0
a:
  %r = phi i32 [ %six, %entry ], [ %six, %entry ]
  ret i32 %r
b:
  unreachable
}
!0 = !{!"branch_weights", i32 1, i32 20, i32 300, i32 4000}`
	const want = `define i32 @f(ptr %table, i32 %i, <2 x i8> %v) {
entry:
  %.1 = sext i32 %i to i64
  %.2 = shl i64 %.1, 3
  %.3 = getelementptr i8, ptr %table, i64 %.2
  %place = getelementptr i8, ptr %.3, i64 40
  %p = load ptr, ptr %place, align 8
  %s = shufflevector <2 x i8> %v, <2 x i8> undef, <3 x i32> <i32 2, i32 poison, i32 0>
  store <3 x i8> %s, ptr %p, align 4
  switch i32 %i, label %b [
    i32 1, label %a
    i32 2, label %b
    i32 3, label %a
  ], !prof !{!"branch_weights", i32 1, i32 20, i32 300, i32 4000}
b:
  unreachable
a:
  %r = phi i32 [ 6, %entry ], [ 6, %entry ]
  ret i32 %r
}`
	checkEqual(t, "IR", want, strings.TrimSpace(reprint(t, src)))
}

func TestReadersShareAUnit(t *testing.T) {
	src := readFile(t, "testdata/program.ll")
	var want []string
	mustRead(t, src, wide, func(_ *Unit, g *dag.Graph) { want = append(want, g.String()) })
	u, err := Read([]byte(src), wide)
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			var r BodyReader
			var graphs []*dag.Graph
			for _, f := range u.Module.Functions {
				graphs = append(graphs, dag.New(op.Table(nil)))
				if err := r.Read(u, graphs[f.Index], f); err != nil {
					t.Error(err)
				}
			}
			for i, g := range graphs {
				checkEqual(t, "graph", want[i], g.String())
			}
		})
	}
	group.Wait()
}

// repeat writes the pattern count times, with # for the index and $ for the next.
func repeat(count int, pattern string) string {
	var text strings.Builder
	format := strings.NewReplacer("%", "%%", "#", "%[1]d", "$", "%[2]d").Replace(pattern) + "\n"
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

// largeModule returns a module that is large in one way.
func largeModule(shape string, n int) string {
	function := func(body string) string {
		return "declare void @g(i32)\ndefine void @f(i32 %v0, ptr %p, i1 %c) {\nentry:\n" + strings.ReplaceAll(body, "N", fmt.Sprint(n)) + "\nret void }"
	}
	switch shape {
	case "instructions":
		return function(repeat(n, "%v$ = add nsw i32 %v#, $\ncall void @g(i32 %v$)\nstore i32 %v$, ptr %p, align 4, !tbaa !0"))
	case "blocks":
		return function("br label %b0\n" + repeat(n, "b#: %v$ = add i32 %v#, 1 br i1 %c, label %b$, label %b0") + "bN: store i32 %vN, ptr %p")
	case "cases":
		return function("switch i32 %v0, label %end [" + repeat(n, "i32 #, label %b#") + "]\n" + repeat(n, "b#: br label %end") +
			"end: %r = phi i32 " + repeat(n, "[$, %b#],") + "[0, %entry] store i32 %r, ptr %p")
	case "phis":
		return function("br label %loop\nloop:" + repeat(n, "%p# = phi i32 [#, %entry], [%p$, %loop]") +
			"%pN = load volatile i32, ptr %p store i32 %p0, ptr %p br label %loop")
	case "functions":
		return repeat(n, "define void @f$() { call void @f#() ret void }") + "declare void @f0()"
	}
	return fmt.Sprintf("@a = global [%d x {i32, ptr}] [%s {i32, ptr} zeroinitializer]", n+1, repeat(n, "{i32, ptr} {i32 $, ptr @a},"))
}

var shapes = []string{"instructions", "blocks", "cases", "phis", "functions", "initializer"}

func BenchmarkLarge(b *testing.B) {
	for _, shape := range shapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) { benchmark(b, []byte(largeModule(shape, n))) })
		}
	}
}

func TestBodiesAllocateAlmostNothing(t *testing.T) {
	for _, shape := range shapes[:4] {
		u := mustRead(t, largeModule(shape, 5000), wide, nil)
		var r BodyReader
		g := dag.New(op.Table(nil))
		allocations := testing.AllocsPerRun(2, func() {
			if err := r.Read(u, g, u.Module.Functions[0]); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 50 {
			t.Errorf("%s: %v allocations", shape, allocations)
		}
	}
}
