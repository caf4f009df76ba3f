// Each atomic update, against the same in plain arithmetic. The operands have bits set above their size.
int printf(const char *, ...);

static volatile long values[] = {0, 1, -1, 0x7f, 0x80, 0x17fff, 0x18000, 0x17fffffff, 0x180000000, 1UL << 63};
enum { Count = sizeof values / sizeof *values };

#define TRY(T, update, result)                                                   \
  for (int i = 0; i < Count * Count; i++) {                                      \
    static T cell;                                                               \
    T a = values[i / Count], b = values[i % Count];                              \
    *(volatile T *)&cell = a;                                                    \
    T old = update;                                                              \
    if (old != a || *(volatile T *)&cell != (T)(result)) printf("%s %s with %d\n", #T, #update, i); \
  }
#define UPDATES(T, order)                                        \
  TRY(T, __atomic_exchange_n(&cell, b, order), b)                \
  TRY(T, __atomic_fetch_add(&cell, b, order), 0UL + a + b)       \
  TRY(T, __atomic_fetch_sub(&cell, b, order), 0UL + a - b)       \
  TRY(T, __atomic_fetch_and(&cell, b, order), a & b)             \
  TRY(T, __atomic_fetch_nand(&cell, b, order), ~(a & b))         \
  TRY(T, __atomic_fetch_or(&cell, b, order), a | b)              \
  TRY(T, __atomic_fetch_xor(&cell, b, order), a ^ b)             \
  TRY(T, __atomic_fetch_min(&cell, b, order), a < b ? a : b)     \
  TRY(T, __atomic_fetch_max(&cell, b, order), a > b ? a : b)     \
  TRY(T, __sync_val_compare_and_swap(&cell, b, 5), a == b ? 5 : a)
#define BOTH(T) UPDATES(signed T, __ATOMIC_RELAXED) UPDATES(unsigned T, __ATOMIC_SEQ_CST)

int main(void) {
  BOTH(char) BOTH(short) BOTH(int) BOTH(long)
  printf("done\n");
}
