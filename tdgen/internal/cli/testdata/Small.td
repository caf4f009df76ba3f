// The least that a target needs. Macros leave parts out, for the descriptions in faulty/.

include "prelude/Target.td"

def Small : Target<"small-unknown-elf", i32> { let MinJumpTableCases = 0; }
def Fast : Feature<"fast">;
def : CPU<"plain", []>;
def : CPU<"fast", [Fast]>;

def SP : Register { let Reserved = true; }
foreach n = 0...7 in
  def R#n : Register;
def GPR : RegisterClass<[i32, i1], [R0, R1, R2, R3, R4, R5, R6, R7, SP], ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "sp"]>;
def : LegalTypes<[i1, i32], GPR>;
def mem : AddressMode<GPR, -32768, 32767>;

def MOV : Inst<"mov $d, $a", [(set GPR:$d, GPR:$a)]>;
#ifndef NO_CONSTANTS
def LI : Inst<"li $d, $a", [(set GPR:$d, imm:$a)]>;
def : Pat<(i1 imm:$a), (LI $a)>;
#endif
def LEA : Inst<"lea $d, $p", [(set GPR:$d, mem:$p)]>;
foreach address = [slot, outgoing]<Op> in
  def : Pat<(address:$p), (LEA $p)>;
def LA : Inst<"la $d, $s", [(set GPR:$d, symbol:$s)]>;
def LGA : Inst<"lga $d, $s", [(set GPR:$d, got_symbol:$s)]>;

def LW : Inst<"lw $d, $p", [(set GPR:$d, (load mem:$p))]>;
def SW : Inst<"sw $a, $p", [(store GPR:$a, mem:$p)]>;
def LBU : Inst<"lbu $d, $p", [(set GPR:$d, (zextload i8, mem:$p))]>;
def SB : Inst<"sb $a, $p", [(truncstore i8, GPR:$a, mem:$p)]>;
#ifndef NO_MOVES
def : Moves<GPR, MOV, LW, SW>;
#endif

foreach op = [add, sub, and, or]<Op> in
  def !toupper(!cast<string>(op)) : Inst<op # " $d, $a, $b", [(set GPR:$d, (op GPR:$a, GPR:$b))]>;
#ifndef NO_XOR
def XOR : Inst<"xor $d, $a, $b", [(set GPR:$d, (xor GPR:$a, GPR:$b))]>;
#endif
def ADDI : Inst<"addi $d, $a, $b", [(set GPR:$d, (add GPR:$a, SignedRange<-32768, 32767>:$b))]>;
foreach op = [shl, lshr, ashr]<Op> in {
  def !toupper(!cast<string>(op)) : Inst<op # " $d, $a, $b", [(set GPR:$d, (op GPR:$a, (and GPR:$b, 31)))]>;
  def : Pat<(op i32:$a, $b), (!cast<Inst>(!toupper(!cast<string>(op))) $a, $b)>;
}
foreach op = [eq, ult, ugt, slt, sgt]<Op> in
  def SET_#op : Inst<"set" # op # " $d, $a, $b", [(set GPR:$d, (op GPR:$a, GPR:$b))]>;
def : Pat<(i1 (trunc i32:$a)), (just $a)>;
def : Pat<(i32 (anyext i1:$a)), (just $a)>;

def JUMP : Inst<"j $target", [(br)]> { let Selected = false; }
def BODD : Inst<"bodd $c, $target", [(brcond GPR:$c)]>;
#ifndef NO_CALL
def CALL : Inst<"call $a", [(call GPR:$a)]>;
#endif
#ifndef NO_RETURN
def RET : Inst<"ret", [(ret)]>;
#endif

def : Frame<SP, R7, ADDI, JUMP>;
def : Convention<[Pool<[i32], [R0, R1, R2, R3]>], [Pool<[i32], [R0, R1]>], [R5, R6, R7]> { let SlotBytes = 4; }
