// What subjects.c uses.
typedef struct { long words[1500]; } Large;
Large large;
volatile long cell;
__thread long local;

long other(long n) { return n + 1; }
long other_with(void *p) { return p != 0; }
long many(long n, ...) { return n; }
double real(double x) { return x; }
long by_value(Large l) { return l.words[0]; }
