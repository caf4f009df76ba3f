package llvmir

import (
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestPrintingKeepsWhatAnOptimizerMustKnow(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{`define i8 @f(ptr %p, i64 %d) {
			%i = ptrtoint ptr %p to i64  %s = add i64 %i, %d  %q = inttoptr i64 %s to ptr  %r = load i8, ptr %q  ret i8 %r }`, "inttoptr i64 %s to ptr"},
		{`define i8 @f(ptr %p, i64 %d) { %q = getelementptr i8, ptr %p, i64 %d  %r = load i8, ptr %q  ret i8 %r }`, "getelementptr i8, ptr %p, i64 %d"},
		{`define ptr @f(ptr %pp, ptr %a) {
			%p = load ptr, ptr %pp  %d = ptrtoint ptr %a to i64  %q = getelementptr i8, ptr %p, i64 %d  ret ptr %q }`, "inttoptr i64 %q to ptr"},
		{`define void @f() unnamed_addr cold null_pointer_is_valid #0 section "s" { ret void }
			attributes #0 = { memory(none) strictfp "no-builtins" "frame-pointer"="all" }`,
			`@f() null_pointer_is_valid strictfp "no-builtins" "frame-pointer"="all" section "s" {`},
		{`declare fastcc { i8, i8 } @f() returns_twice`, "declare fastcc void @f() returns_twice"},
		{`@a = internal externally_initialized global i8 0`, "externally_initialized global"},
		{`@a = internal global i8 0  @llvm.compiler.used = appending global [1 x ptr] [ptr @a], section "llvm.metadata"`,
			"@llvm.compiler.used = appending global [1 x ptr] [ptr @a]"},
		{`!llvm.module.flags = !{!0} !0 = !{i32 1, !"target-abi", !"lp64d"}`, `!{i32 1, !"target-abi", !"lp64d"}`},
		{`define { i8, i8 } @f() { %r = musttail call { i8, i8 } @f()  ret { i8, i8 } %r }`, "musttail call"},
		{`define void @f(ptr %a, ptr %b) { call void @llvm.memcpy.inline.p0.p0.i64(ptr %a, ptr %b, i64 4, i1 false)  ret void }`, "freeze <4 x i8>"},
		{`define void @f(i32 %x) { call void asm sideeffect "", "r"(i32 %x)  ret void }`, `"X,~{memory}"(i32 %x)`},
		{`define float @f(float %x) { %r = call float @llvm.nearbyint(float %x)  ret float %r }`, "@llvm.nearbyint"},
	} {
		printed := reprint(t, c.source)
		if !strings.Contains(printed, c.want) {
			t.Errorf("%s lacks %s", printed, c.want)
		}
		testtool.Run(t, testtool.Need(t, "opt"), "-disable-output", tempFile(t, "printed.ll", printed))
	}
}

func TestPrintingRefusesToMoveAResultsFields(t *testing.T) {
	u := mustRead(t, "declare { { i64, i8 }, i8, i64, i64 } @f()", wide, nil)
	err := func() (err error) {
		defer catch(&err)
		PrintModule(u, nil)
		return nil
	}()
	if err == nil || !strings.Contains(err.Error(), "padding in a nested struct") {
		t.Errorf("got %v", err)
	}
}
