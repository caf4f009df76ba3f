; An empty template passes tied inputs on, at the width of the output, and its inputs are computed.

define void @narrow(ptr %p, i64 %x) {
  call void asm "", "=*imr,0"(ptr elementtype(i32) %p, i64 %x)
  ret void
}

define void @widen(ptr %p, i8 %x) {
  call void asm "", "=*r|m,0|0"(ptr elementtype({ i8, i8 }) %p, i8 %x)
  ret void
}

define i64 @commutes(i64 %a, i64 %b) {
  %r = call i64 asm "", "=r,%0,r"(i64 %a, i64 %b)
  ret i64 %r
}

define i64 @crossed(i64 %a, i64 %b) {
  %both = call { i64, i64 } asm "", "=r,=&r,r1,0"(i64 %a, i64 %b)
  %x = extractvalue { i64, i64 } %both, 0
  %y = extractvalue { i64, i64 } %both, 1
  %r = sub i64 %x, %y
  ret i64 %r
}

; Each of these reads a page of its own, and nothing else uses what it reads.
define void @touch(ptr %a, ptr %b, ptr %c, ptr %d, ptr %e) {
  %x = load i32, ptr %a
  %sum = add i32 %x, 3
  %wide = load i256, ptr %b
  %lanes = load <32 x i32>, ptr %c
  %real = load double, ptr %d
  %bytes = load <4 x i8>, ptr %e
  %mask = icmp eq <4 x i8> %bytes, zeroinitializer
  call void asm sideeffect "", "r,X,X,X,X,i,X"(i32 %sum, i256 %wide, <32 x i32> %lanes, double %real, <4 x i1> %mask, i32 1, <3 x i8> zeroinitializer)
  ret void
}
