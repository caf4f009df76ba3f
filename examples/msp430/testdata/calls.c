// Each corner of the calling convention. Either side can be left to another compiler.
#include <stdarg.h>
#include <stdint.h>

typedef struct { int16_t a; int32_t b; int8_t c; } record;

#pragma clang attribute push(__attribute__((noinline)), apply_to = function)
int32_t split(int16_t, int16_t, int16_t, int32_t, int16_t);
int64_t filled_later(int16_t, int64_t, int16_t, int32_t, int8_t);
int32_t not_split(int16_t, int64_t, int32_t, int32_t, int16_t);
int8_t narrow(int8_t, uint8_t, _Bool, int8_t, uint8_t, int8_t);
record by_value(int16_t, record, int16_t);
int32_t variadic(int, ...);
#pragma clang attribute pop

#ifndef ONLY_CALLER
int32_t split(int16_t a, int16_t b, int16_t c, int32_t d, int16_t e) { return (a - b ^ c) + d - e; }
int64_t filled_later(int16_t a, int64_t b, int16_t c, int32_t d, int8_t e) { return (b - a ^ c) + d - e; }
int32_t not_split(int16_t a, int64_t b, int32_t c, int32_t d, int16_t e) { return (b - a ^ c) + d - e; }
int8_t narrow(int8_t a, uint8_t b, _Bool c, int8_t d, uint8_t e, int8_t f) { return (a < b) + (d < e) - c + f; }
record by_value(int16_t a, record r, int16_t b) { return (record){r.a + a, r.b - b, r.c ^ 1}; }
int32_t variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  int32_t sum = 0;
  while (count--) {
    sum += sum + va_arg(list, int);
    sum ^= va_arg(list, int32_t);
  }
  va_end(list);
  return sum;
}
#endif

#ifndef ONLY_CALLEES
uint32_t run(void) {
  uint32_t sum = split(1, 20, 300, 0x12345678, 5000);
  int64_t wide = filled_later(7, 0x1122334455667788, -9, 0x10203040, -3);
  sum += sum + (uint32_t)wide + (uint32_t)(wide >> 32);
  sum += sum + not_split(3, 0x0102030405060708, 0x7654321, 0x1357900, 11);
  sum += sum + narrow(-1, 200, 1, -100, 250, -77);
  record r = by_value(5, (record){100, 0x30004, -8}, 6);
  sum += sum + r.a + r.b + r.c;
  return sum + variadic(2, 10, (int32_t)0x20001, -30, (int32_t)0x400003);
}
#endif
