// Inheritance, late binding, template arguments and anonymous records.
class Later;
class Early { Later Next = ?; }
class Later { int Depth = 0; }

class Sized<int bytes = 4, int bits_ = !mul(bytes, 8), string suffix = ""> {
  int Bytes = bytes;
  int Bits = bits_;
  int Words = !div(Bytes, 2);
  string Name = NAME # suffix;
  assert !gt(Bytes, 0), "empty " # NAME;
}
class Heavy { int Bytes = 16; bit Slow = 1; }

def plain : Sized;
def named : Sized<2, suffix = ".h">;
def changed : Sized<8> { let Bytes = 2; }
def both : Sized<1>, Heavy;
let Bytes = 6 in {
  def outer : Sized;
  def inner : Sized { let Bytes = 10; }
}

class Box<int n> { int N = n; }
class Boxes<int n> { list<Box> All = [Box<n>, Box<!add(n, 1)>, Box<n = n>]; }
def one : Boxes<1>;
def two : Boxes<2>;
def : Box<1>;

class Factorial<int n> {
  int Value = 1;
  let Value = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.Value));
}
def five { int Value = Factorial<5>.Value; }

def ring : Later {
  defvar twice = !add(Depth, Depth);
  Later Self = ring;
  int Twice = twice;
  let Depth = 3;
}
