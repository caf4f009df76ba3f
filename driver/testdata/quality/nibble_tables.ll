; Tables count and reverse the bits of vectors, and a product tells their multiples.
; HAS: vpshufb[^:]*vpminub
; HAS: vpmulld
; LACKS: vpsllw|vpmuldq
define <8 x i32> @leading(<8 x i32> %a) "target-cpu"="x86-64-v3" {
  %r = call <8 x i32> @llvm.ctlz.v8i32(<8 x i32> %a, i1 false)
  ret <8 x i32> %r
}
define <32 x i8> @reversed(<32 x i8> %a) "target-cpu"="x86-64-v3" {
  %r = call <32 x i8> @llvm.bitreverse.v32i8(<32 x i8> %a)
  ret <32 x i8> %r
}
define <8 x i32> @thirds(<8 x i32> %a) "target-cpu"="x86-64-v3" {
  %rest = srem <8 x i32> %a, splat (i32 3)
  %divides = icmp eq <8 x i32> %rest, zeroinitializer
  %r = sext <8 x i1> %divides to <8 x i32>
  ret <8 x i32> %r
}
