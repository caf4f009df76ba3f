package llvmir

import "testing"

func TestWhatProducersLeaveBehind(t *testing.T) {
	for name, c := range map[string]struct{ src, want string }{
		"landing pads of a stub personality": {`
			declare i8 @g(i8)
			define void @stub() { ret void }
			@merged = alias void (), ptr @stub
			define i8 @f() personality ptr @merged {
			entry:
				%a = invoke i8 @g(i8 1) to label %next unwind label %pad, !prof !{}
			next:
				%b = invoke i8 @g(i8 %a) to label %end unwind label %pad
			pad:
				%p = phi i8 [ 0, %entry ], [ %a, %next ]
				landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
				br label %end
			end:
				%r = phi i8 [ %p, %pad ], [ %b, %next ]
				ret i8 %r
			}`, `
			declare i8 @g(i8)
			define void @stub() { ret void }
			@merged = alias void (), ptr @stub
			define i8 @f() {
			entry:
				%a = call i8 @g(i8 1) br label %next
			next:
				%b = call i8 @g(i8 %a) br label %end
			end:
				%r = phi i8 [ %b, %next ]
				ret i8 %r
			}`},
		"unused functions on half": {`
			define internal half @h(half %x) { call void @user() ret half %x }
			@table = private constant ptr @user
			define internal void @user() { load half, ptr @table call half @h(half 0.0) ret void }
			@kept = internal constant ptr @g
			define internal void @g() { ret void }
			define ptr @f() { ret ptr @kept } ; not @table`, `
			@kept = internal constant ptr @g
			define internal void @g() { ret void }
			define ptr @f() { ret ptr @kept }`},
		"an implicit section": {
			`define void @f() #0 { ret void } attributes #0 = { "implicit-section-name"="s" }`,
			`define void @f() section "s" { ret void }`},
		"a routine for traps": {
			`declare void @t(i8) define void @f() { call void @llvm.ubsantrap(i8 200) "trap-func-name"="t" unreachable }`,
			`declare void @t(i8) define void @f() { call void @t(i8 zeroext 200) unreachable }`},
	} {
		checkEqual(t, name, reprint(t, c.want), reprint(t, c.src))
	}
}

func TestIgnoredHardeningWarnsOnce(t *testing.T) {
	const src = `define void @f() sspstrong { ret void }
define void @g() #0 { ret void }
attributes #0 = { sspstrong "zero-call-used-regs"="all" "probe-stack"="inline-asm" "patchable-function-entry"="0" }
!0 = !{i32 8, !"cf-protection-branch", i32 0}`
	var got []string
	for _, warning := range mustRead(t, src, wide, nil).Warnings {
		got = append(got, describe([]byte(src), &warning))
	}
	checkEqual(t, "warnings", []string{
		"1:18: 'sspstrong' is ignored, so the code lacks the checks that it asks for",
		"3:29: 'zero-call-used-regs' is ignored, so the code lacks the checks that it asks for",
	}, got)
}
