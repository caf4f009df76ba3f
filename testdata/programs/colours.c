/* Pixels of three and four channels: planes, conversions and filters that C computes in wider lanes than it stores. */
#include <stdio.h>
#include <stdlib.h>
#include "checksum.h"

enum { W = 97, H = 41, N = W * H };
#define KERNEL __attribute__((noinline)) void

static int clamp(int v) { return v < 0 ? 0 : v > 255 ? 255 : v; }

KERNEL split(uint8_t *restrict r, uint8_t *restrict g, uint8_t *restrict b, const uint8_t *rgb, int n) {
  for (int i = 0; i < n; i++) r[i] = rgb[3 * i], g[i] = rgb[3 * i + 1], b[i] = rgb[3 * i + 2];
}
KERNEL join(uint8_t *restrict rgb, const uint8_t *r, const uint8_t *g, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++) rgb[3 * i] = r[i], rgb[3 * i + 1] = g[i], rgb[3 * i + 2] = b[i];
}
KERNEL add_alpha(uint8_t *restrict rgba, const uint8_t *rgb, int n) {
  for (int i = 0; i < n; i++) {
    for (int c = 0; c < 3; c++) rgba[4 * i + c] = rgb[3 * i + c];
    rgba[4 * i + 3] = 255;
  }
}
KERNEL luma(uint8_t *restrict y, const uint8_t *rgba, int n) {
  for (int i = 0; i < n; i++) y[i] = (77 * rgba[4 * i] + 150 * rgba[4 * i + 1] + 29 * rgba[4 * i + 2]) >> 8;
}
KERNEL fade(uint8_t *restrict out, const uint8_t *a, const uint8_t *b, int share, int n) {
  for (int i = 0; i < n; i++) out[i] = (a[i] * share + b[i] * (256 - share) + 128) >> 8;
}
KERNEL sharpen(uint8_t *restrict out, const uint8_t *in, int n) {
  for (int i = W; i < n - W; i++) out[i] = clamp(5 * in[i] - in[i - W] - in[i - 1] - in[i + 1] - in[i + W]);
}
KERNEL deepen(uint16_t *restrict out, const uint8_t *in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i] * in[i];
}
KERNEL round_to_bytes(uint8_t *restrict out, const uint16_t *in, int n) {
  for (int i = 0; i < n; i++) out[i] = (in[i] + 128) >> 8;
}

static uint8_t rgb[3 * N], joined[3 * N], rgba[4 * N], planes[3][N], grey[N], faded[N], sharp[N], dark[N];
static uint16_t deep[N];

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  paint(rgb, W, H);
  uint64_t sum = 0;
  for (int r = 0; r < rounds * 500; r++) {
    int n = N - r % 67;
    split(planes[0], planes[1], planes[2], rgb, n);
    fade(faded, planes[0], planes[2], r & 255, n);
    sharpen(sharp, planes[1], n);
    deepen(deep, planes[2], n);
    round_to_bytes(dark, deep, n);
    join(joined, faded, sharp, dark, n);
    add_alpha(rgba, joined, n);
    luma(grey, rgba, n);
    sum = checksum(sum, grey + r % W * (H - 1), 16);
  }
  sum = checksum(sum, rgba, sizeof rgba);
  printf("%016llx\n", (unsigned long long)checksum(sum, grey, sizeof grey));
  return 0;
}
