// Symbols and sections of every kind.
#include <stdio.h>

__thread int thread_zero, thread_five = 5;
int tentative;
const char *const names[] = {"a", "bc"};
__attribute__((section("a set"))) int member = 1;
__attribute__((section("a set"), retain)) int retained = 2;
extern int missing(void) __attribute__((weak));

__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void last(void) { puts("last"); }

static int successor(int x) { return x + 1; }
static void *choose(void) { return successor; }
int chosen(int) __attribute__((ifunc("choose")));

int odd(int) __asm__("an odd \"name\", $é");
__attribute__((noinline)) int odd(int x) { return 3 * x; }
__attribute__((section("code"))) int original(int x) { return x - 1; }
int renamed(int) __attribute__((alias("original")));

int main(int count, char **) {
  int (*volatile pointer)(int) = odd;
  thread_zero += count;
  printf("%d %d %d %s %d %d\n", thread_zero, thread_five, tentative, names[count], member, retained);
  printf("%d %d %d %d %d\n", !!missing, chosen(1), odd(count), pointer(2), renamed(4));
}
