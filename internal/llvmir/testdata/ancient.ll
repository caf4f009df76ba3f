; The spelling of about 2013. modern.ll is the same module as it is written now.
%node = type { i32, %node*, void (i8*)* (i32)* }
%handle = type %node*

@text = linker_private constant [3 x i8] c"%d\00"
@head = common global %node zeroinitializer, align 8
@chosen = global i8* select (i1 icmp eq (i32 1, i32 1), i8* getelementptr inbounds ([3 x i8]* @text, i32 0, i32 1), i8* null)
@other = alias weak i32* getelementptr (%node* @head, i32 0, i32 0)
@llvm.global_ctors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 65535, void ()* @start }]

declare i32 @printf(i8* nocapture, ...) nounwind
declare void (i8*)* @finder(i32)
declare void @llvm.dbg.value(metadata, i64, metadata) nounwind readnone
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare <2 x i32> @llvm.masked.load.v2i32(<2 x i32>*, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.scatter.v2i32(<2 x i32>, <2 x i32*>, i32, <2 x i1>)

define void @start() { ret void }

define float @walk(%handle, %node* byval %copy, i32 (i8*, ...)* %print, <2 x i32*> %places, <2 x i1> %mask, float %f) nounwind uwtable {
  %2 = getelementptr inbounds %handle %0, i64 0, i32 1
  %3 = load %node** %2, align 8, !tbaa !0
  call void @llvm.dbg.value(metadata !{%node* %3}, i64 0, metadata !0)
  %4 = icmp eq %node* %3, null
  br i1 %4, label %5, label %done, !prof !1

; <label>:5
  %6 = call i32 (i8*, ...)* @printf(i8* getelementptr ([3 x i8]* @text, i32 0, i32 0), i32 1) nounwind
  %7 = call i32 (i8*, ...)* %print(i8* null, i32 %6)
  %8 = call void (i8*)* (i32)* @finder(i32 %7)
  %9 = bitcast %node* %copy to i8*
  call void %8(i8* %9)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %9, i8* bitcast (%node* @head to i8*), i64 24, i32 8, i1 false)
  cmpxchg i32* @other, i32 0, i32 1 singlethread seq_cst
  %11 = bitcast i8* %9 to <2 x i32>*
  %lanes = call <2 x i32> @llvm.masked.load.v2i32(<2 x i32>* %11, i32 4, <2 x i1> %mask, <2 x i32> undef)
  %next = getelementptr <2 x i32*> %places, <2 x i32> %lanes
  call void @llvm.masked.scatter.v2i32(<2 x i32> %lanes, <2 x i32*> %next, i32 2, <2 x i1> %mask)
  br label %done

done:
  %negated = fsub float -0.000000e+00, %f
  ret float %negated
}

!0 = metadata !{metadata !"any pointer", null}
!1 = metadata !{metadata !"branch_weights", i32 4, i32 64}
