; AVX-512 does logic on three vectors at once, and arithmetic under a mask.
; HAS: vpternlogq\s\$(202|172),
; HAS: vpternlogq\s\$150,
; HAS: vpaddd\s.*\{%k
; HAS: vmulps\s.*\{%k
; LACKS: blendm|vpand|vpxor
define <8 x i32> @choose(<8 x i32> %m, <8 x i32> %a, <8 x i32> %b) "target-cpu"="x86-64-v4" {
  %other = xor <8 x i32> %m, splat (i32 -1)
  %x = and <8 x i32> %m, %a
  %y = and <8 x i32> %other, %b
  %r = or <8 x i32> %x, %y
  ret <8 x i32> %r
}
define <8 x i64> @parity(<8 x i64> %a, <8 x i64> %b, <8 x i64> %c) "target-cpu"="x86-64-v4" {
  %x = xor <8 x i64> %a, %b
  %r = xor <8 x i64> %x, %c
  ret <8 x i64> %r
}
define <8 x i32> @add_some(<8 x i32> %sum, <8 x i32> %a, <8 x i32> %b) "target-cpu"="x86-64-v4" {
  %m = icmp slt <8 x i32> %a, %b
  %term = select <8 x i1> %m, <8 x i32> %a, <8 x i32> zeroinitializer
  %r = add <8 x i32> %sum, %term
  ret <8 x i32> %r
}
define <8 x float> @scale_some(<8 x float> %a, <8 x float> %by) "target-cpu"="x86-64-v4" {
  %m = fcmp olt <8 x float> %a, %by
  %scaled = fmul <8 x float> %a, %by
  %r = select <8 x i1> %m, <8 x float> %scaled, <8 x float> %a
  ret <8 x float> %r
}
