; What fusion, predication, delay slots and hazards must do, and what they must leave. Each function
; is run, and pipelined_test.go looks at its code.

define void @pairs(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %sum = add i32 %a, %b
  %difference = sub i32 %a, %b
  store i32 %difference, ptr %q
  store i32 %sum, ptr %p
  ret void
}

define i32 @volatile_stays_apart(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %q
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The store may hit either load.
define i32 @store_between(ptr %p, ptr %other, i32 %x) {
  %q = getelementptr i8, ptr %p, i32 16
  %r = getelementptr i8, ptr %p, i32 20
  %a = load i32, ptr %q
  store i32 %x, ptr %other
  %s = getelementptr i8, ptr %other, i32 4
  store i8 1, ptr %s
  %b = load i32, ptr %r
  %sum = sub i32 %a, %b
  ret i32 %sum
}

define i32 @walk(ptr %start) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %n = phi i32 [ 9, %entry ], [ %left, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %x = load i32, ptr %p
  %next = getelementptr i8, ptr %p, i32 4
  %more = add i32 %sum, %x
  %left = add i32 %n, -1
  %done = icmp eq i32 %left, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @forms(ptr %p, i32 %n) {
  %i = and i32 %n, 3
  %indexed = getelementptr i32, ptr %p, i32 %i
  %a = load i32, ptr %indexed
  %odd = getelementptr i8, ptr %p, i32 7
  %byte = load i8, ptr %odd
  %b = zext i8 %byte to i32
  %far = getelementptr i8, ptr %p, i32 252
  %c = load i32, ptr %far
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  ret i32 %sum
}

define i32 @formats(i32 %x) {
  %a = xor i32 %x, 8
  %b = shl i32 %a, 3
  %c = and i32 %b, 4080
  ret i32 %c
}

define i32 @tied_to_second(i32 %x, i32 %y) {
  %most = call i32 @llvm.umax.i32(i32 %x, i32 %y)
  %a = sub i32 %most, %y
  %b = xor i32 %a, %x
  ret i32 %b
}

define void @guarded_store(ptr %p, i32 %x, i32 %y) {
entry:
  %less = icmp slt i32 %x, %y
  br i1 %less, label %then, label %end
then:
  store i32 %x, ptr %p
  br label %end
end:
  %q = getelementptr i8, ptr %p, i32 9
  store i8 0, ptr %q
  ret void
}

define i32 @late(ptr %p, i32 %x) {
  %a = load i32, ptr %p
  %b = add i32 %a, %x
  ret i32 %b
}

define i32 @slot(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  ret i32 %a
}

define i32 @signed_index(ptr %p, i32 %n) {
  %i = ashr i32 %n, 29
  %up = add i32 %i, 4
  %x = call i32 @element(ptr %p, i32 %up)
  ret i32 %x
}

define internal i32 @element(ptr %p, i32 %i) noinline {
  %q = getelementptr i32, ptr %p, i32 %i
  %x = load i32, ptr %q
  ret i32 %x
}

define i32 @saves(i32 %x) {
entry:
  br label %loop
loop:
  %n = phi i32 [ 9, %entry ], [ %left, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = call i32 @slot(i32 %sum, i32 %x)
  %left = add i32 %n, -1
  %done = icmp eq i32 %left, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}
