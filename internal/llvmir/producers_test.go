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
		"sizes without a space or in hexadecimal": {
			`@g = global [u0x10 x i8] zeroinitializer define void @f(<8x i32> %v) { ret void }`,
			`@g = global [16 x i8] zeroinitializer define void @f(<8 x i32> %v) { ret void }`},
		"empty names": {
			`@0 = global ptr @1 define void @""() { ret void } @"" = global ptr @2`,
			`@0 = global ptr @1 define void @1() { ret void } @2 = global ptr @2`},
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
