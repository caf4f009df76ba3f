// Each function has its variable overrun, and must not return. It prints which were stopped.
#include <setjmp.h>
#include <stdio.h>
#define OPAQUE __attribute__((noinline))

static jmp_buf stopped;
volatile long sink;

// This stands in for the C library's, which would end the program.
__attribute__((no_stack_protector)) void __stack_chk_fail(void) { longjmp(stopped, 1); }

// Overruns a variable as far as the return address of its function.
OPAQUE void overrun(volatile void *start, void *returnAddress, int really) {
  void *volatile *word = start;
  *word = 0;
  while (really && *word != returnAddress) *word++ = (void *)1;
}
#define OVERRUN(variable) overrun(variable, __builtin_return_address(0), really)

OPAQUE int array(int really) { long a[4]; OVERRUN(a); return 1; }
OPAQUE int member(int really) { struct { long n; struct { long a[2]; } in; } s; OVERRUN(&s); return 2; }
OPAQUE int scalar(int really) { long n; OVERRUN(&n); return 3; }
OPAQUE int aligned(int really) { _Alignas(64) long a[4]; OVERRUN(a); return 4; }
OPAQUE int five(int n) { sink = n; return 5; }
OPAQUE int tail(int really) { long a[4]; OVERRUN(a); __attribute__((musttail)) return five(really); }
OPAQUE int twoWays(int really) { long a[4]; OVERRUN(a); if (sink > 9) return five(1); return 6; }

// The scalar lies below the array, so that it is still whole when it is read.
OPAQUE int order(int really) {
  volatile long before = 7;
  long a[1];
  volatile long after = 7;
  OVERRUN(a);
  printf("(%ld %ld) ", before, after);
  return 7;
}

int (*const cases[])(int) = {array, member, scalar, aligned, tail, twoWays, order};

int main(void) {
  for (volatile int i = 0; i < 14; i++) {
    if (setjmp(stopped)) puts("stopped");
    else printf("%d ", cases[i / 2](i % 2));
  }
}
