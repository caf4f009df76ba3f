; A conjunction is a comparison under a mask, and a mask is tested and made without a general register.
; HAS: vpcmpd\s.*%k\d \{%k\d\}
; HAS: vptestnmd\s
; HAS: vpmulld\s.*\{%k\d\}\{z\}
; HAS: kortestw\s
; LACKS: kand|kor[bwdq]\s|kmov.\s%[er]|kmov.\s%k\d, %[er]|blendm
define <16 x i32> @product_if_both(<16 x i32> %a, <16 x i32> %b, <16 x i32> %c) "target-cpu"="x86-64-v4" {
  %common = and <16 x i32> %a, %c
  %first = icmp eq <16 x i32> %common, zeroinitializer
  %second = icmp slt <16 x i32> %a, %b
  %third = icmp sgt <16 x i32> %b, %c
  %two = and <16 x i1> %first, %second
  %all = select <16 x i1> %two, <16 x i1> %third, <16 x i1> zeroinitializer
  %product = mul <16 x i32> %a, %b
  %r = select <16 x i1> %all, <16 x i32> %product, <16 x i32> zeroinitializer
  ret <16 x i32> %r
}
define i1 @neither(<16 x float> %a, <16 x float> %b, <16 x float> %c) "target-cpu"="x86-64-v4" {
  %x = fcmp olt <16 x float> %a, %b
  %y = fcmp olt <16 x float> %a, %c
  %either = or <16 x i1> %x, %y
  %bits = bitcast <16 x i1> %either to i16
  %r = icmp eq i16 %bits, 0
  ret i1 %r
}
define void @store_three(ptr %p, <8 x i64> %a) "target-cpu"="x86-64-v4" {
  call void @llvm.masked.store.v8i64.p0(<8 x i64> %a, ptr align 8 %p, <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 1, i1 0, i1 0>)
  ret void
}
