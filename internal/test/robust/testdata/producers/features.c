// Corners of C and its extensions that each version of clang spells in its own way.
#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#define APART __attribute__((noinline))

volatile int one = 1;
int tentative[100];
_Thread_local int per_thread = 5;
extern int missing(void) __attribute__((weak));
int successor(int x) { return x + 1; }
int aliased(int) __attribute__((alias("successor")));
__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }

typedef int Ints __attribute__((vector_size(16)));
APART Ints vectors(Ints a, Ints b) { return (a * b >> 1) + (a < b) + a / (b | 1) + __builtin_shufflevector(a, b, 7, 0, 5, 2); }
APART _BitInt(100) odd_widths(_BitInt(100) a, _BitInt(37) b) { return a * 3 % b ^ a >> 70; }
APART double complex quotient(double complex a, float complex b) { return a * b / (a + b); }

struct Mixed { char c; double d; };
struct Large { long a[5]; };
APART double variadic(int count, ...) {
  va_list list;
  double sum = 0;
  for (va_start(list, count); count--;) {
    sum += va_arg(list, struct Mixed).d;
    sum += va_arg(list, struct Large).a[4];
  }
  va_end(list);
  return sum;
}

APART float reductions(int n) {
  int table[n], largest = 0;
  float sum = 0;
  for (int i = 0; i < n; i++) table[i] = i * 37 % 101;
  for (int i = 0; i < n; i++) sum += table[i], largest = table[i] > largest ? table[i] : largest;
  return sum + largest;
}

APART int threaded(const char *program) {
  static const int offsets[] = {&&triple - &&triple, &&add - &&triple, &&end - &&triple};
  int x = 1;
triple:
  x *= 3;
  goto *(&&triple + offsets[*program++ - '0']);
add:
  x += 5;
  goto *(&&triple + offsets[*program++ - '0']);
end:
  return x;
}

APART const char *spell(int i) {
  switch (i) {
  case 0: return "zero";
  case 1: return "one";
  case 2: return "two";
  case 3 ... 9: return "few";
  }
  return "many";
}

int main(void) {
  int n = one;
  printf("%d %d %d\n", ++tentative[n] + per_thread, missing ? missing() : -1, aliased(n));
  Ints v = vectors((Ints){n, -20, 30, 4}, (Ints){5, 6, -7, n});
  printf("%d %d %lx\n", v[0], v[n], (long)odd_widths(((_BitInt(100))n << 90) + 12345, 987654321 * n));
  printf("%.4f\n", cimag(quotient(n + 2 * I, 3 - n * I)));
  struct Mixed m = {1, 2.5};
  struct Large l = {{1, 2, 3, 4, 5}};
  printf("%g %g %d %s\n", variadic(4, m, l, m, l, m, l, m, l), reductions(77 * n), threaded("110102"), spell(n + 6));

  static jmp_buf again;
  static volatile struct __attribute__((packed)) { unsigned a : 3; long b : 47; } bits = {1, -77};
  if (setjmp(again) < 3) bits.b *= 1000, longjmp(again, ++bits.a);
  __int128 wide = (__int128)n << 100, product;
  _Atomic float shared = 1;
  shared += 2;
  printf("%ld %d %g %g\n", (long)bits.b, __builtin_mul_overflow(wide, wide >> 80, &product), (double)(wide / 3), shared);
  printf("%g %g %ld %d\n", round(2.5 * n), ldexp(1.5, n), lround(-2.5 * n), isnormal(n * 0.5));
}
