// Virtual and multiple inheritance, member pointers, initializers and coroutines.
#include <coroutine>
#include <cstdarg>
#include <typeinfo>
#include "shared.h"

struct Base {
  int base = 1;
  virtual Base *self() { return this; }
  virtual ~Base() { std::printf("~Base %d\n", base); }
};
struct Left : virtual Base { int left = 2; int scale(int x) { return x * left; } };
struct Right : virtual Base {
  virtual double weigh(double x) { return x; }
  virtual void log(const char *, ...) {}
};
struct Both : Left, Right {
  Both *self() override { return this; }
  double weigh(double x) override { return x * left + base; }
  // Its thunk passes on arguments that it knows nothing of.
  void log(const char *format, ...) override {
    va_list list;
    va_start(list, format);
    std::printf("%d: ", left);
    std::vprintf(format, list);
    va_end(list);
  }
} global;

struct Squares {
  struct promise_type {
    int value;
    Squares get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int x) { return value = x, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};
Squares squares(int count) {
  for (int i = 1; i <= count; i++) co_yield i * i;
}

int main() {
  Right *volatile right = &global;
  int (Both::*volatile plain)(int) = &Left::scale;
  double (Right::*volatile dispatched)(double) = &Right::weigh;
  Base *base = right->self();
  std::printf("%d %g %s %d\n", (global.*plain)(4), (right->*dispatched)(1.5), typeid(*base).name(), dynamic_cast<Left *>(right)->left);
  right->log("%d %d %d %d %d %d %g %g %g %g %g %g %g %g %g\n", 1, 2, 3, 4, 5, 6, .1, .2, .3, .4, .5, .6, .7, .8, .9);
  for (auto handle = squares(3).handle; !handle.done() || (handle.destroy(), false); handle.resume())
    std::printf("%d\n", handle.promise().value);
  int elsewhere = from_elsewhere();
  std::printf("%d %d %d\n", elsewhere, number_of<int>, thread_number);
}
