; Two vectors that are narrowed and stored side by side share a pack and a store.
; HAS: packssdw\s+%xmm1, %xmm0\s+movups
; LACKS: movq|pmin|pcmp
define void @clamp(ptr %p, <4 x i32> %a, <4 x i32> %b) {
  %a.above = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %a, <4 x i32> splat (i32 -32768))
  %b.above = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %b, <4 x i32> splat (i32 -32768))
  %a.within = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %a.above, <4 x i32> splat (i32 32767))
  %b.within = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %b.above, <4 x i32> splat (i32 32767))
  %low = trunc <4 x i32> %a.within to <4 x i16>
  %high = trunc <4 x i32> %b.within to <4 x i16>
  %next = getelementptr i8, ptr %p, i64 8
  store <4 x i16> %low, ptr %p, align 2
  store <4 x i16> %high, ptr %next, align 2
  ret void
}
