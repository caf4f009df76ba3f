// Prints a digest of what each of some intrinsics gives, on inputs that are rich in edge cases.
#include <arm_neon.h>
#include <stdio.h>
#include <string.h>

static unsigned char input[4096];

#define TRY(Operand, term)                                                 \
  {                                                                        \
    unsigned long digest = 0;                                              \
    for (int at = 0; at + 48 <= sizeof input; at += 16) {                  \
      Operand a, b, c;                                                     \
      memcpy(&a, input + at, sizeof a);                                    \
      memcpy(&b, input + at + 16, sizeof b);                               \
      memcpy(&c, input + at + 32, sizeof c);                               \
      __auto_type result = term;                                           \
      unsigned long words[2] = {0};                                        \
      memcpy(words, &result, sizeof result);                               \
      digest = (digest * 31 + words[0]) * 0x9e3779b97f4a7c15 + words[1];   \
      digest ^= digest >> 29;                                              \
    }                                                                      \
    printf("%s %lx\n", #term, digest);                                     \
  }

// A NaN may have any payload.
static float32x4_t tidy(float32x4_t a) { return vbslq_f32(vceqq_f32(a, a), a, vdupq_n_f32(7)); }

int main(void) {
  unsigned state = 1;
  for (int i = 0; i < sizeof input; i++) {
    state = state * 1664525 + 1013904223;
    input[i] = state >> 31 ? state >> 16 : "\0\1\7\x10\x7f\x80\xf9\xff"[state >> 16 & 7];
  }
  TRY(int8x16_t, vabdq_s8(a, b))
  TRY(uint16x4_t, vaba_u16(a, b, c))
  TRY(int16x8_t, vhaddq_s16(a, b))
  TRY(uint8x8_t, vrhadd_u8(a, b))
  TRY(int32x4_t, vshlq_s32(a, b))
  TRY(uint64x2_t, vshlq_u64(a, vreinterpretq_s64_u64(b)))
  TRY(int16x4_t, vmull_s16(a, b))
  TRY(uint8x16_t, vmull_high_u8(a, b))
  TRY(int64x2_t, vqaddq_s64(a, b))
  TRY(uint8x16_t, vqsubq_u8(a, b))
  TRY(int32x4_t, vqmovn_s32(a))
  TRY(int64x2_t, vqmovn_s64(a))
  TRY(uint16x8_t, vqmovn_u16(a))
  TRY(int16x8_t, vqmovun_s16(a))
  TRY(uint8x16_t, vqtbl1q_u8(a, b))
  TRY(uint8x16_t, vqtbx1q_u8(a, b, c))
  TRY(int16x8_t, vpaddq_s16(a, b))
  TRY(uint32x2_t, vpmax_u32(a, b))
  TRY(int8x8_t, vpmin_s8(a, b))
  TRY(int8x16_t, vpaddlq_s8(a))
  TRY(uint32x4_t, vpaddlq_u32(a))
  TRY(uint8x16_t, vaddvq_u8(a))
  TRY(int16x8_t, vminvq_s16(a))
  TRY(float32x4_t, vcvtq_s32_f32(a))
  TRY(float64x2_t, vcvtq_u64_f64(a))
  TRY(float32x4_t, tidy(vminq_f32(a, b)))
  TRY(float32x4_t, tidy(vmaxnmq_f32(a, b)))
  TRY(float32x4_t, tidy(vabdq_f32(a, b)))
  TRY(float32x4_t, tidy(vpaddq_f32(a, b)))
  TRY(float32x4_t, tidy(vdupq_n_f32(vaddvq_f32(a))))
  TRY(float32x4_t, tidy(vdupq_n_f32(vmaxvq_f32(a))))
}
