; The intrinsics for a chain of carries keep it in the flags as well.
; HAS: sbbq[^:]*sbbq
; LACKS: btl|negb|(?s)(setb.*){2}
define i8 @difference(ptr %p, i64 %a0, i64 %a1, i64 %a2, i64 %b) {
  %r0 = call {i8, i64} @llvm.x86.subborrow.64(i8 0, i64 %a0, i64 %b)
  %c0 = extractvalue {i8, i64} %r0, 0
  %d0 = extractvalue {i8, i64} %r0, 1
  store i64 %d0, ptr %p
  %r1 = call {i8, i64} @llvm.x86.subborrow.64(i8 %c0, i64 %a1, i64 %b)
  %c1 = extractvalue {i8, i64} %r1, 0
  %d1 = extractvalue {i8, i64} %r1, 1
  %p1 = getelementptr i64, ptr %p, i64 1
  store i64 %d1, ptr %p1
  %r2 = call {i8, i64} @llvm.x86.subborrow.64(i8 %c1, i64 %a2, i64 %b)
  %c2 = extractvalue {i8, i64} %r2, 0
  %d2 = extractvalue {i8, i64} %r2, 1
  %p2 = getelementptr i64, ptr %p, i64 2
  store i64 %d2, ptr %p2
  ret i8 %c2
}
