// Texas Instruments' MSP430: sixteen registers of 16 bits, two operands, and shifts by one bit.
// This file has what the compiler needs. encodings.td adds the bits and the object files.

include "prelude/Target.td"

def MSP430 : Target<"msp430-unknown-elf", i16> {
  let Comment = ";";
  let FunctionAlign = 2;
  // A jump reaches 511 words back and 512 ahead. An instruction has at most three words.
  let BranchReach = 1022;
  let MaxLineBytes = 6;
  // An assembler takes these for registers, whatever C means by them.
  let Reserved = !foreach(n, !range(16), "r" # n) # ["pc", "sp", "sr", "cg"];
}

// ---- Registers

class Numbered<int number> : Register { let HardwareNumber = number; }
class Special<int number, string name> : Numbered<number> {
  let Reserved = true;
  let OtherNames = [name];
}
def R0 : Special<0, "pc">;
def R1 : Special<1, "sp">;
def R2 : Special<2, "sr">;
def R3 : Special<3, "cg">;
foreach n = 4...15 in
  def R#n : Numbered<n>;

// Best first: those that need no saving, and then the others.
class Words<list<int> numbers>
    : RegisterClass<[i16, i1], !foreach(n, numbers, !cast<Register>("R" # n)), !foreach(n, numbers, "r" # n)>;
def GR : Words<[12, 13, 14, 15, 11, 10, 9, 8, 7, 6, 5, 4, 1]>;
// Bytes are widened to words. A truth value is the lowest bit of one.
def : LegalTypes<[i1, i16], GR>;

// ---- Flags

def flags : FlagsType<8>;
def SR : FlagsRegister<flags>;
// For an instruction whose flags nothing reads.
defvar SpoilsFlags = (set SR, (undef));

// The real ones lie elsewhere in r2. Only the conditions below look at them.
def bit_at : Fragment<i8, (ins i1:$set, i8:$position), (shl (zext $set), $position)>;
def flag : Fragment<i1, (ins flags:$f, i8:$position), (trunc (lshr (i8 (bitcast $f)), $position))>;
defvar Z = 0;
defvar C = 1;
defvar N = 2;
defvar V = 3;

// Each odd condition negates the one before it.
def cond : NamedImmediate<["eq", "ne", "hs", "lo", "l", "ge"], [1, 0, 3, 2, 5, 4]>;
defvar IfEQ = 0;
defvar IfNE = 1;
defvar IfHS = 2;
defvar IfLO = 3;
defvar IfL = 4;
defvar IfGE = 5;

// Flags are never saved: selection computes a Recomputed operation anew before each reader.
let Recomputed = true, Lanewise = false in {
  def compared : Op<flags, (ins i16:$a, i16:$b),
                    (bitcast (or (or (bit_at (eq $a, $b), Z), (bit_at (uge $a, $b), C)),
                                 (or (bit_at (slt (sub $a, $b), 0), N), (bit_at (ssubo $a, $b), V))))>;
  def holds : Op<i1, (ins i8:$c, flags:$f),
                 (xor (select (ult $c, IfHS), (flag $f, Z),
                              (select (ult $c, IfL), (flag $f, C), (xor (flag $f, N), (flag $f, V)))),
                      (trunc $c))> {
    let Static = ["c"];
  }
}

// ---- Moves

def addr : AddressMode<GR, -32768, 32767> { let Symbol = "&$d"; }

def MOV : Inst<"mov $a, $d", [(set GR:$d, GR:$a)]>;
def MOVi : Inst<"mov #$a, $d", [(set GR:$d, imm:$a)]>;
def LOAD : Inst<"mov $p, $d", [(set GR:$d, (load addr:$p))]>;
def STORE : Inst<"mov $a, $p", [(store GR:$a, addr:$p)]>;
def STOREi : Inst<"mov #$a, $p", [(store (i16 imm:$a), addr:$p)]>;
def : Moves<GR, MOV, LOAD, STORE>;

// A byte instruction clears the upper half of a register.
def LOADb : Inst<"mov.b $p, $d", [(set GR:$d, (zextload i8, addr:$p))]>;
def STOREb : Inst<"mov.b $a, $p", [(truncstore i8, GR:$a, addr:$p)]>;
def MOVb : Inst<"mov.b $a, $d", [(set GR:$d, (and GR:$a, 255))]>;

// There is one image, so a symbol of another file is an address like any other.
def MOVs : Inst<"mov #$s, $d", [(set GR:$d, symbol:$s)]>;
def MOVext : Inst<"mov #$s, $d", [(set GR:$d, got_symbol:$s)]>;

// ---- Arithmetic. The second operand is also the result.

multiclass Arithmetic<string mnemonic, Op op, list<dag> effects = [SpoilsFlags]> {
  def rr : Inst<mnemonic # " $b, $d", [(set GR:$d, (op (tied GR:$a), GR:$b))] # effects>;
  def ri : Inst<mnemonic # " #$b, $d", [(set GR:$d, (op (tied GR:$a), imm:$b))] # effects>;
  def rm : Inst<mnemonic # " $p, $d", [(set GR:$d, (op (tied GR:$a), (load addr:$p)))] # effects>;
  def mr : Inst<mnemonic # " $b, $p", [(store (op (load addr:$p), GR:$b), $p)] # effects>;
  def mi : Inst<mnemonic # " #$b, $p", [(store (op (i16 (load addr:$p)), imm:$b), $p)] # effects>;
}
defm ADD : Arithmetic<"add", add>;
defm SUB : Arithmetic<"sub", sub>;
defm AND : Arithmetic<"and", and>;
defm XOR : Arithmetic<"xor", xor>;
defm BIS : Arithmetic<"bis", or, []>;
def BIC : Inst<"bic $b, $d", [(set GR:$d, (and (tied GR:$a), (not GR:$b)))]>;
def SWPB : Inst<"swpb $d", [(set GR:$d, (bswap (tied GR:$a)))]>;
def SXT : Inst<"sxt $d", [(set GR:$d, (ashr (shl (tied GR:$a), 8), 8)), SpoilsFlags]>;

// The compiler builds other constant amounts from these, and loops for a variable one.
class Shift<Op op, int amount, string asm> : Inst<asm, [(set GR:$d, (op (tied GR:$a), amount)), SpoilsFlags]>;
def SHL1 : Shift<shl, 1, "add $d, $d">;
def SHL8 : Shift<shl, 8, "mov.b $d, $d\nswpb $d">;
def SHL15 : Shift<shl, 15, "rra $d\nmov #0, $d\nrrc $d">;
def LSHR1 : Shift<lshr, 1, "clrc\nrrc $d">;
def LSHR8 : Shift<lshr, 8, "swpb $d\nmov.b $d, $d">;
def LSHR15 : Shift<lshr, 15, "add $d, $d\nmov #0, $d\naddc $d, $d">;
def ASHR1 : Shift<ashr, 1, "rra $d">;
def ASHR8 : Shift<ashr, 8, "swpb $d\nsxt $d">;
def ASHR15 : Shift<ashr, 15, "swpb $d\nsxt $d\nswpb $d\nsxt $d">;

// Products and quotients come from the library, under the ABI's names. The prelude has libgcc's for the rest.
multiclass Routines<Op op, string forInt, string forLong> {
  def : LibCall<op, [i16], "__mspabi_" # forInt>;
  def : LibCall<op, [i32], "__mspabi_" # forLong>;
}
defm : Routines<mul, "mpyi", "mpyl">;
defm : Routines<sdiv, "divi", "divli">;
defm : Routines<udiv, "divu", "divul">;
defm : Routines<srem, "remi", "remli">;
defm : Routines<urem, "remu", "remul">;

// ---- Truth values

def : Pat<(and i1:$a, $b), (ANDrr $a, $b)>;
def : Pat<(or i1:$a, $b), (BISrr $a, $b)>;
def : Pat<(xor i1:$a, $b), (XORrr $a, $b)>;
def : Pat<(i1 imm:$a), (MOVi (i16 (zext $a)))>;
def : Pat<(i1 (trunc i16:$a)), (just $a)>;
def : Pat<(i16 (anyext i1:$a)), (just $a)>;

// ---- Comparisons

def CMPrr : Inst<"cmp $b, $a", [(set SR, (compared GR:$a, GR:$b))]>;
def CMPri : Inst<"cmp #$b, $a", [(set SR, (compared GR:$a, imm:$b))]>;

// The compiler turns the four other comparisons around.
class Comparison<Op op, int condition> : Lowering<(op i16:$a, $b), (holds condition, (compared $a, $b))>;
def : Comparison<eq, IfEQ>;
def : Comparison<ne, IfNE>;
def : Comparison<uge, IfHS>;
def : Comparison<ult, IfLO>;
def : Comparison<slt, IfL>;
def : Comparison<sge, IfGE>;
def : Lowering<(not (holds imm:$c, $f)), (holds (xor $c, 1), $f)>;

// A condition becomes a value by a jump over one move.
def SET : Inst<"mov #1, $d\nj$c .Lset$unique\nmov #0, $d\n.Lset$unique:", [(set GR:$d, (zext (holds cond:$c, SR)))]>;
def : Pat<(holds cond:$c, $f), (SET $c, $f)>;
def SELECT : Inst<"j$c .Lkeep$unique\nmov $b, $d\n.Lkeep$unique:",
                  [(set GR:$d, (select (holds cond:$c, SR), (tied GR:$a), GR:$b))]>;
def : Pat<(select $c, i16:$a, $b), (SELECT IfNE, $a, $b, (CMPri (ANDri $c, 1), 0))>;

// ---- Control

def JMP : Inst<"jmp $target", [(br)]> {
  let Selected = false;
  let Far = "br #$target";
}
def JCC : Inst<"j$c $target", [(brcond (holds cond:$c, SR))]> {
  let Far = "j$c .Lfar$unique\njmp .Lnear$unique\n.Lfar$unique:\nbr #$target\n.Lnear$unique:";
}
def : Pat<(brcond $c), (JCC IfNE, (CMPri (ANDri $c, 1), 0))>;
def BR : Inst<"br $a", [(indirect_br GR:$a)]>;

def CALL : Inst<"call #$s", [(call symbol:$s), SpoilsFlags]>;
def CALLext : Inst<"call #$s", [(call got_symbol:$s), SpoilsFlags]>;
def CALLr : Inst<"call $a", [(call GR:$a), SpoilsFlags]>;
def RET : Inst<"ret", [(ret)]>;

// ---- The frame

def SP : Fixed<GR, R1>;
def based : AddressMode<GR, -32768, 32767>;
let Selected = false in {
  def PUSH : Inst<"push $a", [(store GR:$a, (add:$top SP, -2)), (set SP, $top)]>;
  def POP : Inst<"pop $d", [(set GR:$d, (load SP)), (set SP, (add SP, 2))]>;
  // No instruction gives an address. This one is never printed: a mov and an add take its place.
  def ADDRESS : Inst<"address $p, $d", [(set GR:$d, based:$p), SpoilsFlags]>;
}
def : Pat<(slot:$p), (ADDRESS $p)>;
def : Pat<(outgoing:$p), (ADDRESS $p)>;

def : Frame<R1, R4, ADDri, JMP> {
  let Align = 2;
  let Push = PUSH;
  let Pop = POP;
  let Address = ADDRESS;
}

// ---- The calling convention of the MSP430 EABI

def Passed : Pool<[i16], [R12, R13, R14, R15]>;
def : Convention<[Passed], [Passed], [R4, R5, R6, R7, R8, R9, R10]> {
  let ArgumentRules = [
    PassExtended<[IfExtended], i16>,
    // A variadic function takes all its arguments on the stack, as clang has it.
    PassOnStack<[IfInVariadicCall]>,
    // A long may lie half in r15 and half on the stack, if it is the first to go there.
    PassInRegisters<[IfTwoWords, IfNot<IfFollowsStack>]>,
    // Anything else takes registers for all its words, or leaves them to later arguments.
    PassAllInRegisters<>,
  ];
  let ResultRules = [PassExtended<[IfExtended], i16>, PassInRegisters<>];
  let ReturnsStructPointer = true;
  let SlotBytes = 2;
  let VaListBytes = 2;
}

include "encodings.td"
