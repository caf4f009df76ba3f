; What C computes in 32 bits is done in 16, where those give all that is stored.
; HAS: pmullw.*\s+psrlw
; HAS: psraw[^.]*packuswb
; LACKS: paddd|pmaddwd|pmuludq|punpcklwd
define <8 x i8> @scale(<8 x i8> %a) {
  %wide = zext <8 x i8> %a to <8 x i32>
  %product = mul <8 x i32> %wide, splat (i32 1000)
  %scaled = lshr <8 x i32> %product, splat (i32 8)
  %r = trunc <8 x i32> %scaled to <8 x i8>
  ret <8 x i8> %r
}
define <8 x i8> @sharpen(<8 x i8> %a, <8 x i8> %b) {
  %x = zext <8 x i8> %a to <8 x i32>
  %y = zext <8 x i8> %b to <8 x i32>
  %centre = mul <8 x i32> %x, splat (i32 20)
  %difference = sub <8 x i32> %centre, %y
  %scaled = ashr <8 x i32> %difference, splat (i32 4)
  %above = call <8 x i32> @llvm.smax.v8i32(<8 x i32> %scaled, <8 x i32> zeroinitializer)
  %within = call <8 x i32> @llvm.umin.v8i32(<8 x i32> %above, <8 x i32> splat (i32 255))
  %r = trunc <8 x i32> %within to <8 x i8>
  ret <8 x i8> %r
}
