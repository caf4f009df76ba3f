; A program that uses every kind of instruction and global, and prints what it finds.
source_filename = "a \22program\22"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

%outer = type { i8, [2 x %inner], <3 x i16>, i128 }
%inner = type <{ i8, i32, double }>
%unused = type { x86_fp80, <4 x half> }
%hidden = type opaque
$pair = comdat any

@format = private unnamed_addr constant [6 x i8] c"%llx\0A\00", align 1
@0 = internal global %outer { i8 -1, [2 x %inner] [%inner <{ i8 1, i32 2, double 2.5e+00 }>, %inner zeroinitializer],
                              <3 x i16> <i16 7, i16 poison, i16 9>, i128 -18446744073709551617 }
@"with space" = weak global [100 x i32] zeroinitializer, align 64
@pointers = global { ptr, <2 x ptr>, i64 } { ptr getelementptr (%outer, ptr @0, i32 0, i32 1, i32 0, i32 1),
                                             <2 x ptr> <ptr null, ptr @late>, i64 add (i64 ptrtoint (ptr @late to i64), i64 1) }
@table = private constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @format to i64), i64 ptrtoint (ptr @table to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @late to i64), i64 ptrtoint (ptr @table to i64)) to i32)]
@bits = global <12 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0, i1 1>
@late = internal constant i64 u0x1122334455667788, section ".rodata.late"
@second = internal alias i8, getelementptr (i8, ptr @late, i64 1)
@mine = thread_local(initialexec) global i32 41
@nan = global float 0x7FF4000000000000
@note = private constant [2 x i8] c"a\00", section "llvm.metadata"
@room = global %unused zeroinitializer
@elsewhere = extern_weak global %hidden
@steps = internal constant [2 x ptr] [ptr blockaddress(@threaded, %double), ptr blockaddress(@threaded, %done)]
@distance = internal constant i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@twice_threaded, %two) to i64),
                                                  i64 ptrtoint (ptr blockaddress(@twice_threaded, %one) to i64)) to i32)
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @early, ptr null }]
@llvm.used = appending global [1 x ptr] [ptr @room], section "llvm.metadata"

declare i32 @printf(ptr noundef captures(none), ...) #0
declare x86_fp80 @sinl(x86_fp80)

define internal void @show(i64 %x) #0 {
  %1 = tail call i32 (ptr, ...) @printf(ptr @format, i64 %x) ; a brace in a comment: }
  ret void
}

define internal void @show_at(ptr %p) {
  %x = load i32, ptr %p, align 1
  %wide = zext i32 %x to i64
  call void @show(i64 %wide)
  ret void
}

define internal void @early() section ".text.startup" { call void @show(i64 1) ret void }

define linkonce_odr hidden fastcc { i64, [1 x double] } @pair({ i8, { i64, double } } %in, i1 zeroext %keep) comdat {
  %rest = extractvalue { i8, { i64, double } } %in, 1
  %n = extractvalue { i64, double } %rest, 0
  %f = extractvalue { i8, { i64, double } } %in, 1, 1
  %a = insertvalue { i64, [1 x double] } poison, i64 %n, 0
  %b = insertvalue { i64, [1 x double] } %a, double %f, 1, 0
  %r = select i1 %keep, { i64, [1 x double] } %b, { i64, [1 x double] } zeroinitializer
  %frozen = freeze { i64, [1 x double] } %r
  ret { i64, [1 x double] } %frozen
}

define internal i64 @threaded(i64 %start) {
entry:
  br label %"dispatch}"
"dispatch}":
  %x = phi i64 [ %start, %entry ], [ %doubled, %double ]
  %large = icmp ugt i64 %x, 100
  %which = zext i1 %large to i64
  %place = getelementptr inbounds nuw [2 x ptr], ptr @steps, i64 0, i64 %which
  %to = load ptr, ptr %place
  indirectbr ptr %to, [label %double, label %done, label %never, label %done]
double:
  %doubled = shl nuw nsw i64 %x, 1
  br label %"dispatch}"
never:
  br label %done
done:
  %r = phi i64 [ %x, %"dispatch}" ], [ 0, %never ], [ %x, %"dispatch}" ]
  ret i64 %r
}

define internal i64 @twice_threaded() {
entry:
  indirectbr ptr blockaddress(@twice_threaded, %one), [label %one, label %two]
one:
  %d = load i32, ptr @distance
  %to = getelementptr i8, ptr blockaddress(@twice_threaded, %one), i32 %d
  indirectbr ptr %to, [label %one, label %two]
two:
  %r = phi i64 [ 1, %entry ], [ 2, %one ]
  ret i64 %r
}

define internal void @branches(i128 %0) personality ptr @early {
  switch i128 %0, label %9 [
    i128 1, label %5
    i128 18446744073709551617, label %5
    i128 -1, label %9
  ], !prof !0
3:
  %4 = add i64 %7, 1 /* used before it is defined, in the text */
  br label %9
5:
  %7 = trunc i128 %0 to i64
  %8 = icmp samesign eq i64 %7, 1
  br i1 %8, label %3, label %3
9:
  %10 = phi ptr [ getelementptr (i8, ptr @"with space", i64 8), %1 ], [ getelementptr (i8, ptr @"with space", i64 8), %1 ], [ @late, %3 ]
  %11 = phi { i64, i1 } [ { i64 5, i1 true }, %1 ], [ { i64 5, i1 true }, %1 ], [ zeroinitializer, %3 ], !dropped !1
  call void @show_at(ptr %10)
  %4000000000 = extractvalue { i64, i1 } %11, 0
  call void @show(i64 %4000000000)
  ret void
dead:
  %self = add i32 %self, 1
  br label %dead
cleanup:
  resume { ptr, i32 } poison
}

define internal i64 @sum(ptr byval(%inner) align 8 %copy, ...) {
  %list = alloca [3 x i64], align 16
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  %b = load i8, ptr %copy
  store i8 0, ptr %copy
  %c = sext i8 %b to i64
  %r = add i64 %a, %c
  ret i64 %r
}

define internal void @memory(i32 %n) {
entry:
  %whole = alloca %outer
  %many = alloca [40 x i16]
  %v = load %outer, ptr @0
  store %outer %v, ptr %whole
  %top = getelementptr i8, ptr %whole, i64 52
  call void @show_at(ptr %top)
  store [40 x i16] zeroinitializer, ptr %many
  call void @llvm.memset.inline.p0.i64(ptr %many, i8 90, i64 15, i1 false)
  %last = getelementptr [2 x [4 x i8]], ptr %many, i8 2, i16 -1
  call void @show_at(ptr %last)
  %saved = call ptr @llvm.stacksave.p0()
  %room = alloca %inner, i32 %n, align 32
  call void @llvm.memcpy.p0.p0.i32(ptr align 32 %room, ptr @late, i32 %n, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %many, ptr %room, i64 7, i1 true)
  call void @show_at(ptr %many)
  call void @llvm.stackrestore.p0(ptr %saved)
  %index = insertelement <2 x i32> <i32 -1, i32 poison>, i32 %n, i64 1
  %places = getelementptr [2 x %inner], ptr %many, i32 %n, <2 x i32> %index, <2 x i32> splat (i32 2)
  %numbers = ptrtoint <2 x ptr> %places to <2 x i64>
  %base = ptrtoint ptr %many to i64
  %total = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %numbers)
  %less = sub i64 %total, %base
  %offsets = sub i64 %less, %base
  call void @show(i64 %offsets)
  ret void
}

define internal void @atomics() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @mine)
  %old = atomicrmw volatile add ptr %p, i32 1 syncscope("singlethread") acq_rel, align 4
  %tried = cmpxchg weak ptr %p, i32 42, i32 1065353216 release acquire
  %worked = extractvalue { i32, i1 } %tried, 1
  %flag = zext i1 %worked to i64
  call void @show(i64 %flag)
  fence syncscope("singlethread") seq_cst
  %f = atomicrmw fadd ptr %p, float 1.5 monotonic
  %g = load atomic float, ptr %p acquire, align 4
  %h = atomicrmw xchg ptr %p, float %f seq_cst
  %i = fmul fast float %g, %h
  store atomic float %i, ptr %p unordered, align 4
  call void @show_at(ptr %p)
  ret void
}

define i32 @main() {
  %1 = load ptr, ptr @pointers, !invariant.load !1
  call void @show_at(ptr %1)
  %2 = load ptr, ptr getelementptr (i8, ptr @pointers, i64 24)
  call void @show_at(ptr %2)
  %3 = load ptr, ptr getelementptr (i8, ptr @pointers, i64 32)
  call void @show_at(ptr %3)
  call void @show_at(ptr @second)
  call void @show_at(ptr @nan)
  %4 = load i12, ptr @bits
  %5 = zext i12 %4 to i64
  call void @show(i64 %5)
  call void @show(i64 ptrtoint (ptr @elsewhere to i64))
  %6 = call ptr @llvm.load.relative.i32(ptr @table, i32 4)
  call void @show_at(ptr %6)
  %7 = call fastcc { i64, [1 x double] } @pair({ i8, { i64, double } } { i8 1, { i64, double } { i64 2, double -0.0 } }, i1 true)
  %8 = extractvalue { i64, [1 x double] } %7, 1, 0
  %9 = bitcast double %8 to i64
  %10 = call i64 asm sideeffect "", "=r,0,~{memory}"(i64 %9)
  call void @show(i64 %10)
  %11 = call i64 @threaded(i64 3)
  call void @show(i64 %11)
  %12 = call i64 @twice_threaded()
  call void @show(i64 %12)
  call void @branches(i128 18446744073709551617)
  call void @branches(i128 2)
  %13 = call i64 (ptr, ...) @sum(ptr byval(%inner) align 8 @0, i64 100)
  call void @show(i64 %13)
  call void @llvm.assume(i1 true) [ "align"(ptr @0, i64 4) ]
  call void @memory(i32 8)
  call void @atomics()
  ret i32 0
}

attributes #0 = { nounwind memory(readwrite, inaccessiblemem: readwrite) vscale_range(1,16) "frame-pointer"="all" }

!llvm.module.flags = !{!2}
!0 = !{!"branch_weights", i32 1, i32 20, i32 300, i32 4000}
!1 = !{}
!2 = !{i32 7, !"PIE Level", i32 2}
