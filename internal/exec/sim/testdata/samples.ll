@lanes = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>
@lanes_address = global ptr @lanes

declare i32 @twice(i32)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)

define i32 @fibonacci(i32 %n) {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %base, label %more
base:
  ret i32 %n
more:
  %n1 = sub i32 %n, 1
  %n2 = sub i32 %n, 2
  %a = call i32 @fibonacci(i32 %n1)
  %b = call i32 @fibonacci(i32 %n2)
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @pick(i32 %n) {
  switch i32 %n, label %other [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %e ]
a: ret i32 7
b: ret i32 3
c: ret i32 5
d: ret i32 13
e: ret i32 2
other: ret i32 -1
}

define i64 @eighth(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h) {
  %r = sub i64 %h, %a
  ret i64 %r
}

define i128 @wide_quotient(i128 %a, i128 %b) {
  %r = udiv i128 %a, %b
  ret i128 %r
}

define double @wrapped(double %a, double %b) {
  %rest = frem double %a, %b
  %r = fadd double %rest, 0.25
  ret double %r
}

define i32 @lane_sum() {
  %p = load ptr, ptr @lanes_address
  %v = load <4 x i32>, ptr %p
  %doubled = add <4 x i32> %v, %v
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %doubled)
  ret i32 %r
}

define i32 @outside(i32 %n) {
  %doubled = call i32 @twice(i32 %n)
  %r = add i32 %doubled, 1
  ret i32 %r
}

define i32 @peek(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @quotient(i32 %a, i32 %b) {
  %r = udiv i32 %a, %b
  ret i32 %r
}
