/* A small language from text to result: a scanner, a table of names, and two interpreters that must agree. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "checksum.h"

#define KERNEL __attribute__((noinline))
enum { PUSH, LOAD, STORE, ADD, SUBTRACT, MULTIPLY, REMAINDER, SHIFT, XOR, LESS, AGAIN, HALT, NAMES = 64 };

/* Postfix: =name stores, and } goes back to its { while the top of the stack is not zero. */
static const char source[] =
    "0 =état 0 =größe {"
    "  0 =round { état 31 * round + 65521 % =état  état 3 > état ^ größe + =größe  round 1 + =round  round 20 < }"
    "  größe 7 - 1000003 % =größe  count 1 + =count  count 12 < } größe";

static struct { uint32_t hash; int used; } names[NAMES];

static int slot_of(uint32_t hash) {
  uint32_t at = hash * 2654435761u >> 26;
  while (names[at].used && names[at].hash != hash) at = (at + 1) % NAMES;
  names[at].hash = hash, names[at].used = 1;
  return (int)at;
}

static const unsigned char *scan_name(const unsigned char *p, int *slot) {
  uint32_t hash = 5381;
  while (*p >= 'a' && *p != '{' && *p != '}') {
    uint32_t c = *p++;
    if (c >= 0xe0) c = (c & 15) << 12 | (p[0] & 63) << 6 | (p[1] & 63), p += 2;
    else if (c >= 0xc0) c = (c & 31) << 6 | (*p++ & 63);
    hash = hash * 33 + c;
  }
  *slot = slot_of(hash);
  return p;
}

KERNEL void compile(int *code, const unsigned char *p) {
  int open[8], depth = 0, n = 0;
  while (*p) {
    int c = *p++;
    switch (c) {
    case ' ': break;
    case '+': code[n++] = ADD; break;
    case '-': code[n++] = SUBTRACT; break;
    case '*': code[n++] = MULTIPLY; break;
    case '%': code[n++] = REMAINDER; break;
    case '>': code[n++] = SHIFT; break;
    case '^': code[n++] = XOR; break;
    case '<': code[n++] = LESS; break;
    case '{': open[depth++] = n; break;
    case '}': code[n++] = AGAIN, code[n++] = open[--depth]; break;
    case '=': code[n++] = STORE, p = scan_name(p, &code[n++]); break;
    default:
      if (c > '9') {
        code[n++] = LOAD, p = scan_name(p - 1, &code[n++]);
        break;
      }
      for (c -= '0'; *p >= '0' && *p <= '9'; p++) c = c * 10 + *p - '0';
      code[n++] = PUSH, code[n++] = c;
    }
  }
  code[n] = HALT;
}

#define OPERATIONS                                                     \
  ON(PUSH, *top++ = *pc++)                                             \
  ON(LOAD, *top++ = variables[*pc++])                                  \
  ON(STORE, variables[*pc++] = *--top)                                 \
  ON(ADD, top--; top[-1] += *top)                                      \
  ON(SUBTRACT, top--; top[-1] -= *top)                                 \
  ON(MULTIPLY, top--; top[-1] *= *top)                                 \
  ON(REMAINDER, top--; top[-1] %= *top)                                \
  ON(SHIFT, top--; top[-1] >>= *top)                                   \
  ON(XOR, top--; top[-1] ^= *top)                                      \
  ON(LESS, top--; top[-1] = top[-1] < *top)                            \
  ON(AGAIN, pc = *--top ? code + *pc : pc + 1)                         \
  ON(HALT, return top[-1])

KERNEL uint64_t by_switch(const int *code) {
  uint64_t stack[16], variables[NAMES] = {0}, *top = stack;
  for (const int *pc = code;;) switch (*pc++) {
#define ON(name, ...) case name: __VA_ARGS__; break;
      OPERATIONS
#undef ON
    }
}

KERNEL uint64_t by_goto(const int *code) {
#define ON(name, ...) &&on_##name,
  static const void *const handlers[] = {OPERATIONS};
#undef ON
  uint64_t stack[16], variables[NAMES] = {0}, *top = stack;
  const int *pc = code;
  goto *handlers[*pc++];
#define ON(name, ...) on_##name: __VA_ARGS__; goto *handlers[*pc++];
  OPERATIONS
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1, code[128] = {0};
  uint64_t sum = 0;
  for (int r = 0; r < rounds * 600; r++) {
    for (int again = 0; again < 16; again++) compile(code, (const unsigned char *)source);
    code[1] = r;
    uint64_t result = by_switch(code);
    if (result != by_goto(code)) return puts("the interpreters disagree"), 1;
    sum = sum * 31 + result;
  }
  printf("%016llx\n", (unsigned long long)checksum(sum, code, sizeof code));
  return 0;
}
