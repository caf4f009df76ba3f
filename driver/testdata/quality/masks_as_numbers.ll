; A mask counts by being subtracted, and one that is frozen is not made anew.
; HAS: pminub[^:]*psubb
; LACKS: pcmpgt|paddb|pxor
define <16 x i8> @count(<16 x i8> %sums, <16 x i8> %a, <16 x i8> %b) {
  %same = icmp eq <16 x i8> %a, %b
  %small = icmp ult <16 x i8> %a, splat (i8 10)
  %either = select <16 x i1> %same, <16 x i1> splat (i1 true), <16 x i1> %small
  %one = zext <16 x i1> %either to <16 x i8>
  %r = add <16 x i8> %sums, %one
  ret <16 x i8> %r
}
