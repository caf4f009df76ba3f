/* As much of a C library as the test programs need, on a machine with no operating system. */
#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_STATIC
#include <stb/stb_sprintf.h>

enum { CONSOLE_PORT = 0xe9, SHUTDOWN_PORT = 0x8900, PAGE_BITS = 21, PAGE_DIRECTORY = 0x3000 };

static void send(short port, const char *s) {
  for (; *s; s++) __asm__ volatile("outb %0, %1" ::"a"(*s), "d"(port));
}

int printf(const char *format, ...) {
  char text[512];
  va_list args;
  va_start(args, format);
  int n = stbsp_vsnprintf(text, sizeof text, format, args);
  va_end(args);
  send(CONSOLE_PORT, text);
  return n;
}

int puts(const char *s) { return printf("%s\n", s); }

/* A fault has no handler, so it stops the machine without this last line. */
void exit(int status) {
  printf("[exit %d]\n", status);
  for (;;) send(SHUTDOWN_PORT, "Shutdown");
}

void _exit(int status) { exit(status); }
void *signal(int number, void *handler) { return 0; }

/* Programs name it for their arguments, and are given none. */
long strtol(const char *s, char **end, int base) { __builtin_trap(); }

long sysconf(int name) { return 1 << PAGE_BITS; }

void *mmap(void *address, size_t n) {
  static size_t next = 64 << 20;
  next += n;
  return (void *)(next - n);
}

/* Programs ask only for guard pages. */
int mprotect(void *address, size_t n, int protection) {
  ((volatile long *)PAGE_DIRECTORY)[(size_t)address >> PAGE_BITS] = 0;
  __asm__ volatile("invlpg (%0)" ::"r"(address) : "memory");
  return 0;
}

void *memset(void *to, int c, size_t n) {
  void *p = to;
  __asm__ volatile("rep stosb" : "+D"(p), "+c"(n) : "a"(c) : "memory");
  return to;
}

void *memcpy(void *to, const void *from, size_t n) {
  void *p = to;
  __asm__ volatile("rep movsb" : "+D"(p), "+S"(from), "+c"(n)::"memory");
  return to;
}

void *memmove(void *to, const void *from, size_t n) {
  if (to < from) return memcpy(to, from, n);
  while (n--) ((char *)to)[n] = ((const char *)from)[n];
  return to;
}

int memcmp(const void *a, const void *b, size_t n) {
  for (const unsigned char *p = a, *q = b; n--; p++, q++)
    if (*p != *q) return *p - *q;
  return 0;
}

int bcmp(const void *a, const void *b, size_t n) { return memcmp(a, b, n); }

int strcmp(const char *a, const char *b) {
  for (; *a && *a == *b; a++) b++;
  return (unsigned char)*a - (unsigned char)*b;
}

double sin(double x) {
  __asm__("fsin" : "+t"(x));
  return x;
}

double cos(double x) {
  __asm__("fcos" : "+t"(x));
  return x;
}

double log(double x) {
  __asm__("fldln2; fxch; fyl2x" : "+t"(x));
  return x;
}

/* MXCSR has the exceptions where <fenv.h> does, and the rounding mode three bits higher. */
int fetestexcept(int mask) { return __builtin_ia32_stmxcsr() & mask; }

int feclearexcept(int mask) {
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~mask);
  return 0;
}

int fesetround(int mode) {
  __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~0x6000) | mode << 3);
  return 0;
}

long long llrint(double x) {
  long long n;
  __asm__ volatile("cvtsd2si %1, %0" : "=r"(n) : "x"(x));
  return n;
}
