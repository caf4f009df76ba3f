// Frames of each kind. Each function is called with 0, 1, 2 and 3.
#include <stdarg.h>

long other(long), other_with(void *), many(long, ...);
double real(double);
typedef struct { long words[1500]; } Large;
long by_value(Large);
extern Large large;
extern volatile long cell;
extern __thread long local;

#define EIGHT(do) do(a) do(b) do(c) do(d) do(e) do(f) do(g) do(h)
#define SIXTEEN(do) EIGHT(do) do(i) do(j) do(k) do(l) do(m) do(o) do(p) do(q)
#define LOAD(x) long x = cell;
#define LOAD_REAL(x) double x = cell;
#define STORE(x) cell = x;

static long leaf(long n) { return n + 1; }
static long busy_leaf(long n) { SIXTEEN(LOAD) SIXTEEN(STORE) return n; }
static long red_zone(long n) { volatile long a[8]; a[n] = n; return a[n]; }
static long saves(long n) { SIXTEEN(LOAD) other(n); SIXTEEN(STORE) return n; }
static long saves_floats(long n) { SIXTEEN(LOAD_REAL) real(n); SIXTEEN(STORE) return n; }
static long wrapped(long n) { if (n < 2) return n; long a = other(n); return a + other(a) + n; }

static long wrapped_twice(long n) {
  if (n == 0) { cell = other(n) + n; return 1; }
  if (cell = n, n == 2) return other(n) * n;
  return 7;
}

static long exits(long n) {
  long a = other(n);
  switch (n) {
  case 0: return other(a + 1);
  case 1: cell = a; return many(n, a);
  case 2: return a + other(n);
  case 5: cell = 5; return 3;
  case 6: __builtin_trap();
  }
  for (long i = 0; i < n; i++) a += other(i);
  return a;
}

static long tail_through_pointer(long n) { long (*volatile f)(long) = leaf; long a = other(n); return f(a + n); }
static long stack_arguments(long n) { return many(n, n, n, n, n, n, n, n, n, n, n, 1.0) + n; }
static long large_frame(long n) { char a[70000]; return other_with(a + n) + n; }
static long large_leaf(long n) { volatile char a[5000]; a[n] = 1; return a[n]; }
static long large_argument(long n) { return by_value(large) + n; }
static long realigned(long n) { _Alignas(256) char a[256]; return other_with(a) + n; }
static long dynamic(long n) { EIGHT(LOAD) EIGHT(STORE) return n ? other_with(__builtin_alloca(n * 5000)) + a + b : 0; }
static long dynamic_loop(long n) { double r = real(n); for (long i = 1; i <= n; i++) { char a[i * 100]; other_with(a); } return r; }
static long frame_address(long n) { return other_with(__builtin_frame_address(0)) + n; }
static long return_address(long n) { return other_with(__builtin_return_address(0)) + n; }
static long thread_local(long n) { return local += n; }
static long recursive(long n) { return n < 2 ? n : recursive(n - 1) ^ recursive(n - 2) * n; }

__attribute__((noinline)) static long sum(long n, ...) {
  va_list list;
  va_start(list, n);
  long total = 0;
  while (n--) total += other(va_arg(list, long));
  va_end(list);
  return total;
}
static long variadic(long n) { return sum(n, 1L, 2L, 3L) + 1; }

long (*const subjects[])(long) = {
  leaf, busy_leaf, red_zone, saves, saves_floats, wrapped, wrapped_twice, exits, tail_through_pointer,
  stack_arguments, large_frame, large_leaf, large_argument, realigned, dynamic, dynamic_loop,
  frame_address, return_address, thread_local, recursive, variadic, 0,
};
