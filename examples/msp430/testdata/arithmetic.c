// Each operation at each width, folded into one number. No result depends on the size of an int.
#include <stdint.h>

static uint64_t state = 88172645463325252u;
static uint32_t sum;

static uint64_t next(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

__attribute__((noinline)) static void fold(uint64_t x) { sum = (sum << 5 | sum >> 27) + (uint32_t)x + (uint32_t)(x >> 32); }

#define TRY(S, U)                                                                                   \
  do {                                                                                              \
    U a = next(), b = (U)next() >> (a & 7) | 2;                                                     \
    unsigned n = next() & (8 * sizeof a - 1);                                                       \
    fold((U)(a + b)), fold((U)(a - b)), fold((U)(1u * a * b));                                      \
    fold(a / b), fold(a % b), fold((S)a / (S)(b & ~1)), fold((S)a % (S)(b & ~1));                   \
    fold((U)(1u * a << n)), fold(a >> n), fold((S)a >> n), fold((S)a >> 5), fold(a / 10);           \
    fold(a < b), fold((S)a > (S)b), fold((S)a <= -3), fold(a > b ? a : b);                          \
    fold(__builtin_popcountg(a)), fold(__builtin_clzg(b)), fold(__builtin_ctzg(b));                 \
  } while (0)

uint32_t run(void) {
  for (int i = 0; i < 4; i++) {
    TRY(int8_t, uint8_t);
    TRY(int16_t, uint16_t);
    TRY(int32_t, uint32_t);
    TRY(int64_t, uint64_t);
  }
  return sum;
}
