; The instruction va_arg, on arguments in registers and on the stack.
declare void @report(i1 zeroext, i32)

define void @check(i32 %rounds, ...) {
entry:
  %list = alloca [4 x i64]
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %wide = va_arg ptr %list, i128
  %int = va_arg ptr %list, i32
  %double = va_arg ptr %list, double
  %pair = va_arg ptr %list, <2 x float>
  %other = va_arg ptr %list, double

  %high = lshr i128 %wide, 64
  %a = trunc i128 %high to i32
  %b = trunc i128 %wide to i32
  %c = fptosi double %double to i32
  %lane = extractelement <2 x float> %pair, i32 1
  %d = fptosi float %lane to i32
  %e = fptosi double %other to i32
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %abcd = add i32 %ab, %cd
  %all = add i32 %abcd, %e
  %wrong = icmp ne i32 %all, %int
  call void @report(i1 zeroext %wrong, i32 %i)

  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %done
done:
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

define void @run() {
  call void (i32, ...) @check(i32 4,
    i128 u0x10000000000000002, i32 31, double 4.0, <2 x float> <float 0.0, float 8.0>, double 16.0,
    i128 u0x30000000000000005, i32 78, double 10.0, <2 x float> <float 0.0, float 20.0>, double 40.0,
    i128 u0x70000000000000009, i32 716, double 100.0, <2 x float> <float 0.0, float 200.0>, double 400.0,
    i128 u0x20000000000000004, i32 7006, double 1000.0, <2 x float> <float 0.0, float 2000.0>, double 4000.0)
  ret void
}
