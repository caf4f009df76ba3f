// A machine with as little as a target can have: 32 bits, big-endian, six registers to allocate,
// no multiplier, no floats, no select, and only one immediate form. A call pushes its return address.

include "prelude/Target.td"

def Minimal : Target<"minimal-unknown-elf", i32> {
  let BigEndian = true;
  let MinJumpTableCases = 0;
}

foreach n = 0...5 in
  def R#n : Register;
def SP : Register { let Reserved = true; }

def Word : RegisterClass<[i32, i1], [R0, R1, R2, R3, R4, R5, SP], ["r0", "r1", "r2", "r3", "r4", "r5", "sp"]>;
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

def : Frame<SP, R5, ADDI, JUMP> { let Align = 4; }
def : Convention<[Pool<[i32], [R0, R1]>], [Pool<[i32], [R0, R1]>], [R4, R5]> {
  let SlotBytes = 4;
  let VaListBytes = 4;
}

include "Notation.td"
