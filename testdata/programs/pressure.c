/* Loops that keep more than sixteen vectors or seven masks alive, and trees of logic on three vectors. */
#include <stdio.h>
#include <stdlib.h>
#include "checksum.h"

enum { N = 256, TAPS = 24, LIMITS = 10 };
#define KERNEL __attribute__((noinline)) void
#define UNROLLED _Pragma("clang loop unroll(full)") for
#define EACH_LANE _Pragma("clang loop vectorize(assume_safety) interleave(disable)") for

/* Each tap stays in a register of its own. */
KERNEL filter(float *restrict out, const float *in, const float *taps) {
  EACH_LANE (int i = 0; i < N; i++) {
    float sum = 0;
    UNROLLED (int k = 0; k < TAPS; k++) sum += taps[k] * in[i + k];
    out[i] = sum;
  }
}

/* Twenty recurrences that feed each other. */
KERNEL oscillate(double *state) {
  double x[20];
  UNROLLED (int k = 0; k < 20; k++) x[k] = state[k];
  for (int i = 0; i < N / 4; i++)
    UNROLLED (int k = 0; k < 20; k++) x[k] = x[k] * 0.75 + x[(k + 7) % 20] / 4;
  UNROLLED (int k = 0; k < 20; k++) state[k] = x[k];
}

static inline uint32_t rotate(uint32_t x, int n) { return x << n | x >> (32 - n); }

/* Rounds in the manner of Keccak, on N states at once. */
KERNEL permute(uint32_t (*state)[N]) {
  EACH_LANE (int i = 0; i < N; i++) {
    uint32_t a[25], b[25], c[5];
    UNROLLED (int k = 0; k < 25; k++) a[k] = state[k][i];
    UNROLLED (int round = 0; round < 3; round++) {
      UNROLLED (int x = 0; x < 5; x++) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
      UNROLLED (int k = 0; k < 25; k++)
        b[k * 7 % 25] = rotate(a[k] ^ c[(k + 4) % 5] ^ rotate(c[(k + 1) % 5], 1), k + 1);
      UNROLLED (int k = 0; k < 25; k++) a[k] = b[k] ^ (~b[k / 5 * 5 + (k + 1) % 5] & b[k / 5 * 5 + (k + 2) % 5]);
    }
    UNROLLED (int k = 0; k < 25; k++) state[k][i] = a[k];
  }
}

/* Steps in the manner of MD5 and SHA, with their choices and majorities. */
KERNEL digest(uint32_t (*state)[N]) {
  EACH_LANE (int i = 0; i < N; i++) {
    uint32_t a = state[0][i], b = state[1][i], c = state[2][i], d = state[3][i];
    UNROLLED (int k = 0; k < 20; k++) {
      uint32_t mixed[] = {(b & c) | (~b & d), (b & c) ^ (b & d) ^ (c & d), c ^ (b | ~d), ~(b | c) | (d & b)};
      uint32_t next = b + rotate(a + mixed[k % 4] + state[4 + k][i], k + 3);
      a = d, d = c, c = b, b = next;
    }
    state[0][i] = a, state[1][i] = b, state[2][i] = c, state[3][i] = d;
  }
}

/* Each comparison is used again after all the others. */
KERNEL classify(int *restrict out, const int *x, const int *y, const int *limits) {
  EACH_LANE (int i = 0; i < N; i++) {
    int v = y[i];
    UNROLLED (int k = 0; k < LIMITS; k++)
      if (x[i] > limits[k]) v = (unsigned)v + (v >> (k + 1));
    UNROLLED (int k = 0; k < LIMITS; k++)
      if (x[i] > limits[k] && v < limits[LIMITS - 1 - k]) v ^= (unsigned)v << (k + 1);
    out[i] = v;
  }
}

static float samples[N + TAPS], filtered[N], taps[TAPS];
static double springs[20];
static uint32_t state[25][N];
static int classes[N], limits[LIMITS];

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  uint32_t s = 7;
  for (int k = 0; k < 25; k++)
    for (int i = 0; i < N; i++) state[k][i] = s = s * 1664525u + 1013904223u;
  /* All sums and products of these are exact, so it does not matter which of them are fused. */
  for (int i = 0; i < N + TAPS; i++) samples[i] = state[i / N][i % N] >> 24;
  for (int k = 0; k < TAPS; k++) taps[k] = k - 9;
  for (int k = 0; k < LIMITS; k++) limits[k] = (int)state[2][k] >> 1;
  for (int r = 0; r < rounds * 2000; r++) {
    for (int k = 0; k < 20; k++) springs[k] = state[k][r % N] >> 28;
    filter(filtered, samples, taps);
    oscillate(springs);
    permute(state);
    digest(state);
    classify(classes, (int *)state[0], (int *)state[1], limits);
  }
  uint64_t sum = checksum(0, filtered, sizeof filtered);
  sum = checksum(sum, state, sizeof state);
  printf("%016llx %.6f\n", (unsigned long long)checksum(sum, classes, sizeof classes), springs[3]);
  return 0;
}
