; Distances, halved sums and upper products stay in the lanes that they come in.
; HAS: psubusw[^.]*psubusw[^.]*por
; HAS: pavgb
; HAS: pmuludq
; LACKS: pcmpeq|punpcklbw|punpckhdq
define <8 x i16> @distance(<8 x i16> %a, <8 x i16> %b) {
  %above = icmp ugt <8 x i16> %a, %b
  %down = sub <8 x i16> %a, %b
  %up = sub <8 x i16> %b, %a
  %r = select <8 x i1> %above, <8 x i16> %down, <8 x i16> %up
  ret <8 x i16> %r
}
define <16 x i8> @middle(<16 x i8> %a, <16 x i8> %b) {
  %x = zext <16 x i8> %a to <16 x i16>
  %y = zext <16 x i8> %b to <16 x i16>
  %sum = add <16 x i16> %x, %y
  %half = lshr <16 x i16> %sum, splat (i16 1)
  %r = trunc <16 x i16> %half to <16 x i8>
  ret <16 x i8> %r
}
define <4 x i32> @upper(<4 x i32> %a, <4 x i32> %b) {
  %x = zext <4 x i32> %a to <4 x i64>
  %y = zext <4 x i32> %b to <4 x i64>
  %product = mul <4 x i64> %x, %y
  %upper = lshr <4 x i64> %product, splat (i64 32)
  %r = trunc <4 x i64> %upper to <4 x i32>
  ret <4 x i32> %r
}
