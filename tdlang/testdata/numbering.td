// Anonymous defs are numbered as they are made, so these show the order in which operands are resolved.

class N<int n> { int V = n; bit B = !and(n, 1); string S = "s" # n; list<int> L = [n]; }
class Of<int a, int b> { list<int> Both = [a, b]; }
def op;

class Orders<int x> {
  dag Plain = (N<x> N<!add(x, 1)>:$a, (N<!add(x, 2)> N<!add(x, 3)>));
  list<N> List = [N<!add(x, 4)>, N<!add(x, 5)>];
  int Sum = !add(N<!add(x, 6)>.V, N<!add(x, 7)>.V, N<!add(x, 8)>.V);
  bits<2> Bits = {N<!add(x, 9)>.B, N<!add(x, 10)>.B};
  string Text = !subst(N<!add(x, 11)>.S, N<!add(x, 12)>.S, N<!add(x, 13)>.S);
  int Chosen = !cond(!eq(N<!add(x, 14)>.V, 0) : N<!add(x, 15)>.V, !ne(N<!add(x, 16)>.V, 0) : N<!add(x, 17)>.V);
  list<int> Mapped = !foreach(i, N<!add(x, 18)>.L, !add(i, N<!add(x, 19)>.V));
  int Folded = !foldl(N<!add(x, 20)>.V, N<!add(x, 21)>.L, sum, i, !add(sum, N<!add(x, 22)>.V));
  Of Nested = Of<N<!add(x, 23)>.V, N<!add(x, 24)>.V>;
  dag Made = !dag(N<!add(x, 25)>, [N<!add(x, 26)>], [N<!add(x, 27)>.S]);
  dag Joined = !con((op N<!add(x, 28)>), !setdagop((op N<!add(x, 29)>), op));
  dag Each = !foreach(i, (op 1, 2), N<!add(x, 30)>);
}
def Direct : Orders<100>;
foreach x = [200] in
  def Looped : Orders<x>;

// A multiclass's parent gets its arguments unconverted, so the int 1 makes another record than the bit.
class Flagged<bit flag> { bit Flag = flag; }
multiclass Inner<bit flag, bits<2> pair> { def "" { Flagged F = Flagged<flag>; dag D = (? pair); bits<2> B = pair; } }
multiclass Heir : Inner<1, 2>;
defm direct : Inner<1, 2>;
defm inherited : Heir;
