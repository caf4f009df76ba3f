; The same module as ancient.ll.
%node = type { i32, ptr, ptr }

@text = private constant [3 x i8] c"%d\00"
@head = common global %node zeroinitializer, align 8
@chosen = global ptr getelementptr (i8, ptr @text, i64 1)
@other = weak alias i32, ptr @head
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

declare i32 @printf(ptr captures(none), ...) nounwind
declare ptr @finder(i32)

define void @start() { ret void }

define float @walk(ptr %0, ptr byval(%node) %copy, ptr %print, <2 x ptr> %places, <2 x i1> %mask, float %f) nounwind uwtable {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %3 = load ptr, ptr %2, align 8
    #dbg_value(ptr %3, !0, !DIExpression(DW_OP_plus_uconst, 8), !0)
  %4 = icmp eq ptr %3, null
  br i1 %4, label %5, label %done, !prof !1

5:
  %6 = call i32 (ptr, ...) @printf(ptr @text, i32 1)
  %7 = call i32 (ptr, ...) %print(ptr null, i32 %6)
  %8 = call ptr @finder(i32 %7)
  call void %8(ptr %copy)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 16 @head, i64 24, i1 false)
  cmpxchg ptr @other, i32 0, i32 1 seq_cst seq_cst
  %lanes = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %copy, <2 x i1> %mask, <2 x i32> undef)
  %next = getelementptr i32, <2 x ptr> %places, <2 x i32> %lanes
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %lanes, <2 x ptr> align 2 %next, <2 x i1> %mask)
  br label %done

done:
  %negated = fneg float %f
  ret float %negated
}

!0 = distinct !DILocalVariable(name: "a)", line: 3, flags: DIFlagArtificial | DIFlagObjectPointer)
!1 = !{!"branch_weights", !"expected", i32 4, i32 64}
