// Values that live across a call, of which only the doubles fit what a callee preserves.
int printf(const char *, ...);
void spoil(void);

typedef long Pair __attribute__((vector_size(16)));
volatile Pair pairs[3] = {{1, 2}, {3, 4}, {5, 6}};
volatile double reals[2] = {1.5, 2.5};

int main(void) {
  Pair a = pairs[0], b = pairs[1], c = pairs[2];
  double x = reals[0], y = reals[1];
  spoil();
  pairs[0] = c, pairs[1] = a, pairs[2] = b;
  printf(pairs[0][1] == 6 && pairs[1][1] == 2 && pairs[2][1] == 4 && x + y == 4 ? "done\n" : "wrong\n");
}
