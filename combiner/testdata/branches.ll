; ON small

define i32 @constants_fold_in_a_row(i32 %x) {
entry:
  switch i32 2, label %other [i32 1, label %other i32 2, label %two]
other:
  br label %first
two:
  br label %first
first:
  %c = phi i1 [true, %other], [false, %two]
  br i1 %c, label %second, label %last
second:
  br label %last
last:
  %r = phi i32 [0, %second], [%x, %first]
  ret i32 %r
}
;> br -> b3
;> b3: <- b1
;> br -> b4
;> b4: <- b3
;> br -> b6
;> b6: <- b4
;> ret p0

define i32 @a_loop_that_nothing_enters(i32 %x, i1 %c) {
entry:
  br i1 false, label %loop, label %done
loop:
  %i = phi i32 [%x, %entry], [%next, %loop]
  %next = add i32 %i, 1
  br i1 %c, label %loop, label %done
done:
  %r = phi i32 [%x, %entry], [%next, %loop]
  ret i32 %r
}
;> br -> b3
;> b3: <- b1
;> ret p0

; The block %a stays within reach, though only from a later one.
define i32 @a_loop_with_two_entries(i32 %x, i1 %c) {
entry:
  br i1 false, label %a, label %b
a:
  %i = phi i32 [0, %entry], [%j, %b]
  %k = mul i32 %i, 1
  br i1 %c, label %b, label %done
b:
  %j = phi i32 [%x, %entry], [%k, %a]
  br label %a
done:
  ret i32 %k
}
;> br -> b3
;> b3: <- b1 b2
;> br -> b2
;> b2: <- b3
;> brcond p1 -> b3 b4
;> b4: <- b2
;> ret p0

define i32 @a_negated_condition(i1 %c) {
entry:
  %not = xor i1 %c, true
  br i1 %not, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
;> brcond p0 -> b3 b2
;> b2: <- b1
;> ret 1
;> b3: <- b1
;> ret 2

define i32 @a_cycle_that_loses_its_user(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  br i1 %c, label %loop, label %done
done:
  %r = and i32 %next, 0
  ret i32 %r
}
;> br -> b2
;> b2: <- b1 b2
;> brcond p0 -> b2 b3
;> b3: <- b2
;> ret 0

define i32 @two_conditions(i32 %x, i32 %y) {
entry:
  %a = icmp ult i32 %x, 9
  %bit = and i32 %y, 4
  %b = icmp ne i32 %bit, 0
  %both = select i1 %a, i1 %b, i1 false
  br i1 %both, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [%x, %entry], [%y, %then]
  ret i32 %r
}
;> v1 = ult i1 p0, 9
;> v2 = freeze i1 v1
;> brcond v2 -> b4 b3
;> b4: <- b1
;> v3 = and i32 p1, 4
;> v4 = ne i1 v3, 0
;> v5 = freeze i1 v4
;> brcond v5 -> b2 b3
;> b2: <- b4
;> br -> b3
;> b3: <- b1 b2 b4
;> v6 = phi i32 p0, p1, p0
;> ret v6
