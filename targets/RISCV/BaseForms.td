// The forms of RV64I, M and A that are not an Inst's own.

defvar TwoRegisters = (ins GPR:$d, GPR:$a);
defvar ThreeRegisters = (ins GPR:$d, GPR:$a, GPR:$b);

def : InstForm<"lui $d, $a", (ins GPR:$d, upper_address:$a)>, UType<OpLUI>;
def : InstForm<"auipc $d, $a", (ins GPR:$d, upper_distance:$a)>, UType<OpAUIPC>;

// The operand only marks the addition for the linker.
def : InstForm<"add $d, $a, $b, $s", !con(TwoRegisters, (ins x4:$b, Modified<"tprel_add", R_TPREL_ADD>:$s))>,
    RType<0, 0b000, OpReg>;

def : InstForm<"mulhsu $d, $a, $b", ThreeRegisters>, RType<1, 0b010, OpReg> { let Requires = [M]; }

def : Pseudo<"nop", (ins 0:$d, 0:$a, 0:$b)>, IType<0b000, OpImm>;
def : Pseudo<"li $d, $b", (ins GPR:$d, 0:$a, simm12:$b)>, IType<0b000, OpImm>;
def : Pseudo<"mv $d, $a", (ins GPR:$d, GPR:$a, 0:$b)>, IType<0b000, OpImm>;
def : Pseudo<"not $d, $a", (ins GPR:$d, GPR:$a, 0xfff:$b)>, IType<0b100, OpImm>;
def : Pseudo<"seqz $d, $a", (ins GPR:$d, GPR:$a, 1:$b)>, IType<0b011, OpImm>;
def : Pseudo<"sext.w $d, $a", (ins GPR:$d, GPR:$a, 0:$b)>, IType<0b000, OpImm32>;
def : Pseudo<"neg $d, $b", (ins GPR:$d, 0:$a, GPR:$b)>, RType<0b0100000, 0b000, OpReg>;
def : Pseudo<"negw $d, $b", (ins GPR:$d, 0:$a, GPR:$b)>, RType<0b0100000, 0b000, OpReg32>;
def : Pseudo<"snez $d, $b", (ins GPR:$d, 0:$a, GPR:$b)>, RType<0, 0b011, OpReg>;

// ---- Branches and jumps

class Branch<string mnemonic, int funct3, string opposite> {
  string Mnemonic = mnemonic;
  int Funct3 = funct3;
  string Opposite = opposite;
}
foreach branch = [Branch<"beq", 0, "bne">, Branch<"blt", 4, "bge">, Branch<"bltu", 6, "bgeu">,
                  Branch<"bne", 1, "beq">, Branch<"bge", 5, "blt">, Branch<"bgeu", 7, "bltu">] in {
  defvar text = branch.Mnemonic # " $a, $b, $target";
  def : InstForm<text, (ins GPR:$a, GPR:$b, branch_label:$target)>, BType<branch.Funct3>;
  // Beyond its reach, the opposite branch skips a jump.
  def : InstAlias<text, (ins GPR:$a, GPR:$b, any_symbol:$target),
                  [branch.Opposite # " $a, $b, .Lskip$unique", "j $target", ".Lskip$unique:"]>;
}
def : Pseudo<"beqz $a, $target", (ins GPR:$a, 0:$b, branch_label:$target)>, BType<0>;
def : Pseudo<"bnez $a, $target", (ins GPR:$a, 0:$b, branch_label:$target)>, BType<1>;

def : InstForm<"jal $d, $target", (ins GPR:$d, jump_label:$target)>, JType;
def : Pseudo<"j $target", (ins 0:$d, jump_label:$target)>, JType;
def : Pseudo<"jal $target", (ins 1:$d, jump_label:$target)>, JType { let Implicit = [RA]; }

def : InstForm<"jalr $d, $b($a)", (ins GPR:$d, GPR:$a, load_offset:$b)>, IType<0b000, OpJALR>;
def : Pseudo<"jr $a", (ins 0:$d, GPR:$a, 0:$b)>, IType<0b000, OpJALR>;
def : Pseudo<"jalr $a", (ins 1:$d, GPR:$a, 0:$b)>, IType<0b000, OpJALR> { let Implicit = [RA]; }
def : Pseudo<"ret", (ins 0:$d, 1:$a, 0:$b)>, IType<0b000, OpJALR> { let Implicit = [RA]; }

// An auipc and a jalr, which one relocation fills in. $d gets the return address, and $a is scratch.
def callee : OperandChoice<[any_symbol, SymbolOperand<R_CALL_PLT, "$value@plt">]>;
class FarJump<string asm, dag operands, list<Register> implicit = []> : InstForm<asm, operands> {
  bits<5> d;
  bits<5> a;
  bits<12> Lower = 0;
  bits<20> Upper = 0;
  bits<64> Bits = { Lower, a, 0b000, d, OpJALR, Upper, a, OpAUIPC };
  let Implicit = implicit;
  let Decoded = false;
}
def : FarJump<"call $s", (ins callee:$s, 1:$d, 1:$a), [RA]>;
def : FarJump<"call $d, $s", (ins callee:$s, GPR:$d)> { let a = d; }
def : FarJump<"tail $s", (ins callee:$s, 0:$d, 6:$a), [T1]>;
def : FarJump<"jump $s, $a", (ins any_symbol:$s, 0:$d, GPRNotZero:$a)>;

// ---- Atomic memory operations

def acquire_release : Spellings<["", ".rl", ".aq", ".aqrl"]>;
class AtomicForm<string mnemonic, bits<5> funct5, Size s, string source = "$b, ", dag kind = (ins GPR:$b)>
    : InstForm<mnemonic # "." # s.Letter # "$order $d, " # source # "$offset($a)",
               !con(TwoRegisters, kind, (ins acquire_release:$order, no_offset:$offset))> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<2> order;
  bits<32> Bits = { funct5, order, b, a, s.Funct3{2-0}, d, OpAMO };
  let Requires = [A];
}
foreach s = [Word, Full] in {
  def : AtomicForm<"lr", 0b00010, s, "", (ins 0:$b)>;
  def : AtomicForm<"sc", 0b00011, s>;
  def : AtomicForm<"amoswap", 0b00001, s>;
  def : AtomicForm<"amoadd", 0b00000, s>;
  def : AtomicForm<"amoxor", 0b00100, s>;
  def : AtomicForm<"amoand", 0b01100, s>;
  def : AtomicForm<"amoor", 0b01000, s>;
  def : AtomicForm<"amomin", 0b10000, s>;
  def : AtomicForm<"amomax", 0b10100, s>;
  def : AtomicForm<"amominu", 0b11000, s>;
  def : AtomicForm<"amomaxu", 0b11100, s>;
}
