; ON small legalized

define i64 @extends_in_two_steps(ptr %p) {
  %byte = load i8, ptr %p
  %word = zext i8 %byte to i32
  %wide = sext i32 %word to i64
  %top = shl i64 %wide, 40
  ret i64 %top
}
;> v1 = zextload i32 p0 [i8 align 1]
;> v2 = anyext i64 v1
;> v3 = shl i64 v2, 40
;> ret v3

define i32 @sign_from_a_stored_byte(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %p1 = getelementptr i8, ptr %p, i64 1
  %byte = load i8, ptr %p1
  %r = sext i8 %byte to i32
  ret i32 %r
}
;> store p1, p0 [i32 align 4]
;> v1 = shl i32 p1, 16
;> v2 = ashr i32 v1, 24
;> ret v2

; ON small-wide-loads legalized

define i64 @extends_in_one_step(ptr %p) {
  %byte = load i8, ptr %p
  %word = zext i8 %byte to i32
  %wide = sext i32 %word to i64
  %top = shl i64 %wide, 40
  ret i64 %top
}
;> v1 = zextload i64 p0 [i8 align 1]
;> v2 = shl i64 v1, 40
;> ret v2

; ON small-big-endian

define i32 @top_byte_comes_first(ptr %p) {
  %v = load i32, ptr %p
  %r = ashr i32 %v, 24
  ret i32 %r
}
;> v1 = sextload i32 p0 [i8 align 4]
;> ret v1

define i32 @not_narrowed_to_a_misaligned_part(ptr %p) {
  %v = load i32, ptr %p
  %s = lshr i32 %v, 8
  %r = and i32 %s, 65535
  ret i32 %r
}
;> v1 = load i32 p0 [i32 align 4]
;> v2 = lshr i32 v1, 8
;> v3 = and i32 v2, 65535
;> ret v3

; ON x86-64

declare void @elsewhere()

define i64 @a_field(ptr %p) {
  %v = load i64, ptr %p
  %s = lshr i64 %v, 16
  %r = and i64 %s, 65535
  ret i64 %r
}
;> v1 = add i64 p0, 2
;> v2 = zextload i64 v1 [i16 align 2]
;> ret v2

define i32 @a_field_that_reaches_past_the_end(ptr %p) {
  %v = load i64, ptr %p
  %s = lshr i64 %v, 40
  %r = trunc i64 %s to i32
  ret i32 %r
}
;> v1 = load i64 p0 [i64 align 8]
;> v2 = lshr i64 v1, 40
;> v3 = trunc i32 v2
;> ret v3

define i8 @volatile_keeps_its_width(ptr %p) {
  %v = load volatile i32, ptr %p
  %r = trunc i32 %v to i8
  ret i8 %r
}
;> v1 = load i32 p0 [i32 align 4 volatile]
;> v2 = trunc i8 v1
;> ret v2

define float @one_lane_stays_before_the_store(ptr %p, ptr %q) {
  %v = load <4 x float>, ptr %p
  store i8 0, ptr %q
  %r = extractelement <4 x float> %v, i32 3
  ret float %r
}
;> v1 = add i64 p0, 12
;> v2 = load f32 v1 [f32 align 4]
;> store 0, p1 [i8 align 1]
;> ret v2

define i64 @several_users(ptr %p, ptr %q) {
  %v = load i16, ptr %p
  store i16 %v, ptr %q
  %r = sext i16 %v to i64
  ret i64 %r
}
;> v1 = sextload i64 p0 [i16 align 2]
;> v2 = trunc i16 v1
;> store v2, p1 [i16 align 2]
;> ret v1

define i32 @bytes_in_network_order(ptr %p) {
  %a = load i8, ptr %p
  %p1 = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %p1
  %p2 = getelementptr i8, ptr %p, i64 2
  %c = load i16, ptr %p2
  %swapped = call i16 @llvm.bswap.i16(i16 %c)
  %wa = zext i8 %a to i32
  %wb = zext i8 %b to i32
  %wc = zext i16 %swapped to i32
  %sa = shl i32 %wa, 24
  %sb = shl i32 %wb, 16
  %ab = or i32 %sa, %sb
  %r = or i32 %ab, %wc
  ret i32 %r
}
;> v1 = load i32 p0 [i32 align 2]
;> v2 = bswap i32 v1
;> ret v2

declare i16 @llvm.bswap.i16(i16)

define i16 @bytes_around_a_store(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  store i8 0, ptr %q
  %p1 = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %p1
  %wa = zext i8 %a to i16
  %wb = zext i8 %b to i16
  %sb = shl i16 %wb, 8
  %r = or i16 %wa, %sb
  ret i16 %r
}
;> v1 = zextload i16 p0 [i8 align 1]
;> store 0, p1 [i8 align 1]
;> v2 = add i64 p0, 1
;> v3 = zextload i16 v2 [i8 align 1]
;> v4 = shl i16 v3, 8
;> v5 = or i16 v1, v4
;> ret v5

define float @through_a_slot(i64 %x, ptr %q) {
  %s = alloca i64
  store i64 %x, ptr %s
  store i8 0, ptr %q
  %s4 = getelementptr i8, ptr %s, i64 4
  %r = load float, ptr %s4
  ret float %r
}
;> store 0, p1 [i8 align 1]
;> v1 = lshr i64 p0, 32
;> v2 = trunc i32 v1
;> v3 = bitcast f32 v2
;> ret v3

define i32 @not_past_a_store_that_overlaps(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %p3 = getelementptr i8, ptr %p, i64 3
  store i8 0, ptr %p3
  %r = load i32, ptr %p
  ret i32 %r
}
;> store p1, p0 [i32 align 4]
;> v1 = add i64 p0, 3
;> store 0, v1 [i8 align 1]
;> v2 = load i32 p0 [i32 align 4]
;> ret v2

define i32 @equal_loads_until_a_call(ptr %p) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  call void @elsewhere()
  %c = load i32, ptr %p
  %ab = mul i32 %a, %b
  %r = mul i32 %ab, %c
  ret i32 %r
}
;> v1 = load i32 p0 [i32 align 4]
;> call @elsewhere
;> v2 = load i32 p0 [i32 align 4]
;> v3 = mul i32 v1, v1
;> v4 = mul i32 v3, v2
;> ret v4

define void @stores_that_change_nothing(ptr %p, ptr %q, i64 %x) {
  %old = load i8, ptr %q
  store i8 %old, ptr %q
  %p2 = getelementptr i8, ptr %p, i64 2
  store i16 5, ptr %p2
  store i32 poison, ptr %q
  store i32 undef, ptr %q
  store i64 %x, ptr %p
  ret void
}
;> store undef, p1 [i32 align 4]
;> store p2, p0 [i64 align 8]
;> ret

; The upper half may be poison, which spoils the first load but not the second.
define i32 @no_part_from_a_wider_load(ptr %p, ptr %q) {
  %wide = load i64, ptr %p
  %r = load i32, ptr %p
  store i64 %wide, ptr %q
  ret i32 %r
}
;> v1 = load i64 p0 [i64 align 8]
;> v2 = load i32 p0 [i32 align 4]
;> store v1, p1 [i64 align 8]
;> ret v2

define i32 @an_index_may_lead_to_another_object(i64 %distance) {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %b
  %from = ptrtoint ptr %a to i64
  %sum = add i64 %from, %distance
  %to = inttoptr i64 %sum to ptr
  store i32 2, ptr %to
  %r = load i32, ptr %b
  ret i32 %r
}
;> store 1, slot1 [i32 align 4]
;> v1 = add i64 slot0, p0
;> store 2, v1 [i32 align 4]
;> v2 = load i32 slot1 [i32 align 4]
;> ret v2
