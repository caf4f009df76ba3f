; A vector that is loaded only for its lanes never reaches a vector register.
; HAS: 8\(%rdi\)
; LACKS: xmm
define i128 @product(ptr %p) {
  %pair = load <2 x i64>, ptr %p, align 8
  %wide = zext <2 x i64> %pair to <2 x i128>
  %squares = mul <2 x i128> %wide, %wide
  %r = call i128 @llvm.vector.reduce.add.v2i128(<2 x i128> %squares)
  ret i128 %r
}
