; SSE2 takes three channels of bytes apart by interleaving, and not lane by lane.
; HAS: punpcklbw
; LACKS: pinsrw|pextrw|pand|\(%rsp\)
define <16 x i8> @green(ptr %in) {
  %all = load <48 x i8>, ptr %in, align 1
  %green = shufflevector <48 x i8> %all, <48 x i8> poison, <16 x i32> <i32 1, i32 4, i32 7, i32 10, i32 13, i32 16, i32 19, i32 22, i32 25, i32 28, i32 31, i32 34, i32 37, i32 40, i32 43, i32 46>
  ret <16 x i8> %green
}
