#include <stdio.h>
#include <string.h>

void shift(char *p, long bytes);
int overwrite(int *p);

int main(void) {
  char text[] = "abcdefghijklm";
  int number;
  shift(text, 11);
  puts(strcmp(text, "aabcdefghijkm") || overwrite(&number) != 2 ? "FAIL" : "ok");
  return 0;
}
