; In the style of clang 15 to 18: ptr, but still nocapture, sized lifetimes, inrange on an index and intrinsics without types.
@format = private unnamed_addr constant [17 x i8] c"%d %d %d %d %hd\0A\00"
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

; The poison that pads a vector must not spoil the rest.
define internal i64 @padded() noinline {
  %slot = alloca <3 x i16>, align 8
  %four = shufflevector <3 x i16> <i16 72, i16 2, i16 3>, <3 x i16> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  store <4 x i16> %four, ptr %slot, align 8
  %whole = load i64, ptr %slot, align 8
  %bits = shufflevector <2 x i1> <i1 true, i1 false>, <2 x i1> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %nibble = bitcast <4 x i1> %bits to i4
  %low = trunc i4 %nibble to i2
  %more = zext i2 %low to i64
  %sum = add i64 %whole, %more
  ret i64 %sum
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
  %whole = call i64 @padded()
  call i32 (ptr, ...) @printf(ptr @format, i32 %n, i32 %last, i32 %count, i32 and (i32 ptrtoint (ptr @table to i32), i32 7), i64 %whole)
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
