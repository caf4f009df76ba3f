// Sums, products and quotients, and the logical instructions that share their forms.

// The second operand is a register, perhaps shifted by a constant.
multiclass Shifted<string mnemonic, Op op, Size s> {
  defvar R = s.Regs;
  def "" : Inst<mnemonic # " $d, $a, $b", [(set R:$d, (op R:$a, R:$b))]>;
  def lsl : Inst<mnemonic # " $d, $a, $b, lsl #$n", [(set R:$d, (op R:$a, (shl R:$b, s.Amount:$n)))]>;
  def lsr : Inst<mnemonic # " $d, $a, $b, lsr #$n", [(set R:$d, (op R:$a, (lshr R:$b, s.Amount:$n)))]>;
  def asr : Inst<mnemonic # " $d, $a, $b, asr #$n", [(set R:$d, (op R:$a, (ashr R:$b, s.Amount:$n)))]>;
}

// It is the extension of a narrower register, perhaps shifted left.
multiclass Extended<string mnemonic, Op op, Size s, string how, Op extend, RegisterClass from> {
  defvar R = s.RegsOrSP;
  def "" : Inst<mnemonic # " $d, $a, $b, " # how, [(set R:$d, (op R:$a, (extend from:$b)))]>;
  def lsl : Inst<mnemonic # " $d, $a, $b, " # how # " #$n",
                 [(set R:$d, (op R:$a, (shl (extend from:$b), UnsignedRange<0, 4>:$n)))]>;
}

multiclass Sum<string mnemonic, Op op, Size s> : Shifted<mnemonic, op, s> {
  defvar R = s.RegsOrSP;
  let Selected = false in {
    def i : Inst<mnemonic # " $d, $a, #$b", [(set R:$d, (op R:$a, uimm12:$b))]>;
    def i12 : Inst<mnemonic # " $d, $a, #$b, lsl #12", [(set R:$d, (op R:$a, (shl uimm12:$b, 12)))]>;
  }
  defm uxtb : Extended<mnemonic, op, s, "uxtb", zext, W8>;
  defm uxth : Extended<mnemonic, op, s, "uxth", zext, W16>;
  defm sxtb : Extended<mnemonic, op, s, "sxtb", sext, W8>;
  defm sxth : Extended<mnemonic, op, s, "sxth", sext, W16>;
  if !eq(s, Full) then {
    defm uxtw : Extended<mnemonic, op, s, "uxtw", zext, W>;
    defm sxtw : Extended<mnemonic, op, s, "sxtw", sext, W>;
  }
}

// Division never traps. By zero it gives zero.
def total_udiv : Fragment<AnyInt, TwoInts, (select (eq $b, 0), 0, (udiv $a, (select (eq $b, 0), 1, $b)))>;
def total_sdiv : Fragment<AnyInt, TwoInts,
                          (select (eq $b, 0), 0,
                                  (sdiv $a,
                                        (select (or (eq $b, 0), (and (eq $a, (signed_min $a)), (eq $b, -1))), 1, $b)))>;

foreach s = Sizes in {
  defvar R = s.Regs;
  defvar t = s.Type;
  defvar N = s.Name;

  defm ADD#N : Sum<"add", add, s>;
  defm SUB#N : Sum<"sub", sub, s>;
  def : Pat<(add t:$a, uimm12:$b), (Named<"ADD" # N # "i">.I $a, $b)> { let Priority = 1; }
  def : Pat<(add t:$a, negated12:$b), (Named<"SUB" # N # "i">.I $a, (neg $b))> { let Priority = 1; }
  def : Pat<(add t:$a, imm:$b), (Named<"ADD" # N # "i12">.I $a, (lshr $b, 12))>, When<(is_upper12 $b)>;
  def : Pat<(add t:$a, imm:$b), (Named<"SUB" # N # "i12">.I $a, (lshr (neg $b), 12))>, When<(is_upper12 (neg $b))>;

  // This one is selected, so that it can serve for a comparison too.
  def SUBS#N : Inst<"subs $d, $a, $b", [(set R:$d, (sub R:$a, R:$b)), (set NZCV, (sub_flags $a, $b))]> {
    let Shorter = [Named<"SUB" # N>.I];
  }
  def : Disable<[Named<"SUB" # N>.I]>;

  def NEG#N : Inst<"neg $d, $a", [(set R:$d, (neg R:$a))]>;
  def ADC#N : Inst<"adc $d, $a, $b", [(set R:$d, (add (add R:$a, R:$b), (zext (holds IfHS, NZCV))))]>;
  def SBC#N : Inst<"sbc $d, $a, $b", [(set R:$d, (sub (sub R:$a, R:$b), (zext (holds IfLO, NZCV))))]>;

  def MUL#N : Inst<"mul $d, $a, $b", [(set R:$d, (mul R:$a, R:$b))]>;
  def MADD#N : Inst<"madd $d, $a, $b, $c", [(set R:$d, (add (mul R:$a, R:$b), R:$c))]>;
  def MSUB#N : Inst<"msub $d, $a, $b, $c", [(set R:$d, (sub R:$c, (mul R:$a, R:$b)))]>;
  // A factor of 3, 5, 9 and so on needs no register.
  def : Pat<(mul t:$a, imm:$c), (Named<"ADD" # N # "lsl">.I $a, $a, (cttz (sub $c, 1)))>,
      When<(is_power_of_two (sub $c, 1))>;

  let Selected = false in {
    def UDIV#N : Inst<"udiv $d, $a, $b", [(set R:$d, (total_udiv R:$a, R:$b))]>;
    def SDIV#N : Inst<"sdiv $d, $a, $b", [(set R:$d, (total_sdiv R:$a, R:$b))]>;
  }
  def : Pat<(udiv t:$a, $b), (Named<"UDIV" # N>.I $a, $b)>;
  def : Pat<(sdiv t:$a, $b), (Named<"SDIV" # N>.I $a, $b)>;
}

// Products of words in a whole register.
multiclass LongProduct<string sign, Op extend, Immediate fits> {
  def MULL : Inst<sign # "mull $d, $a, $b", [(set X:$d, (mul (extend W:$a), (extend W:$b)))]>;
  def MADDL : Inst<sign # "maddl $d, $a, $b, $c", [(set X:$d, (add (mul (extend W:$a), (extend W:$b)), X:$c))]>;
  def MSUBL : Inst<sign # "msubl $d, $a, $b, $c", [(set X:$d, (sub X:$c, (mul (extend W:$a), (extend W:$b))))]>;
  def : Pat<(mul (i64 (extend i32:$a)), fits:$b), (!cast<Inst>(NAME # "MULL") $a, $b)>;
  def : Pat<(add (mul (i64 (extend i32:$a)), fits:$b), $c), (!cast<Inst>(NAME # "MADDL") $a, $b, $c)>;
}
defm U : LongProduct<"u", zext, UnsignedRange<0, 0xffffffff>>;
defm S : LongProduct<"s", sext, simm32>;

def UMULH : Inst<"umulh $d, $a, $b", [(set X:$d, (mulhu X:$a, X:$b))]>;
def SMULH : Inst<"smulh $d, $a, $b", [(set X:$d, (mulhs X:$a, X:$b))]>;
