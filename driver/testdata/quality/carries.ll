; A carry stays in the flags from one link of a chain to the next.
; HAS: adcq\s+8\(
; LACKS: btl|setb
; LACKS: (?s)(addq.*){2}
define void @sum(ptr %p, ptr %q) {
  %p0 = getelementptr i64, ptr %p, i64 0
  %q0 = getelementptr i64, ptr %q, i64 0
  %a0 = load i64, ptr %p0
  %b0 = load i64, ptr %q0
  %s0 = add i64 %a0, %b0
  %o0 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %a0, i64 %b0)
  %c0 = extractvalue {i64, i1} %o0, 1
  store i64 %s0, ptr %p0
  %p1 = getelementptr i64, ptr %p, i64 1
  %q1 = getelementptr i64, ptr %q, i64 1
  %a1 = load i64, ptr %p1
  %b1 = load i64, ptr %q1
  %s1 = add i64 %a1, %b1
  %in1 = zext i1 %c0 to i64
  %t1 = add i64 %s1, %in1
  %o1 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %a1, i64 %b1)
  %u1 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %s1, i64 %in1)
  %x1 = extractvalue {i64, i1} %o1, 1
  %y1 = extractvalue {i64, i1} %u1, 1
  %c1 = or i1 %x1, %y1
  store i64 %t1, ptr %p1
  %p2 = getelementptr i64, ptr %p, i64 2
  %q2 = getelementptr i64, ptr %q, i64 2
  %a2 = load i64, ptr %p2
  %b2 = load i64, ptr %q2
  %s2 = add i64 %a2, %b2
  %in2 = zext i1 %c1 to i64
  %t2 = add i64 %s2, %in2
  %o2 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %a2, i64 %b2)
  %u2 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %s2, i64 %in2)
  %x2 = extractvalue {i64, i1} %o2, 1
  %y2 = extractvalue {i64, i1} %u2, 1
  %c2 = or i1 %x2, %y2
  store i64 %t2, ptr %p2
  %p3 = getelementptr i64, ptr %p, i64 3
  %q3 = getelementptr i64, ptr %q, i64 3
  %a3 = load i64, ptr %p3
  %b3 = load i64, ptr %q3
  %s3 = add i64 %a3, %b3
  %in3 = zext i1 %c2 to i64
  %t3 = add i64 %s3, %in3
  store i64 %t3, ptr %p3
  ret void
}
