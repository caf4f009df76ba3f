; A load that ends short of a register reads some bytes twice, rather than many short pieces.
; HAS: 47\(%rdi\)
; LACKS: movzb|movzw|pinsr
define <16 x i8> @blue(ptr %in) "target-cpu"="x86-64-v2" {
  %all = load <63 x i8>, ptr %in, align 1
  %blue = shufflevector <63 x i8> %all, <63 x i8> poison, <16 x i32> <i32 2, i32 6, i32 10, i32 14, i32 18, i32 22, i32 26, i32 30, i32 34, i32 38, i32 42, i32 46, i32 50, i32 54, i32 58, i32 62>
  ret <16 x i8> %blue
}
