define internal i64 @sum(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, double
  %c = va_arg ptr %list, i64
  %d = va_arg ptr %list, i32
  call void @llvm.va_end(ptr %list)
  %whole = fptosi double %b to i32
  %s1 = add i32 %first, %a
  %s2 = add i32 %s1, %whole
  %s3 = add i32 %s2, %d
  %wide = zext i32 %s3 to i64
  %r = add i64 %wide, %c
  ret i64 %r
}

define i64 @variable_arguments() {
  %r = call i64 (i32, ...) @sum(i32 1, i32 20, double 300.0, i64 4000, i32 50000)
  ret i64 %r
}

@count = global i32 5

define i32 @large_and_moving() {
  %low = alloca [3000 x i32]
  %high = alloca [3000 x i32]
  %count = load i32, ptr @count
  %moving = alloca i32, i32 %count
  %last = getelementptr i32, ptr %high, i32 2999
  store volatile i32 1, ptr %low
  store volatile i32 20, ptr %last
  store volatile i32 300, ptr %moving
  %ignored = call i64 @variable_arguments()
  %a = load volatile i32, ptr %low
  %b = load volatile i32, ptr %last
  %c = load volatile i32, ptr %moving
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}
