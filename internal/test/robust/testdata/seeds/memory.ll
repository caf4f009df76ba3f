@g = global [8 x i16] zeroinitializer
@t = thread_local global i32 1
declare {i32, double} @callee(i16, ptr, ...)

define i32 @f(ptr %p, i64 %n, i16 %a, double %x) {
entry:
  %s = alloca [16 x i32], align 32
  %d = alloca i16, i64 %n
  call void @llvm.memcpy(ptr %s, ptr %p, i64 31, i1 false)
  call void @llvm.memset(ptr %d, i8 1, i64 7, i1 false)
  %q = getelementptr [8 x i16], ptr @g, i64 0, i64 3
  %o = atomicrmw xor ptr %q, i16 %a seq_cst
  %c = cmpxchg ptr %p, i16 %o, i16 2 acquire monotonic
  %v = extractvalue {i16, i1} %c, 0
  switch i16 %v, label %done [i16 0, label %call  i16 1, label %call  i16 4, label %entry2]
entry2:
  store i32 255, ptr @t
  br label %call
call:
  %r = call {i32, double} (i16, ptr, ...) @callee(i16 %v, ptr %s, double %x, ptr %d, i64 %n)
  %e = extractvalue {i32, double} %r, 0
  br label %done
done:
  %z = phi i32 [%e, %call], [64, %entry]
  ret i32 %z
}
