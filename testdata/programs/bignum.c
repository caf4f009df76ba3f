/* Long arithmetic: chains of carries, double-word products, and quotients with their remainders. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "checksum.h"

enum { LIMBS = 64 };
typedef unsigned __int128 wide;
#define KERNEL __attribute__((noinline))

KERNEL uint64_t add(uint64_t *sum, const uint64_t *a, const uint64_t *b, int n) {
  uint64_t carry = 0;
  for (int i = 0; i < n; i++) {
    uint64_t partial;
    carry = __builtin_add_overflow(a[i], b[i], &partial) | __builtin_add_overflow(partial, carry, &sum[i]);
  }
  return carry;
}
KERNEL uint64_t subtract(uint64_t *difference, const uint64_t *a, const uint64_t *b, int n) {
  uint64_t borrow = 0;
  for (int i = 0; i < n; i++) {
    uint64_t partial = a[i] - b[i], under = a[i] < b[i];
    difference[i] = partial - borrow;
    borrow = under | (partial < borrow);
  }
  return borrow;
}
KERNEL void multiply(uint64_t *restrict product, const uint64_t *a, const uint64_t *b, int n) {
  memset(product, 0, n * sizeof *product);
  for (int i = 0; i < n; i++) {
    uint64_t carry = 0;
    for (int j = 0; j < n; j++) {
      wide t = (wide)a[i] * b[j] + product[i + j] + carry;
      product[i + j] = (uint64_t)t, carry = t >> 64;
    }
    product[i + n] = carry;
  }
}
/* Divides in place and returns the remainder. */
KERNEL uint32_t divide(uint64_t *a, int n, uint32_t divisor) {
  uint64_t rest = 0;
  for (int i = n - 1; i >= 0; i--) {
    uint64_t high = rest << 32 | a[i] >> 32, low = high % divisor << 32 | (uint32_t)a[i];
    a[i] = high / divisor << 32 | low / divisor;
    rest = low % divisor;
  }
  return (uint32_t)rest;
}
KERNEL uint64_t common_divisor(uint64_t a, uint64_t b) {
  for (a |= 1; b; b -= a) {
    b >>= __builtin_ctzll(b);
    if (a > b) {
      uint64_t t = a;
      a = b, b = t;
    }
  }
  return a;
}

static void expect(int holds, const char *what) {
  if (!holds) puts(what), exit(1);
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  uint64_t a[LIMBS], b[LIMBS], c[LIMBS], product[2 * LIMBS], sum = 1;
  for (int i = 0; i < LIMBS; i++) a[i] = sum = sum * 6364136223846793005u + 1, b[i] = i % 5 ? ~sum : sum >> 7;
  for (int r = 0; r < rounds * 1500; r++) {
    int n = LIMBS - r % 7;
    for (int step = 0; step < 12; step++) {
      uint64_t carry = add(c, a, b, n);
      expect(subtract(c, c, b, n) == carry && !memcmp(c, a, n * sizeof *a), "a + b - b is not a");
      add(step & 1 ? a : b, a, b, n);
    }
    multiply(product, a, b, n);
    uint32_t divisor = 1000003 + 2 * r;
    memcpy(c, a, sizeof a);
    uint64_t rest = divide(c, n, divisor);
    memcpy(c, b, sizeof b);
    rest = rest * divide(c, n, divisor) % divisor;
    expect(divide(product, 2 * n, divisor) == rest, "the product has the wrong remainder");
    for (int i = 0; i < n; i += 16) sum = sum * 31 + common_divisor(product[i], product[n + i]);
    b[r % n] ^= sum;
  }
  printf("%016llx\n", (unsigned long long)checksum(sum, product, 2 * (LIMBS - 6) * sizeof *product));
  return 0;
}
