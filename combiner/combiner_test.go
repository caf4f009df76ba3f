package combiner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/exec/interp"
	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

func TestRulesThatUndoEachOtherAreStoppedAndNamed(t *testing.T) {
	b := smallBench(t, 0)
	first := target.RuleID(len(b.Machine.Rules))
	b.Machine.Rules = slices.Concat(b.Machine.Rules, []target.Rule{{Name: "there", Place: "T.td:1"}, {Name: "back", Place: "T.td:2"}})
	b.Machine.Roots = []target.Root{{Op: op.Ult, Before: true}, {Op: op.Ugt, Before: true}}
	b.Observer = nil
	b.Matchers.Combine = func(_ *rewrite.Rewriter, v dag.Value) dag.Value {
		g := b.Graph
		if i := slices.Index([]op.Code{op.Ult, op.Ugt}, g.Code(v)); i >= 0 && b.Fire(first+target.RuleID(i), v) {
			return g.Op(g.Info(v).Swapped, prim.I1, g.Arg(v, 1), g.Arg(v, 0))
		}
		return 0
	}
	b.read(t, "define i1 @f(i32 %x, i32 %y) {\n%r = icmp ult i32 %x, %y\nret i1 %r\n}")
	b.combiner.Run(&b.Context)
	dagtest.Verify(t, b.Graph)
	want := []string{"combining stopped early, because these rules undo each other: there (T.td:1), back (T.td:2)"}
	if diff := cmp.Diff(want, b.combiner.Warnings); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	results, err := new(interp.Interpreter).Run(b.Graph, interp.Lanes{prim.Number(prim.I32, 1)}, interp.Lanes{prim.Number(prim.I32, 2)})
	if err != nil || !results[0][0].True() {
		t.Errorf("1 < 2 gives %v, %v", results, err)
	}
	b.read(t, "define void @f() {\nret void\n}")
	b.combine(t)
}

func TestNothingChangesWithoutLeave(t *testing.T) {
	b := x86Bench(t, "x86-64-v3")
	b.veto = func(*target.Rule) bool { return true }
	// An attempt may cost an equal node its flags, which is harmless.
	listing := func() string { return strings.NewReplacer(" nsw", "", " nuw", "").Replace(dagtest.Listing(b.Graph)) }
	for seed := range 200 {
		b.read(t, randomModule(seed, 1))
		b.Graph.Walk(func(dag.Value) {})
		before := listing()
		b.combine(t)
		if diff := cmp.Diff(before, listing()); diff != "" {
			t.Fatalf("seed %d (-before +after):\n%s", seed, diff)
		}
	}
}

func TestDescriptionsTuneAndDisable(t *testing.T) {
	const src = `define void @f(ptr %p) {
		%p2 = getelementptr i16, ptr %p, i64 1
		%p4 = getelementptr i16, ptr %p, i64 2
		%p6 = getelementptr i16, ptr %p, i64 3
		store i16 1, ptr %p, align 8
		store i16 2, ptr %p2
		store i16 3, ptr %p4, align 4
		store i16 4, ptr %p6
		ret void
	}`
	for line, want := range map[string]int{
		"": 1,
		`def : Tune<merge_stores, "MaxBytes", 4>;`: 2,
		`def : Tune<merge_stores, "Window", 0>;`:   4,
		"def : Disable<[], [merge_stores]>;":       4,
	} {
		b := smallBench(t, 0, "def R0", line+"\n def R0")
		b.read(t, src)
		b.combine(t)
		if got := strings.Count(b.Graph.String(), "store"); got != want {
			t.Errorf("with %q there are %d stores, want %d", line, got, want)
		}
	}
}

// largeShapes are functions of n parts, each of which would make a careless pass quadratic.
var largeShapes = []struct {
	name             string
	start, part, end string // a part is formatted with its number and the next
	// left is the most nodes that remain of 1,024 parts.
	left int
}{
	{"byte stores", "", "%%p%[1]d = getelementptr i8, ptr %%p, i64 %[1]d\nstore i8 %[1]d, ptr %%p%[1]d\n", "ret i64 0", 1024/8*2 + 1},
	{"stores that stay", "", "%%p%[1]d = getelementptr i64, ptr %%p, i64 %[1]d\nstore i64 %[2]d, ptr %%p%[1]d\n", "ret i64 0", 1024*2 + 1},
	{"one place", "%v0 = add i64 %x, 1\n", "store i64 %%v%[1]d, ptr %%p\n%%v%[2]d = load i64, ptr %%p\n", "ret i64 %vN", 5},
	{"adds", "%v0 = add i64 %x, 1\n", "%%v%[2]d = add i64 %%v%[1]d, 3\n", "ret i64 %vN", 3},
	{"sums with constants", "%v0 = add i64 %x, 1\n", "%%s%[1]d = add i64 %%v%[1]d, %%x\n%%v%[2]d = add i64 %%s%[1]d, 3\n", "ret i64 %vN", 1024 + 3},
	{"a constant first", "%v0 = add i64 %x, 1\n", "%%v%[2]d = add i64 %%v%[1]d, %%x\n", "ret i64 %vN", 1024 + 3},
	{"inserts", "%v0 = load <8 x i64>, ptr %p\n", "%%i%[1]d = and i32 %[1]d, 7\n%%v%[2]d = insertelement <8 x i64> %%v%[1]d, i64 %%x, i32 %%i%[1]d\n",
		"store <8 x i64> %vN, ptr %p\nret i64 0", 13},
	{"constant branches", "%no = sub i64 %x, %x\n%c = trunc i64 %no to i1\nbr label %b0\nout: ret i64 1\n", "b%[1]d: br i1 %%c, label %%out, label %%b%[2]d\n",
		"bN: ret i64 0", 1024 + 2},
	{"a constant switch", "%no = sub i64 %x, %x\nswitch i64 %no, label %out [\n", "i64 %[2]d, label %%out\n", "]\nout: ret i64 0", 2},
	{"dependent branches", "br label %b0\nb0: %c0 = icmp eq i64 %x, %x\n",
		"br i1 %%c%[1]d, label %%b%[2]d, label %%d%[1]d\nd%[1]d: br label %%b%[2]d\nb%[2]d: %%c%[2]d = phi i1 [true, %%b%[1]d], [false, %%d%[1]d]\n", "%r = zext i1 %cN to i64\nret i64 %r", 1024 + 2},
}

func largeFunction(shape, n int) string {
	s := largeShapes[shape]
	text := []byte("define i64 @f(ptr %p, i64 %x) {\n" + s.start)
	for i := range n {
		text = fmt.Appendf(text, s.part, i, i+1)
	}
	return string(text) + strings.ReplaceAll(s.end, "N", fmt.Sprint(n)) + "\n}"
}

func TestLargeFunctionsAreCombinedThroughout(t *testing.T) {
	b := x86Bench(t, "x86-64")
	for i, shape := range largeShapes {
		b.read(t, largeFunction(i, 1024))
		b.combine(t)
		if got := strings.Count(b.Graph.String(), "\n  "); got > shape.left {
			t.Errorf("%s: %d nodes are left, want at most %d", shape.name, got, shape.left)
		}
	}
}

func BenchmarkLargeFunctions(b *testing.B) {
	bench := x86Bench(b, "x86-64")
	bench.Observer = nil
	for i, shape := range largeShapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				src := largeFunction(i, n)
				for b.Loop() {
					b.StopTimer()
					bench.read(b, src)
					b.StartTimer()
					bench.combiner.Run(&bench.Context)
				}
			})
		}
	}
}

func TestCluesHideNoMatch(t *testing.T) {
	quick, thorough := x86Bench(t, "x86-64-v3"), x86Bench(t, "x86-64-v3")
	thorough.Explains = true
	for seed := range 300 {
		for _, b := range []*bench{quick, thorough} {
			b.read(t, randomModule(seed, 1))
			b.combine(t)
			b.legalize(t)
			b.combine(t)
		}
		if diff := cmp.Diff(dagtest.Listing(thorough.Graph), dagtest.Listing(quick.Graph)); diff != "" {
			t.Fatalf("seed %d (-all nodes +by clues):\n%s", seed, diff)
		}
	}
}

func TestWhatIsUnchangedNeedsNoSecondLook(t *testing.T) {
	sparing, thorough := x86Bench(t, "x86-64-v3"), x86Bench(t, "x86-64-v3")
	left := map[*bench]int{}
	for seed := range 300 {
		for _, b := range []*bench{sparing, thorough} {
			b.read(t, randomModule(seed, 1))
			b.combine(t)
			b.legalize(t)
			if b == thorough {
				for v := range dag.Value(len(b.Graph.Nodes)) {
					b.Graph.Mark(v, dag.Changed)
				}
			}
			b.combine(t)
			left[b] += strings.Count(b.Graph.String(), "\n  ")
		}
	}
	t.Logf("%d nodes are left, against %d", left[sparing], left[thorough])
	if 1000*left[sparing] > 1001*left[thorough] {
		t.Errorf("%d nodes are left, against %d when all are visited", left[sparing], left[thorough])
	}
}
