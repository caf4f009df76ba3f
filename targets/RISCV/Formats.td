// The formats of 32-bit instructions, and their kinds of operand. In all of them $d is the
// destination, and $a and $b are the sources.

// ---- Relocations, by their numbers in the ELF psABI

class RelaxableFixup<int relocation> : Fixup<relocation> { let Relaxable = true; }
class UpperDistance<int relocation> : RelaxableFixup<relocation> { let PCRelative = true; }
class ShortBranch<int relocation> : BranchFixup<relocation> { let Short = true; }

def R_BRANCH : ShortBranch<16>;
def R_JAL : BranchFixup<17>;
def R_PCREL_HI20 : UpperDistance<23>;
def R_HI20 : RelaxableFixup<26>;
def R_LO12_I : RelaxableFixup<27>;
def R_LO12_S : RelaxableFixup<28>;
def R_RVC_BRANCH : ShortBranch<44>;
def R_RVC_JUMP : ShortBranch<45>;
let KeepsSymbol = true in {
  def R_CALL_PLT : UpperDistance<19>;
  def R_GOT_HI20 : UpperDistance<20>;
  // These name the label of their auipc.
  def R_PCREL_LO12_I : RelaxableFixup<24>;
  def R_PCREL_LO12_S : RelaxableFixup<25>;
  let ThreadLocal = true in {
    let Relaxable = false in {
      def R_TLS_GOT_HI20 : UpperDistance<21>;
      def R_TLS_GD_HI20 : UpperDistance<22>;
    }
    def R_TPREL_HI20 : RelaxableFixup<29>;
    def R_TPREL_LO12_I : RelaxableFixup<30>;
    def R_TPREL_LO12_S : RelaxableFixup<31>;
    def R_TPREL_ADD : RelaxableFixup<32>;
  }
}

// ---- Operands

class Modified<string modifier, Fixup fixup> : SymbolOperand<fixup, "%" # modifier # "($value)">;

// The halves of a number. The upper one is rounded, as the lower is added with its sign.
class Halved<int bias> : NumberOperand<-2147483648, 0x7fffffff> {
  let Wraps = 32;
  let Bias = bias;
  let Partial = true;
}
def upper_half : OperandCase<"%hi($n)", (ins Halved<0x800>:$n)> { bits<32> n; bits<20> Bits = n{31-12}; }
def lower_half : OperandCase<"%lo($n)", (ins Halved<0>:$n)> { bits<32> n; bits<12> Bits = n{11-0}; }

class Low12<bit optional> : NumberOperand<-2048, 2047> { let Optional = optional; }
class LowChoice<bit optional, Fixup absolute, Fixup relative, Fixup threadLocal>
    : OperandChoice<[Low12<optional>, lower_half, Modified<"lo", absolute>,
                     Modified<"pcrel_lo", relative>, Modified<"tprel_lo", threadLocal>]>;
def addend12 : LowChoice<false, R_LO12_I, R_PCREL_LO12_I, R_TPREL_LO12_I>;
def load_offset : LowChoice<true, R_LO12_I, R_PCREL_LO12_I, R_TPREL_LO12_I>;
def store_offset : LowChoice<true, R_LO12_S, R_PCREL_LO12_S, R_TPREL_LO12_S>;
def no_offset : NumberOperand<0, 0> { let OmitZero = true; }

def high20 : NumberOperand<0, 0xfffff>;
def upper_address : OperandChoice<[high20, upper_half, Modified<"hi", R_HI20>, Modified<"tprel_hi", R_TPREL_HI20>]>;
def upper_distance : OperandChoice<[high20, Modified<"pcrel_hi", R_PCREL_HI20>, Modified<"got_pcrel_hi", R_GOT_HI20>,
                                    Modified<"tls_ie_pcrel_hi", R_TLS_GOT_HI20>,
                                    Modified<"tls_gd_pcrel_hi", R_TLS_GD_HI20>]>;

// A label within reach of a signed number of so many bits.
class Reached<Fixup fixup, int size>
    : SymbolOperand<fixup, "$value", !shl(-1, !sub(size, 1)), !sub(!shl(1, !sub(size, 1)), 2), 2>;
def branch_label : Reached<R_BRANCH, 13>;
def jump_label : Reached<R_JAL, 21>;
def any_symbol : SymbolOperand<R_CALL_PLT>;

def x0 : RegisterNames<GPR, [ZERO]>;
def x1 : RegisterNames<GPR, [RA]>;
def x2 : RegisterNames<GPR, [SP]>;
def x4 : RegisterNames<GPR, [TP]>;
def GPRNotZero : RegisterNames<GPR, !listremove(Ints, [ZERO])>;

// ---- Major opcodes

defvar OpLoad = 0b0000011;
defvar OpLoadFP = 0b0000111;
defvar OpMiscMem = 0b0001111;
defvar OpImm = 0b0010011;
defvar OpAUIPC = 0b0010111;
defvar OpImm32 = 0b0011011;
defvar OpStore = 0b0100011;
defvar OpStoreFP = 0b0100111;
defvar OpAMO = 0b0101111;
defvar OpReg = 0b0110011;
defvar OpLUI = 0b0110111;
defvar OpReg32 = 0b0111011;
defvar OpFP = 0b1010011;
defvar OpBranch = 0b1100011;
defvar OpJALR = 0b1100111;
defvar OpJAL = 0b1101111;
defvar OpSystem = 0b1110011;

// ---- Formats

class RType<bits<7> funct7, bits<3> funct3, bits<7> opcode> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<32> Bits = { funct7, b, a, funct3, d, opcode };
}
class IType<bits<3> funct3, bits<7> opcode> {
  bits<5> d;
  bits<5> a;
  bits<12> b;
  bits<32> Bits = { b, a, funct3, d, opcode };
}
class UType<bits<7> opcode> {
  bits<5> d;
  bits<20> a;
  bits<32> Bits = { a, d, opcode };
}
class BType<bits<3> funct3> {
  bits<5> a;
  bits<5> b;
  bits<13> target;
  bits<32> Bits = { target{12}, target{10-5}, b, a, funct3, target{4-1}, target{11}, OpBranch };
}
class JType {
  bits<5> d;
  bits<21> target;
  bits<32> Bits = { target{20}, target{10-1}, target{11}, target{19-12}, d, OpJAL };
}

// An Inst with an immediate, which in assembly may also be a part of an address.
class WithImmediate<bits<3> funct3, bits<7> opcode> : FormTraits<(ins addend12:$b)>, IType<funct3, opcode>;

// A shift by $n, which is a register or else a number.
class ShiftByRegister<bits<7> funct7, bits<3> funct3, bits<7> opcode> : RType<funct7, funct3, opcode> {
  bits<5> n;
  let b = n;
}
class ShiftByNumber<bits<7> funct7, bits<3> funct3, bits<7> opcode> : IType<funct3, opcode> {
  bits<6> n;
  let b = { funct7{6-1}, n };
}

// Accesses to the address $p.
class LoadType<bits<3> funct3, bits<7> opcode> : FormTraits<(ins load_offset:$p_offset)> {
  bits<5> d;
  bits<5> p_base;
  bits<12> p_offset;
  bits<32> Bits = { p_offset, p_base, funct3, d, opcode };
}
class StoreType<bits<3> funct3, bits<7> opcode> : FormTraits<(ins store_offset:$p_offset)> {
  bits<5> a;
  bits<5> p_base;
  bits<12> p_offset;
  bits<32> Bits = { p_offset{11-5}, a, p_base, funct3, p_offset{4-0}, opcode };
}

// A special case of another instruction, by the name that the manual gives it.
class Pseudo<string asm, dag operands = (ins)> : InstForm<asm, operands> { let Specializes = true; }
