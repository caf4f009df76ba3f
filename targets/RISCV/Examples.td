// Examples of extensions and constants that need no instruction. `tdgen test RISCV` runs them.

// The caller has extended these arguments.
def : Example<[{
  define zeroext i1 @f(i32 signext %a, i8 zeroext %b) {
    %wide = zext i8 %b to i32
    %r = icmp ult i32 %a, %wide
    ret i1 %r
  }
}]>, Gives<[{
  sltu a0, a0, a1
  ret
}]>;

// But not a plain one.
def : Example<[{
  define zeroext i1 @f(i32 signext %a, i32 %b) {
    %r = icmp ult i32 %a, %b
    ret i1 %r
  }
}]>, Gives<[{
  sext.w ..., a1
  sltu a0, a0, ...
  ret
}]>;

// A value stays extended around a loop.
def : Example<[{
  define signext i32 @f(ptr %p, i32 signext %n) {
  entry:
    br label %loop
  loop:
    %i = phi i32 [%n, %entry], [%mixed, %loop]
    %loaded = load volatile i32, ptr %p
    %mixed = xor i32 %i, %loaded
    %more = icmp slt i32 %mixed, %n
    br i1 %more, label %loop, label %done
  done:
    ret i32 %i
  }
}]>, DoesNotGive<"sext.w ...">;

// Truth values need no mask.
def : Example<[{
  define zeroext i1 @f(i64 %a, i64 %b, i1 zeroext %c) {
    %less = icmp slt i64 %a, %b
    %r = xor i1 %less, %c
    ret i1 %r
  }
}]>, Gives<[{
  slt ...
  xor a0, ...
  ret
}]>;

// Zero is in a register already.
def : Example<[{
  define void @f(ptr %p) {
    store i64 0, ptr %p
    ret void
  }
}]>, Gives<[{
  sd zero, 0(a0)
  ret
}]>;

// Two shifts become one.
def : Example<[{
  define i64 @f(i64 %a) {
    %x = shl i64 %a, 3
    %y = shl i64 %x, 2
    ret i64 %y
  }
}]>, Fires<[shl_shl, SLLI]>, DoesNotFire<[ADD]>;
