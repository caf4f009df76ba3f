package interp_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/exec/interp"
	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

const globals = `
@table = constant [3 x i16] [i16 7, i16 8, i16 9]
@pointer = global { i8, ptr } { i8 1, ptr getelementptr (i16, ptr @table, i64 2) }
declare i32 @twice(i32)
declare void @llvm.trap()
declare i32 @llvm.fshl.i32(i32, i32, i32)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, i32, <2 x i1>, <2 x i8>)
declare <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i8>)
declare void @llvm.masked.compressstore.v4i8(<4 x i8>, ptr, <4 x i1>)
`

// run gives the body %n = 5, and %p, which points at the bytes 1 to 8.
func run(t *testing.T, result, body string, bigEndian bool) (string, error) {
	t.Helper()
	g := dag.New(op.Table(nil))
	src := fmt.Sprintf("define %s @f(i32 %%n, ptr %%p) {\nentry:\n%s\nret %[1]s %%r\n}%[3]s", result, body, globals)
	dagtest.ReadInto(t, g, src, llvmir.Options{Pointer: prim.I64, BigEndian: bigEndian})
	in := interp.Interpreter{Steps: 1000, Call: func(callee *module.Symbol, _ *dag.Call, args []interp.Lanes) ([]interp.Lanes, error) {
		if callee.Name != "twice" {
			t.Errorf("called %s", callee.Name)
		}
		return []interp.Lanes{{prim.Add.Of(args[0][0], args[0][0])}}, nil
	}}
	p := in.Memory.Allocate(interp.Defined([]byte{1, 2, 3, 4, 5, 6, 7, 8}), 8)
	results, err := in.Run(g, interp.Lanes{prim.Number(prim.I32, 5)}, interp.Lanes{prim.FromBits(prim.I64, p)})
	if err != nil {
		return "", err
	}
	return fmt.Sprint(results[0]), nil
}

func TestResults(t *testing.T) {
	for _, c := range []struct{ name, result, body, want, wantBigEndian string }{
		{"a meaning", "i32", "%r = call i32 @llvm.fshl.i32(i32 %n, i32 -1, i32 34)", "[23]", ""},
		{"a broken promise", "i32", "%r = add nsw i32 %n, 2147483647", "[poison]", ""},
		{"phis change at once", "i32", `br label %loop
			loop: %r = phi i32 [1, %entry], [%b, %loop]
			%b = phi i32 [2, %entry], [%r, %loop]
			%i = phi i32 [%n, %entry], [%j, %loop]
			%j = sub i32 %i, 1
			%more = icmp ne i32 %j, 1
			br i1 %more, label %loop, label %done
			done:`, "[2]", ""},
		{"a switch", "i32", "switch i32 %n, label %b [i32 4, label %b i32 5, label %a]\na: br label %b\nb: %r = phi i32 [1, %a], [0, %entry], [0, %entry]", "[1]", ""},
		{"a call", "i32", "%r = call i32 @twice(i32 %n)", "[10]", ""},
		{"byte order", "<2 x i16>", "%r = load <2 x i16>, ptr %p", "[513 1027]", "[258 772]"},
		{"bits in memory", "<4 x i1>", "%r = load <4 x i1>, ptr %p", "[1 0 0 0]", "[0 0 0 1]"},
		{"fresh memory", "i8", "%s = alloca i8\n%r = load i8, ptr %s", "[undef]", ""},
		{"poison in memory", "<2 x i16>", "store i8 poison, ptr %p\n%r = load <2 x i16>, ptr %p", "[poison 1027]", "[poison 772]"},
		{"initializers", "i16", "%f = getelementptr i8, ptr @pointer, i64 8\n%q = load ptr, ptr %f\n%r = load i16, ptr %q", "[9]", ""},
		{"shuffle indices", "<3 x i8>", "%v = load <2 x i8>, ptr %p\n%r = shufflevector <2 x i8> %v, <2 x i8> %v, <3 x i32> <i32 undef, i32 3, i32 poison>", "[undef 2 poison]", ""},
		{"a masked lane is not touched", "<2 x i8>", "%q = getelementptr i8, ptr %p, i64 7\n" +
			"%r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %q, i32 1, <2 x i1> <i1 1, i1 0>, <2 x i8> <i8 0, i8 -1>)", "[8 -1]", ""},
		{"a gather", "<2 x i8>", "%q = getelementptr i8, ptr %p, <2 x i64> <i64 6, i64 2>\n" +
			"%r = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %q, i32 1, <2 x i1> splat (i1 1), <2 x i8> poison)", "[7 3]", ""},
		{"a compressing store", "<3 x i8>", "call void @llvm.masked.compressstore.v4i8(<4 x i8> <i8 -1, i8 -2, i8 -3, i8 -4>, ptr %p, <4 x i1> <i1 0, i1 1, i1 0, i1 1>)\n" +
			"%r = load <3 x i8>, ptr %p", "[-2 -4 3]", ""},
		{"memmove", "<4 x i8>", "%q = getelementptr i8, ptr %p, i64 1\ncall void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 0)\n%r = load <4 x i8>, ptr %p", "[1 1 2 4]", ""},
		{"atomics", "i8", "%a = atomicrmw nand ptr %p, i8 3 seq_cst\n%b = cmpxchg ptr %p, i8 -2, i8 9 seq_cst seq_cst\n" +
			"%c = atomicrmw udec_wrap ptr %p, i8 20 seq_cst\n%r = load i8, ptr %p", "[8]", ""},
	} {
		for _, bigEndian := range []bool{false, true} {
			want := c.want
			if bigEndian && c.wantBigEndian != "" {
				want = c.wantBigEndian
			}
			got, err := run(t, c.result, c.body, bigEndian)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("%s, big-endian %v: %v (-want +got):\n%s", c.name, bigEndian, err, diff)
			}
		}
	}
}

func TestFailures(t *testing.T) {
	for body, want := range map[string]error{
		"%z = sub i32 %n, 5\n%d = udiv i32 1, %z\nstore i32 %d, ptr %p":      interp.ErrUndefined,
		"%q = getelementptr i8, ptr %p, i64 7\nstore i16 0, ptr %q, align 1": interp.ErrUndefined,
		"store i8 0, ptr %p, align 16":                                       interp.ErrUndefined,
		"store i16 0, ptr @table":                                            interp.ErrUndefined,
		"store i16 0, ptr null":                                              interp.ErrUndefined,
		"%s = shl i32 %n, 32\n%c = trunc i32 %s to i1\nbr i1 %c, label %a, label %b\na: br label %b\nb:":      interp.ErrUndefined,
		"%q = getelementptr i8, ptr %p, i64 1\ncall void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 0)": interp.ErrUndefined,
		"unreachable\na:":                 interp.ErrUndefined,
		"call void @llvm.trap()":          interp.ErrTrap,
		"br label %a\na: br label %a\nb:": interp.ErrTooLong,
	} {
		if _, err := run(t, "i32", body+"\n%r = add i32 %n, 1", false); !errors.Is(err, want) {
			t.Errorf("%q gives %v, want %v", body, err, want)
		}
	}
}

func TestNoiseFillsOpenBits(t *testing.T) {
	g, params := dagtest.Empty(prim.I8, prim.I8)
	g.Make(op.Ret, prim.Void, 0, 0, g.Op(op.Anyext, prim.I16, params[0]), g.Op(op.Freeze, prim.I8, params[1]),
		g.Op(op.Or, prim.I8, params[0], g.Undef(prim.I8)))
	in := interp.Interpreter{Noise: 3}
	results, err := in.Run(g, interp.Lanes{prim.Number(prim.I8, 1)}, interp.Lanes{prim.Undefined(prim.I8, prim.Poison)})
	if diff := cmp.Diff("[[769] [3] [3]]", fmt.Sprint(results)); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
