; ON x86-64

define i8 @masks_below_a_truncation(i32 %x, i32 %y) {
  %a = and i32 %x, 4095
  %b = shl i32 %y, 8
  %both = or i32 %a, %b
  %sum = add nuw i32 %both, 3
  %r = trunc nuw i32 %sum to i8
  ret i8 %r
}
;> v1 = add i32 p0, 3
;> v2 = trunc i8 v1
;> ret v2

define i64 @a_sign_that_is_masked_off(i16 %x) {
  %wide = sext i16 %x to i64
  %r = and i64 %wide, 65535
  ret i64 %r
}
;> v1 = zext i64 p0
;> ret v1

define i32 @sign_bits_that_are_needed(i32 %x) {
  %s = ashr i32 %x, 28
  %r = and i32 %s, 31
  ret i32 %r
}
;> v1 = ashr i32 p0, 28
;> v2 = and i32 v1, 31
;> ret v2

define i32 @shifts_that_extend(i8 %x) {
  %wide = zext i8 %x to i32
  %up = shl i32 %wide, 24
  %r = ashr i32 %up, 24
  ret i32 %r
}
;> v1 = sext i32 p0
;> ret v1

define i8 @a_sign_that_is_shifted_in(i32 %x) {
  %n = or i32 %x, -2147483648
  %s = ashr i32 %n, 28
  %t = and i32 %s, 240
  %r = trunc i32 %t to i8
  ret i8 %r
}
;> v1 = or i32 p0, -2147483648
;> v2 = ashr i32 v1, 28
;> v3 = and i32 v2, 240
;> v4 = trunc i8 v3
;> ret v4
