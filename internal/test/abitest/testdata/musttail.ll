; Ten million calls that rotate their stack arguments and return through memory.
declare void @report(i1 zeroext, i32)

define {i64, i64, i64, i64} @turn(i64 %n, i128 %p, i128 %q, i64 %a, i64 %b, i64 %c, ptr byval(i64) %kept) {
  %end = icmp eq i64 %n, 0
  br i1 %end, label %done, label %again
again:
  %less = sub i64 %n, 1
  %r = musttail call {i64, i64, i64, i64} @turn(i64 %less, i128 %q, i128 %p, i64 %b, i64 %c, i64 %a, ptr byval(i64) %kept)
  ret {i64, i64, i64, i64} %r
done:
  %k = load i64, ptr %kept
  %low = trunc i128 %q to i64
  %r0 = insertvalue {i64, i64, i64, i64} poison, i64 %a, 0
  %r1 = insertvalue {i64, i64, i64, i64} %r0, i64 %c, 1
  %r2 = insertvalue {i64, i64, i64, i64} %r1, i64 %low, 2
  %r3 = insertvalue {i64, i64, i64, i64} %r2, i64 %k, 3
  ret {i64, i64, i64, i64} %r3
}

@kept = global i64 9

define void @run() {
  %r = call {i64, i64, i64, i64} @turn(i64 10000001, i128 4, i128 5, i64 1, i64 2, i64 3, ptr byval(i64) @kept)
  %room = alloca <4 x i64>
  store {i64, i64, i64, i64} %r, ptr %room
  %got = load i256, ptr %room
  %wrong = icmp ne i256 %got, u0x9000000000000000400000000000000020000000000000003
  call void @report(i1 zeroext %wrong, i32 0)
  ret void
}
