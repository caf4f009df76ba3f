// A machine with 128 registers for words, and eight for floats, of which a double takes any two in a row.

include "prelude/Target.td"

def Tuples : Target<"tuples-unknown-elf", i32> { let MinJumpTableCases = 0; }

class Named<string prefix, list<int> numbers> {
  list<Register> All = !foreach(n, numbers, !cast<Register>(prefix # n));
}
class Numbered<list<ValueType> types, string prefix, int count>
    : RegisterClass<types, Named<prefix, !range(count)>.All, !foreach(n, !range(count), prefix # n)>;

foreach n = 0...127 in
  def r#n : Register { let Reserved = !eq(n, 127); }
foreach n = 0...7 in
  def s#n : Register;
foreach n = 0...6 in
  def d#n : RegisterTuple<Named<"s", [n, !add(n, 1)]>.All>;

def Word : Numbered<[i32, i1], "r", 128>;
def Single : Numbered<[f32], "s", 8>;
def Double : Numbered<[f64], "d", 7>;
def : LegalTypes<[i1, i32], Word>;
def addr : AddressMode<Word, -32768, 32767>;

def MOV : Inst<"mov $d, $a", [(set Word:$d, Word:$a)]>;
def SET : Inst<"set $d, $a", [(set Word:$d, imm:$a)]>;
def LEA : Inst<"lea $d, $p", [(set Word:$d, addr:$p)]>;
def LA : Inst<"set $d, $s", [(set Word:$d, symbol:$s)]>;
def LAExternal : Inst<"set $d, $s", [(set Word:$d, got_symbol:$s)]>;
def : Pat<(slot:$p), (LEA $p)>;
def : Pat<(outgoing:$p), (LEA $p)>;

def LOAD : Inst<"load32 $d, $p", [(set Word:$d, (load addr:$p))]>;
def STORE : Inst<"store32 $a, $p", [(store Word:$a, addr:$p)]>;
foreach t = [i8, i16] in {
  def LOAD#t.Bits : Inst<"load" # t.Bits # " $d, $p", [(set Word:$d, (zextload t, addr:$p))]>;
  def STORE#t.Bits : Inst<"store" # t.Bits # " $a, $p", [(truncstore t, Word:$a, addr:$p)]>;
}
def : Moves<Word, MOV, LOAD, STORE>;

def ADDI : Inst<"add $d, $a, $b", [(set Word:$d, (add Word:$a, SignedRange<-32768, 32767>:$b))]>;
foreach op = [add, sub, and, or, xor]<Op> in
  def op#_words : Inst<op # " $d, $b", [(set Word:$d, (op (tied Word:$a), Word:$b))]>;
let Selected = false in
  foreach op = [shl, lshr, ashr]<Op> in
    def op#_words : Inst<op # " $d, $b", [(set Word:$d, (op (tied Word:$a), (and Word:$b, 31)))]>;
foreach op = [shl, lshr, ashr]<Op> in
  def : Pat<(op i32:$a, $b), (!cast<Inst>(op # "_words") $a, $b)>;

// A truth value is the lowest bit of a register.
foreach op = [eq, ult, slt]<Op> in {
  def op#_words : Inst<op # " $d, $a, $b", [(set Word:$d, (zext (op Word:$a, Word:$b)))]>;
  def : Pat<(op i32:$a, $b), (!cast<Inst>(op # "_words") $a, $b)>;
}
foreach op = [and, or, xor]<Op> in
  def : Pat<(op i1:$a, $b), (!cast<Inst>(op # "_words") $a, $b)>;
def : Pat<(i1 imm:$a), (SET (i32 (zext $a)))>;
def : Pat<(i1 (trunc i32:$a)), (just $a)>;
def : Pat<(i32 (anyext i1:$a)), (just $a)>;

def JUMP : Inst<"jump $target", [(br)]> { let Selected = false; }
def JUMPIF : Inst<"jumpif $c, $target", [(brcond (trunc Word:$c))]>;
def : Pat<(brcond $c), (JUMPIF $c)>;
def CALL : Inst<"call $a", [(call Word:$a)]>;
def RET : Inst<"ret", [(ret)]>;

foreach R = [Single, Double] in {
  def : LegalTypes<R.Types, R>;
  def MOV#R : Inst<"mov $d, $a", [(set R:$d, R:$a)]>;
  def LOAD#R : Inst<"load $d, $p", [(set R:$d, (load addr:$p))]>;
  def STORE#R : Inst<"store $a, $p", [(store R:$a, addr:$p)]>;
  def : Moves<R, !cast<Inst>("MOV" # R), !cast<Inst>("LOAD" # R), !cast<Inst>("STORE" # R)>;
  defvar t = R.Types[0];
  def : Pat<(t imm:$c), (!cast<Inst>("LOAD" # R) (pooled $c))>;
  def FADD#R : Inst<"fadd $d, $a, $b", [(set R:$d, (fadd R:$a, R:$b))]>;
  def FSUB#R : Inst<"fsub $d, $b", [(set R:$d, (fsub (tied R:$a), R:$b))]>;
  def FMUL#R : Inst<"fmul $d, $a, $b", [(set (early R:$d), (fmul R:$a, R:$b))]>;
  def FDIV#R : Inst<"fdiv $d, $a, $b", [(set R:$d, (fdiv R:$a, R:$b))]> { let Clobbers = [d0]; }
}
def WIDEN : Inst<"widen $d, $a", [(set Double:$d, (fpext Single:$a))]>;
def NARROW : Inst<"narrow $d, $a", [(set Single:$d, (fptrunc Double:$a))]>;

def : Frame<r127, r126, ADDI, JUMP> { let Align = 8; }

def Words : Pool<[i32], [r0, r1, r2, r3]>;
def Singles : Pool<[f32], [s0, s1, s2, s3]>;
def Doubles : Pool<[f64], [d0, d2]>;
// A call preserves d4 as a whole, d5 in two halves, and half of d6.
def : Convention<[Words, Singles, Doubles], [Words, Singles, Doubles], [r124, r125, r126, d4, s6]> {
  let SlotBytes = 4;
  let VaListBytes = 4;
}
