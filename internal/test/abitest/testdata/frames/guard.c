// Runs subjects.c on a stack that grows only through its guard page.
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { page = 4096, size = 1 << 20 };
extern long (*const subjects[])(long);
static char *volatile lowest, *volatile skipped;
static int subject;

static void grow(int signal, siginfo_t *info, void *context) {
  if ((char *)info->si_addr < lowest - page) skipped = lowest;
  lowest -= page;
  mprotect(lowest, page, PROT_READ | PROT_WRITE);
}

static void run(void) { subjects[subject](3); }

int main(void) {
  static char spare[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = grow, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  for (; subjects[subject]; subject++) {
    for (int used = 0; used < page; used += 496) {
      char *stack = mmap(0, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      lowest = stack + size;
      skipped = 0;
      ucontext_t here, there;
      getcontext(&there);
      there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size - used};
      there.uc_link = &here;
      makecontext(&there, run, 0);
      swapcontext(&here, &there);
      if (skipped) printf("subject %d steps over the guard page\n", subject);
      munmap(stack, size);
    }
  }
  puts("done");
}
