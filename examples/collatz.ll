; Prints how many steps the Collatz sequence takes from 27 to 1.

@format = private constant [10 x i8] c"%d steps\0A\00"

declare i32 @printf(ptr, ...)

define i32 @steps(i64 %start) {
entry:
  br label %loop

loop:
  %n = phi i64 [ %start, %entry ], [ %next, %loop ]
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %half = lshr i64 %n, 1
  %thrice = mul i64 %n, 3
  %grown = add i64 %thrice, 1
  %bit = and i64 %n, 1
  %even = icmp eq i64 %bit, 0
  %next = select i1 %even, i64 %half, i64 %grown
  %more = add i32 %count, 1
  %done = icmp eq i64 %next, 1
  br i1 %done, label %exit, label %loop

exit:
  ret i32 %more
}

define i32 @main() {
  %steps = call i32 @steps(i64 27)
  call i32 (ptr, ...) @printf(ptr @format, i32 %steps)
  ret i32 0
}
