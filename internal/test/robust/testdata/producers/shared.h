// What both halves of the C++ program define, and the linker must keep once.
#include <cstdio>

inline int next_number() {
  static int last = std::printf("once\n");
  return ++last;
}
template <class T> inline int number_of = next_number();
inline thread_local int thread_number = next_number();
int from_elsewhere();
