// Both files define these, and the linker drops one copy with its jump table and initializer.
extern "C" int printf(const char *, ...);

inline int once = printf("once\n");

__attribute__((noinline)) inline int describe(int x) {
  static int calls;
  switch (x) {
  case 0: printf("none\n"); break;
  case 1: printf("%d\n", once); break;
  case 2: printf("%f\n", x * 1.5); break;
  case 3: calls *= 2; break;
  case 4: calls += 7; break;
  case 5: return -1;
  }
  return ++calls;
}
