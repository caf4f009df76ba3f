; In the style of clang 14: typed pointers, any operation as a constant, and calls of llvm.dbg.*.
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"

%struct.pair = type { i8, i128 }

@format = private unnamed_addr constant [20 x i8] c"%d %d %ld %d %d %d\0A\00", align 1
@pair = dso_local global %struct.pair { i8 1, i128 7 }, align 16
@words = internal global [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16
@third = internal constant i8* bitcast (i32* getelementptr inbounds ([4 x i32], [4 x i32]* @words, i64 0, i64 2) to i8*)

declare extern_weak i32 @missing()

define dso_local i32 @main() local_unnamed_addr #0 !dbg !3 {
  %1 = alloca [4 x i32], align 16
  %2 = bitcast [4 x i32]* %1 to i8*
  call void @llvm.lifetime.start.p0i8(i64 16, i8* nonnull %2)
  call void @llvm.dbg.declare(metadata [4 x i32]* %1, metadata !5, metadata !DIExpression()), !dbg !6
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 16 %2, i8* align 16 bitcast ([4 x i32]* @words to i8*), i64 16, i1 false)
  %3 = bitcast i8* %2 to <4 x i32>*
  %4 = call <4 x i32> @llvm.masked.load.v4i32.p0v4i32(<4 x i32>* %3, i32 4, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> zeroinitializer)
  %5 = shufflevector <4 x i32> %4, <4 x i32> undef, <4 x i32> <i32 3, i32 3, i32 2, i32 1>
  %6 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %5)
  call void @llvm.dbg.value(metadata !DIArgList(i32 %6, i32 1), metadata !5, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !6
  %7 = load i8*, i8** @third
  %8 = load i8, i8* %7
  %9 = zext i8 %8 to i32
  %10 = call i32 (i8*, ...) @printf(i8* noundef getelementptr inbounds ([20 x i8], [20 x i8]* @format, i64 0, i64 0), i32 %6, i32 %9,
    i64 sdiv exact (i64 sub (i64 ptrtoint (i128* getelementptr (%struct.pair, %struct.pair* @pair, i64 0, i32 1) to i64), i64 ptrtoint (%struct.pair* @pair to i64)), i64 2),
    i32 select (i1 icmp ne (i32 ()* @missing, i32 ()* null), i32 5, i32 6),
    i32 zext (i1 icmp eq (i32 ()* @missing, i32 ()* null) to i32),
    i32 urem (i32 ptrtoint ([4 x i32]* @words to i32), i32 16))
  ret i32 0
}

declare i32 @printf(i8* nocapture noundef readonly, ...)
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) argmemonly nofree nosync nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg)
declare <4 x i32> @llvm.masked.load.v4i32.p0v4i32(<4 x i32>*, i32 immarg, <4 x i1>, <4 x i32>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>) readnone
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

attributes #0 = { nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "main", file: !1, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "copy", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
