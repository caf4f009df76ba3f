// The library routines that the test programs need. A real program gets them from libgcc.
#include <stddef.h>
#include <stdint.h>

#define ROUTINES(S, U, MUL, DIV, UDIV, REM, UREM)                                                   \
  U MUL(U a, U b) {                                                                                 \
    U product = 0;                                                                                  \
    for (; b; a <<= 1, b >>= 1)                                                                     \
      if (b & 1) product += a;                                                                      \
    return product;                                                                                 \
  }                                                                                                 \
  U UDIV(U n, U d) {                                                                                \
    U rest = 0;                                                                                     \
    for (unsigned i = 0; i < 8 * sizeof n; i++) {                                                   \
      int carry = (S)rest < 0;                                                                      \
      rest = rest << 1 | ((S)n < 0);                                                                \
      n <<= 1;                                                                                      \
      if (carry || rest >= d) rest -= d, n |= 1;                                                    \
    }                                                                                               \
    return n;                                                                                       \
  }                                                                                                 \
  S DIV(S n, S d) {                                                                                 \
    U quotient = UDIV(n < 0 ? -(U)n : n, d < 0 ? -(U)d : d);                                        \
    return (n < 0) != (d < 0) ? -quotient : quotient;                                               \
  }                                                                                                 \
  U UREM(U n, U d) { return n - MUL(UDIV(n, d), d); }                                               \
  S REM(S n, S d) { return n - MUL(DIV(n, d), d); }

ROUTINES(int16_t, uint16_t, __mspabi_mpyi, __mspabi_divi, __mspabi_divu, __mspabi_remi, __mspabi_remu)
ROUTINES(int32_t, uint32_t, __mspabi_mpyl, __mspabi_divli, __mspabi_divul, __mspabi_remli, __mspabi_remul)
ROUTINES(int64_t, uint64_t, __muldi3, __divdi3, __udivdi3, __moddi3, __umoddi3)

void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  for (size_t i = 0; i < size; i++) ((char *)to)[i] = byte;
  return to;
}
