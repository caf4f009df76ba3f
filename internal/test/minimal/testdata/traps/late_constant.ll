; An operand of a comparison turns out to be constant only after legalization. Putting
; the constant second would make a comparison that the machine does not have.
define i32 @no_difference(i16 %a, i16 %b) {
  %zero = call i16 @llvm.ssub.sat(i16 %a, i16 %a)
  %less = icmp slt i16 %zero, %b
  %r = zext i1 %less to i32
  ret i32 %r
}
