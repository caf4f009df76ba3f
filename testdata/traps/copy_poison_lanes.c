#include <stdint.h>
#include <stdio.h>

#define TRY(f, type, lanes) do { \
    void f(type, type *); \
    type out[2 * lanes] = {0}; \
    f(7, out); \
    if (out[1] != 7 || out[lanes + 1] != 5) return printf("FAIL %s\n", #f), 1; \
  } while (0)

int main(void) {
  TRY(memcpy_inline_4x8, uint8_t, 4);
  TRY(memcpy_inline_2x32, uint32_t, 2);
  TRY(memcpy_inline_8x32, uint32_t, 8);
  TRY(memcpy_4x8, uint8_t, 4);
  TRY(memcpy_2x32, uint32_t, 2);
  TRY(memcpy_8x32, uint32_t, 8);
  TRY(memmove_4x8, uint8_t, 4);
  TRY(memmove_2x32, uint32_t, 2);
  TRY(memmove_8x32, uint32_t, 8);
  puts("ok");
  return 0;
}
