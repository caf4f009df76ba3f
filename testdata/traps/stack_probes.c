#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

enum { PAGE = 4096, BELOW = 128 * PAGE, STACK = 16 * PAGE };

long fixed(long), dynamic(long), variadic(long, ...);

static sigjmp_buf back;
static char *fault;
static int visits;
static long (*function)(long);

void visit(char *p, long n) { visits++; memset(p, 1, n); }
static void trapped(int sig, siginfo_t *info, void *context) { fault = info->si_addr; siglongjmp(back, 1); }
static void run(void) { function(200000); }

/* Runs f on a small stack that has one guard page, with usable memory below that. */
static int stops_at_guard(long (*f)(long)) {
  char *m = mmap(0, BELOW + PAGE + STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *guard = m + BELOW;
  CHECK(m != MAP_FAILED && mprotect(guard, PAGE, PROT_NONE) == 0);
  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = guard + PAGE, .ss_size = STACK};
  there.uc_link = &here;
  makecontext(&there, run, 0);
  function = f, fault = 0, visits = 0;
  if (!sigsetjmp(back, 1)) swapcontext(&here, &there);
  return visits == 0 && fault >= guard && fault < guard + PAGE;
}

int main(void) {
  static char spare[STACK];
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
  CHECK(fixed(42) == 42);
  CHECK(variadic(50, 8L) == 42);
  for (long n = 1; n < 100000; n = 3 * n + 1) CHECK(dynamic(n) == 7);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = trapped, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  CHECK(stops_at_guard(fixed));
  CHECK(stops_at_guard(dynamic));
  puts("ok");
  return 0;
}
