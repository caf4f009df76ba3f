// Frames and jumps of every kind.
#include <alloca.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

APART long threaded(const unsigned char *start, long a) {
  static void *const table[] = {&&add, &&multiply, &&count, &&repeat, &&end};
  const unsigned char *pc = start;
  long left = 1000;
  goto *table[*pc++];
add: a += 3; goto *table[*pc++];
multiply: a = a * 5 % 1000003; goto *table[*pc++];
count: left--; goto *table[*pc++];
repeat: if (left) pc = start; goto *table[*pc++];
end: return a;
}

APART long relative(const unsigned char *pc, long a) {
  static const int table[] = {&&add - &&add, &&end - &&add};
  goto *(&&add + table[*pc++]);
add: a += 3; goto *(&&add + table[*pc++]);
end: return a;
}

APART long many(long a, long b, long c, long d, long e, long f, long g, long h, char *p) {
  return a + b + c + d + e + f + g * h + p[0];
}

// The first array must stay where it is when the second is allocated.
APART long growing(int n) {
  long sum = 0;
  for (int i = 1; i < n; i++) {
    char first[i * 7];
    memset(first, i, sizeof first);
    char *second = alloca(i);
    second[0] = 2;
    sum += many(1, 2, 3, 4, 5, 6, i, sum & 7, first) + many(1, 2, 3, 4, 5, 6, i, 9, second) + first[i * 7 - 1];
  }
  return sum;
}

APART int large(int i) { volatile char b[1 << 20]; b[i] = 3; b[0] = 1; return b[i] + b[0]; }
APART int aligned(int i) { _Alignas(128) volatile char b[200]; b[i] = 3; return ((long)b & 127) + b[i]; }
APART int triple(int x) { return 3 * x; }
APART int wrapped(int (*f)(int), int x) { if (!x) return 0; printf("%d\n", x); return f(x); }

APART int tangled(int x, int n) {
  if (x & 1) goto odd;
even: x = x / 2 + n; if (n-- <= 0) return x;
odd: x = 3 * x + 1; if (x & 4 && n-- > 0) goto odd;
  goto even;
}

int main(void) {
  const unsigned char loop[] = {0, 1, 2, 3, 4}, twice[] = {0, 0, 1};
  printf("%ld %ld %ld %d %d\n", threaded(loop, 1), relative(twice, 1), growing(20), large(77), aligned(3));
  printf("%d %d\n", wrapped(triple, 0), tangled(6, 5) + tangled(7, 4));
  printf("%d\n", wrapped(triple, 4));
}
