#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#define CHECK(c) if (!(c)) return printf("FAIL %s\n", #c), 1
enum { PAGE = 1 << 16 };

void narrow(uint32_t *, uint64_t), widen(uint8_t *, uint8_t), touch(char *, char *, char *, char *, char *);
long commutes(long, long), crossed(long, long);

static char *pages;
static volatile int touched;

static void open_page(int signal, siginfo_t *info, void *context) {
  long page = ((char *)info->si_addr - pages) / PAGE;
  touched |= 1 << page;
  mprotect(pages + page * PAGE, PAGE, PROT_READ);
}

int main(void) {
  uint32_t words[] = {0, 7};
  narrow(words, 0x1111111100000005);
  CHECK(words[0] == 5 && words[1] == 7);
  uint8_t bytes[] = {1, 1, 1};
  widen(bytes, 9);
  CHECK(bytes[0] == 9 && bytes[2] == 1);
  CHECK(commutes(3, 4) == 3);
  CHECK(crossed(3, 10) == 7);

  pages = mmap(0, 5 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_page, .sa_flags = SA_SIGINFO}, 0);
  touch(pages, pages + PAGE, pages + 2 * PAGE, pages + 3 * PAGE, pages + 4 * PAGE);
  CHECK(touched == 31);
  puts("ok");
  return 0;
}
