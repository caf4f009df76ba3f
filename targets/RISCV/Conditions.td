// Comparisons, branches and selects.

// The assembler exchanges the operands for the last four. Opposites differ in the lowest bit.
defvar Comparisons = [eq, ne, slt, sge, ult, uge, sgt, sle, ugt, ule]<Op>;
def cond : NamedImmediate<["eq", "ne", "lt", "ge", "ltu", "geu", "gt", "le", "gtu", "leu"],
                          [1, 0, 3, 2, 5, 4, 7, 6, 9, 8]>;
defvar IfEQ = 0;
defvar IfNE = 1;
defvar IfLT = 2;
defvar IfGE = 3;
defvar IfLTU = 4;
defvar IfGEU = 5;
defvar IfGT = 6;
defvar IfLE = 7;
defvar IfGTU = 8;
defvar IfLEU = 9;

// Whether $a and $b compare as the condition says. Each branch and select does that for itself.
def holds : Op<i1, (ins i8:$c, i64:$a, i64:$b),
               (xor (trunc $c), (select (ult $c, IfLT), (eq $a, $b),
                                        (select (ult $c, IfLTU), (slt $a, $b),
                                                (select (ult $c, IfGT), (ult $a, $b),
                                                        (select (ult $c, IfGTU), (sgt $a, $b), (ugt $a, $b))))))> {
  let Static = ["c"];
  let Recomputed = true;
}

foreach c = !range(Comparisons) in {
  defvar compare = Comparisons[c];
  def lower_#compare : Lowering<(compare i64:$a, $b), (holds c, $a, $b)>;
  // Extending the sign keeps the unsigned order too, and is mostly free.
  def widen_#compare : Expansion<(compare i32:$a, $b), (compare (i64 (sext $a)), (sext $b))> { let Priority = 1; }
}
// Zero needs no register of its own.
def lower_not_negative : Lowering<(sgt i64:$a, -1), (holds IfGE, $a, 0)>;
def lower_not_positive : Lowering<(slt i64:$a, 1), (holds IfLE, $a, 0)>;

// ---- Conditions as values

let Selected = false in {
  def SLT : Inst<"slt $d, $a, $b", [(set GPR:$d, (zext (slt GPR:$a, GPR:$b)))]>, RType<0, 0b010, OpReg>;
  def SLTU : Inst<"sltu $d, $a, $b", [(set GPR:$d, (zext (ult GPR:$a, GPR:$b)))]>, RType<0, 0b011, OpReg>;
  def SLTI : Inst<"slti $d, $a, $b", [(set GPR:$d, (zext (slt GPR:$a, simm12:$b)))]>, WithImmediate<0b010, OpImm>;
  def SLTIU : Inst<"sltiu $d, $a, $b", [(set GPR:$d, (zext (ult GPR:$a, simm12:$b)))]>, WithImmediate<0b011, OpImm>;
  def SEQZ : Inst<"seqz $d, $a", [(set GPR:$d, (zext (eq GPR:$a, 0)))]>;
  def SNEZ : Inst<"snez $d, $a", [(set GPR:$d, (zext (ne GPR:$a, 0)))]>;
}

multiclass Equality<int c, Inst test> {
  def : Pat<(holds c, $a, 0), (test $a)>;
  def : Pat<(holds c, $a, simm12:$b), (test (XORI $a, $b))>;
  def : Pat<(holds c, $a, $b), (test (XOR $a, $b))>;
}
defm : Equality<IfEQ, SEQZ>;
defm : Equality<IfNE, SNEZ>;

multiclass Order<int less, int greater, Inst registers, Inst immediate, Immediate incremented> {
  def : Pat<(holds less, $a, $b), (registers $a, $b)>;
  def : Pat<(holds less, $a, simm12:$b), (immediate $a, $b)>;
  def : Pat<(holds !xor(less, 1), $a, $b), (XORI (registers $a, $b), 1)>;
  def : Pat<(holds !xor(less, 1), $a, simm12:$b), (XORI (immediate $a, $b), 1)>;
  def : Pat<(holds greater, $a, $b), (registers $b, $a)>;
  def : Pat<(holds !xor(greater, 1), $a, $b), (XORI (registers $b, $a), 1)>;
  def : Pat<(holds !xor(greater, 1), $a, incremented:$b), (immediate $a, (add $b, 1))>;
}
defm : Order<IfLT, IfGT, SLT, SLTI, SignedRange<-2048, 2046>>;
defm : Order<IfLTU, IfGTU, SLTU, SLTIU, SignedRange<0, 2046>>;

// ---- Branches and selects

def J : Inst<"j $target", [(br)]> {
  let Selected = false;
  let Far = "jump $target, t1";
}
def JR : Inst<"jr $a", [(indirect_br GPRJump:$a)]>;
def BRANCH : Inst<"b$c $a, $b, $target", [(brcond (holds cond:$c, GPR:$a, GPR:$b))]> {
  let Far = "b$c $a, $b, .Lfar$unique\nj .Lnear$unique\n.Lfar$unique:\njump $target, t1\n.Lnear$unique:";
}
def : Pat<(brcond $c), (BRANCH IfNE, (ZEXTi1 $c), (i64 0))>;

// There is no conditional move, so a branch skips a plain one.
class Skipping<string move> { string Text = "b$c $a, $b, .Lskip$unique\n" # move # "\n.Lskip$unique:"; }
class Select<RegisterClass registers, string move>
    : Inst<Skipping<move # " $d, $y">.Text,
           [(set registers:$d, (select (holds cond:$c, GPR:$a, GPR:$b), (tied registers:$x), registers:$y))]> {
  let Selected = false;
}
multiclass Selects<ValueType t, Inst choose> {
  def : Pat<(select (holds cond:$c, $a, $b), t:$x, $y), (choose $c, $a, $b, $x, $y)>;
  def : Pat<(select $c, t:$x, $y), (choose IfNE, (ZEXTi1 $c), (i64 0), $x, $y)>;
}

def SELECT : Select<GPR, "mv">;
def SELECTI : Inst<Skipping<"li $d, $y">.Text,
                   [(set GPR:$d, (select (holds cond:$c, GPR:$a, GPR:$b), (tied GPR:$x), simm12:$y))]> {
  let Selected = false;
}
foreach t = IntTypes in
  defm : Selects<t, SELECT>;
foreach t = [i8, i16, i32, i64] in {
  defvar small = !if(!eq(t, i8), UnsignedRange<0, 127>, simm12);
  def : Pat<(select (holds cond:$c, $a, $b), t:$x, small:$y), (SELECTI $c, $a, $b, $x, $y)>;
  def : Pat<(select (holds cond:$c, $a, $b), small:$y, t:$x), (SELECTI (xor $c, 1), $a, $b, $x, $y)>;
}

// Without a branch, which these would often get wrong.
foreach t = [i32, i64] in
  def abs_by_sign_#t : Expansion<(abs t:$a), (sub (xor $a, (sign_fill:$sign $a)), $sign)>;
