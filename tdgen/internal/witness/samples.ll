define i32 @fold_branches(i32 %a) {
  br i1 true, label %yes, label %no
yes:
  ret i32 %a
no:
  ret i32 0
}

define i32 @split_branches(i32 %a, i32 %b) {
  %x = icmp slt i32 %a, 5
  %y = icmp ugt i32 %b, 9
  %both = and i1 %x, %y
  br i1 %both, label %yes, label %no
yes:
  ret i32 %a
no:
  ret i32 %b
}

define i32 @fold_phis(i32 %a, i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %same = phi i32 [ %a, %entry ], [ %a, %side ]
  ret i32 %same
}

define i32 @forward_stores(ptr %p, i32 %a) {
  store i32 %a, ptr %p
  %again = load i32, ptr %p
  ret i32 %again
}

define void @drop_dead_stores(ptr %p, i32 %a, i32 %b) {
  store i32 %a, ptr %p
  store i32 %b, ptr %p
  ret void
}

define void @merge_stores(ptr %p) {
  %next = getelementptr i8, ptr %p, i32 2
  store i16 1, ptr %p, align 4
  store i16 2, ptr %next, align 2
  ret void
}

define float @retype_accesses(ptr %p) {
  %bits = load i32, ptr %p
  %f = bitcast i32 %bits to float
  ret float %f
}

define i32 @narrow_loads(ptr %p) {
  %word = load i32, ptr %p
  %top = lshr i32 %word, 24
  ret i32 %top
}

define i64 @extend_shared_loads(ptr %p, ptr %q) {
  %word = load i32, ptr %p
  %wide = sext i32 %word to i64
  store i32 %word, ptr %q
  ret i64 %wide
}

define i32 @join_loads(ptr %p) {
  %next = getelementptr i8, ptr %p, i32 2
  %low = load i16, ptr %p, align 4
  %high = load i16, ptr %next, align 2
  %l = zext i16 %low to i32
  %h = zext i16 %high to i32
  %up = shl i32 %h, 16
  %word = or i32 %l, %up
  ret i32 %word
}

define i8 @demanded_bits(i32 %a, i32 %b) {
  %masked = and i32 %a, 4095
  %sum = add i32 %masked, %b
  %byte = trunc i32 %sum to i8
  ret i8 %byte
}

define i32 @trace_lanes(<4 x i32> %v, i32 %a) {
  %with = insertelement <4 x i32> %v, i32 %a, i32 1
  %lane = extractelement <4 x i32> %with, i32 2
  ret i32 %lane
}

define <4 x i32> @masked_accesses(ptr %p, <4 x i32> %v) {
  %all = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> <i1 true, i1 undef, i1 true, i1 true>, <4 x i32> %v)
  ret <4 x i32> %all
}
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)

define <4 x i32> @demanded_lanes(<4 x i32> %v, <4 x i32> %w, i32 %a) {
  %with = insertelement <4 x i32> %v, i32 %a, i32 3
  %sum = add <4 x i32> %with, %w
  %low = shufflevector <4 x i32> %sum, <4 x i32> poison, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
  ret <4 x i32> %low
}

define void @outgoing(ptr %p) {
  call void @callee(ptr byval([64 x i64]) align 8 %p)
  ret void
}
declare void @callee(ptr byval([64 x i64]) align 8)

define void @outgoing(<32 x i32> %v) {
  call void @callee(<32 x i32> %v, <32 x i32> %v)
  ret void
}
declare void @callee(<32 x i32>, <32 x i32>)

define void @reduce_counters(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 1, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %end, label %loop
end:
  ret void
}

define void @reduce_products(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = mul i32 %i, %n
  store volatile i32 %product, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  ret void
}

define i32 @shorten_recurrences(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %both, %loop ]
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %one = add i32 %sum, %a
  %both = add i32 %one, %b
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  ret i32 %both
}

define void @narrow_lanes(ptr %p) {
  %bytes = load <8 x i8>, ptr %p, align 1
  %wide = zext <8 x i8> %bytes to <8 x i32>
  %product = mul <8 x i32> %wide, splat (i32 1000)
  %scaled = lshr <8 x i32> %product, splat (i32 8)
  %r = trunc <8 x i32> %scaled to <8 x i8>
  store <8 x i8> %r, ptr %p, align 1
  ret void
}

define void @join_narrowings(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 16
  %a = load <4 x i32>, ptr %p, align 16
  %b = load <4 x i32>, ptr %q, align 16
  %low = trunc <4 x i32> %a to <4 x i16>
  %high = trunc <4 x i32> %b to <4 x i16>
  %next = getelementptr i8, ptr %p, i32 8
  store <4 x i16> %low, ptr %p, align 16
  store <4 x i16> %high, ptr %next, align 8
  ret void
}

define void @extend_strides(ptr %p) {
  %pairs = load <16 x i8>, ptr %p, align 1
  %odd = shufflevector <16 x i8> %pairs, <16 x i8> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %wide = sext <8 x i8> %odd to <8 x i16>
  store <8 x i16> %wide, ptr %p, align 1
  ret void
}

define i1 @inline_comparisons(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %less = icmp slt i32 %order, 0
  ret i1 %less
}
declare i32 @memcmp(ptr, ptr, i64)

define <4 x i32> @with_holes(<4 x i32> %v) {
  %same = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 0, i32 poison, i32 2, i32 3>
  ret <4 x i32> %same
}

define <4 x i32> @with_holes(<4 x i32> %v) {
  %frozen = freeze <4 x i32> %v
  %same = shufflevector <4 x i32> %frozen, <4 x i32> undef, <4 x i32> <i32 0, i32 5, i32 2, i32 3>
  ret <4 x i32> %same
}

define i32 @regroup_lane_sums(<16 x i8> %a, <16 x i32> %b) {
  %wide = zext <16 x i8> %a to <16 x i32>
  %both = add <16 x i32> %wide, %b
  %sum = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %both)
  ret i32 %sum
}
