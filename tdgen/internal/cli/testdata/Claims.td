// A true and a false one of each kind of claim about instructions.
#define NO_CALL
include "Small.td"

def flags : FlagsType<2>;
def CC : FlagsRegister<flags>;
def cond : NamedImmediate<["z", "nz", "carry"], [1, 0, 0]>;
let Recomputed = true, Lanewise = false in {
  def flags_of : Op<flags, (ins i1:$zero, i1:$carry), (bitcast (or (IntType<2> (zext $zero)), (shl (zext $carry), 1)))>;
  def holds : Op<i1, (ins i8:$c, flags:$f),
                 (select (eq $c, 2), (slt (IntType<2> (bitcast $f)), 0), (xor (trunc $c), (trunc (IntType<2> (bitcast $f)))))>;
}

def CALL : Inst<"call $a", [(call GPR:$a), (set CC, (undef))]>;

let Selected = false in {
  def SUM : Inst<"sum $d, $b", [(set GPR:$d, (add:$r (tied GPR:$a), GPR:$b)), (set CC, (flags_of (eq $r, 0), (ult $r, $a)))]>;
  def DIFFERENCE : Inst<"difference $d, $b", [(set GPR:$d, (sub:$r (tied GPR:$a), GPR:$b)), (set CC, (flags_of (eq $r, 0), (ult $a, $b)))]>;
  def TEST : Inst<"test $a", [(set CC, (flags_of (eq GPR:$a, 0), 0))]>;
  let Shorter = [SUM] in {
    def LONGSUM : Inst<"sum $d, $a, $b", [(set GPR:$d, (add GPR:$a, GPR:$b))]>;
    def LONGDIFFERENCE : Inst<"difference $d, $a, $b", [(set GPR:$d, (sub GPR:$a, GPR:$b))]>;
  }
  def BCC : Inst<"b$c $target", [(brcond (holds cond:$c, CC))]>;
  def BEVEN : Inst<"beven $c, $target", [(brcond (not GPR:$c))]>;
  def BLOW : Inst<"blow $c, $target", [(brcond (i1 (trunc (i32 GPR:$c))))]>;
  def BZERO : Inst<"bzero $c, $target", [(brcond (eq (i32 GPR:$c), 0))]>;
}

def : OppositeBranches<BODD, BEVEN>;
def : OppositeBranches<BLOW, BZERO>;
def : ZeroTest<TEST, [SUM], [0, 1]>;
def : ZeroTest<TEST, [DIFFERENCE], [0, 2]>;
