// A jump table, pointers to functions, recursion, and an array whose size is not known.
#include <stdint.h>

static int ascending(int16_t a, int16_t b) { return a < b; }
static int descending(int16_t a, int16_t b) { return a > b; }
int (*volatile orders[])(int16_t, int16_t) = {ascending, descending};
volatile int count = 21;

static void sort(int16_t *items, int size, int (*before)(int16_t, int16_t)) {
  if (size < 2) return;
  int16_t merged[size];
  int half = size / 2, i = 0, j = half;
  sort(items, half, before);
  sort(items + half, size - half, before);
  for (int k = 0; k < size; k++) merged[k] = j == size || (i < half && before(items[i], items[j])) ? items[i++] : items[j++];
  for (int k = 0; k < size; k++) items[k] = merged[k];
}

uint32_t run(void) {
  int16_t items[32] = {1};
  uint32_t x = 1;
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < count; i++) items[i] += (int8_t)((x = x * 1103515245 + 12345) >> 16);
    sort(items, count, orders[round]);
    for (int i = 0; i < count; i++) {
      switch (items[i] & 7) {
      case 0: x += items[i]; break;
      case 1: x ^= x >> 3; break;
      case 2: x = __builtin_bswap32(x); break;
      case 3: x -= i;
      case 4: x *= 3; break;
      case 6: x = ~x; break;
      default: x++;
      }
    }
  }
  return x;
}
