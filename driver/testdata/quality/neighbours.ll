; One instruction sums the products of two neighbouring lanes.
; HAS: vpmaddwd
; HAS: vpmaddubsw
; LACKS: vpmul|vpadd|vpsra
define <8 x i32> @words(<16 x i16> %a, <16 x i16> %b) #0 {
  %a0 = shufflevector <16 x i16> %a, <16 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %a0.wide = sext <8 x i16> %a0 to <8 x i32>
  %a1 = shufflevector <16 x i16> %a, <16 x i16> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %a1.wide = sext <8 x i16> %a1 to <8 x i32>
  %b0 = shufflevector <16 x i16> %b, <16 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %b0.wide = sext <8 x i16> %b0 to <8 x i32>
  %b1 = shufflevector <16 x i16> %b, <16 x i16> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %b1.wide = sext <8 x i16> %b1 to <8 x i32>
  %even = mul <8 x i32> %a0.wide, %b0.wide
  %odd = mul <8 x i32> %a1.wide, %b1.wide
  %sum = add <8 x i32> %odd, %even
  ret <8 x i32> %sum
}
define <8 x i32> @weighted(<16 x i16> %a) #0 {
  %a0 = shufflevector <16 x i16> %a, <16 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %a0.wide = sext <8 x i16> %a0 to <8 x i32>
  %a1 = shufflevector <16 x i16> %a, <16 x i16> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %a1.wide = sext <8 x i16> %a1 to <8 x i32>
  %even = mul <8 x i32> %a0.wide, splat (i32 1234)
  %odd = mul <8 x i32> %a1.wide, splat (i32 -4321)
  %sum = add <8 x i32> %odd, %even
  ret <8 x i32> %sum
}
define <16 x i16> @bytes(<32 x i8> %a, <32 x i8> %b) #0 {
  %a0 = shufflevector <32 x i8> %a, <32 x i8> poison, <16 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14, i32 16, i32 18, i32 20, i32 22, i32 24, i32 26, i32 28, i32 30>
  %a0.wide = zext <16 x i8> %a0 to <16 x i32>
  %a1 = shufflevector <32 x i8> %a, <32 x i8> poison, <16 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15, i32 17, i32 19, i32 21, i32 23, i32 25, i32 27, i32 29, i32 31>
  %a1.wide = zext <16 x i8> %a1 to <16 x i32>
  %b0 = shufflevector <32 x i8> %b, <32 x i8> poison, <16 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14, i32 16, i32 18, i32 20, i32 22, i32 24, i32 26, i32 28, i32 30>
  %b0.wide = sext <16 x i8> %b0 to <16 x i32>
  %b1 = shufflevector <32 x i8> %b, <32 x i8> poison, <16 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15, i32 17, i32 19, i32 21, i32 23, i32 25, i32 27, i32 29, i32 31>
  %b1.wide = sext <16 x i8> %b1 to <16 x i32>
  %even = mul <16 x i32> %a0.wide, %b0.wide
  %odd = mul <16 x i32> %a1.wide, %b1.wide
  %sum = add <16 x i32> %odd, %even
  %above = call <16 x i32> @llvm.smax.v16i32(<16 x i32> %sum, <16 x i32> splat (i32 -32768))
  %within = call <16 x i32> @llvm.smin.v16i32(<16 x i32> %above, <16 x i32> splat (i32 32767))
  %words = trunc <16 x i32> %within to <16 x i16>
  ret <16 x i16> %words
}
attributes #0 = { "target-cpu"="x86-64-v3" }
