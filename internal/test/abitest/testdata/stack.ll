; Memory that is aligned beyond the stack, calls with stack arguments beside it, and the return address.
declare void @report(i1 zeroext, i32)

define void @aligned(ptr %p, i64 %mask, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i32 %which) {
  %address = ptrtoint ptr %p to i64
  %low = and i64 %address, %mask
  %wrong = icmp ne i64 %low, 0
  call void @report(i1 zeroext %wrong, i32 %which)
  ret void
}

define void @allocate(i64 %n) {
  %fixed = alloca [3 x i64], align 256
  %first = alloca i8, i64 %n, align 1
  %second = alloca i8, i64 %n, align 128
  call void @llvm.memset.p0.i64(ptr %fixed, i8 1, i64 24, i1 false)
  call void @llvm.memset.p0.i64(ptr %second, i8 2, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %first, i8 4, i64 %n, i1 false)
  call void @aligned(ptr %fixed, i64 255, i64 0, i64 0, i64 0, i64 0, i64 0, i32 0)
  call void @aligned(ptr %second, i64 127, i64 0, i64 0, i64 0, i64 0, i64 0, i32 1)
  call void @aligned(ptr %first, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i32 2)
  %end = getelementptr i8, ptr %fixed, i64 23
  %a = load volatile i8, ptr %end
  %b = load volatile i8, ptr %second
  %c = load volatile i8, ptr %first
  %ab = add i8 %a, %b
  %sum = add i8 %ab, %c
  %wrong = icmp ne i8 %sum, 7
  call void @report(i1 zeroext %wrong, i32 3)
  ret void
}

define ptr @caller() {
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}

define void @run() {
  %back = call ptr @caller()
  %to = ptrtoint ptr %back to i64
  %distance = sub i64 %to, ptrtoint (ptr @run to i64)
  %wrong = icmp ugt i64 %distance, 64
  call void @report(i1 zeroext %wrong, i32 4)
  call void @allocate(i64 1)
  call void @allocate(i64 129)
  ret void
}
