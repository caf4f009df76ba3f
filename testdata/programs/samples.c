/* Sound and pictures in narrow integers: saturation, fixed-point products, differences, and matrices with a stride. */
#include <stdio.h>
#include <stdlib.h>
#include "checksum.h"

enum { N = 2051, SIDE = 24 };
#define KERNEL __attribute__((noinline))

static inline int clamp(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

KERNEL void scale(int16_t *restrict out, const int16_t *in, const int16_t *gain, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i] * gain[i] >> 16;
}
KERNEL void filter(int16_t *restrict out, const int16_t *in, const int16_t *taps, int n) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int k = 0; k < 4; k++) sum += in[i + k] * (taps[k] >> 2);
    out[i] = clamp(sum >> 11, -32768, 32767);
  }
}
KERNEL void to_bytes(uint8_t *restrict out, const int16_t *in, int n) {
  for (int i = 0; i < n; i++) out[i] = clamp(in[i] >> 6, 0, 255);
}
KERNEL void brighten(uint8_t *restrict out, const uint8_t *a, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++) out[i] = clamp((a[i] + b[i] + 1) / 2 + b[i], 0, 255);
}
KERNEL void to_gray(uint8_t *restrict out, const uint8_t *rgb, int n) {
  for (int i = 0; i < n; i++) out[i] = (rgb[3 * i] * 77 + rgb[3 * i + 1] * 150 + rgb[3 * i + 2] * 29) >> 8;
}
KERNEL void to_mono(int16_t *restrict out, const int16_t *stereo, const uint8_t *noise, int n) {
  for (int i = 0; i < n; i++) out[i] = (stereo[2 * i] + stereo[2 * i + 1] + noise[4 * i + 1] - noise[4 * i + 3]) / 2;
}
KERNEL int distance(const uint8_t *a, const uint8_t *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += abs(a[i] - b[i]);
  return sum;
}
KERNEL uint64_t differing_bits(const uint64_t *a, const uint64_t *b, int n) {
  uint64_t sum = 0;
  for (int i = 0; i < n; i++) sum += __builtin_popcountll(a[i] ^ b[i]);
  return sum;
}
KERNEL void transform(float *restrict out, const float *a, const float *b, int side) {
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      float sum = 0;
      for (int k = 0; k < side; k++) sum += a[i * side + k] * b[k * side + j];
      out[j * side + i] = sum > a[j] ? sum * 0.25f : b[i] - sum;
    }
}

static int16_t sound[N + 4], gain[N + 4], scaled[N + 4], filtered[N];
static uint8_t rgb[3 * N], gray[N], levels[N], bright[N];
static uint64_t words[N];
static float left[SIDE * SIDE], right[SIDE * SIDE], product[SIDE * SIDE];

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  uint64_t sum = 5;
  paint(rgb, N / 7, 7);
  for (int i = 0; i < N; i++) {
    words[i] = sum = sum * 6364136223846793005u + 1;
    sound[i] = (int16_t)(sum >> 48), gain[i] = (int16_t)(sum >> 32);
    left[i % (SIDE * SIDE)] = sound[i] / 4096.0f, right[i % (SIDE * SIDE)] = gain[i] / 8192.0f;
  }
  for (int r = 0; r < rounds * 2000; r++) {
    int n = N - r % 37;
    scale(scaled, sound, gain, n);
    to_mono(scaled, sound, rgb, n / 2);
    filter(filtered, scaled, gain + r % N, n);
    to_bytes(levels, filtered, n);
    to_gray(gray, rgb, n);
    brighten(bright, gray, levels, n);
    sum = sum * 31 + distance(bright, gray, n) + differing_bits(words, words + r % 64, n / 4);
    if (r % 4 == 0) transform(product, left, right, SIDE - r % 3);
  }
  printf("%016llx\n", (unsigned long long)checksum(checksum(sum, filtered, sizeof filtered), product, sizeof product));
  return 0;
}
