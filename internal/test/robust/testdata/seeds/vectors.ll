define <4 x i32> @f(ptr %p, <4 x i32> %a, <4 x i16> %b, i64 %n, <4 x float> %x) {
  %w = sext <4 x i16> %b to <4 x i32>
  %s = add <4 x i32> %a, %w
  %h = shl <4 x i32> %s, splat (i32 3)
  %k = icmp slt <4 x i32> %h, %a
  %c = fptoui <4 x float> %x to <4 x i32>
  %r = select <4 x i1> %k, <4 x i32> %c, <4 x i32> %h
  %e = extractelement <4 x i32> %r, i64 %n
  %i = insertelement <4 x i32> %s, i32 %e, i64 1
  %t = trunc <4 x i32> %i to <4 x i16>
  store <4 x i16> %t, ptr %p
  %l = call <4 x i32> @llvm.masked.load(ptr %p, <4 x i1> %k, <4 x i32> %i)
  %u = call i32 @llvm.vector.reduce.add(<4 x i32> %l)
  store i32 %u, ptr %p
  %v = shufflevector <4 x i32> %l, <4 x i32> %r, <4 x i32> zeroinitializer
  ret <4 x i32> %v
}
