// The 16-bit forms of C. Each has the text of the instruction that it stands for, so that the
// assembler and the compiler take it wherever it applies. Its own name is among its other texts.

// Fields of three bits reach x8 to x15, or f8 to f15.
def GPRC : RegisterNames<GPR, [S0, S1, A0, A1, A2, A3, A4, A5]>;
def FPRC : RegisterNames<FPR64, [FS0, FS1, FA0, FA1, FA2, FA3, FA4, FA5]>;

class NonZero<int least, int greatest, int multiple = 1> : NumberOperand<least, greatest, multiple> {
  let NonZero = true;
}
def simm6 : NumberOperand<-32, 31>;
def nonzero_shift : NumberOperand<1, 63>;
// A number of accesses of some size.
class Offset<int count, int size> : NumberOperand<0, !mul(!sub(count, 1), size), size> { let Optional = true; }

// In every text $zero, $ra and $sp stand for those registers, under any of their names.
class Compressed<list<string> texts, dag operands = (ins)>
    : InstForm<!head(texts), !con(operands, (ins x0:$zero, x1:$ra, x2:$sp))> {
  let OtherTexts = !tail(texts);
  let Requires = [C];
}

// ---- Formats

class CRType<bits<4> funct4> {
  bits<5> d;
  bits<5> b;
  bits<16> Bits = { funct4, d, b, 0b10 };
}
class CIType<bits<3> funct3, bits<2> quadrant> {
  bits<5> d;
  bits<6> b;
  bits<16> Bits = { funct3, b{5}, d, b{4-0}, quadrant };
}
class CAType<bits<6> funct6, bits<2> funct2> {
  bits<3> d;
  bits<3> b;
  bits<16> Bits = { funct6, d, funct2, b, 0b01 };
}
// CB, as the shifts and andi have it.
class CBImmediateType<bits<2> funct2> {
  bits<3> d;
  bits<6> b;
  bits<16> Bits = { 0b100, b{5}, funct2, d, b{4-0}, 0b01 };
}

// ---- Loads and stores

class CompressedAccess<string mnemonic, bits<3> funct3, FormOperand registers, int size>
    : Compressed<[mnemonic # " $r, $n($a)", "c." # mnemonic # " $r, $n($a)"],
                 (ins registers:$r, Offset<32, size>:$n, GPRC:$a)> {
  bits<3> r;
  bits<3> a;
  bits<8> n;
  bits<2> Rest = !if(!eq(size, 4), { n{2}, n{6} }, n{7-6});
  bits<16> Bits = { funct3, n{5-3}, a, Rest, r, 0b00 };
}
def : CompressedAccess<"lw", 0b010, GPRC, 4>;
def : CompressedAccess<"ld", 0b011, GPRC, 8>;
def : CompressedAccess<"sw", 0b110, GPRC, 4>;
def : CompressedAccess<"sd", 0b111, GPRC, 8>;
def : CompressedAccess<"fld", 0b001, FPRC, 8> { let Requires = [C, D]; }
def : CompressedAccess<"fsd", 0b101, FPRC, 8> { let Requires = [C, D]; }

class StackAccess<string mnemonic, FormOperand registers, int size>
    : Compressed<[mnemonic # " $r, $n($sp)", "c." # mnemonic # "sp $r, $n($sp)"],
                 (ins registers:$r, Offset<64, size>:$n)> {
  bits<5> r;
  bits<9> n;
  bits<3> Rest = !if(!eq(size, 4), { n{2}, n{7-6} }, n{8-6});
}
class StackLoad<string mnemonic, bits<3> funct3, FormOperand registers, int size>
    : StackAccess<mnemonic, registers, size> {
  bits<16> Bits = { funct3, n{5}, r, n{4-3}, Rest, 0b10 };
}
class StackStore<string mnemonic, bits<3> funct3, FormOperand registers, int size>
    : StackAccess<mnemonic, registers, size> {
  bits<16> Bits = { funct3, n{5-3}, Rest, r, 0b10 };
}
def : StackLoad<"lw", 0b010, GPRNotZero, 4>;
def : StackLoad<"ld", 0b011, GPRNotZero, 8>;
def : StackStore<"sw", 0b110, RegisterNames<GPR>, 4>;
def : StackStore<"sd", 0b111, RegisterNames<GPR>, 8>;
def : StackLoad<"fld", 0b001, RegisterNames<FPR64>, 8> { let Requires = [C, D]; }
def : StackStore<"fsd", 0b101, RegisterNames<FPR64>, 8> { let Requires = [C, D]; }

// ---- Constants and copies

def : Compressed<["li $d, $b", "c.li $d, $b", "addi $d, $zero, $b", "addiw $d, $zero, $b"],
                 (ins GPRNotZero:$d, simm6:$b)>, CIType<0b010, 0b01>;
def : Compressed<["mv $d, $zero", "sext.w $d, $zero"], (ins GPRNotZero:$d, 0:$b)>, CIType<0b010, 0b01> {
  let Decoded = false;
}

// Twenty bits that repeat the sign of the lowest six.
class SignedUpper<bit sign, int first> : OperandCase<"$n", (ins NonZero<first, !add(first, 31)>:$n)> {
  bits<5> n;
  bits<6> Bits = { sign, n };
}
def : Compressed<["lui $d, $b", "c.lui $d, $b"],
                 (ins RegisterNames<GPR, !listremove(Ints, [ZERO, SP])>:$d,
                      OperandChoice<[SignedUpper<0, 0>, SignedUpper<1, 0xfffe0>]>:$b)>, CIType<0b011, 0b01>;

def : Compressed<["mv $d, $b", "c.mv $d, $b", "addi $d, $b, 0", "add $d, $zero, $b", "add $d, $b, $zero"],
                 (ins GPRNotZero:$d, GPRNotZero:$b)>, CRType<0b1000>;

// ---- Arithmetic

// The texts of an instruction whose destination is its first source, and of one that commutes.
class InPlace<string mnemonic> { list<string> Texts = [mnemonic # " $d, $d, $b", "c." # mnemonic # " $d, $b"]; }
class Commuting<string mnemonic> { list<string> Texts = InPlace<mnemonic>.Texts # [mnemonic # " $d, $b, $d"]; }

def : Compressed<["nop", "c.nop", "addi $zero, $zero, 0", "li $zero, 0", "mv $zero, $zero"], (ins 0:$d, 0:$b)>,
    CIType<0b000, 0b01>;
def : Compressed<InPlace<"addi">.Texts, (ins GPRNotZero:$d, NonZero<-32, 31>:$b)>, CIType<0b000, 0b01> {
  let Preference = 1;
}
def : Compressed<InPlace<"addiw">.Texts, (ins GPRNotZero:$d, simm6:$b)>, CIType<0b001, 0b01>;
def : Compressed<["sext.w $d, $d"], (ins GPRNotZero:$d, 0:$b)>, CIType<0b001, 0b01> { let Specializes = true; }
def : Compressed<InPlace<"slli">.Texts, (ins GPRNotZero:$d, nonzero_shift:$b)>, CIType<0b000, 0b10>;

def : Compressed<["addi $sp, $sp, $n", "c.addi16sp $sp, $n"], (ins NonZero<-512, 496, 16>:$n, 2:$d)>,
    CIType<0b011, 0b01> {
  bits<10> n;
  let b = { n{9}, n{4}, n{6}, n{8-7}, n{5} };
}
def : Compressed<["addi $d, $sp, $n", "c.addi4spn $d, $sp, $n"], (ins GPRC:$d, NumberOperand<4, 1020, 4>:$n)> {
  bits<3> d;
  bits<10> n;
  bits<16> Bits = { 0b000, n{5-4}, n{9-6}, n{2}, n{3}, d, 0b00 };
}

def : Compressed<InPlace<"srli">.Texts, (ins GPRC:$d, nonzero_shift:$b)>, CBImmediateType<0b00>;
def : Compressed<InPlace<"srai">.Texts, (ins GPRC:$d, nonzero_shift:$b)>, CBImmediateType<0b01>;
def : Compressed<InPlace<"andi">.Texts, (ins GPRC:$d, simm6:$b)>, CBImmediateType<0b10>;

def : Compressed<Commuting<"add">.Texts, (ins GPRNotZero:$d, GPRNotZero:$b)>, CRType<0b1001>;
defvar TwoCompressed = (ins GPRC:$d, GPRC:$b);
def : Compressed<InPlace<"sub">.Texts, TwoCompressed>, CAType<0b100011, 0b00>;
def : Compressed<Commuting<"xor">.Texts, TwoCompressed>, CAType<0b100011, 0b01>;
def : Compressed<Commuting<"or">.Texts, TwoCompressed>, CAType<0b100011, 0b10>;
def : Compressed<Commuting<"and">.Texts, TwoCompressed>, CAType<0b100011, 0b11>;
def : Compressed<InPlace<"subw">.Texts, TwoCompressed>, CAType<0b100111, 0b00>;
def : Compressed<Commuting<"addw">.Texts, TwoCompressed>, CAType<0b100111, 0b01>;

// ---- Branches, jumps and traps

class CompressedBranch<string mnemonic, bits<3> funct3>
    : Compressed<[mnemonic # "z $a, $t", "c." # mnemonic # "z $a, $t", mnemonic # " $a, $zero, $t",
                  mnemonic # " $zero, $a, $t"],
                 (ins GPRC:$a, Reached<R_RVC_BRANCH, 9>:$t)> {
  bits<3> a;
  bits<9> t;
  bits<16> Bits = { funct3, t{8}, t{4-3}, a, t{7-6}, t{2-1}, t{5}, 0b01 };
}
def : CompressedBranch<"beq", 0b110>;
def : CompressedBranch<"bne", 0b111>;

def : Compressed<["j $t", "c.j $t", "jal $zero, $t"], (ins Reached<R_RVC_JUMP, 12>:$t)> {
  bits<12> t;
  bits<16> Bits = { 0b101, t{11}, t{4}, t{9-8}, t{10}, t{6}, t{7}, t{3-1}, t{5}, 0b01 };
}

defvar JumpRegister = (ins GPRNotZero:$d, no_offset:$n, 0:$b);
def : Compressed<["jr $d", "c.jr $d", "jalr $zero, $n($d)"], JumpRegister>, CRType<0b1000>;
let Implicit = [RA] in {
  def : Compressed<["jalr $d", "c.jalr $d", "jalr $ra, $n($d)"], JumpRegister>, CRType<0b1001>;
  def : Compressed<["ret"], (ins 1:$d, 0:$b)>, CRType<0b1000> { let Specializes = true; }
}

def : Compressed<["ebreak", "c.ebreak"], (ins 0:$d, 0:$b)>, CRType<0b1001>;
def : Compressed<["unimp", "c.unimp"]> { bits<16> Bits = 0; }
