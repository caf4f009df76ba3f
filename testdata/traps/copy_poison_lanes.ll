; A copy moves bytes, so the poison in some lanes of a stored vector must not reach the lane that is defined.

define void @memcpy_inline_4x8(i8 %x, ptr %out) {
  %s = alloca <4 x i8>
  %v = insertelement <4 x i8> poison, i8 %x, i32 1
  store <4 x i8> %v, ptr %s
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %out, ptr %s, i64 4, i1 false)
  %next = getelementptr <4 x i8>, ptr %out, i64 1
  %t = alloca <4 x i8>
  %k = insertelement <4 x i8> poison, i8 5, i32 1
  store <4 x i8> %k, ptr %t
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %next, ptr %t, i64 4, i1 false)
  ret void
}

define void @memcpy_inline_2x32(i32 %x, ptr %out) {
  %s = alloca <2 x i32>
  %v = insertelement <2 x i32> poison, i32 %x, i32 1
  store <2 x i32> %v, ptr %s
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %out, ptr %s, i64 8, i1 false)
  %next = getelementptr <2 x i32>, ptr %out, i64 1
  %t = alloca <2 x i32>
  %k = insertelement <2 x i32> poison, i32 5, i32 1
  store <2 x i32> %k, ptr %t
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %next, ptr %t, i64 8, i1 false)
  ret void
}

define void @memcpy_inline_8x32(i32 %x, ptr %out) {
  %s = alloca <8 x i32>
  %v = insertelement <8 x i32> poison, i32 %x, i32 1
  store <8 x i32> %v, ptr %s
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %out, ptr %s, i64 32, i1 false)
  %next = getelementptr <8 x i32>, ptr %out, i64 1
  %t = alloca <8 x i32>
  %k = insertelement <8 x i32> poison, i32 5, i32 1
  store <8 x i32> %k, ptr %t
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %next, ptr %t, i64 32, i1 false)
  ret void
}

define void @memcpy_4x8(i8 %x, ptr %out) {
  %s = alloca <4 x i8>
  %v = insertelement <4 x i8> poison, i8 %x, i32 1
  store <4 x i8> %v, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 4, i1 false)
  %next = getelementptr <4 x i8>, ptr %out, i64 1
  %t = alloca <4 x i8>
  %k = insertelement <4 x i8> poison, i8 5, i32 1
  store <4 x i8> %k, ptr %t
  call void @llvm.memcpy.p0.p0.i64(ptr %next, ptr %t, i64 4, i1 false)
  ret void
}

define void @memcpy_2x32(i32 %x, ptr %out) {
  %s = alloca <2 x i32>
  %v = insertelement <2 x i32> poison, i32 %x, i32 1
  store <2 x i32> %v, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 8, i1 false)
  %next = getelementptr <2 x i32>, ptr %out, i64 1
  %t = alloca <2 x i32>
  %k = insertelement <2 x i32> poison, i32 5, i32 1
  store <2 x i32> %k, ptr %t
  call void @llvm.memcpy.p0.p0.i64(ptr %next, ptr %t, i64 8, i1 false)
  ret void
}

define void @memcpy_8x32(i32 %x, ptr %out) {
  %s = alloca <8 x i32>
  %v = insertelement <8 x i32> poison, i32 %x, i32 1
  store <8 x i32> %v, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 32, i1 false)
  %next = getelementptr <8 x i32>, ptr %out, i64 1
  %t = alloca <8 x i32>
  %k = insertelement <8 x i32> poison, i32 5, i32 1
  store <8 x i32> %k, ptr %t
  call void @llvm.memcpy.p0.p0.i64(ptr %next, ptr %t, i64 32, i1 false)
  ret void
}

define void @memmove_4x8(i8 %x, ptr %out) {
  %s = alloca <4 x i8>
  %v = insertelement <4 x i8> poison, i8 %x, i32 1
  store <4 x i8> %v, ptr %s
  call void @llvm.memmove.p0.p0.i64(ptr %out, ptr %s, i64 4, i1 false)
  %next = getelementptr <4 x i8>, ptr %out, i64 1
  %t = alloca <4 x i8>
  %k = insertelement <4 x i8> poison, i8 5, i32 1
  store <4 x i8> %k, ptr %t
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %t, i64 4, i1 false)
  ret void
}

define void @memmove_2x32(i32 %x, ptr %out) {
  %s = alloca <2 x i32>
  %v = insertelement <2 x i32> poison, i32 %x, i32 1
  store <2 x i32> %v, ptr %s
  call void @llvm.memmove.p0.p0.i64(ptr %out, ptr %s, i64 8, i1 false)
  %next = getelementptr <2 x i32>, ptr %out, i64 1
  %t = alloca <2 x i32>
  %k = insertelement <2 x i32> poison, i32 5, i32 1
  store <2 x i32> %k, ptr %t
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %t, i64 8, i1 false)
  ret void
}

define void @memmove_8x32(i32 %x, ptr %out) {
  %s = alloca <8 x i32>
  %v = insertelement <8 x i32> poison, i32 %x, i32 1
  store <8 x i32> %v, ptr %s
  call void @llvm.memmove.p0.p0.i64(ptr %out, ptr %s, i64 32, i1 false)
  %next = getelementptr <8 x i32>, ptr %out, i64 1
  %t = alloca <8 x i32>
  %k = insertelement <8 x i32> poison, i32 5, i32 1
  store <8 x i32> %k, ptr %t
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %t, i64 32, i1 false)
  ret void
}
