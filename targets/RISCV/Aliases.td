// What the assembler turns into other instructions.

class Short<string asm, dag operands, string line> : InstAlias<asm, operands, [line]>;

// ---- Constants. One of more than 32 bits is built from the top down, 11 bits at a time.

defvar LoadWord = ["lui $d, %hi($n)", "addiw $d, $d, %lo($n)"];
def : Short<"li $d, $n", (ins GPR:$d, NumberOperand<-2147483648, 0x7ffff000, 0x1000>:$n), "lui $d, ${n:31-12}">;
def : InstAlias<"li $d, $n", (ins GPR:$d, simm32:$n), LoadWord>;
def : InstAlias<"li $d, $n", (ins GPR:$d, UnsignedRange<0, 0xffffffff>:$n), LoadWord # ["zext.w $d, $d"]>;
def : InstAlias<"li $d, $n", (ins GPR:$d, NumberOperand<!shl(1, 63), 0x7fffffffffffffff>:$n),
                ["lui $d, %hi(${n:63-32})", "addiw $d, $d, %lo(${n:63-32})",
                 "slli $d, $d, 11", "addi $d, $d, ${n:31-21}",
                 "slli $d, $d, 11", "addi $d, $d, ${n:20-10}",
                 "slli $d, $d, 10", "addi $d, $d, ${n:9-0}"]>;

// ---- Symbols

// An auipc into one register, and an instruction that has LOW for the rest of the distance.
class FromHere<string asm, dag operands, string modifier, string register, string use>
    : InstAlias<asm, !con(operands, (ins any_symbol:$s)),
                [".Lpc$unique:", "auipc " # register # ", %" # modifier # "($s)",
                 !subst("LOW", "%pcrel_lo(.Lpc$unique)", use)]>;
class SymbolInto<string mnemonic, string modifier, string use>
    : FromHere<mnemonic # " $d, $s", (ins GPR:$d), modifier, "$d", use>;

def : SymbolInto<"lla", "pcrel_hi", "addi $d, $d, LOW">;
def : SymbolInto<"lga", "got_pcrel_hi", "ld $d, LOW($d)">;
def : Short<"la $d, $s", (ins GPR:$d, any_symbol:$s), "lla $d, $s"> { let Forbids = [AssemblesPIC]; }
def : Short<"la $d, $s", (ins GPR:$d, any_symbol:$s), "lga $d, $s"> { let Requires = [AssemblesPIC]; }
def : SymbolInto<"la.tls.ie", "tls_ie_pcrel_hi", "ld $d, LOW($d)">;
def : SymbolInto<"la.tls.gd", "tls_gd_pcrel_hi", "addi $d, $d, LOW">;
foreach load = ["lb", "lbu", "lh", "lhu", "lw", "lwu", "ld"] in
  def : SymbolInto<load, "pcrel_hi", load # " $d, LOW($d)">;

// These name a register for the address.
class AccessThrough<string mnemonic, RegisterClass registers>
    : FromHere<mnemonic # " $a, $s, $t", (ins registers:$a, GPR:$t), "pcrel_hi", "$t", mnemonic # " $a, LOW($t)">;
foreach store = ["sb", "sh", "sw", "sd"] in
  def : AccessThrough<store, GPR>;
foreach access = ["flw", "fsw", "fld", "fsd"] in
  def : AccessThrough<access, FPR64>;

// ---- Arithmetic

// An instruction for registers stands for its sibling where the last operand is a number.
foreach names = [["add", "addi"], ["and", "andi"], ["or", "ori"], ["xor", "xori"], ["slt", "slti"], ["sltu", "sltiu"],
                 ["addw", "addiw"], ["sll", "slli"], ["srl", "srli"], ["sra", "srai"],
                 ["sllw", "slliw"], ["srlw", "srliw"], ["sraw", "sraiw"]] in
  def : Short<names[0] # " $d, $a, $b", !con(TwoRegisters, (ins simm12:$b)), names[1] # " $d, $a, $b">;

def : Short<"move $d, $a", TwoRegisters, "mv $d, $a">;
def : Short<"sltz $d, $a", TwoRegisters, "slt $d, $a, zero">;
def : Short<"sgtz $d, $a", TwoRegisters, "slt $d, zero, $a">;
def : Short<"sgt $d, $a, $b", ThreeRegisters, "slt $d, $b, $a">;
def : Short<"sgtu $d, $a, $b", ThreeRegisters, "sltu $d, $b, $a">;

def : Short<"zext.b $d, $a", TwoRegisters, "andi $d, $a, 255">;
def : InstAlias<"zext.h $d, $a", TwoRegisters, [Shifts<"srli", 16>.Text]>;
def : InstAlias<"zext.w $d, $a", TwoRegisters, [Shifts<"srli", 32>.Text]>;
def : InstAlias<"sext.b $d, $a", TwoRegisters, [Shifts<"srai", 8>.Text]>;
def : InstAlias<"sext.h $d, $a", TwoRegisters, [Shifts<"srai", 16>.Text]>;

// ---- Branches and jumps

foreach names = [["bgt", "blt"], ["ble", "bge"], ["bgtu", "bltu"], ["bleu", "bgeu"]] in
  def : Short<names[0] # " $a, $b, $t", (ins GPR:$a, GPR:$b, any_symbol:$t), names[1] # " $b, $a, $t">;
foreach branch = ["beq", "bne", "blt", "bge", "bgt", "ble"] in
  def : Short<branch # "z $a, $t", (ins GPR:$a, any_symbol:$t), branch # " $a, zero, $t">;

def : Short<"jalr $d, $a, $n", !con(TwoRegisters, (ins addend12:$n)), "jalr $d, $n($a)">;
def : Short<"jalr $d, $a", TwoRegisters, "jalr $d, 0($a)">;
foreach names = [["jr", "zero"], ["jalr", "ra"]] in
  def : Short<names[0] # " $n($a)", (ins GPR:$a, load_offset:$n), "jalr " # names[1] # ", $n($a)">;
