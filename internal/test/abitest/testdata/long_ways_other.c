// What long_ways.c finds in another file.
__thread int their_local = 7;
int t0 = 8;
int ra(void) { return 9; }
int été(void) { return 10; }
void touch(void *p) { (void)p; }
#ifdef __riscv
void *caller_of(void **frame) { return frame[-1]; }
#else
void *caller_of(void **frame) { return frame[1]; }
#endif
