; Variables share their room only where their lifetimes cannot meet. note(i, p) records an address.

declare void @note(i32, ptr)
declare i32 @twice() returns_twice

define void @in_turn() {
  %a = alloca [64 x i8]
  %b = alloca [32 x i8], align 64
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @note(i32 0, ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @note(i32 1, ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

; a starts after b has ended, but is still alive when the loop comes round.
define void @round_a_loop(i32 %n) {
entry:
  %a = alloca i64
  %b = alloca i64
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @note(i32 1, ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @note(i32 0, ptr %a)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @across_setjmp() {
  %a = alloca i64
  %b = alloca i64
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @note(i32 0, ptr %a)
  call i32 @twice()
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @note(i32 1, ptr %b)
  ret void
}

; The store to b must not be merged with one to a that comes before a's last load, nor pass that load.
define i32 @in_order(i32 %x, i64 %i) {
  %a = alloca [2 x i32]
  %b = alloca [2 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a
  call void @note(i32 0, ptr %a)
  %at = getelementptr i32, ptr %a, i64 %i
  %old = load i32, ptr %at
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  store i32 0, ptr %b
  %sum = add i32 %old, %x
  call void @note(i32 1, ptr %b)
  ret i32 %sum
}

; b is not set, but it holds none of a's poison, so a bit can be set in it.
define i32 @fresh_bits() {
  %a = alloca <2 x i32>
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store <2 x i32> <i32 poison, i32 1>, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %unset = load i32, ptr %b
  %set = or i32 %unset, 64
  %bit = and i32 %set, 64
  ret i32 %bit
}
