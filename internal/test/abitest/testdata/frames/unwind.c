// Unwinds from each breakpoint in subjects.c, and checks the registers that it finds for the caller.
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <unwind.h>

extern long (*const subjects[])(long);

// enter calls f(n) with mark plus its DWARF number in each preserved register. It leaves
// its stack pointer in caller_stack, and f returns to entered.
void enter(long n, long (*f)(long), long mark);
extern char entered[];
_Unwind_Word caller_stack;

#ifdef __x86_64__
#define PRESERVED(do) do(rbx, 3) do(rbp, 6) do(r12, 12) do(r13, 13) do(r14, 14) do(r15, 15)
#define SAVE(r, n) "mov %" #r ", 8*" #n "(%rsp); lea " #n "(%rdx), %" #r "\n"
#define RESTORE(r, n) "mov 8*" #n "(%rsp), %" #r "\n"
__asm__(".text\nenter: sub $136, %rsp\n" PRESERVED(SAVE) "mov %rsp, caller_stack(%rip); call *%rsi\n"
        "entered:" PRESERVED(RESTORE) "add $136, %rsp; ret");
#elif defined __aarch64__
#define INTS(do) do(x19, 19) do(x20, 20) do(x21, 21) do(x22, 22) do(x23, 23) do(x24, 24) do(x25, 25) do(x26, 26) \
  do(x27, 27) do(x28, 28) do(x29, 29)
#define FLOATS(do) do(d8, 72) do(d9, 73) do(d10, 74) do(d11, 75) do(d12, 76) do(d13, 77) do(d14, 78) do(d15, 79)
#define PRESERVED(do) INTS(do) FLOATS(do)
#define SAVE(r, n) "str " #r ", [sp, 8*" #n "]; add " #r ", x2, " #n "\n"
#define SAVE_FLOAT(r, n) "str " #r ", [sp, 8*" #n "]; add x9, x2, " #n "; fmov " #r ", x9\n"
#define RESTORE(r, n) "ldr " #r ", [sp, 8*" #n "]\n"
__asm__(".text\nenter: sub sp, sp, 640; str x30, [sp]\n" INTS(SAVE) FLOATS(SAVE_FLOAT)
        "mov x9, sp; adrp x10, caller_stack; str x9, [x10, :lo12:caller_stack]; blr x1\n"
        "entered:" PRESERVED(RESTORE) "ldr x30, [sp]; add sp, sp, 640; ret");
#else
#define INTS(do) do(s0, 8) do(s1, 9) do(s2, 18) do(s3, 19) do(s4, 20) do(s5, 21) do(s6, 22) do(s7, 23) \
  do(s8, 24) do(s9, 25) do(s10, 26) do(s11, 27)
#define FLOATS(do) do(fs0, 40) do(fs1, 41) do(fs2, 50) do(fs3, 51) do(fs4, 52) do(fs5, 53) do(fs6, 54) do(fs7, 55) \
  do(fs8, 56) do(fs9, 57) do(fs10, 58) do(fs11, 59)
#define PRESERVED(do) INTS(do) FLOATS(do)
#define SAVE(r, n) "sd " #r ", 8*" #n "(sp); addi " #r ", a2, " #n "\n"
#define SAVE_FLOAT(r, n) "fsd " #r ", 8*" #n "(sp); addi t0, a2, " #n "; fmv.d.x " #r ", t0\n"
#define RESTORE(r, n) "ld " #r ", 8*" #n "(sp)\n"
#define RESTORE_FLOAT(r, n) "fld " #r ", 8*" #n "(sp)\n"
__asm__(".text\nenter: addi sp, sp, -512; sd ra, (sp)\n" INTS(SAVE) FLOATS(SAVE_FLOAT) "sd sp, caller_stack, t0; jalr a1\n"
        "entered:" INTS(RESTORE) FLOATS(RESTORE_FLOAT) "ld ra, (sp); addi sp, sp, 512; ret");
#endif

static volatile long mark, stops, faults;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *right) {
  if (_Unwind_GetIP(context) != (_Unwind_Ptr)entered) return _URC_NO_REASON;
#define HOLDS_MARK(r, n) && _Unwind_GetGR(context, n) == mark + n
  *(int *)right = _Unwind_GetCFA(context) == caller_stack PRESERVED(HOLDS_MARK);
  return _URC_END_OF_STACK;
}

static void stop(int signal, siginfo_t *info, void *context) {
  int right = 0;
  _Unwind_Backtrace(visit, &right);
  stops++;
  faults += !right;
#ifdef __riscv
  ((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC] += 2;
#elif defined __aarch64__
  ((ucontext_t *)context)->uc_mcontext.pc += 4;
#endif
}

int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = stop, .sa_flags = SA_SIGINFO}, 0);
  for (int i = 0; subjects[i]; i++) {
    for (long n = 0; n < 4; n++) {
      stops = faults = 0;
      mark += 1000; // what earlier calls left on the stack must not pass
      enter(n, subjects[i], mark);
      if (faults || !stops) printf("subject %d with %ld: wrong at %ld of %ld instructions\n", i, n, faults, stops);
    }
  }
  puts("done");
}
