#include <fenv.h>
#include <math.h>
#include <stdio.h>

typedef void each(double *, float *);
each each_rint, each_nearbyint, each_roundeven, each_floor, each_ceil, each_trunc;
long to_long(double);
void from_longs(long *, double *);

// Whether f makes want[0] of 2.5 and want[1] of -3.5, in scalars and in every lane.
static int gives(each *f, const int want[2]) {
  double d[17];
  float s[17];
  for (int i = 0; i < 17; i++) s[i] = d[i] = i % 2 ? -3.5 : 2.5;
  f(d, s);
  for (int i = 0; i < 17; i++)
    if (s[i] != want[i % 2] || i < 9 && d[i] != want[i % 2]) return 0;
  return 1;
}

#define CHECK(c) if (!(c)) return printf("FAIL mode %d: %s\n", m, #c), 1

int main(void) {
  static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
  static const int want[][2] = {{2, -4}, {2, -4}, {3, -3}, {2, -3}};
  for (int m = 0; m < 4; m++) {
    fesetround(modes[m]);
    CHECK(gives(each_rint, want[m]));
    feclearexcept(FE_INEXACT);
    CHECK(gives(each_nearbyint, want[m]) && !fetestexcept(FE_INEXACT));
    CHECK(to_long(2.5) == want[m][0] && to_long(-3.5) == want[m][1]);
    CHECK(gives(each_roundeven, want[0]));
    CHECK(gives(each_floor, want[1]));
    CHECK(gives(each_ceil, want[2]));
    CHECK(gives(each_trunc, want[3]));
    double out[2];
    from_longs((long[]){0, -3}, out);
    CHECK(out[0] == 0 && !signbit(out[0]) && out[1] == -3);
  }
  puts("ok");
  return 0;
}
