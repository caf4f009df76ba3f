// A machine that shows its pipeline: loads and products arrive late with no interlock, transfers of
// control have delay slots, and short branches can be predicated away. It also has many forms of
// address, pairs and write-back, so that each of those runs on the simulator.

include "prelude/Target.td"

def Pipelined : Target<"pipelined-unknown-elf", i32>, PartlyEncoded { let BigEndian = false; }

foreach n = 0...10 in
  def R#n : Register { let HardwareNumber = n; }
def RA : Register { let HardwareNumber = 11; }
def AT : Register { let HardwareNumber = 12; let Reserved = true; }
def SP : Register { let HardwareNumber = 13; let Reserved = true; }
defvar Members = !foreach(n, !range(11), !cast<Register>("R" # n)) # [RA, AT, SP];
defvar Names = !foreach(n, !range(11), "r" # n) # ["ra", "at", "sp"];
def Word : RegisterClass<[i32, i1], Members, Names>;
def : LegalTypes<[i1, i32], Word>;

// An offset or an index, but not both; and absolute addresses.
def addr : Addresses<Word, [AddressForm<"[$b + $d]", 0, 252, 4>,
                            AddressForm<"[$b +u $d]", -16, 15>,
                            IndexedForm<"[$b + $i * $s]", [1, 4], Word>,
                            SymbolForm<"[$d]">,
                            SymbolForm<"[$b + $d]", true>]>;
def pair_addr : Addresses<Word, [AddressForm<"[$b + $d]", -64, 60, 4>]>;
def sum : AddressMode<Word, -32768, 32767> { let Base = "$b, $d"; }
def simm16 : SignedRange<-32768, 32767>;
def step : MultipleRange<-64, 60, 4>;

def Simple : InstKind;
def Loading : InstKind;
def Multiplying : InstKind;
def Jumping : InstKind;
def Calling : InstKind;
def Other : InstKind;
defvar Every = [Simple, Loading, Multiplying, Jumping, Calling, Other];
class Of<InstKind kind, string asm, list<dag> meaning> : Inst<asm, meaning>, OfKinds<[kind]>;

def NOP : Inst<"nop", []> { let Selected = false; }
def : NoOperation<NOP>;
def : Hazard<[Loading], "WriteRead", Every, 2>;
def : Hazard<[Multiplying], "ReadWrite", Every, 1>;
def : Hazard<[Multiplying], "Always", [Multiplying], 3>;
def : DelaySlots<[Jumping], 1, [Simple]>;
def : DelaySlots<[Calling], 2, [Simple]>;

// ---- Arithmetic

def MOV : Of<Simple, "mov $d, $a", [(set Word:$d, Word:$a)]>;
def SET : Of<Other, "set $d, $a", [(set Word:$d, imm:$a)]>;
def LEA : Of<Simple, "add $d, $p", [(set Word:$d, sum:$p)]> { let Selected = false; }
def LA : Of<Other, "set $d, $s", [(set Word:$d, symbol:$s)]>;
def LAExternal : Of<Other, "set $d, $s", [(set Word:$d, got_symbol:$s)]>;
def : Pat<(slot:$p), (LEA $p)>;
def : Pat<(outgoing:$p), (LEA $p)>;

def ADDI : Of<Simple, "add $d, $a, $b", [(set Word:$d, (add Word:$a, simm16:$b))]>;
def ADDFar : Of<Other, "addfar $d, $a, $b", [(set Word:$d, (add Word:$a, imm:$b))]> { let Selected = false; }
def MUL : Of<Multiplying, "mul $d, $a, $b", [(set Word:$d, (mul Word:$a, Word:$b))]>;
foreach op = [add, sub, and, or, xor]<Op> in
  def op#_words : Of<Simple, op # " $d, $a, $b", [(set Word:$d, (op Word:$a, Word:$b))]>;
foreach op = [shl, lshr, ashr]<Op> in {
  def op#_words : Of<Simple, op # " $d, $a, $b", [(set Word:$d, (op Word:$a, (and Word:$b, 31)))]>;
  def : Pat<(op i32:$a, $b), (!cast<Inst>(op # "_words") $a, $b)>;
}

def mask : UnsignedRange<0, 0xffff>, InHex;
def ANDI : Of<Simple, "mask $d, $a, $b", [(set Word:$d, (and Word:$a, mask:$b))]>;
// A shift to the left is written as the number of bits that stay.
def staying : UnsignedRange<1, 31>, Computed<-1, 32>;
def SHLI : Of<Simple, "keep $d, $a, $n", [(set Word:$d, (shl Word:$a, staying:$n))]>;
def wired : TableImmediate<[-1] # !foreach(n, !range(31), !shl(1, n)), ["ones"] # !foreach(n, !range(31), "bit" # n)>;
def XORWired : Of<Simple, "flip $d, $a, $b", [(set Word:$d, (xor Word:$a, wired:$b))]>;

// Just these have bits, so that the simulator takes their formats through the encoder and back.
class ImmediateForm<string mnemonic, bits<8> opcode, dag number>
    : InstForm<mnemonic # " $d, $a, $n", !con((ins Word:$d, Word:$a), number)> {
  bits<4> d;
  bits<4> a;
  bits<16> n;
  bits<32> Bits = { opcode, d, a, n };
}
def : ImmediateForm<"mask", 1, (ins NumberOperand<0, 0xffff>:$n)>;
def : ImmediateForm<"keep", 2, (ins NumberOperand<1, 31>:$n)>;
def : ImmediateForm<"flip", 3, (ins Spellings<wired.Texts>:$n)>;

// The second result takes the register of an input.
def UMAX : Of<Simple, "sort $d, $a, $b", [(set Word:$d, (umax Word:$a, (tied Word:$b, $least))),
                                          (set Word:$least, (umin $a, $b))]>;

foreach op = [eq, ult, slt]<Op> in {
  def op#_words : Of<Simple, op # " $d, $a, $b", [(set Word:$d, (zext (op Word:$a, Word:$b)))]>;
  def : Pat<(op i32:$a, $b), (!cast<Inst>(op # "_words") $a, $b)>;
}
foreach op = [and, or, xor]<Op> in
  def : Pat<(op i1:$a, $b), (!cast<Inst>(op # "_words") $a, $b)>;
def : Pat<(i1 imm:$a), (SET (i32 (zext $a)))>;
def : Pat<(i1 (trunc i32:$a)), (just $a)>;
def : Pat<(i32 (anyext i1:$a)), (just $a)>;

// ---- Memory

def LOAD : Of<Loading, "load32 $d, $p", [(set Word:$d, (load addr:$p))]>;
def STORE : Of<Simple, "store32 $a, $p", [(store Word:$a, addr:$p)]>;
foreach t = [i8, i16] in {
  def LOAD#t.Bits : Of<Loading, "load" # t.Bits # " $d, $p", [(set Word:$d, (zextload t, addr:$p))]>;
  def STORE#t.Bits : Of<Simple, "store" # t.Bits # " $a, $p", [(truncstore t, Word:$a, addr:$p)]>;
}
def : Moves<Word, MOV, LOAD, STORE>;

let Selected = false in {
  def LOADPAIR : Of<Loading, "loadpair $d, $e, $p",
                    [(set Word:$d, (load pair_addr:$p)), (set Word:$e, (load (add $p, 4)))]>;
  def STOREPAIR : Of<Simple, "storepair $a, $b, $p", [(store Word:$a, pair_addr:$p), (store Word:$b, (add $p, 4))]>;
  def LOADPOST : Of<Loading, "load32 $d, [$b], $n", [(set Word:$d, (load (tied Word:$b, $next))),
                                                     (set Word:$next, (add $b, step:$n))]>;
  def STOREPRE : Of<Simple, "store32 $a, [$b + $n]!", [(store Word:$a, (add:$p (tied Word:$b), step:$n)),
                                                       (set (early Word:$next), $p)]>;
}
def : Fusion<(LOAD $x, (add $p, $n)), (LOAD $y, (add $p, (add $n, 4))), (LOADPAIR $x, $y, (add $p, $n))>;
def : Fusion<(STORE $x, (add $p, $n)), (STORE $y, (add $p, (add $n, 4))), (STOREPAIR $x, (add $p, $n), $y)>;
def : Fusion<(LOAD $x, $p), (ADDI $p, $p, $n), (LOADPOST $x, $p, $p, $n)>;
def : Fusion<(ADDI $p, $p, $n), (LOAD $x, (add $p, (neg $n))), (LOADPOST $x, $p, $p, $n)>;
def : Fusion<(ADDI $p, $p, $n), (STORE $x, $p), (STOREPRE $p, $x, $p, $n)>;

// ---- Control

defvar IsSet = (i1 (trunc Word:$c));
defvar IsClear = (not IsSet);
def JUMP : Of<Jumping, "jump $target", [(br)]> { let Selected = false; }
def JUMPTO : Of<Jumping, "jump $a", [(indirect_br Word:$a)]>;
def IFSET : Of<Jumping, "ifset $c, $target", [(brcond IsSet)]> {
  let Reach = 256;
  let Far = "ifclear $c, .Lskip$unique\nnop\njump $target\n.Lskip$unique:";
}
def IFCLEAR : Of<Jumping, "ifclear $c, $target", [(brcond IsClear)]> {
  let Selected = false;
  let Reach = 4096;
  let Far = "ifset $c, .Lskip$unique\nnop\njump $target\n.Lskip$unique:";
}
def : OppositeBranches<IFSET, IFCLEAR>;
def : Pat<(brcond $c), (IFSET $c)>;
def CALL : Of<Calling, "call $a", [(call Word:$a)]>;
def CALLSymbol : Of<Calling, "call $s", [(call symbol:$s)]>;
def RET : Of<Jumping, "ret", [(ret)]>;

multiclass Guarded<Inst plain, InstKind kind, Inst branch, string prefix, dag condition> {
  def "" : Of<kind, prefix # " $c " # plain.Asm, plain.Meaning> {
    let Selected = false;
    let Guard = condition;
  }
  def : Predication<plain, branch, !cast<Inst>(NAME)>;
}
foreach plain = [MOV, SET, ADDI, add_words, sub_words, xor_words, LOAD, STORE, STORE8]<Of> in {
  defm plain#IfSet : Guarded<plain, plain.Kinds[0], IFSET, "when", IsSet>;
  defm plain#IfClear : Guarded<plain, plain.Kinds[0], IFCLEAR, "unless", IsClear>;
}

def : Frame<SP, R10, ADDI, JUMP> {
  let Link = RA;
  let Scratch = AT;
  let AddFar = ADDFar;
  let Align = 8;
}
def : Convention<[Pool<[i32], [R0, R1, R2]>], [Pool<[i32], [R0, R1]>], [R6, R7, R8, R9, R10]> {
  let SlotBytes = 4;
  let VaListBytes = 4;
}
