#include <stdio.h>

void pick(int *out, const int *in, int x);

int main(void) {
  int in[17], out[18] = {[17] = -1};
  for (int i = 0; i < 17; i++) in[i] = 100 + i;
  pick(out, in, 5);
  for (int i = 0; i < 18; i++)
    if (out[i] != (i == 17 ? -1 : i % 2 ? 0 : 100 + i)) return printf("FAIL lane %d: %d\n", i, out[i]), 1;
  puts("ok");
  return 0;
}
