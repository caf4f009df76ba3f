#include <stdio.h>

extern __thread int general;
extern const char *const names[];
int threads(int), other_name(int), chosen(void), frames(int);
double dispatch(int, double);

__attribute__((noinline)) int imported(int n) { return 2 * n; }

int main(void) {
  general += 10;
  printf("%d ", threads(1));
  printf("%d %d %s %d\n", other_name(2), chosen(), names[1], frames(9) - frames(2));
  for (int n = 0; n < 7; n++)
    printf("%g ", dispatch(n, 0.5));
}
