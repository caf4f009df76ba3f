/* Checksums whose speed is that of one chain: of carries, or of products with a small factor. */
#include <stdio.h>
#include <stdlib.h>
#include "checksum.h"

enum { N = 1024 };
#define KERNEL __attribute__((noinline)) uint64_t
typedef unsigned __int128 wide;

KERNEL ones_complement(const uint64_t *words, int n) {
  uint64_t sum = 0;
  for (int i = 0; i < n; i++) {
    sum += words[i];
    sum += sum < words[i];
  }
  return sum;
}
KERNEL times_33(const uint8_t *bytes, int n) {
  uint64_t hash = 5381;
  for (int i = 0; i < n; i++) hash = hash * 33 + bytes[i];
  return hash;
}
KERNEL column_of_products(const uint64_t *a, const uint64_t *b, int n) {
  wide sum = 0;
  uint64_t above = 0;
  for (int i = 0; i < n; i++) {
    wide product = (wide)a[i] * b[i];
    sum += product;
    above += sum < product;
  }
  return above ^ (uint64_t)sum ^ (uint64_t)(sum >> 64);
}
KERNEL differences_of_256_bits(uint64_t *restrict out, const uint64_t *a, const uint64_t *b, int n) {
  uint64_t borrows = 0;
  for (int i = 0; i < n; i += 4) {
    unsigned long long borrow = 0;
    for (int j = i; j < i + 4; j++) out[j] = __builtin_subcll(a[j], b[j], borrow, &borrow);
    borrows += borrow;
  }
  return borrows;
}

static uint64_t a[N], b[N], differences[N];

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  uint64_t sum = 1;
  for (int i = 0; i < N; i++) {
    a[i] = sum = sum * 6364136223846793005u + 1442695040888963407u;
    b[i] = i % 3 ? sum << 29 | sum >> 35 : sum;
  }
  for (int r = 0; r < rounds * 2000; r++) {
    a[r % N] ^= sum;
    sum += differences_of_256_bits(differences, a, b, N);
    sum ^= ones_complement(differences, N - r % 5);
    sum += times_33((const uint8_t *)differences, N - r % 7);
    sum ^= column_of_products(a, differences, N - r % 3);
  }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
