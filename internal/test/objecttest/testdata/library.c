// What takes a linker's help, for a shared library or an executable.
#include <unwind.h>

__thread int general = 3;
static __thread int local = 4;
__attribute__((tls_model("initial-exec"))) __thread int initial;
int tentative;
extern int imported(int);
extern int missing __attribute__((weak));
static int started;

__attribute__((constructor)) static void start(void) { started = 100; }

int threads(int n) {
  local += n;
  initial += 2;
  return general++ + local + initial + tentative++ + started + (&missing != 0);
}

int other_name(int) __attribute__((alias("threads")));

static int seven(void) { return 7; }
static void *resolve(void) { return seven; }
int chosen(void) __attribute__((ifunc("resolve")));

const char *const names[] = {"none", "one" + 1, "two"};

double dispatch(int n, double x) {
  switch (n) {
  case 0: return imported(1) + 0.25;
  case 1: return imported(2) * x;
  case 2: return imported(names[n][0]) - 1.5;
  case 3: return chosen() / 8.0;
  case 4: return imported(imported(4)) + x;
  case 5: return threads(5) * 3.125;
  }
  return x;
}

static _Unwind_Reason_Code count(struct _Unwind_Context *context, void *frames) {
  ++*(int *)frames;
  return _URC_NO_REASON;
}

// Each level has a frame, with calls that the linker may shorten before and after it is set up.
__attribute__((noinline)) int frames(int levels) {
  volatile int kept[40] = {0};
  if (levels > 0)
    return imported(0) + frames(levels - 1) + kept[levels];
  int found = 0;
  _Unwind_Backtrace(count, &found);
  return found;
}
