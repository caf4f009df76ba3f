; A processor has one memory, so a block may overlap itself through another address space.
define void @shift(ptr %p, i64 %bytes) {
  %next = getelementptr i8, ptr %p, i64 1
  %to = addrspacecast ptr %next to ptr addrspace(1)
  call void @llvm.memmove(ptr addrspace(1) %to, ptr %p, i64 %bytes, i1 false)
  ret void
}

define i32 @overwrite(ptr %p) {
  %to = addrspacecast ptr %p to ptr addrspace(1)
  store i32 1, ptr %p
  store i32 2, ptr addrspace(1) %to
  %r = load i32, ptr %p
  ret i32 %r
}
