; ON x86-64-v3

@left = global [2 x i32] zeroinitializer, align 8
@right = global i32 0
declare void @elsewhere()

define void @constants_of_several_types(ptr %p) {
  %p6 = getelementptr i8, ptr %p, i64 6
  store i16 -2, ptr %p6
  store float 1.0, ptr %p
  %p5 = getelementptr i8, ptr %p, i64 5
  store i8 undef, ptr %p5
  %p4 = getelementptr i8, ptr %p, i64 4
  store i8 7, ptr %p4
  ret void
}
;> store -562918823297024, p0 [i64 align 4]
;> ret

define void @zeros_widest_first(ptr %p) {
  store <2 x double> zeroinitializer, ptr %p, align 8
  %p16 = getelementptr i8, ptr %p, i64 16
  store ptr null, ptr %p16
  %p24 = getelementptr i8, ptr %p, i64 24
  store i64 0, ptr %p24
  %p32 = getelementptr i8, ptr %p, i64 32
  store i32 0, ptr %p32
  %p36 = getelementptr i8, ptr %p, i64 36
  store i32 0, ptr %p36
  %p40 = getelementptr i8, ptr %p, i64 40
  store i8 0, ptr %p40
  ret void
}
;> store 0, p0 [v4f64 align 8]
;> v1 = add i64 p0, 32
;> store 0, v1 [i64 align 4]
;> v2 = add i64 p0, 40
;> store 0, v2 [i8 align 1]
;> ret

define void @no_vectors_where_forbidden(ptr %p) noimplicitfloat {
  store i64 0, ptr %p
  %p8 = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %p8
  ret void
}
;> store 0, p0 [i64 align 8]
;> v1 = add i64 p0, 8
;> store 0, v1 [i64 align 8]
;> ret

define void @offsets_inside_the_index(ptr %p, i32 %i) {
  %next = add nsw i32 %i, 1
  %a = getelementptr i16, ptr %p, i32 %i
  %b = getelementptr i16, ptr %p, i32 %next
  store i16 1, ptr %a
  store i16 2, ptr %b
  ret void
}
;> v1 = sext i64 p1
;> v2 = shl i64 v1, 1
;> v3 = add i64 p0, v2
;> store 131073, v3 [i32 align 2]
;> ret

define void @an_index_that_may_wrap(ptr %p, i32 %i) {
  %next = add i32 %i, 1
  %a = getelementptr i16, ptr %p, i32 %i
  %b = getelementptr i16, ptr %p, i32 %next
  store i16 1, ptr %a
  store i16 2, ptr %b
  ret void
}
;> v1 = add i32 p1, 1
;> v2 = sext i64 p1
;> v3 = shl i64 v2, 1
;> v4 = add i64 p0, v3
;> v5 = sext i64 v1
;> v6 = shl i64 v5, 1
;> v7 = add i64 p0, v6
;> store 1, v4 [i16 align 2]
;> store 2, v7 [i16 align 2]
;> ret

define void @past_another_object(i32 %x) {
  store i32 1, ptr @left
  store i32 %x, ptr @right
  store i32 2, ptr getelementptr (i8, ptr @left, i64 4)
  ret void
}
;> store p0, @right [i32 align 4]
;> store 8589934593, @left [i64 align 8]
;> ret

define i8 @not_past_an_alias_a_call_or_a_fence(ptr %p, ptr %q) {
  store i8 1, ptr %p
  %r = load i8, ptr %q
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %p1
  call void @elsewhere()
  %p2 = getelementptr i8, ptr %p, i64 2
  store i8 3, ptr %p2
  fence release
  %p3 = getelementptr i8, ptr %p, i64 3
  store i8 4, ptr %p3
  ret i8 %r
}
;> store 1, p0 [i8 align 1]
;> v1 = load i8 p1 [i8 align 1]
;> v2 = add i64 p0, 1
;> store 2, v2 [i8 align 1]
;> call @elsewhere
;> v3 = add i64 p0, 2
;> store 3, v3 [i8 align 1]
;> fence 2, 0
;> v4 = add i64 p0, 3
;> store 4, v4 [i8 align 1]
;> ret v1

define void @not_volatile_or_atomic(ptr %p) {
  store i8 1, ptr %p
  %p1 = getelementptr i8, ptr %p, i64 1
  store volatile i8 2, ptr %p1
  %p2 = getelementptr i8, ptr %p, i64 2
  store atomic i8 3, ptr %p2 unordered, align 1
  %p3 = getelementptr i8, ptr %p, i64 3
  store i8 4, ptr %p3
  ret void
}
;> store 1, p0 [i8 align 1]
;> v1 = add i64 p0, 1
;> store 2, v1 [i8 align 1 volatile]
;> v2 = add i64 p0, 2
;> atomic_store 3, v2, 0 [i8 align 1]
;> v3 = add i64 p0, 3
;> store 4, v3 [i8 align 1]
;> ret

define void @pieces_reversed(ptr %p, i32 %x) {
  %high = lshr i32 %x, 16
  %a = trunc i32 %high to i16
  %b = trunc i32 %x to i16
  store i16 %a, ptr %p
  %p2 = getelementptr i8, ptr %p, i64 2
  store i16 %b, ptr %p2
  ret void
}
;> v1 = rotl i32 p1, 16
;> store v1, p0 [i32 align 2]
;> ret

define void @upper_lanes(ptr %p, <4 x double> %v) {
  %a = extractelement <4 x double> %v, i32 2
  %b = extractelement <4 x double> %v, i32 3
  %p8 = getelementptr i8, ptr %p, i64 8
  store double %b, ptr %p8
  store double %a, ptr %p
  ret void
}
;> v1 = shuffle v2f64 p1, poison, [2 3]
;> store v1, p0 [v2f64 align 8]
;> ret

define void @a_copy_between_objects(ptr noalias %p, ptr %q) {
  %a = load i64, ptr %q
  store i64 %a, ptr %p
  %q8 = getelementptr i8, ptr %q, i64 8
  %b = load i64, ptr %q8
  %p8 = getelementptr i8, ptr %p, i64 8
  store i64 %b, ptr %p8
  ret void
}
;> v1 = load v2f64 p1 [v2f64 align 8]
;> store v1, p0 [v2f64 align 8]
;> ret

define void @lanes_no_wider_than_the_values(ptr noalias %p, ptr %q) {
  %v0 = load i32, ptr %q
  store i32 %v0, ptr %p
  %p1 = getelementptr i32, ptr %p, i64 1
  %q1 = getelementptr i32, ptr %q, i64 1
  %v1 = load i32, ptr %q1
  store i32 %v1, ptr %p1
  %p2 = getelementptr i32, ptr %p, i64 2
  %q2 = getelementptr i32, ptr %q, i64 2
  %v2 = load i32, ptr %q2
  store i32 %v2, ptr %p2
  %p3 = getelementptr i32, ptr %p, i64 3
  %q3 = getelementptr i32, ptr %q, i64 3
  %v3 = load i32, ptr %q3
  store i32 %v3, ptr %p3
  ret void
}
;> v1 = load v4f32 p1 [v4f32 align 4]
;> store v1, p0 [v4f32 align 4]
;> ret

define void @a_copy_that_may_overlap(ptr %p, ptr %q) {
  %a = load i64, ptr %q
  store i64 %a, ptr %p
  %q8 = getelementptr i8, ptr %q, i64 8
  %b = load i64, ptr %q8
  %p8 = getelementptr i8, ptr %p, i64 8
  store i64 %b, ptr %p8
  ret void
}
;> v1 = load i64 p1 [i64 align 8]
;> store v1, p0 [i64 align 8]
;> v2 = add i64 p1, 8
;> v3 = load i64 v2 [i64 align 8]
;> v4 = add i64 p0, 8
;> store v3, v4 [i64 align 8]
;> ret

; One wide integer would spread the poison of either half.
define void @a_narrow_copy_waits(ptr %p, ptr %q) {
  %a = load i16, ptr %q, align 4
  %q2 = getelementptr i8, ptr %q, i64 2
  %b = load i16, ptr %q2
  store i16 %a, ptr %p, align 4
  %p2 = getelementptr i8, ptr %p, i64 2
  store i16 %b, ptr %p2
  ret void
}
;> v1 = load i16 p1 [i16 align 4]
;> v2 = add i64 p1, 2
;> v3 = load i16 v2 [i16 align 2]
;> store v1, p0 [i16 align 4]
;> v4 = add i64 p0, 2
;> store v3, v4 [i16 align 2]
;> ret

; ON small legalized

define void @a_narrow_copy(ptr %p, ptr %q) {
  %a = load i16, ptr %q, align 4
  %q2 = getelementptr i8, ptr %q, i64 2
  %b = load i16, ptr %q2
  store i16 %a, ptr %p, align 4
  %p2 = getelementptr i8, ptr %p, i64 2
  store i16 %b, ptr %p2
  ret void
}
;> v1 = load i32 p1 [i32 align 4]
;> store v1, p0 [i32 align 4]
;> ret

define void @only_as_wide_as_aligned(ptr %p) {
  store i8 1, ptr %p, align 2
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %p1
  %p2 = getelementptr i8, ptr %p, i64 2
  store i8 3, ptr %p2
  %p3 = getelementptr i8, ptr %p, i64 3
  store i8 4, ptr %p3
  ret void
}
;> truncstore 513, p0 [i16 align 2]
;> v1 = add i64 p0, 2
;> truncstore 3, v1 [i8 align 1]
;> v2 = add i64 p0, 3
;> truncstore 4, v2 [i8 align 1]
;> ret

; ON small-big-endian legalized

define void @constants_from_the_top(ptr %p) {
  store i8 1, ptr %p, align 2
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %p1
  ret void
}
;> truncstore 258, p0 [i16 align 2]
;> ret

define void @pieces_in_both_orders(ptr %p, ptr %q, i32 %x) {
  %shifted = lshr i32 %x, 8
  %high = trunc i32 %shifted to i8
  %low = trunc i32 %x to i8
  store i8 %high, ptr %p, align 2
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p1
  store i8 %low, ptr %q, align 2
  %q1 = getelementptr i8, ptr %q, i64 1
  store i8 %high, ptr %q1
  ret void
}
;> truncstore p2, p0 [i16 align 2]
;> v1 = bswap i32 p2
;> v2 = lshr i32 v1, 16
;> truncstore v2, p1 [i16 align 2]
;> ret

; ON x86-64

define void @lanes_in_another_order(<4 x i32> %u, <4 x i32> %v, <4 x i32> %w, ptr %p) {
  %e0 = extractelement <4 x i32> %u, i32 3
  %p0 = getelementptr i32, ptr %p, i32 0
  store i32 %e0, ptr %p0
  %e1 = extractelement <4 x i32> %u, i32 2
  %p1 = getelementptr i32, ptr %p, i32 1
  store i32 %e1, ptr %p1
  %e2 = extractelement <4 x i32> %u, i32 1
  %p2 = getelementptr i32, ptr %p, i32 2
  store i32 %e2, ptr %p2
  %e3 = extractelement <4 x i32> %u, i32 0
  %p3 = getelementptr i32, ptr %p, i32 3
  store i32 %e3, ptr %p3
  ret void
}
;> v1 = shuffle v4i32 p0, poison, [3 2 1 0]
;> store v1, p3 [v4i32 align 4]
;> ret

define void @lanes_of_two_vectors(<4 x i32> %u, <4 x i32> %v, <4 x i32> %w, ptr %p) {
  %e0 = extractelement <4 x i32> %u, i32 0
  %p0 = getelementptr i32, ptr %p, i32 0
  store i32 %e0, ptr %p0
  %e1 = extractelement <4 x i32> %v, i32 1
  %p1 = getelementptr i32, ptr %p, i32 1
  store i32 %e1, ptr %p1
  %e2 = extractelement <4 x i32> %u, i32 3
  %p2 = getelementptr i32, ptr %p, i32 2
  store i32 %e2, ptr %p2
  %e3 = extractelement <4 x i32> %v, i32 0
  %p3 = getelementptr i32, ptr %p, i32 3
  store i32 %e3, ptr %p3
  ret void
}
;> v1 = shuffle v4i32 p0, p1, [0 5 3 4]
;> store v1, p3 [v4i32 align 4]
;> ret

define void @lanes_of_three_vectors(<4 x i32> %u, <4 x i32> %v, <4 x i32> %w, ptr %p) {
  %e0 = extractelement <4 x i32> %u, i32 0
  %p0 = getelementptr i32, ptr %p, i32 0
  store i32 %e0, ptr %p0
  %e1 = extractelement <4 x i32> %v, i32 1
  %p1 = getelementptr i32, ptr %p, i32 1
  store i32 %e1, ptr %p1
  %e2 = extractelement <4 x i32> %w, i32 3
  %p2 = getelementptr i32, ptr %p, i32 2
  store i32 %e2, ptr %p2
  %e3 = extractelement <4 x i32> %v, i32 0
  %p3 = getelementptr i32, ptr %p, i32 3
  store i32 %e3, ptr %p3
  ret void
}
;> v1 = extract i32 p0, 0
;> store v1, p3 [i32 align 4]
;> v2 = extract i32 p1, 1
;> v3 = add i64 p3, 4
;> store v2, v3 [i32 align 4]
;> v4 = extract i32 p2, 3
;> v5 = add i64 p3, 8
;> store v4, v5 [i32 align 4]
;> v6 = extract i32 p1, 0
;> v7 = add i64 p3, 12
;> store v6, v7 [i32 align 4]
;> ret

define void @exchanged_halves(i64 %x, ptr %p) {
  %low = trunc i64 %x to i32
  %shifted = lshr i64 %x, 32
  %high = trunc i64 %shifted to i32
  %q = getelementptr i32, ptr %p, i32 1
  store i32 %high, ptr %p
  store i32 %low, ptr %q
  ret void
}
;> v1 = rotl i64 p0, 32
;> store v1, p1 [i64 align 4]
;> ret
