// Throws through frames of many shapes. It needs no headers, so that it builds for any processor.
extern "C" int printf(const char *, ...);
#define OPAQUE __attribute__((noinline))

struct Noisy {
  long id;
  ~Noisy() { printf("~%ld ", id); }
};
struct Base { int code; virtual ~Base() {} };
struct Other { long pad = 3; virtual ~Other() {} };
struct Derived : Other, Base { Derived(int c) { code = c; } };

volatile long seed = 1;

OPAQUE long raise(long kind) {
  switch (kind) {
  case 1: throw 11;
  case 2: throw 2.5;
  case 3: throw Derived(33);
  case 4: throw "text";
  case 5: throw 'c';
  }
  return kind * 7;
}

OPAQUE void byType(long kind) {
  try {
    Noisy outer{1};
    try {
      Noisy inner{2};
      printf("returned %ld ", raise(kind));
    } catch (double d) {
      printf("double %g ", d);
    } catch (Base &b) {
      printf("base %d ", b.code);
      throw;
    }
  } catch (int n) {
    printf("int %d ", n);
  } catch (Derived &d) {
    printf("derived %ld ", d.pad);
  } catch (const char *s) {
    printf("%s ", s);
  } catch (...) {
    printf("other ");
  }
}

// More values live into the pad than registers are preserved, and each call gives the pad's phis others.
OPAQUE void pressure(long kind) {
#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13)
#define DECLARE(i) long n##i = seed * (i + 2); double d##i = seed * (i + 0.5);
#define STEP(i) n##i += got + i; d##i *= 1.5;
#define PRINT(i) printf("%ld %g ", n##i, d##i);
  EACH(DECLARE)
  for (long i = 0; i < 4; i++) {
    try {
      long got = raise(i == 1 ? kind : 9);
      EACH(STEP)
      got = raise(i == 2 ? kind : 8);
      EACH(STEP)
    } catch (int n) {
      n3 ^= n;
    } catch (...) {
      d5 += i;
    }
  }
  EACH(PRINT)
}

// Results lie in the registers that an exception comes in, or in memory.
struct Pair { long a, b; };
struct Large { long a[9]; };
OPAQUE Pair pair(long kind) { return {raise(kind), -kind}; }
OPAQUE signed char narrow(long kind) { return -raise(kind); }
OPAQUE float single(long kind) { return raise(kind) / 4.0f; }
OPAQUE Large large(Large in, long a, long b, long c, long d, long e, long f, long g, long h, long kind) {
  in.a[8] += raise(kind) + a + b + c + d + e + f + g + h;
  return in;
}

OPAQUE void results(long kind) {
  Pair p{5, 6};
  long n = 7;
  float f = 8;
  Large l{{1, 2, 3, 4, 5, 6, 7, 8, 9}};
  try { p = pair(kind); } catch (...) { p.a++; }
  try { n = narrow(kind); } catch (int e) { n += e; } catch (...) {}
  try { f = single(kind); } catch (...) { f++; }
  try { l = large(l, n, 2, 3, 4, 5, 6, 7, p.b, kind); } catch (...) { l.a[8]--; }
  printf("%ld %ld %ld %g %ld ", p.a, p.b, n, f, l.a[8]);
}

OPAQUE void fill(char *bytes, long count, long kind) {
  for (long i = 0; i < count; i++) bytes[i] = i + kind;
  raise(kind);
}

OPAQUE void movingStack(long kind) {
  alignas(128) char aligned[40];
  char *dynamic = (char *)__builtin_alloca(seed * 100);
  try { fill(aligned, 40, kind); } catch (...) { printf("%d ", aligned[39]); }
  try { fill(dynamic, 100, kind); } catch (...) { printf("%d ", dynamic[99]); }
}

// The variables may share a slot with each other, but not with the one that the handler reads.
OPAQUE void lifetimes(long kind) {
  char kept[64];
  try {
    fill(kept, 64, 0);
    { char a[64]; fill(a, 64, 9); }
    { char b[64]; fill(b, 64, kind); }
  } catch (...) {
    char c[64];
    fill(c, 64, 20);
    printf("%d %d ", kept[63], c[63]);
  }
}

// The first path needs no frame, and the calls end alike but for their pads.
OPAQUE long tails(long kind, long way) {
  if (way == 0) return 1;
  if (way == 1) try { raise(kind); seed = 1; seed = 1; seed = 1; return 2; } catch (...) { return 3; }
  if (way == 2) try { raise(kind); seed = 1; seed = 1; seed = 1; return 2; } catch (...) { return 4; }
  raise(kind); seed = 1; seed = 1; seed = 1;
  return 2;
}

// Its table goes in its comdat.
template <class T> OPAQUE long only(long kind) {
  Noisy n{sizeof(T)};
  try { return raise(kind); } catch (T) { return -1; }
}

namespace std { void set_unexpected(void (*)()); }
OPAQUE void specified(long kind) throw(int, double) { Noisy n{9}; raise(kind); }

int main() {
  std::set_unexpected([] { throw 99; });
  for (long kind = 0; kind <= 5; kind++) {
    byType(kind);
    pressure(kind);
    results(kind);
    movingStack(kind);
    lifetimes(kind);
    for (long way = 0; way < 4; way++)
      try { printf("%ld ", tails(kind, way)); } catch (...) { printf("passed "); }
    try { printf("%ld ", only<int>(kind)); printf("%ld ", only<double>(kind)); } catch (...) { printf("passed "); }
    try { specified(kind); } catch (int n) { printf("int %d", n); } catch (double) { printf("double"); }
    printf("\n");
  }
}
