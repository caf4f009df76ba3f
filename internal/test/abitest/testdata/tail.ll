; optimized only: ten million calls fit the stack only as jumps.
declare void @report(i1 zeroext, i32)

define zeroext i1 @even(i32 %n) {
entry:
  %end = icmp eq i32 %n, 0
  br i1 %end, label %done, label %again
again:
  %less = sub i32 %n, 1
  %r = tail call zeroext i1 @odd(i32 %less)
  br label %done
done:
  %result = phi i1 [true, %entry], [%r, %again]
  ret i1 %result
}

@next = global ptr @even

define zeroext i1 @odd(i32 %n) {
  %end = icmp eq i32 %n, 0
  br i1 %end, label %done, label %again
again:
  %less = sub i32 %n, 1
  %callee = load ptr, ptr @next
  %r = tail call zeroext i1 %callee(i32 %less)
  br label %leave
leave:
  ret i1 %r
done:
  ret i1 false
}

define void @run() {
  %wrong = call zeroext i1 @even(i32 10000001)
  call void @report(i1 zeroext %wrong, i32 0)
  ret void
}
