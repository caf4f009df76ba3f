// What on RISC-V and AArch64 takes more than one instruction, or a relocation of its own.
#include <stdarg.h>

int printf(const char *, ...);
int pthread_create(unsigned long *, void *, void *(*)(void *), void *);
int pthread_join(unsigned long, void **);
int _setjmp(void *) __attribute__((returns_twice));
void _longjmp(void *, int) __attribute__((noreturn));
void touch(void *);
void *caller_of(void *frame);

#define CHECK(x) if (!(x)) printf("line %d: %s\n", __LINE__, #x)
#define APART __attribute__((noinline))

// The sizes lie around the reach of one addition and of two.
#define FRAME(size)                                                                                   \
  APART long frame##size(long a, long b, long c, long d, long e, long f, long g, long h, long last) { \
    volatile char low[size], high[size];                                                              \
    volatile double x = a;                                                                            \
    low[0] = 1, low[size - 1] = 2, high[0] = 3, high[size - 1] = 4;                                   \
    touch((char *)low + size / 2), touch((char *)high);                                               \
    return low[0] + low[size - 1] + high[0] + high[size - 1] + b + c + d + e + f + g + h + last + x;  \
  }
FRAME(970) FRAME(1020) FRAME(2040) FRAME(2050) FRAME(1000000)

APART long moving_frame(int count, ...) {
  volatile long fixed[3000], moving[count];
  _Alignas(256) volatile char aligned[10];
  va_list list;
  va_start(list, count);
  for (int i = 0; i < count; i++) fixed[2999 - i] = fixed[i] = moving[i] = va_arg(list, long);
  touch((char *)aligned);
  CHECK((unsigned long)aligned % 256 == 0);
  return frame2040(0, 0, 0, 0, 0, 0, 0, 0, fixed[0] + fixed[2990] + moving[9]);
}

APART long leaf_frame(int i) {
  volatile long room[5000];
  room[i] = 5, room[4999] = 6;
  return room[i] + room[4999];
}

APART void frame_record(void) { CHECK(caller_of(__builtin_frame_address(0)) == __builtin_return_address(0)); }

// Symbols that are spelt like registers, or need quotes.
int a0[3] = {1, 2, 3};
double fa1 = 2.5;
static volatile short sp;
extern int t0;
int ra(void);
int été(void);
APART int déjà(void) { return ra(); }
APART int zero(void) { return déjà() + été(); }

__thread int own_local = 6;
extern __thread int their_local;

enum { Threads = 3, Rounds = 20000 };
static struct {
  unsigned char bytes[Threads], shared_byte;
  unsigned short halves[2];
  int word, most;
  long count, exchanged;
} cells;

static void *work(void *argument) {
  long id = (long)argument;
  own_local += id, their_local += id;
  for (int i = 0; i < Rounds; i++) {
    __atomic_fetch_add(&cells.bytes[id], 3, __ATOMIC_RELAXED);
    __atomic_fetch_sub(&cells.shared_byte, 1, __ATOMIC_ACQ_REL);
    __atomic_fetch_add(&cells.halves[id & 1], 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_sub(&cells.word, 1, __ATOMIC_RELEASE);
    __atomic_fetch_max(&cells.most, i - 5, __ATOMIC_ACQUIRE);
    __atomic_fetch_add(&cells.count, 1L << 32, __ATOMIC_RELAXED);
    long old = __atomic_load_n(&cells.exchanged, __ATOMIC_ACQUIRE);
    while (!__atomic_compare_exchange_n(&cells.exchanged, &old, old + 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {}
  }
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
  CHECK(own_local == 6 + id && their_local == 7 + id);
  return 0;
}

static void threads(void) {
  unsigned long ids[Threads];
  for (long i = 0; i < Threads; i++) pthread_create(&ids[i], 0, work, (void *)i);
  for (int i = 0; i < Threads; i++) pthread_join(ids[i], 0);
  for (int i = 0; i < Threads; i++) CHECK(cells.bytes[i] == (unsigned char)(3 * Rounds));
  CHECK(cells.shared_byte == (unsigned char)(-Threads * Rounds) && cells.halves[0] == 2 * Rounds && cells.halves[1] == Rounds);
  CHECK(cells.most == Rounds - 6 && cells.count == (long)Threads * Rounds << 32 && cells.exchanged == Threads * Rounds);
  int expected = -Threads * Rounds;
  CHECK(__atomic_compare_exchange_n(&cells.word, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  CHECK(!__atomic_compare_exchange_n(&cells.word, &expected, 2, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && expected == 1);
}

APART int threaded(const char *code) {
  static void *const steps[] = {&&stop, &&add, &&twice};
  int sum = 0;
  goto *steps[*code++];
add:
  sum += 3;
  goto *steps[*code++];
twice:
  sum *= 2;
  goto *steps[*code++];
stop:
  return sum;
}

static long resumption[64];
APART void leave(int how) { _longjmp(resumption, how); }

int main(void) {
  CHECK(frame970(1, 2, 3, 4, 5, 6, 7, 8, 9) == 55 && frame1020(1, 2, 3, 4, 5, 6, 7, 8, 9) == 55);
  CHECK(frame2050(1, 2, 3, 4, 5, 6, 7, 8, 9) == 55 && frame1000000(1, 2, 3, 4, 5, 6, 7, 8, 9) == 55);
  CHECK(moving_frame(10, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L) == 31 && leaf_frame(3000) == 11);
  frame_record();
  touch(a0), touch(&fa1);
  sp = a0[2], fa1 += 1, a0[1] = t0;
  touch(a0);
  CHECK(sp == 3 && fa1 == 3.5 && a0[1] == 8 && zero() == 19);
  threads();
  CHECK(own_local == 6 && their_local == 7);
  CHECK(threaded("\1\2\1\2") == 18);
  volatile int trips = 0;
  if (_setjmp(resumption) < 3) leave(++trips);
  CHECK(trips == 3);
  printf("done\n");
}
