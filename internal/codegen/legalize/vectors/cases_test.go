package vectors_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/codegen/legalize/vectors"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

func ofBuffers(body string) string {
	return "define void @f(ptr %in, ptr %out) {\nentry:\n" + body + "\nret void\n}\n"
}

// What is stored is defined, although poison or undef is near.
var nearPoison = map[string]string{
	"an undef index does not take the operand's poison": `
		%a = load <8 x i16>, ptr %in
		%p = insertelement <8 x i16> %a, i16 poison, i32 0
		%s = shufflevector <8 x i16> %p, <8 x i16> poison, <8 x i32> <i32 undef, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
		%r = and <8 x i16> %s, <i16 0, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1>
		store <8 x i16> %r, ptr %out`,
	"nor does an undef index into a mask": `
		%a = load <3 x i32>, ptr %in
		%c = icmp slt <3 x i32> %a, <i32 poison, i32 0, i32 0>
		%s = shufflevector <3 x i1> %c, <3 x i1> undef, <3 x i32> <i32 undef, i32 1, i32 3>
		%r = select <3 x i1> %s, <3 x i32> %a, <3 x i32> %a
		store <3 x i32> %r, ptr %out`,
	"the lane that is not chosen may be poison": `
		%a = load <4 x i32>, ptr %in
		%c = icmp ult <4 x i32> %a, <i32 -1, i32 0, i32 -1, i32 0>
		%p = add <4 x i32> %a, <i32 1, i32 poison, i32 2, i32 poison>
		%r = select <4 x i1> %c, <4 x i32> %p, <4 x i32> %a
		store <4 x i32> %r, ptr %out`,
	"a poison byte does not spoil the word that it is in": `
		%a = load <4 x i8>, ptr %in
		%m = mul <4 x i8> %a, <i8 3, i8 poison, i8 5, i8 poison>
		%h = lshr <4 x i8> %m, splat (i8 1)
		%s = shufflevector <4 x i8> %h, <4 x i8> poison, <4 x i32> <i32 2, i32 3, i32 0, i32 1>
		%z = zext <4 x i8> %s to <4 x i32>
		%r = shufflevector <4 x i32> %z, <4 x i32> poison, <2 x i32> <i32 0, i32 2>
		store <2 x i32> %r, ptr %out`,
	"a frozen mask is still a mask": `
		%a = load <4 x i32>, ptr %in
		%c = icmp slt <4 x i32> %a, <i32 poison, i32 0, i32 poison, i32 0>
		%f = freeze <4 x i1> %c
		%s = sext <4 x i1> %f to <4 x i32>
		%z = zext <4 x i1> %f to <4 x i32>
		%r = add <4 x i32> %s, %z
		store <4 x i32> %r, ptr %out`,
	"padding does not divide by zero": `
		%a = load <3 x i32>, ptr %in
		%d = or <3 x i32> %a, splat (i32 1)
		%r = urem <3 x i32> splat (i32 -1), %d
		store <3 x i32> %r, ptr %out`,
	"an index out of range stays inside the slot": `
		%a = load <5 x i16>, ptr %in
		%i = load i32, ptr %in
		%far = or i32 %i, 1024
		%p = insertelement <5 x i16> %a, i16 1, i32 %far
		%e = extractelement <5 x i16> %p, i32 %far
		%f = freeze i16 %e
		%r = and i16 %f, 0
		store i16 %r, ptr %out`,
	"phis that swap": `
		%a = load <12 x i32>, ptr %in
		%m = trunc <12 x i32> %a to <12 x i1>
		br label %loop
	loop:
		%x = phi <12 x i32> [%a, %entry], [%y, %loop]
		%y = phi <12 x i32> [splat (i32 7), %entry], [%x, %loop]
		%p = phi <12 x i1> [%m, %entry], [%q, %loop]
		%q = phi <12 x i1> [zeroinitializer, %entry], [%p, %loop]
		%again = phi i1 [true, %entry], [false, %loop]
		br i1 %again, label %loop, label %done
	done:
		%r = select <12 x i1> %q, <12 x i32> %x, <12 x i32> %y
		store <12 x i32> %r, ptr %out`,
	"the longest vectors": `
		%a = load <1024 x i64>, ptr %in, align 64
		%t = trunc <1024 x i64> %a to <1024 x i8>
		%c = icmp sgt <1024 x i8> %t, zeroinitializer
		%i = bitcast <1024 x i1> %c to i1024
		%j = add i1024 %i, 1
		%d = bitcast i1024 %j to <1024 x i1>
		%s = sext <1024 x i8> %t to <1024 x i64>
		%r = select <1024 x i1> %d, <1024 x i64> %s, <1024 x i64> %a
		store <1024 x i64> %r, ptr %out, align 64`,
}

func TestCasesKeepTheirMeaning(t *testing.T) {
	for name, body := range nearPoison {
		t.Run(name, func(t *testing.T) {
			for _, s := range subjects(t) {
				keepsMeaning(t, new(vectors.Legalizer), s, ofBuffers(body))
			}
		})
	}
}

func TestEveryByteIsDividedByEveryConstant(t *testing.T) {
	bytes := prim.Vector(prim.I8, 256)
	all := constant(bytes, func(i int) string { return number(bytes, int64(i)) })
	var l vectors.Legalizer
	s := processor(t, "x86-64-v3")
	for d := int64(1); d < 255; d++ { // -1 would overflow
		keepsMeaning(t, &l, s, ofBuffers(fmt.Sprintf(`
			store %v, ptr %%out, align 64
			%%n = load volatile <256 x i8>, ptr %%out, align 64
			%%u = udiv <256 x i8> %%n, %s
			%%s = sdiv <256 x i8> %%n, %[2]s
			%%r = shufflevector <256 x i8> %%u, <256 x i8> %%s, %v
			store <512 x i8> %%r, ptr %%out, align 64`,
			all, uniform(bytes, d).name, constant(prim.Vector(prim.I32, 512), func(i int) string { return fmt.Sprint(i) }))))
	}
}

func TestRulesThatGoRoundAreRefused(t *testing.T) {
	s := madeUp("circular", false, []prim.Type{prim.Vector(prim.I32, 4)}, op.Load, op.Store)
	g := read(t, s, ofBuffers("%a = load <4 x i32>, ptr %in\n%r = sub <4 x i32> %a, %a\nstore <4 x i32> %r, ptr %out"))
	s.rules.Expand = func(_ *rewrite.Rewriter, v dag.Value) dag.Value {
		return g.Op(op.Add+op.Sub-g.Code(v), g.Type(v), g.Args(v)...)
	}
	s.machine.Rules = []target.Rule{{Name: "flip", Place: "a.td:1"}}
	err := legalize(new(vectors.Legalizer), s, g)
	if err == nil || !strings.Contains(err.Error(), "of v4i32 on this processor, for which the rules flip (a.td:1) undo each other,") {
		t.Errorf("got %v", err)
	}
}

var mnemonic = regexp.MustCompile(`(?m)^\t([a-z]\w*)`)

func TestInstructions(t *testing.T) {
	shuffle := func(t, mask string) string {
		return fmt.Sprintf("%s @f(%[1]s %%a, %[1]s %%b) {\n%%r = shufflevector %[1]s %%a, %[1]s %%b, %s <i32 %s>\nret %[1]s %%r",
			t, t[:strings.Index(t, "x")]+"x i32>", strings.ReplaceAll(mask, " ", ", i32 "))
	}
	masked := `void @f(<8 x float> %a, ptr %p) {
		%m = fcmp ogt <8 x float> %a, zeroinitializer
		call void @llvm.masked.store.v8f32.p0(<8 x float> %a, ptr %p, <8 x i1> %m)
		ret void`
	for _, c := range []struct{ cpu, function, want string }{
		{"x86-64", shuffle("<4 x i32>", "3 2 1 0"), "pshufd"},
		{"x86-64", shuffle("<4 x float>", "0 2 5 7"), "shufps"},
		{"x86-64", shuffle("<16 x i8>", "0 1 16 17 2 3 18 19 4 5 20 21 6 7 22 23"), "punpcklwd"},
		{"x86-64", shuffle("<8 x i16>", "5 5 5 5 5 5 5 5"), "pshufhw punpckhwd"},
		{"core2", shuffle("<8 x i16>", "11 12 13 14 15 0 1 2"), "palignr"},
		{"core2", shuffle("<8 x i16>", "5 0 7 2 2 6 1 3"), "pshufb"},
		{"x86-64-v2", shuffle("<8 x i16>", "0 9 2 3 12 13 6 15"), "pblendw"},
		{"x86-64-v3", shuffle("<8 x i32>", "7 0 3 4 1 6 2 5"), "vmovups vpermd"},
		{"x86-64-v3", shuffle("<4 x double>", "2 3 4 5"), "vperm2f128"},
		{"x86-64-v4", shuffle("<8 x i64>", "7 9 3 14 1 6 12 5"), "vmovups vpermt2q"},
		{"x86-64", "<2 x float> @f(ptr %p) {\n%r = load <2 x float>, ptr %p\nret <2 x float> %r", "movq"},
		{"x86-64-v2", "<4 x i32> @f(ptr %p) {\n%a = load <4 x i8>, ptr %p\n%r = sext <4 x i8> %a to <4 x i32>\nret <4 x i32> %r", "pmovsxbd"},
		{"x86-64", "i16 @f(<16 x i8> %a) {\n%m = icmp slt <16 x i8> %a, zeroinitializer\n%r = bitcast <16 x i1> %m to i16\nret i16 %r", "pmovmskb"},
		{"x86-64-v3", masked, "vxorps vcmpps vmaskmovps vzeroupper"},
		{"x86-64-v4", masked, "vxorps vcmpps vmovups vzeroupper"},
	} {
		source := "define " + c.function + "\n}\ndeclare void @llvm.masked.store.v8f32.p0(<8 x float>, ptr, <8 x i1>)\n"
		assembly, err := driver.Compile("f.ll", []byte(source), driver.Options{CPU: c.cpu, Verify: true}, x86.Backend)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, match := range mnemonic.FindAllSubmatch(assembly, -1) {
			got = append(got, string(match[1]))
		}
		if diff := cmp.Diff(c.want+" retq", strings.Join(got, " ")); diff != "" {
			t.Errorf("%s: %s\n%s", c.cpu, c.function, diff)
		}
	}
}

// The vector starts as a scalar's register, but both uses must see the same other lanes.
func TestFrozenVectorIsSpilledWhole(t *testing.T) {
	assembly, err := driver.Compile("f.ll", []byte(`
		declare void @use(<4 x float>)
		define <4 x float> @f(float %x) {
			%v = insertelement <4 x float> poison, float %x, i32 0
			%f = freeze <4 x float> %v
			call void @use(<4 x float> %f)
			ret <4 x float> %f
		}`), driver.Options{Unoptimized: true, Verify: true}, x86.Backend)
	if text := string(assembly); err != nil || strings.Contains(text, "movss") || strings.Count(text, "movups") != 2 {
		t.Errorf("want one spill and one reload of 16 bytes: %v\n%s", err, text)
	}
}

func BenchmarkChain(b *testing.B) {
	for _, length := range []int{10_000, 100_000} {
		var body strings.Builder
		body.WriteString("%v0 = load <8 x i32>, ptr %in\n")
		for i := range length {
			fmt.Fprintf(&body, "%%m%d = icmp ult <8 x i32> %%v%[1]d, %%v0\n%%s%[1]d = sext <8 x i1> %%m%[1]d to <8 x i32>\n%%v%d = add <8 x i32> %%v%[1]d, %%s%[1]d\n", i, i+1)
		}
		source := ofBuffers(body.String() + fmt.Sprintf("store <8 x i32> %%v%d, ptr %%out", length))
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			var l vectors.Legalizer
			s := processor(b, "x86-64")
			for b.Loop() {
				b.StopTimer()
				g := read(b, s, source)
				b.StartTimer()
				l.Run(&rewrite.Context{Graph: g, Machine: s.machine, Matchers: s.rules})
			}
		})
	}
}
