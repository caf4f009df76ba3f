// Integer arithmetic. What is narrower than 64 bits is computed by the instructions for 32,
// which leave their results sign-extended.

class OnRegisters<Op op, bits<7> funct7, bits<3> funct3>
    : Inst<op # " $d, $a, $b", [(set GPR:$d, (op GPR:$a, GPR:$b))]>, RType<funct7, funct3, OpReg>;
def ADD : OnRegisters<add, 0b0000000, 0b000>;
def SUB : OnRegisters<sub, 0b0100000, 0b000>;
def AND : OnRegisters<and, 0b0000000, 0b111>;
def OR : OnRegisters<or, 0b0000000, 0b110>;
def XOR : OnRegisters<xor, 0b0000000, 0b100>;

class OnImmediate<Op op, bits<3> funct3>
    : Inst<op # "i $d, $a, $b", [(set GPR:$d, (op GPR:$a, simm12:$b))]>, WithImmediate<funct3, OpImm>;
def ADDI : OnImmediate<add, 0b000>;
def ANDI : OnImmediate<and, 0b111>;
def ORI : OnImmediate<or, 0b110>;
def XORI : OnImmediate<xor, 0b100>;

def ADDW : Inst<"addw $d, $a, $b", [(set GPR:$d, (sext (add GPR32:$a, GPR32:$b)))]>, RType<0b0000000, 0b000, OpReg32>;
def SUBW : Inst<"subw $d, $a, $b", [(set GPR:$d, (sext (sub GPR32:$a, GPR32:$b)))]>, RType<0b0100000, 0b000, OpReg32>;
def ADDIW : Inst<"addiw $d, $a, $b", [(set GPR:$d, (sext (add GPR32:$a, simm12:$b)))]>, WithImmediate<0b000, OpImm32>;

foreach t = [i8, i16, i32] in {
  def : Pat<(add t:$a, $b), (ADDW $a, $b)>;
  def : Pat<(sub t:$a, $b), (SUBW $a, $b)>;
  def : Pat<(add t:$a, simm12:$b), (ADDIW $a, $b)>;
}
foreach op = [and, or, xor]<Op> in {
  defvar registers = Named<!toupper(!cast<string>(op))>.I;
  defvar immediate = Named<!toupper(op # "i")>.I;
  foreach t = NarrowTypes in
    def : Pat<(op t:$a, $b), (registers $a, $b)>;
  foreach t = [i1, i8] in
    def : Pat<(op t:$a, imm:$b), (immediate $a, (i64 (zext $b)))>;
  foreach t = [i16, i32] in
    def : Pat<(op t:$a, simm12:$b), (immediate $a, $b)>;
}

// ---- Shifts

multiclass Shift<string mnemonic, Op op, bits<7> funct7, bits<3> funct3> {
  let Selected = false in {
    def "" : Inst<mnemonic # " $d, $a, $n", [(set GPR:$d, (op GPR:$a, (and GPR:$n, 63)))]>,
        ShiftByRegister<funct7, funct3, OpReg>;
    def W : Inst<mnemonic # "w $d, $a, $n", [(set GPR:$d, (sext (op GPR32:$a, (and GPR32:$n, 31))))]>,
        ShiftByRegister<funct7, funct3, OpReg32>;
  }
  def I : Inst<mnemonic # "i $d, $a, $n", [(set GPR:$d, (op GPR:$a, uimm6:$n))]>,
      ShiftByNumber<funct7, funct3, OpImm>;
  def IW : Inst<mnemonic # "iw $d, $a, $n", [(set GPR:$d, (sext (op GPR32:$a, uimm5:$n)))]>,
      ShiftByNumber<funct7, funct3, OpImm32>;

  def : Pat<(op i64:$a, $n), (!cast<Inst>(NAME) $a, $n)>;
  def : Pat<(op i64:$a, (and $n, 63)), (!cast<Inst>(NAME) $a, $n)>;
  def : Pat<(op i64:$a, (zext i32:$n)), (!cast<Inst>(NAME) $a, $n)>;
  def : Pat<(op i32:$a, $n), (!cast<Inst>(NAME # "W") $a, $n)>;
  def : Pat<(op i32:$a, (and $n, 31)), (!cast<Inst>(NAME # "W") $a, $n)>;
  def : Pat<(op i32:$a, uimm5:$n), (!cast<Inst>(NAME # "IW") $a, $n)>;
}
defm SLL : Shift<"sll", shl, 0b0000000, 0b001>;
defm SRL : Shift<"srl", lshr, 0b0000000, 0b101>;
defm SRA : Shift<"sra", ashr, 0b0100000, 0b101>;

// Two shifts do an extension and a shift at once, and apply a mask that no immediate holds.
def : Pat<(shl (i64 (zext i32:$a)), uimm5:$n), (SRLI (SLLI $a, 32), (sub 32, $n))>;
def : Pat<(shl (i64 (nneg (zext i32:$a))), uimm5:$n), (SLLI (SEXTi32 $a), $n)>;
def : Pat<(shl (i64 (zext i32:$a)), uimm5:$n), (SLLI (SEXTi32 $a), $n)>, When<(slt (known_zeros $a), 0)>;
def : Pat<(shl (i64 (zext i32:$a)), 32), (SLLI $a, 32)>;
def : Pat<(shl (and i64:$a, 0xffffffff), uimm5:$n), (SRLI (SLLI $a, 32), (sub 32, $n))>;
def : Pat<(lshr i16:$a, UnsignedRange<0, 15>:$n), (SRLI (SLLI $a, 48), (add $n, 48))>;
def : Pat<(ashr i16:$a, UnsignedRange<0, 15>:$n), (SRAI (SLLI $a, 48), (add $n, 48))>;
def : Pat<(ashr i8:$a, UnsignedRange<0, 7>:$n), (SRAI (SLLI $a, 56), (add $n, 56))>;

def long_mask : Immediate<(and (is_power_of_two (add $value, 1)), (ugt $value, 2047))>;
def : Pat<(and i64:$a, long_mask:$m), (SRLI (SLLI $a, (ctlz $m)), (ctlz $m))>;
def : Pat<(and i32:$a, long_mask:$m), (SRLIW (SLLI $a, (ctlz $m)), (ctlz $m))>;

// ---- Products and quotients

// Division never traps. By zero the quotient is all ones and the remainder is the dividend,
// and where the quotient would overflow the results are those of dividing by one.
def unsigned_divisor : Fragment<AnyInt, OneInt, (select (eq $a, 0), 1, $a)>;
def signed_divisor : Fragment<AnyInt, TwoInts,
                              (select (and (eq $a, (signed_min $a)), (eq $b, -1)), 1, (unsigned_divisor $b))>;
def total_udiv : Fragment<AnyInt, TwoInts, (select (eq $b, 0), -1, (udiv $a, (unsigned_divisor $b)))>;
def total_urem : Fragment<AnyInt, TwoInts, (select (eq $b, 0), $a, (urem $a, (unsigned_divisor $b)))>;
def total_sdiv : Fragment<AnyInt, TwoInts, (select (eq $b, 0), -1, (sdiv $a, (signed_divisor $a, $b)))>;
def total_srem : Fragment<AnyInt, TwoInts, (select (eq $b, 0), $a, (srem $a, (signed_divisor $a, $b)))>;

multiclass Divide<string mnemonic, Op op, Fragment total, bits<3> funct3> {
  let Selected = false in {
    def "" : Inst<mnemonic # " $d, $a, $b", [(set GPR:$d, (total GPR:$a, GPR:$b))]>, RType<1, funct3, OpReg>;
    def W : Inst<mnemonic # "w $d, $a, $b", [(set GPR:$d, (sext (total GPR32:$a, GPR32:$b)))]>,
        RType<1, funct3, OpReg32>;
  }
  def : Pat<(op i64:$a, $b), (!cast<Inst>(NAME) $a, $b)>;
  def : Pat<(op i32:$a, $b), (!cast<Inst>(NAME # "W") $a, $b)>;
}

let Requires = [M] in {
  def MUL : Inst<"mul $d, $a, $b", [(set GPR:$d, (mul GPR:$a, GPR:$b))]>, RType<1, 0b000, OpReg>;
  def MULW : Inst<"mulw $d, $a, $b", [(set GPR:$d, (sext (mul GPR32:$a, GPR32:$b)))]>, RType<1, 0b000, OpReg32>;
  def MULH : Inst<"mulh $d, $a, $b", [(set GPR:$d, (mulhs GPR:$a, GPR:$b))]>, RType<1, 0b001, OpReg>;
  def MULHU : Inst<"mulhu $d, $a, $b", [(set GPR:$d, (mulhu GPR:$a, GPR:$b))]>, RType<1, 0b011, OpReg>;
  def : Pat<(mul i32:$a, $b), (MULW $a, $b)>;
  defm DIV : Divide<"div", sdiv, total_sdiv, 0b100>;
  defm DIVU : Divide<"divu", udiv, total_udiv, 0b101>;
  defm REM : Divide<"rem", srem, total_srem, 0b110>;
  defm REMU : Divide<"remu", urem, total_urem, 0b111>;
}
// The library has no routines for 32 bits.
let Forbids = [M] in
  def : Actions<[mul, sdiv, udiv, srem, urem], [i32], Promote<i64>>;
