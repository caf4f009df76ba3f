// Every operator, unfolded in a class and folded in a def.
class Node { int Cost = 1; }
class Leaf : Node;
def add : Node;
def r10 : Leaf;
def r2 : Leaf;
def r_x : Leaf;
def rx : Leaf;

class Numbers<int n, bits<3> b> {
  list<int> Sums = [!add(n, b, 1), !sub(n, 9), !mul(n, n, 2), !div(n, -4)];
  list<int> Logic = [!and(n, 3), !or(n, b), !xor(n, 1), !not(n), !logtwo(n)];
  list<int> Shifts = [!shl(n, 2), !sra(!sub(0, n), 1), !srl(!sub(0, n), 60)];
  list<bit> Order = [!eq(n, b), !ne(n, 6), !lt(n, 7), !le(n, 5), !gt(n, b), !ge(n, 6)];
  string Sign = !cond(!lt(n, 0): "minus", !eq(n, 0): "zero", true: "plus");
  int Guarded = !if(n, 1, !div(1, !sub(n, 6)));
  bits<4> Narrowed = n;
}
def numbers : Numbers<6, 0b101>;

class Strings<string s> {
  list<string> Parts = [!strconcat(s, "-", s), !substr(s, 2), !substr(s, 1, 2), !subst("a", "<>", s)];
  list<string> Cases = [!toupper(s), !tolower(s), !repr([s])];
  list<int> Places = [!find(s, "na"), !find(s, "na", 3), !find(s, "x"), !size(s), !empty(s)];
  list<bit> Matches = [!match(s, "^B(an)+a$"), !match(s, "[[:digit:]]"), !match(s, "\\n"), !lt(s, "a")];
}
def strings : Strings<"Banana">;

class Lists<list<int> l> {
  int First = !head(l);
  list<int> Rest = !tail(l);
  list<int> Joined = !listconcat(l, [], [0]);
  list<int> Less = !listremove(l, [1, 9]);
  list<int> Flat = !listflatten(!listsplat(l, 2));
  list<list<int>> Ranges = [!range(l), !range(2, First), !range(First, 0, -2)];
  list<string> Mapped = !foreach(x, l, "n" # x);
  list<int> Odd = !filter(x, l, !and(x, 1));
  int Total = !foldl(0, l, sum, x, !add(sum, x));
  string Text = !interleave(l, ", ");
}
def lists : Lists<[5, 1, 4]>;

class Dags<dag d> {
  dag Joined = !con(d, (add 3), (? $z));
  dag Made = !dag(add, [1, 2], ["a", ?]);
  Node Operator = !getdagop<Node>(d);
  string Label = !getdagopname(d);
  dag Relabelled = !setdagopname(d, "top");
  dag Replaced = !setdagop(d, r2);
  Leaf ByName = !getdagarg<Leaf>(d, "x");
  int WrongType = !getdagarg<int>(d, 0);
  string Name = !getdagname(d, 0);
  dag NewArg = !setdagarg(d, "x", 7);
  dag NewName = !setdagname(d, 1, "y");
  dag Mapped = !foreach(part, d, !subst(r2, r10, part));
  int Size = !size(d);
}
def dags : Dags<(add:$root r2:$x, (add r2))>;

class Records<Node node, string name> {
  list<int> Tests = [!isa<Leaf>(node), !exists<Leaf>(name), !exists<Leaf>("add"), !initialized(node), !initialized(?)];
  Leaf Found = !cast<Leaf>(name);
  string Spelt = !cast<string>(node) # node.Cost;
  string Shown = !repr(node);
  list<Leaf> All = !instances<Leaf>();
  list<Node> Some = !instances<Node>("^r[0-9]");
}
def records : Records<r2, "r" # 10>;
