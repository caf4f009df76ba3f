; A value that is not extended moves one phi further on each trip, so that it takes
; more rounds than selection allows to find out that none of the phis is extended.
define i64 @long_chain(i64 %wide, i8 %trips) {
entry:
  %dirty = trunc i64 %wide to i32
  %limit = and i8 %trips, 15
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%next, %loop]
  %p0 = phi i32 [0, %entry], [%p1, %loop]
  %p1 = phi i32 [-1, %entry], [%p2, %loop]
  %p2 = phi i32 [-2, %entry], [%p3, %loop]
  %p3 = phi i32 [-3, %entry], [%p4, %loop]
  %p4 = phi i32 [-4, %entry], [%p5, %loop]
  %p5 = phi i32 [-5, %entry], [%p6, %loop]
  %p6 = phi i32 [-6, %entry], [%p7, %loop]
  %p7 = phi i32 [-7, %entry], [%p8, %loop]
  %p8 = phi i32 [-8, %entry], [%p9, %loop]
  %p9 = phi i32 [-9, %entry], [%p10, %loop]
  %p10 = phi i32 [-10, %entry], [%p11, %loop]
  %p11 = phi i32 [-11, %entry], [%dirty, %loop]
  %next = add i8 %i, 1
  %enough = add i8 %limit, 8
  %more = icmp ult i8 %i, %enough
  br i1 %more, label %loop, label %done
done:
  %r = sext i32 %p0 to i64
  ret i64 %r
}

; An extended argument says nothing of its neighbour, or of the other extension.
define i64 @arguments(i8 signext %a, i8 zeroext %b, i8 %c, i32 signext %d) {
  %w = zext i8 %a to i64
  %x = sext i8 %b to i64
  %mixed = xor i8 %a, %c
  %y = sext i8 %mixed to i64
  %z = zext i32 %d to i64
  %wx = mul i64 %w, %x
  %yz = xor i64 %y, %z
  %r = add i64 %wx, %yz
  ret i64 %r
}
