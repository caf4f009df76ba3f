// Examples of what one instruction can do. `tdgen test AArch64` runs them.

// A product and a sum.
def : Example<[{
  define i64 @f(i64 %a, i64 %b, i64 %c) {
    %product = mul i64 %a, %b
    %r = add i64 %product, %c
    ret i64 %r
  }
}]>, Gives<[{
  madd x0, ..., x2
  ret
}]>;

// A sum and a shift.
def : Example<[{
  define i64 @f(i64 %a, i64 %b) {
    %scaled = shl i64 %b, 3
    %r = add i64 %a, %scaled
    ret i64 %r
  }
}]>, Gives<[{
  add x0, x0, x1, lsl #3
  ret
}]>;

// A load, its displacement and its extension.
def : Example<[{
  define i64 @f(ptr %p) {
    %a = getelementptr i8, ptr %p, i64 6
    %v = load i16, ptr %a
    %r = sext i16 %v to i64
    ret i64 %r
  }
}]>, Gives<[{
  ldrsh x0, [x0, #6]
  ret
}]>;
