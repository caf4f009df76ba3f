; Each function matches a pair of rewrites that undo one another (shift and mask, select and add, operand swap).
; Compilation must finish, and whichever form is kept must compute the same value.
define i64 @shift_of_mask(i64 %x, i64 %y) noinline {
  %a = and i64 %x, 81985529216486895
  %b = shl i64 %a, 3
  %c = shl i64 %y, 3
  %d = and i64 %c, 81985529216486895
  %r = xor i64 %b, %d
  ret i64 %r
}

define i64 @select_of_sums(i64 %x, i64 %y) noinline {
  %c = icmp ult i64 %x, %y
  %s = select i1 %c, i64 0, i64 -1
  %a = and i64 %s, 1311768467463790320
  %b = add i64 %a, 1311768467463790320
  %u = add i64 %x, 40000
  %v = add i64 %y, 40000
  %t = select i1 %c, i64 %u, i64 %v
  %r = xor i64 %b, %t
  ret i64 %r
}
