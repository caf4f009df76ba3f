// Examples of which registers hold a value. `tdgen test AMDGPU` runs them.

// What is the same in all lanes is computed once.
def : Example<[{
  define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a, i32 %b) {
    %r = xor i32 %a, %b
    store i32 %r, ptr addrspace(1) %p
    ret void
  }
}]>, Gives<[{
  ...
  s_xor_b32 ...
  ...
}]>, DoesNotGive<"v_xor_b32...">;

// A function's arguments may differ from lane to lane.
def : Example<[{
  define i32 @f(i32 %a, i32 %b) {
    %r = xor i32 %a, %b
    ret i32 %r
  }
}]>, Gives<[{
  ...
  v_xor_b32... v0, ...
  ...
}]>;

// LLVM's convention packs two halves into one register.
def : Example<[{
  declare void @g(<2 x i16>)
  define void @f() {
    call void @g(<2 x i16> <i16 1, i16 3>)
    ret void
  }
}]>, Gives<[{
  ...
  v_mov_b32... v0, 196609
  ...
}]>;
