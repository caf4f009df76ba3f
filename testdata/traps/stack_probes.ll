; With "probe-stack", neither a large variable nor a dynamic one may step over a guard page.
declare void @visit(ptr, i64)

define i64 @fixed(i64 %a) #0 {
  %small = alloca i64
  %large = alloca [200000 x i8], align 64
  %medium = alloca [3001 x i8]
  store i64 %a, ptr %small
  call void @visit(ptr %large, i64 200000)
  call void @visit(ptr %medium, i64 3001)
  %r = load volatile i64, ptr %small
  %bits = ptrtoint ptr %large to i64
  store volatile i64 %bits, ptr %small
  %again = load volatile i64, ptr %small
  %low = and i64 %again, 63
  %sum = add i64 %r, %low
  ret i64 %sum
}

define i64 @dynamic(i64 %bytes) #0 {
  %unused = call ptr @llvm.stacksave()
  %first = alloca i8, i64 %bytes
  %second = alloca i8, i64 %bytes
  store i8 7, ptr %first
  call void @visit(ptr %second, i64 %bytes)
  %r = load volatile i8, ptr %first
  %wide = zext i8 %r to i64
  ret i64 %wide
}

define i64 @variadic(i64 %first, ...) #0 "stack-probe-size"="64" {
  %list = alloca [32 x i8], align 8
  call void @llvm.va_start(ptr %list)
  %second = va_arg ptr %list, i64
  %r = sub i64 %first, %second
  ret i64 %r
}

attributes #0 = { "probe-stack"="inline-asm" }
