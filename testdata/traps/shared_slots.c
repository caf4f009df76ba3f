#include <stdint.h>
#include <stdio.h>

#define CHECK(c) if (!(c)) return printf("FAIL %s\n", #c), 1

void in_turn(void), round_a_loop(int), across_setjmp(void);
int in_order(int, long), fresh_bits(void);

static uintptr_t noted[2];
void note(int i, void *p) { noted[i] = (uintptr_t)p; }
int twice(void) { return 0; }

int main(void) {
  CHECK((in_turn(), noted[0] == noted[1] && noted[1] % 64 == 0));
  CHECK((round_a_loop(2), noted[0] != noted[1]));
  CHECK((across_setjmp(), noted[0] != noted[1]));
  CHECK(in_order(21, 0) == 42 && noted[0] == noted[1]);
  CHECK(fresh_bits() == 64);
  puts("ok");
  return 0;
}
