define i32 @f(ptr %p, i32 %a, i32 %b, i8 %c) {
  %w = zext i8 %c to i32
  %s = add i32 %a, %w
  %m = mul i32 %s, 7
  %h = lshr i32 %m, 3
  %x = xor i32 %h, -1
  %k = icmp ult i32 %x, %b
  %d = udiv i32 %b, 255
  %r = select i1 %k, i32 %d, i32 %x
  %t = trunc i32 %r to i8
  store i8 %t, ptr %p
  %n = call i32 @llvm.ctpop(i32 %r)
  %o = call i32 @llvm.fshl(i32 %n, i32 %a, i32 %b)
  %u = call {i32, i1} @llvm.smul.with.overflow(i32 %o, i32 %b)
  %v = extractvalue {i32, i1} %u, 1
  %y = sext i1 %v to i32
  %z = call i32 @llvm.uadd.sat(i32 %y, i32 %o)
  ret i32 %z
}
