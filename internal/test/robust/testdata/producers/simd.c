// Intrinsics of <immintrin.h>, on random bits and on the values at their edges.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#define MM(name) _mm256_##name
typedef __m256i Ints;
typedef __m256 Floats;
typedef __m256d Doubles;
#else
#include <emmintrin.h>
#define MM(name) _mm_##name
typedef __m128i Ints;
typedef __m128 Floats;
typedef __m128d Doubles;
#endif

enum { COUNT = 200 };
static union { Ints i; Floats f; Doubles d; uint32_t words[sizeof(Ints) / 4]; } inputs[COUNT + 2];

static __attribute__((noinline)) uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) hash = hash * 1099511628211u ^ ((const uint8_t *)bytes)[i];
  return hash;
}

#define TRY(call) {                                           \
    uint64_t hash = 0;                                        \
    for (int n = 0; n < COUNT; n++) {                         \
      __auto_type a = inputs + n;                             \
      __auto_type result = call;                              \
      hash = mix(hash, &result, sizeof result);               \
    }                                                         \
    printf("%s %016lx\n", #call, hash);                       \
  }
#define BINARY(name, as) TRY(MM(name)(a[0].as, a[1].as))
#define SHIFT(name) TRY(MM(name)(a->i, 5)) TRY(MM(name)(a->i, 70)) TRY(MM(name)(a->i, n < 100 ? n : n << 24))

int main(void) {
  static const uint32_t edges[] = {0, 1, -1, 0x80000000, 0x80008000, 0x7FFF7FFF, 0x7F800000, 0x4F000000, 0xCF000000, 0x3FC00000, 0xFF};
  uint64_t state = 1;
  for (int i = 0; i < COUNT + 2; i++)
    for (size_t j = 0; j < sizeof(Ints) / 4; j++) {
      state = state * 6364136223846793005u + 1442695040888963407u;
      inputs[i].words[j] = state >> 63 ? edges[(state >> 32) % 11] : state >> 24;
      _mm_pause();
    }
  BINARY(min_ps, f) BINARY(max_ps, f) BINARY(min_pd, d) BINARY(max_pd, d)
  BINARY(avg_epu8, i) BINARY(avg_epu16, i) BINARY(mulhi_epi16, i) BINARY(mulhi_epu16, i) BINARY(madd_epi16, i)
  BINARY(packs_epi16, i) BINARY(packs_epi32, i) BINARY(packus_epi16, i)
  BINARY(adds_epi8, i) BINARY(mul_epu32, i) BINARY(unpackhi_epi8, i) BINARY(cmpgt_epi16, i) BINARY(sad_epu8, i)
  SHIFT(slli_epi16) SHIFT(slli_epi32) SHIFT(slli_epi64) SHIFT(srli_epi16) SHIFT(srli_epi32) SHIFT(srli_epi64)
  SHIFT(srai_epi16) SHIFT(srai_epi32)
  TRY(MM(movemask_epi8)(a->i)) TRY(MM(movemask_ps)(a->f)) TRY(MM(movemask_pd)(a->d)) TRY(MM(cvttps_epi32)(a->f))
  TRY(MM(cvtps_epi32)(a->f))
#ifdef __AVX2__
  BINARY(shuffle_epi8, i) BINARY(packus_epi32, i) TRY(_bzhi_u32(a->words[0], 3 * n)) TRY(_bzhi_u64(a->i[0], 3 * n))
  TRY(MM(blendv_epi8)(a[0].i, a[1].i, a[2].i)) TRY(MM(blendv_ps)(a[0].f, a[1].f, a[2].f)) TRY(MM(blendv_pd)(a[0].d, a[1].d, a[2].d))
  __m128i low[COUNT + 2];
  for (int i = 0; i < COUNT + 2; i++) memcpy(low + i, inputs + i, sizeof *low);
  TRY(_mm_shuffle_epi8(low[n], low[n + 1]))
  TRY(_mm_packus_epi32(low[n], low[n + 1])) TRY(_mm_blendv_epi8(low[n], low[n + 1], low[n + 2]))
  TRY(_mm_blendv_ps((__m128)low[n], (__m128)low[n + 1], (__m128)low[n + 2]))
  TRY(_mm_blendv_pd((__m128d)low[n], (__m128d)low[n + 1], (__m128d)low[n + 2]))
#endif
}
