; Frames that are large without a large variable.
@subjects = constant [4 x ptr] [ptr @spills, ptr @arguments, ptr @aligned_argument, ptr null]
@block = global [8192 x i64] zeroinitializer, align 16384

declare i64 @other(i64)

define internal i64 @spills(i64 %n) "probe-stack"="inline-asm" {
  %v = load volatile [1600 x i64], ptr @block
  %r = call i64 @other(i64 %n)
  store volatile [1600 x i64] %v, ptr @block
  ret i64 %r
}

define internal i64 @take(i64 %n, ptr byval([2000 x i64]) %p) "probe-stack"="inline-asm" { ret i64 %n }

define internal i64 @arguments(i64 %n) "probe-stack"="inline-asm" {
  %r = call i64 @take(i64 %n, ptr byval([2000 x i64]) @block)
  ret i64 %r
}

define internal i64 @take_aligned(i64 %n, ptr byval(i64) align 16384 %p) "probe-stack"="inline-asm" { ret i64 %n }

define internal i64 @aligned_argument(i64 %n) "probe-stack"="inline-asm" {
  %r = call i64 @take_aligned(i64 %n, ptr byval(i64) align 16384 @block)
  ret i64 %r
}
