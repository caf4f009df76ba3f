#include "shared.h"

int right(int);

int main() {
  for (int i = 0; i < 7; i++) {
    int own = describe(i);
    printf("%d %d\n", own, right(i));
  }
}
