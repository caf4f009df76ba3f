; In the style of clang 15 to 18: ptr, but still nocapture, sized lifetimes, inrange on an index and intrinsics without types.
@format = private unnamed_addr constant [13 x i8] c"%d %d %d %d\0A\00"
@table = internal constant { [2 x ptr] } { [2 x ptr] [ptr null, ptr @first] }
@counter = internal thread_local global i32 40

define internal i32 @first(ptr nocapture readnone %0, ...) nounwind {
  %list = alloca [3 x i64], align 16
  call void @llvm.lifetime.start.p0(i64 24, ptr nonnull %list)
  call void @llvm.va_start(ptr nonnull %list)
  %value = va_arg ptr %list, i32
  call void @llvm.va_end(ptr %list)
  ret i32 %value
}

define i32 @main() uwtable(sync) {
  %method = load ptr, ptr getelementptr inbounds ({ [2 x ptr] }, ptr @table, i64 0, inrange i32 0, i64 1)
  %n = call i32 (ptr, ...) %method(ptr null, i32 9)
  %stack = call ptr @llvm.stacksave()
  %room = alloca i32, i32 %n
  store <2 x i32> <i32 3, i32 4>, ptr %room, align 4
  %pair = load <2 x i32>, ptr %room, align 4
  call void @llvm.stackrestore(ptr %stack)
  %turned = call <2 x i32> @llvm.experimental.vector.reverse.v2i32(<2 x i32> %pair)
  %last = extractelement <2 x i32> %turned, i64 0
  %address = call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @counter)
  %count = load i32, ptr %address
  call i32 (ptr, ...) @printf(ptr @format, i32 %n, i32 %last, i32 %count, i32 and (i32 ptrtoint (ptr @table to i32), i32 7))
  ret i32 0
}

declare i32 @printf(ptr nocapture noundef readonly, ...)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) nocallback memory(argmem: readwrite)
declare void @llvm.va_start(ptr)
declare void @llvm.va_end(ptr)
declare ptr @llvm.stacksave()
declare void @llvm.stackrestore(ptr)
declare <2 x i32> @llvm.experimental.vector.reverse.v2i32(<2 x i32>)
declare nonnull ptr @llvm.threadlocal.address.p0(ptr nonnull)
