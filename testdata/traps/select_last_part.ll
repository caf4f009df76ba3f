; In the last part of a long vector a constant condition picks one operand outright, whatever operation made that.
define void @pick(ptr %out, ptr %in, i32 %x) {
  %a = load <17 x i32>, ptr %in, align 4
  %b = insertelement <17 x i32> zeroinitializer, i32 %x, i32 16
  %r = select <17 x i1> <i1 1, i1 0, i1 1, i1 0, i1 1, i1 0, i1 1, i1 0, i1 1, i1 0, i1 1, i1 0, i1 1, i1 0, i1 1, i1 0, i1 1>,
              <17 x i32> %a, <17 x i32> %b
  store <17 x i32> %r, ptr %out, align 4
  ret void
}
