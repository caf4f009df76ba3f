; ON x86-64-v3

declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, i32, <4 x i1>)
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, ptr, <4 x i1>)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, i32, <4 x i1>, <4 x i32>)
declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i32>)

define void @no_lane_and_every_lane(ptr %p, <4 x i32> %v) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr %p, i32 4, <4 x i1> <i1 1, i1 undef, i1 1, i1 1>)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> zeroinitializer, ptr %p, i32 4, <4 x i1> <i1 0, i1 undef, i1 0, i1 0>)
  ret void
}
;> store p1, p0 [v4i32 align 4]
;> ret

; The undef lane is taken as clear for the value, so the mask must clear it too.
define void @an_undef_lane_is_settled(ptr %p, <4 x i32> %v, i32 %x) {
  %w = insertelement <4 x i32> %v, i32 %x, i32 1
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %w, ptr %p, i32 4, <4 x i1> <i1 1, i1 undef, i1 1, i1 0>)
  ret void
}
;> masked_store p1, p0, [1 0 1 0] [v4i32 align 4]
;> ret

define void @a_mask_that_is_partly_known(ptr %p, <4 x i32> %v, i32 %x, <4 x i1> %m) {
  %w = insertelement <4 x i32> %v, i32 %x, i32 3
  %sum = add <4 x i32> %w, %v
  %part = and <4 x i1> %m, <i1 1, i1 1, i1 1, i1 0>
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %sum, ptr %p, i32 4, <4 x i1> %part)
  ret void
}
;> v1 = and v4i1 p3, [1 1 1 0]
;> v2 = add v4i32 p1, p1
;> masked_store v2, p0, v1 [v4i32 align 4]
;> ret

define void @poison_is_not_stored_but_undef_is(ptr %p) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> <i32 1, i32 poison, i32 undef, i32 4>, ptr %p, i32 4, <4 x i1> <i1 1, i1 1, i1 1, i1 0>)
  ret void
}
;> masked_store 1, p0, [1 0 1 0] [v4i32 align 4]
;> ret

define void @packed_poison_keeps_its_room(ptr %p) {
  call void @llvm.masked.compressstore.v4i32(<4 x i32> <i32 poison, i32 2, i32 3, i32 4>, ptr %p, <4 x i1> <i1 1, i1 0, i1 1, i1 0>)
  ret void
}
;> compress_store 3, p0, [1 0 1 0] [v4i32 align 1]
;> ret

define <4 x i32> @other_users_keep_their_lanes(ptr %p, <4 x i32> %v, i32 %x) {
  %w = insertelement <4 x i32> %v, i32 %x, i32 3
  %sum = add <4 x i32> %w, %v
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %sum, ptr %p, i32 4, <4 x i1> <i1 1, i1 1, i1 0, i1 0>)
  ret <4 x i32> %sum
}
;> v1 = insert v4i32 p1, p2, 3
;> v2 = add v4i32 v1, p1
;> masked_store v2, p0, [1 1 0 0] [v4i32 align 4]
;> ret v2

define void @a_divisor_keeps_its_lanes(ptr %p, <4 x i32> %v, <4 x i32> %d) {
  %safe = insertelement <4 x i32> %d, i32 1, i32 3
  %q = udiv <4 x i32> %v, %safe
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %q, ptr %p, i32 4, <4 x i1> <i1 1, i1 1, i1 0, i1 0>)
  ret void
}
;> v1 = insert v4i32 p2, 1, 3
;> v2 = udiv v4i32 p1, v1
;> masked_store v2, p0, [1 1 0 0] [v4i32 align 4]
;> ret

define <2 x i32> @addresses_and_pass_through(<2 x ptr> %ps, ptr %q, <2 x i32> %v, i32 %x) {
  %to = insertelement <2 x ptr> %ps, ptr %q, i32 0
  %else = insertelement <2 x i32> %v, i32 %x, i32 1
  %r = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %to, i32 4, <2 x i1> <i1 0, i1 1>, <2 x i32> %else)
  ret <2 x i32> %r
}
;> v1 = gather v2i32 p0, [0 1], p2 [v2i32 align 4]
;> ret v1

define i32 @a_lane_that_is_not_loaded(ptr %p, <4 x i32> %v) {
  %l = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, i32 4, <4 x i1> <i1 1, i1 1, i1 0, i1 0>, <4 x i32> %v)
  %r = extractelement <4 x i32> %l, i32 2
  ret i32 %r
}
;> v1 = extract i32 p1, 2
;> ret v1

define <2 x i64> @identity_with_poison(<2 x i64> %v, <2 x i64> %w) {
  %r = shufflevector <2 x i64> %v, <2 x i64> %w, <2 x i32> <i32 poison, i32 3>
  ret <2 x i64> %r
}
;> ret p1

define <2 x i64> @no_identity_with_undef(<2 x i64> %v) {
  %r = shufflevector <2 x i64> %v, <2 x i64> undef, <2 x i32> <i32 2, i32 1>
  ret <2 x i64> %r
}
;> v1 = shuffle v2i64 p0, undef, [undef 1]
;> ret v1

define <2 x i64> @no_splat_with_undef(i64 %x) {
  %v = insertelement <2 x i64> poison, i64 %x, i32 0
  %r = shufflevector <2 x i64> %v, <2 x i64> poison, <2 x i32> <i32 undef, i32 0>
  ret <2 x i64> %r
}
;> v1 = build v2i64 undef, p0
;> ret v1

define <4 x i32> @shuffles_merge(<4 x i32> %v, <4 x i32> %w) {
  %both = shufflevector <4 x i32> %v, <4 x i32> %w, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  %r = shufflevector <8 x i32> %both, <8 x i32> poison, <4 x i32> <i32 7, i32 6, i32 poison, i32 0>
  ret <4 x i32> %r
}
;> v1 = shuffle v4i32 p1, p0, [3 7 poison 4]
;> ret v1

define <2 x double> @times_one_behind_a_shared_insert(<2 x double> %v, <2 x double> %w, ptr %p) {
  %with = insertelement <2 x double> %v, double 1.0, i32 0
  store <2 x double> %with, ptr %p
  %ones = shufflevector <2 x double> %with, <2 x double> poison, <2 x i32> zeroinitializer
  %r = fmul <2 x double> %w, %ones
  ret <2 x double> %r
}
;> v1 = insert v2f64 p0, 1, 0
;> store v1, p2 [v2f64 align 16]
;> ret p1

define double @one_lane_times_one(<2 x double> %v) {
  %m = fmul <2 x double> %v, <double 3.0, double 1.0>
  %r = extractelement <2 x double> %m, i32 1
  ret double %r
}
;> v1 = extract f64 p0, 1
;> ret v1

define <2 x i64> @inserts_of_extracts(<2 x i64> %v, <2 x i64> %w) {
  %a = extractelement <2 x i64> %v, i32 1
  %b = extractelement <2 x i64> %w, i32 0
  %half = insertelement <2 x i64> undef, i64 %a, i32 0
  %r = insertelement <2 x i64> %half, i64 %b, i32 1
  ret <2 x i64> %r
}
;> v1 = shuffle v2i64 p0, p1, [1 2]
;> ret v1
