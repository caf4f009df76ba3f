// Examples of what selection folds and leaves out. `tdgen test X86` runs them.

class X86Example<code body> : Example<"define i64 @f(ptr %p, ptr %q, i64 %x) {" # body # "}">;
class GivesAmongOthers<code lines> : Gives<"...\n" # lines # "\n...">;

// ---- Loads

// A load folds into its user.
def : X86Example<[{
  %v = load i64, ptr %p
  %r = xor i64 %v, %x
  ret i64 %r
}]>, GivesAmongOthers<"xorq (%rdi), ...">;

// Not past a store.
def : X86Example<[{
  %v = load i64, ptr %p
  store i8 0, ptr %q
  %r = xor i64 %v, %x
  ret i64 %r
}]>, GivesAmongOthers<"movq (%rdi), ...">, DoesNotGive<"xorq (...), ...">;

// Not past a call.
def : X86Example<[{
  %v = load i64, ptr %p
  call void %q()
  %r = xor i64 %v, %x
  ret i64 %r
}]>, GivesAmongOthers<"movq (%rdi), ...">, DoesNotGive<"xorq (...), ...">;

// Not past a fence.
def : X86Example<[{
  %v = load i64, ptr %p
  fence acquire
  %r = xor i64 %v, %x
  ret i64 %r
}]>, GivesAmongOthers<"movq (%rdi), ...">, DoesNotGive<"xorq (...), ...">;

// Not past a volatile load.
def : X86Example<[{
  %v = load i64, ptr %p
  %w = load volatile i8, ptr %q
  %r = xor i64 %v, %x
  ret i64 %r
}]>, GivesAmongOthers<"movq (%rdi), ...">, DoesNotGive<"xorq (...), ...">;

// Not if it is volatile.
def : X86Example<[{
  %v = load volatile i64, ptr %p
  %r = xor i64 %v, %x
  ret i64 %r
}]>, GivesAmongOthers<"movq (%rdi), ...">, DoesNotGive<"xorq (...), ...">;

// Not into a later store.
def : X86Example<[{
  %v = load i64, ptr %p
  %r = xor i64 %v, %x
  store i8 0, ptr %q
  store i64 %r, ptr %p
  ret i64 0
}]>, DoesNotGive<"xorq %..., (...)">;

// Not into flags that are read after a store.
def : X86Example<[{
  %v = load i64, ptr %p
  %c = icmp ult i64 %v, %x
  store i8 0, ptr %q
  %r = select i1 %c, i64 %x, i64 7
  ret i64 %r
}]>, GivesAmongOthers<"movq (%rdi), ...">, DoesNotGive<"cmpq ...(...">;

// Not into flags that are computed twice.
def : X86Example<[{
  %v = load i64, ptr %p
  %c = icmp ult i64 %v, %x
  %r = select i1 %c, i64 %x, i64 7
  store i64 %r, ptr %q
  %s = select i1 %c, i64 9, i64 %x
  ret i64 %s
}]>, GivesAmongOthers<"movq (%rdi), ...">, DoesNotGive<"cmpq ...(...">;

// A float constant is read from the pool by its user.
def : X86Example<[{
  %v = sitofp i64 %x to double
  %w = fmul double %v, 1.5
  store double %w, ptr %q
  ret i64 0
}]>, GivesAmongOthers<"mulsd .Lconst...">;

// ---- Addresses

// An address takes a base, a scaled index and a displacement.
def : X86Example<[{
  %a = getelementptr i64, ptr %p, i64 %x
  %b = getelementptr i8, ptr %a, i64 -8
  %r = load i64, ptr %b
  ret i64 %r
}]>, GivesAmongOthers<"movq -8(%rdi,%rdx,8), %rax">;

// But no displacement beyond its mode.
def : X86Example<[{
  %a = getelementptr i8, ptr %p, i64 2147483648
  %r = load i64, ptr %a
  ret i64 %r
}]>, DoesNotGive<"...2147483648(...">;

// An address from the block before folds too.
def : X86Example<[{
  %a = getelementptr i64, ptr %p, i64 %x
  %v = load i64, ptr %a
  %c = icmp eq i64 %v, 7
  br i1 %c, label %set, label %end
  set:
  store i64 1, ptr %a
  br label %end
  end:
  ret i64 0
}]>, Gives<[{
  cmpq $7, (%rdi,%rdx,8)
  ...
  movq $1, (%rdi,%rdx,8)
  ...
}]>, DoesNotGive<"leaq ...">;

// ---- Extensions

// A 32-bit result is extended already.
def : X86Example<[{
  %v = load i32, ptr %p
  %w = mul i32 %v, %v
  %r = zext i32 %w to i64
  ret i64 %r
}]>, GivesAmongOthers<"imull ...">, DoesNotGive<"movl %e..., %e...">;

// A truncated value is not.
def : X86Example<[{
  %w = mul i64 %x, %x
  %v = trunc i64 %w to i32
  %r = zext i32 %v to i64
  ret i64 %r
}]>, GivesAmongOthers<"movl %e..., %e...">;

// Nor is the result of an instruction that may keep the upper half.
def : X86Example<[{
  %y = trunc i64 %x to i32
  %w = cmpxchg ptr %p, i32 %y, i32 1 seq_cst seq_cst
  %v = extractvalue {i32, i1} %w, 0
  %r = zext i32 %v to i64
  ret i64 %r
}]>, GivesAmongOthers<[{
  ...cmpxchgl ...
  ...
  movl %e..., %e...
}]>;

// ---- Instructions with two results

// One division gives the quotient and the remainder.
def : X86Example<[{
  %v = load i64, ptr %p
  %a = sdiv i64 %v, %x
  store i64 %a, ptr %q
  %r = srem i64 %v, %x
  ret i64 %r
}]>, GivesAmongOthers<"idivq ...">, DoesNotGive<[{
  idivq ...
  ...
  idivq ...
}]>;

// But not with its operands exchanged.
def : X86Example<[{
  %v = load i64, ptr %p
  %a = sdiv i64 %v, %x
  store i64 %a, ptr %q
  %r = srem i64 %x, %v
  ret i64 %r
}]>, GivesAmongOthers<[{
  idivq ...
  ...
  idivq ...
}]>;

// One multiplication gives both halves.
def : X86Example<[{
  %v = load i64, ptr %p
  %a = zext i64 %v to i128
  %b = zext i64 %x to i128
  %c = mul i128 %a, %b
  store i128 %c, ptr %q
  ret i64 0
}]>, GivesAmongOthers<"mulq ...">, DoesNotGive<"imulq ...">;

// By a constant too.
def : X86Example<[{
  %a = zext i64 %x to i128
  %c = mul i128 %a, 12345678901234567
  store i128 %c, ptr %q
  ret i64 0
}]>, GivesAmongOthers<"mulq ...">, DoesNotGive<"imulq ...">;

// ---- Flags

// No constant is made between flags and their reader.
def : X86Example<[{
  %c = icmp ult i64 %x, 5
  %r = select i1 %c, i64 0, i64 %x
  ret i64 %r
}]>, GivesAmongOthers<"cmov...">, DoesNotGive<[{
  cmpq ...
  ...
  xorl ...
  ...
  cmov...
}]>;

// One addition gives the sum and the overflow.
def : X86Example<[{
  %v = load i64, ptr %p
  %a = call {i64, i1} @llvm.sadd.with.overflow.i64(i64 %v, i64 %x)
  %s = extractvalue {i64, i1} %a, 0
  %c = extractvalue {i64, i1} %a, 1
  store i1 %c, ptr %q
  ret i64 %s
}]>, Gives<[{
  mov...
  addq ...
  seto ...
  movb ...
  ret...
}]>;

// A difference stands for a comparison.
def : X86Example<[{
  %v = load i64, ptr %p
  %d = sub i64 %v, %x
  store i64 %d, ptr %q
  %c = icmp ult i64 %v, %x
  %r = select i1 %c, i64 %x, i64 7
  ret i64 %r
}]>, GivesAmongOthers<"subq ...">, DoesNotGive<"cmpq ...">;

// But not after other flags are written.
def : X86Example<[{
  %v = load i64, ptr %p
  %d = sub i64 %v, %x
  %e = mul i64 %d, %d
  store i64 %e, ptr %q
  %c = icmp ult i64 %v, %x
  %r = select i1 %c, i64 %x, i64 7
  ret i64 %r
}]>, GivesAmongOthers<[{
  imulq ...
  ...
  cmpq ...
}]>;

// A sum stands for its test against zero.
def : X86Example<[{
  %v = load i64, ptr %p
  %d = add i64 %v, %x
  store i64 %d, ptr %q
  %c = icmp eq i64 %d, 0
  %r = select i1 %c, i64 %x, i64 7
  ret i64 %r
}]>, GivesAmongOthers<"addq ...">, DoesNotGive<"testq ...">;

// But not for one that reads the overflow.
def : X86Example<[{
  %v = load i64, ptr %p
  %d = add i64 %v, %x
  store i64 %d, ptr %q
  %c = icmp sgt i64 %d, 0
  %r = select i1 %c, i64 %x, i64 7
  ret i64 %r
}]>, GivesAmongOthers<"testq ...">;
