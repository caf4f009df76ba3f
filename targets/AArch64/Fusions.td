// Neighbouring accesses become pairs, and take in the step of their base.

// Where an access has the registers $x and $y that it moves. Its forms with write-back also have
// the base $b, as a result and as an input, and the step $n.
class Shape<dag before, dag after, dag pre, dag post = pre> {
  // What stands before and after the address.
  dag Before = before;
  dag After = after;
  dag Pre = pre;
  dag Post = post;
}
def OneLoad : Shape<(ins $x), (ins), (ins $x, $b, $b, $n)>;
def OneStore : Shape<(ins $x), (ins), (ins $b, $x, $b, $n)>;
def TwoLoads : Shape<(ins $x, $y), (ins), (ins $x, $y, $b, $b, $n)>;
def TwoStores : Shape<(ins $x), (ins $y), (ins $b, $x, $b, $n, $y), (ins $b, $x, $b, $y, $n)>;

class Applied<string inst, dag operands> { dag Term = !setdagop(operands, Named<inst>.I); }
class Addressed<string inst, Shape shape, dag address> : Applied<inst, !con(shape.Before, (ins address), shape.After)>;

multiclass Pairs<string single, string pair, Shape shape, int bytes> {
  def : Fusion<Applied<single, (ins $x, (add $b, $n))>.Term, Applied<single, (ins $y, (add $b, (add $n, bytes)))>.Term,
               Addressed<pair, shape, (add $b, $n)>.Term>;
}

multiclass WriteBack<string access, Shape shape, list<dag> steps> {
  defvar pre = Applied<access # "pre", shape.Pre>.Term;
  defvar post = Applied<access # "post", shape.Post>.Term;
  foreach step = steps in {
    def : Fusion<Addressed<access, shape, (add $b, 0)>.Term, step, post>;
    def : Fusion<Addressed<access, shape, (add $b, $n)>.Term, step, pre>;
    def : Fusion<step, Addressed<access, shape, (add $b, 0)>.Term, pre>;
    def : Fusion<step, Addressed<access, shape, (add $b, (neg $n))>.Term, post>;
  }
}

defvar Steps = [(ADDXi $b, $b, $n), (SUBXi $b, $b, (neg $n))];
defvar FrameStep = [(ADDFrame $b, $b, $n)];

foreach size = ["B", "H", "W"] in
  defm : WriteBack<"LDRS" # size, OneLoad, Steps>;
foreach size = ["B", "H", "W", "X", "S", "D", "Q"] in {
  defvar steps = Steps # !if(!or(!eq(size, "X"), !eq(size, "D")), FrameStep, []<dag>);
  defm : WriteBack<"LDR" # size, OneLoad, steps>;
  defm : WriteBack<"STR" # size, OneStore, steps>;
}

foreach registers = [W, X, S, D, Q] in {
  defvar bytes = Element<registers>.Bytes;
  defvar steps = Steps # !if(!eq(bytes, 8), FrameStep, []<dag>);
  defm : Pairs<"LDR" # registers, "LDP" # registers, TwoLoads, bytes>;
  defm : Pairs<"STR" # registers, "STP" # registers, TwoStores, bytes>;
  defm : WriteBack<"LDP" # registers, TwoLoads, steps>;
  defm : WriteBack<"STP" # registers, TwoStores, steps>;
}
defm : Pairs<"LDRSW", "LDPSW", TwoLoads, 4>;
