; Constants let vectors do without a correction, a test for NaN, or a product that SSE2 lacks.
; HAS: pmulhw
; HAS: minps
; LACKS: paddw|cmpps|pmuludq
define <8 x i16> @ninth(<8 x i16> %a) {
  %r = sdiv <8 x i16> %a, splat (i16 9)
  ret <8 x i16> %r
}
define <4 x float> @limit(<4 x float> %a) {
  %r = call <4 x float> @llvm.minnum.v4f32(<4 x float> %a, <4 x float> splat (float 0.5))
  ret <4 x float> %r
}
define <4 x i32> @sevenfold(<4 x i32> %a) {
  %r = mul <4 x i32> %a, splat (i32 7)
  ret <4 x i32> %r
}
