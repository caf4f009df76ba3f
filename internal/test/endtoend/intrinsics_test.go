package endtoend

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestIntrinsicsGiveWhatClangsBuildGives(t *testing.T) {
	t.Parallel()
	ciphers := []string{"-maes", "-mpclmul", "-msha", "-madx", "-msse4.2"}
	for _, c := range []struct {
		p      testtool.Processor
		source string
		flags  []string
		host   []string
	}{
		{testtool.X86, "x86.c", ciphers, []string{"aes", "pclmulqdq", "sha_ni", "sse4_2"}},
		{testtool.X86V3, "x86.c", slices.Concat(ciphers, []string{"-mvaes", "-mvpclmulqdq"}), []string{"avx2", "vaes", "vpclmulqdq", "sha_ni"}},
		{testtool.X86V3, "avx512.c", nil,
			[]string{"avx512vl", "avx512vbmi", "avx512_vbmi2", "avx512_vnni", "avx512ifma", "vaes", "vpclmulqdq"}},
		{testtool.AArch64, "aarch64.c", []string{"-march=armv8.2-a+crc+crypto+sha3+dotprod+i8mm"}, nil},
	} {
		t.Run(c.p.Name+"/"+c.source, func(t *testing.T) {
			t.Parallel()
			if c.p.IsX86() {
				testtool.NeedFeatures(t, c.host...)
			}
			source := testtool.Path(t, "internal/test/endtoend/testdata/intrinsics/"+c.source)
			ir, object := filepath.Join(t.TempDir(), "a.ll"), filepath.Join(t.TempDir(), "clang.o")
			c.p.Clang(t, append(c.flags, "-O1", "-fno-strict-aliasing", "-S", "-emit-llvm", source, "-o", ir)...)
			c.p.Clang(t, "-O0", "-c", ir, "-o", object)
			want := c.p.Execute(t, object)
			eachOutput(t, c.p, ir, func(t *testing.T, file string) { checkOutput(t, want, c.p.Execute(t, append(c.flags, file)...)) })
		})
	}
}

func TestIntrinsicsThatAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ triple, features, call, want string }{
		{"x86_64", "", "<2 x i64> @llvm.x86.aesni.aesimc(<2 x i64> undef)", "aesimc on a processor without +aes is not"},
		{"x86_64", "+avx", "<2 x i64> @llvm.x86.aesni.aesimc(<2 x i64> undef)", "without +aes is not"},
		{"x86_64", "", "<8 x i32> @llvm.x86.avx2.permd(<8 x i32> undef, <8 x i32> undef)", "without +avx2 is not"},
		{"x86_64", "", "i32 @llvm.x86.sse41.ptestz(<2 x i64> undef, <2 x i64> undef)", "without +sse4.1 is not"},
		{"x86_64", "", "i32 @llvm.x86.addcarry.32(i8 0, i32 %n, i32 %n)", "addcarry.32 with these types"},
		{"x86_64", "+bmi2", "i64 @llvm.x86.bmi.pext.32(i32 %n, i32 %n)", "pext.32 with these types"},
		{"x86_64", "+sse4.1", "<4 x float> @llvm.x86.sse41.round.ps(<4 x float> undef, i32 %n)", "types or constants"},
		{"x86_64", "", "<4 x float> @llvm.x86.sse.cmp.ps(<4 x float> undef, <4 x float> undef, i8 8)", "without +avx is not"},
		{"x86_64", "+avx2", "<4 x i32> @llvm.x86.avx2.gather.d.d(<4 x i32> undef, ptr null, <4 x i32> undef, <4 x i32> undef, i8 3)", "types or constants"},
		{"x86_64", "", "{i64, i32, i32} @llvm.x86.rdtscp()", "types or constants"},
		{"x86_64", "-sse2", "<4 x float> @llvm.x86.sse.rcp.ps(<4 x float> undef)", "is not supported"},
		{"x86_64", "", "<16 x i32> @llvm.x86.rdpid()", "llvm.x86.rdpid: a value of type v16i32 is not"},
		{"x86_64", "", "i32 @llvm.x86.rdpid(i32 %n)", "llvm.x86.rdpid with these types or constants is not"},
		{"x86_64", "+avx2", "<16 x i8> @llvm.x86.avx512.permvar.qi.128(<16 x i8> undef, <16 x i8> undef)", "qi.128 on a processor without +avx512vl,+avx512bw is not"},
		{"x86_64", "", "<64 x i8> @llvm.x86.avx512.permvar.qi.512(<64 x i8> undef, <64 x i8> undef)", "qi.512 on a processor without +avx512vl,"},
		{"aarch64", "", "i32 @llvm.aarch64.crc32w(i32 %n, i32 %n)", "without +crc is not"},
		{"aarch64", "", "<8 x i8> @llvm.aarch64.neon.rshrn.v8i8(<8 x i16> undef, i32 9)", "types or constants"},
		{"aarch64", "", "<4 x half> @llvm.aarch64.neon.frecpe.v4f16(<4 x half> undef)", "types or constants"},
	} {
		result, _, _ := strings.Cut(c.call, " @")
		source := "define void @f(i32 %n, ptr %p) {\n  %r = call " + c.call + "\n  store " + result + " %r, ptr %p\n  ret void\n}"
		_, err := driver.Compile("a.ll", []byte(source), driver.Options{Triple: c.triple, Features: c.features}, x86.Backend, aarch64.Backend)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "a.ll:2:") {
			t.Errorf("%s with %q gives %v, and should say %q at its line", c.call, c.features, err, c.want)
		}
	}
}
