// Any bitwise function of three vectors in one instruction.

// Bit 4a + 2b + c of the table is the result for the bits a, b and c.
def bit_select : Fragment<AnyInt, ThreeInts, (or (and $a, $b), (and (not $a), $c))>;
def table_bit : Fragment<AnyInt, TwoInts, (sext (ne (and (lshr $a, $b), 1), 0))>;
class ByLastOperand<int n> { dag Term = (bit_select $c, (table_bit $table, !add(n, 1)), (table_bit $table, n)); }
def ternary_logic : Op<IntVector, (ins IntVector:$a, IntVector:$b, IntVector:$c, IntVector:$table),
                       (bit_select $a, (bit_select $b, ByLastOperand<6>.Term, ByLastOperand<4>.Term),
                                   (bit_select $b, ByLastOperand<2>.Term, ByLastOperand<0>.Term))> {
  let Static = ["table"];
}

// A function of two, for which the instruction is given the second twice.
def binary_logic : Op<IntVector, (ins IntVector:$a, IntVector:$b, IntVector:$table),
                      (ternary_logic $a, $b, $b, $table)> {
  let Static = ["table"];
}

// A tree's table is its value where the inputs are these.
defvar TableOfA = (just 0xF0);
defvar TableOfB = (just 0xCC);
defvar TableOfC = (just 0xAA);

// Operands are lowered before their users. So a tree on at most three inputs has already become one
// node wherever it is an operand, and the lists below have all the shapes of that node.
//
// Each is made twice: of variables for the source of a rule, and of the numbers above for its table.
class LogicTrees<dag a, dag b, dag c, bit isSource> {
  defvar inner = !if(isSource, oneuse, just);
  defvar t = !if(isSource, (just imm:$t), (just $t));
  defvar u = !if(isSource, (just imm:$u), (just $u));
  defvar ops = [and, or, xor]<Op>;

  defvar plain = !foreach(op, ops, (inner (op a, b)));
  defvar andNot = (inner (and (not a), b));
  defvar ofTwo = (inner (binary_logic a, b, t));
  defvar ofThree = (inner (ternary_logic a, b, c, t));
  defvar pairs = !listflatten(!foreach(x, [a, b],
                                       !foreach(op, ops, (inner (op x, c))) #
                                       [(inner (and (not x), c)), (inner (and (not c), x)),
                                        (inner (binary_logic x, c, u)), (inner (binary_logic c, x, u))]));
  defvar orders = !foreach(x, [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, b, a], [c, a, b]],
                           (inner (ternary_logic x[0], x[1], x[2], u)));

  list<dag> OnTwo = !foreach(x, plain # [andNot, ofTwo], (not x)) #
      [(and (not a), (not b)), (or (not a), b), (xor (not a), b),
       (binary_logic (not a), b, t), (binary_logic a, (not b), t),
       (ternary_logic a, b, a, t), (ternary_logic a, b, b, t)];
  // These take any value for a third input. It may prove to be a tree on the first two and one more.
  list<dag> FromPlain = !listflatten(!foreach(op, ops, !foreach(x, plain, (op x, c))));
  list<dag> FromOthers = !listflatten(!foreach(op, ops, [(op andNot, c), (op ofTwo, c)])) #
      !listflatten(!foreach(x, plain # [andNot, ofTwo], [(binary_logic x, c, u), (binary_logic c, x, u)]));
  // The last order is the fourth again, where the operands commute.
  list<dag> OnThree = [(not ofThree), (ternary_logic (not a), b, c, t), (ternary_logic a, (not b), c, t)] #
      !foreach(x, [(not c)] # pairs # orders, (ternary_logic a, b, x, t)) #
      !listflatten(!foreach(op, ops,
                            !foreach(x, [a, b, c, (not a), (not b), (not c)] # orders[0...4], (op ofThree, x))));
}
def LogicSources : LogicTrees<(just IntVector:$a), (just IntVector:$b), (just IntVector:$c), true>;
def LogicTables : LogicTrees<TableOfA, TableOfB, TableOfC, false>;

class ByTable<dag source, dag result, dag condition = (just 1)>
    : Lowering<source, (legal result)>, When<(and (uge (top_bit_index $a), 7), condition)>;

let Requires = AVX512 in {
  foreach i = !range(LogicSources.OnTwo) in
    def logic_on_two_#i : ByTable<LogicSources.OnTwo[i], (binary_logic $a, $b, LogicTables.OnTwo[i])>;
  // An xor with all ones is a complement, which is left for pandn.
  foreach i = !range(LogicSources.FromPlain) in
    def logic_from_plain_#i : ByTable<LogicSources.FromPlain[i], (ternary_logic $a, $b, $c, LogicTables.FromPlain[i]),
                                      (and (ne (known_ones $a), -1), (ne (known_ones $b), -1))>;
  foreach i = !range(LogicSources.FromOthers) in
    def logic_from_two_#i : ByTable<LogicSources.FromOthers[i], (ternary_logic $a, $b, $c, LogicTables.FromOthers[i])>;
  foreach i = !range(LogicSources.OnThree) in
    def logic_on_three_#i : ByTable<LogicSources.OnThree[i], (ternary_logic $a, $b, $c, LogicTables.OnThree[i])>;

  foreach s = VexSizes in
    foreach t = VectorsOfSize<s.Bits, IntElements>.Types in {
      defvar R = s.Regs;
      let Selected = false in {
        def TERNLOG_#t : Inst<"vpternlogq $$$i, $c, $b, $d",
                              [(set R:$d, (ternary_logic (t (tied R:$a)), R:$b, R:$c, uimm8:$i))]>;
        def TERNLOG_#t#m : Inst<"vpternlogq $$$i, $p, $b, $d",
                                [(set R:$d, (ternary_logic (t (tied R:$a)), R:$b, (load addr:$p), uimm8:$i))]>;
      }
      defvar rr = !cast<Inst>("TERNLOG_" # t);
      defvar rm = !cast<Inst>("TERNLOG_" # t # "m");
      defvar table = (and $i, 255);
      defvar fromBAC = (and (ternary_logic TableOfB, TableOfA, TableOfC, $i), 255);
      defvar fromCBA = (and (ternary_logic TableOfC, TableOfB, TableOfA, $i), 255);
      defvar fromACB = (and (ternary_logic TableOfA, TableOfC, TableOfB, $i), 255);

      // The input that is overwritten is best one that nothing else needs.
      def : Pat<(ternary_logic (oneuse t:$a), $b, $c, imm:$i), (rr $a, $b, $c, table)>;
      def : Pat<(ternary_logic t:$a, (oneuse $b), $c, imm:$i), (rr $b, $a, $c, fromBAC)>;
      def : Pat<(ternary_logic t:$a, $b, (oneuse $c), imm:$i), (rr $c, $b, $a, fromCBA)>;
      def : Pat<(ternary_logic t:$a, $b, $c, imm:$i), (rr $a, $b, $c, table)>;
      def : Pat<(ternary_logic t:$a, $b, (load $p), imm:$i), (rm $a, $b, $p, table)>;
      def : Pat<(ternary_logic t:$a, (load $p), $c, imm:$i), (rm $a, $c, $p, fromACB)>;
      def : Pat<(ternary_logic (load $p), t:$b, $c, imm:$i), (rm $c, $b, $p, fromCBA)>;
      def : Pat<(binary_logic t:$a, (oneuse $b), imm:$i),
                (rr $b, $a, $a, (and (binary_logic TableOfB, TableOfA, $i), 255))>;
      def : Pat<(binary_logic t:$a, $b, imm:$i), (rr $a, $b, $b, table)>;
    }
}
