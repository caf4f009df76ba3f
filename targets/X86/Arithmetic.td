// Sums, products, quotients and bitwise operations.

// An operand $b in a register or in memory: the end of the instruction's name, the operand's text, and its term.
class SecondOperands<RegisterClass registers> {
  list<dag> Forms = [(just "", "$b", (just registers:$b)), (just "m", "$p", (load:$b addr:$p))];
}

// Of the forms, r is a register, i an immediate and m memory; the destination comes first.
multiclass Binary<string name, Op op, dag flagsOfAB, bit selectsRegisterForms = true> {
  foreach w = AllWidths in {
    defvar text = name # w.Suffix;
    defvar setsFlags = (set EFLAGS, flagsOfAB);
    if !ge(w.Bits, 32) then {
      let Selected = selectsRegisterForms in {
        def w.Bits#rr : Inst<text # " $b, $d", [(set w.Regs:$d, (op (tied w.Regs:$a), w.Regs:$b)), setsFlags]>;
        def w.Bits#ri : Inst<text # " $$$b, $d", [(set w.Regs:$d, (op (tied w.Regs:$a), simm32:$b)), setsFlags]>;
      }
      def w.Bits#rm : Inst<text # " $p, $d", [(set w.Regs:$d, (op (tied w.Regs:$a), (load:$b addr:$p))), setsFlags]>;
    }
    def w.Bits#mr : Inst<text # " $b, $p", [(store (op (load:$a addr:$p), w.Regs:$b), $p), setsFlags]>;
    def w.Bits#mi : Inst<text # " $$$b, $p", [(store (w.Type (op (load:$a addr:$p), simm32:$b)), $p), setsFlags]>;
  }
}
defm ADD : Binary<"add", add, (add_flags $a, $b), false>;
defm SUB : Binary<"sub", sub, (sub_flags $a, $b)>;
defm AND : Binary<"and", and, (logic_flags (and $a, $b))>;
defm OR : Binary<"or", or, (logic_flags (or $a, $b))>;
defm XOR : Binary<"xor", xor, (logic_flags (xor $a, $b))>;
def : Pat<(and i64:$a, UnsignedRange<0x80000000, 0xfffffffe>:$b), (AND32ri $a, (i32 (trunc $b)))>;

// A sum is selected as lea, which may write a third register, and becomes add where it does not.
def scale_shift : UnsignedRange<1, 3>;
def scale : Immediate<(and (is_power_of_two $value), (ule $value, 8))>;
def small_factor : UnsignedRange<6, 0x7fffffff>;
def large_factor : UnsignedRange<17, 0x7fffffff>;
multiclass Sums<Width w, RegisterClass part> {
  defvar lea = "lea" # w.Suffix;
  defvar t = w.Type;
  def rr : Inst<lea # " ($a,$b), $d", [(set w.Regs:$d, (add part:$a, part:$b))]> {
    let Shorter = [Form<"ADD", w, "rr">.I];
  }
  def ri : Inst<lea # " $b($a), $d", [(set w.Regs:$d, (add part:$a, simm32:$b))]> {
    let Shorter = [Form<"ADD", w, "ri">.I];
  }
  def rri : Inst<lea # " $c($a,$b), $d", [(set w.Regs:$d, (add (add part:$a, part:$b), simm32:$c))]>;
  let Selected = false in {
    def rs : Inst<lea # " ($a,$b,$s), $d", [(set w.Regs:$d, (add part:$a, (mul part:$b, scale:$s)))]>;
    def si : Inst<lea # " $c(,$b,$s), $d", [(set w.Regs:$d, (add (mul part:$b, scale:$s), simm32:$c))]>;
    def rsi : Inst<lea # " $c($a,$b,$s), $d",
                   [(set w.Regs:$d, (add (add part:$a, (mul part:$b, scale:$s)), simm32:$c))]>;
  }
  defvar rr = !cast<Inst>(NAME # "rr");
  defvar rs = !cast<Inst>(NAME # "rs");
  def : Pat<(add t:$a, (shl $b, scale_shift:$n)), (rs $a, $b, (shl 1, $n))>;
  def : Pat<(disjoint (or t:$a, (shl $b, scale_shift:$n))), (rs $a, $b, (shl 1, $n))>;
  def : Pat<(add (shl t:$b, scale_shift:$n), simm32:$c), (!cast<Inst>(NAME # "si") $b, (shl 1, $n), $c)>;
  def : Pat<(add (add t:$a, (shl $b, scale_shift:$n)), simm32:$c), (!cast<Inst>(NAME # "rsi") $a, $b, (shl 1, $n), $c)>;
  def : Pat<(disjoint (or t:$a, simm32:$b)), (!cast<Inst>(NAME # "ri") $a, $b)>;
  def : Pat<(shl t:$a, 1), (rr $a, $a)>;
  // Two steps of one cycle each are faster than a multiplication.
  defvar shift = Form<"SHL", w, "ri">.I;
  foreach factor = [3, 5, 9] in {
    defvar once = (rs $a, $a, !sub(factor, 1));
    def : Pat<(mul t:$a, factor), once>;
    def : Pat<(mul t:$a, small_factor:$c), (shift once, (cttz $c))>, When<(eq (lshr $c, (cttz $c)), factor)>;
  }
  def : Pat<(mul t:$a, small_factor:$c), (rr (shift $a, (cttz (sub $c, 1))), $a)>, When<(is_power_of_two (sub $c, 1))>;
  def : Pat<(mul t:$a, small_factor:$c), (Form<"SUB", w, "rr">.I (shift $a, (cttz (add $c, 1))), $a)>,
      When<(is_power_of_two (add $c, 1))>;
  // A further term does not wait for the shift, as in the hash of a string.
  def : Pat<(add (mul t:$a, large_factor:$c), $b), (rr (shift $a, (cttz (sub $c, 1))), (rr $a, $b))>,
      When<(is_power_of_two (sub $c, 1))>;
  def : Pat<(add (mul t:$a, small_factor:$c), $b),
            (rr (shift $a, (cttz (add $c, 1))), (Form<"SUB", w, "rr">.I $b, $a))>,
      When<(is_power_of_two (add $c, 1))>;
}
defm LEA32 : Sums<W32, GR32InAddress>;
defm LEA64 : Sums<W64, GR64>;
// The steps of an unrolled loop share the product of its counter.
def product_of_next : Combine<(mul (add ScalarInt:$a, imm:$step), imm:$c), (add $product, (mul $step, $c))>,
    Also<(mul $a, $c), (mul:$product $a, $c)> { let After = false; }
def : Pat<(add:$p (slot), i64:$index), (LEA64 $p)>;

foreach w = WideWidths in {
  defvar s = w.Suffix;
  defvar R = w.Regs;
  def NEG#w.Bits#r : Inst<"neg" # s # " $d", [(set R:$d, (neg (tied R:$a))), (set EFLAGS, (sub_flags 0, $a))]>;
  def NOT#w.Bits#r : Inst<"not" # s # " $d", [(set R:$d, (not (tied R:$a)))]>;

  defvar productFlags = (set EFLAGS, (smul_flags $a, $b));
  def IMUL#w.Bits#rr : Inst<"imul" # s # " $b, $d", [(set R:$d, (mul (tied R:$a), R:$b)), productFlags]>;
  def IMUL#w.Bits#rm : Inst<"imul" # s # " $p, $d", [(set R:$d, (mul (tied R:$a), (load:$b addr:$p))), productFlags]>;
  def IMUL#w.Bits#ri : Inst<"imul" # s # " $$$b, $a, $d", [(set R:$d, (mul R:$a, simm32:$b)), productFlags]>;
  def IMUL#w.Bits#mi : Inst<"imul" # s # " $$$b, $p, $d",
                            [(set R:$d, (mul (load:$a addr:$p), simm32:$b)), productFlags]>;
  def MULHU#w.Bits : Inst<"mul" # s # " $b", [(set w.D:$high, (mulhu w.A:$a, R:$b)), (set w.A:$low, (mul $a, $b)),
                                              (set EFLAGS, (umul_flags $a, $b))]>;
  let Selected = false in
    def MULHU#w.Bits#m : Inst<"mul" # s # " $p",
                              [(set w.D:$high, (mulhu w.A:$a, (load:$b addr:$p))), (set w.A:$low, (mul $a, $b)),
                               (set EFLAGS, (umul_flags $a, $b))]>;
  def MULHS#w.Bits : Inst<"imul" # s # " $b",
                          [(set w.D:$high, (mulhs w.A:$a, R:$b)), (set w.A:$low, (mul $a, $b)), productFlags]>;

  // The first line extends the dividend, so the divisor must be elsewhere.
  foreach kind = [["U", "xorl %edx, %edx\ndiv"], ["S", !if(!eq(w.Bits, 32), "cltd", "cqto") # "\nidiv"]] in {
    defvar quotient = !cast<Op>(!tolower(kind[0]) # "div");
    defvar remainder = !cast<Op>(!tolower(kind[0]) # "rem");
    def kind[0]#DIV#w.Bits : Inst<kind[1] # s # " $b",
                                  [(set w.A:$q, (quotient w.A:$a, R:$b)), (set (early w.D:$r), (remainder $a, $b)),
                                   SpoilsFlags]>;
    def kind[0]#REM#w.Bits : Inst<kind[1] # s # " $b",
                                  [(set (early w.D:$r), (remainder w.A:$a, R:$b)), (set w.A:$q, (quotient $a, $b)),
                                   SpoilsFlags]>;
  }

  def : Pat<(ctlz_nonzero w.Type:$a), (XOR32ri (Form<"BSR", w, "">.I $a), !sub(w.Bits, 1))>;

  let Requires = [BMI2], Priority = 1 in
    def MULX#w.Bits : Inst<"mulx" # s # " $b, $low, $high",
                           [(set R:$high, (mulhu w.D:$a, R:$b)), (set R:$low, (mul $a, $b))]>;

  let Requires = [BMI2], Selected = false in
    def MULX#w.Bits#m : Inst<"mulx" # s # " $p, $low, $high",
                             [(set R:$high, (mulhu w.D:$a, (load:$b addr:$p))), (set R:$low, (mul $a, $b))]>;

  let Requires = [BMI] in {
    def ANDN#w.Bits : Inst<"andn" # s # " $b, $a, $d",
                           [(set R:$d, (and:$r (not R:$a), R:$b)), (set EFLAGS, (result_flags $r))]>;
    def BLSR#w.Bits : Inst<"blsr" # s # " $a, $d",
                           [(set R:$d, (and:$r (add R:$a, -1), $a)), (set EFLAGS, (result_flags $r))]>;
    def BLSI#w.Bits : Inst<"blsi" # s # " $a, $d",
                           [(set R:$d, (and:$r (neg R:$a), $a)), (set EFLAGS, (result_flags $r))]>;
  }
}

multiclass InThirtyTwoBits<Op op, Inst rr, Inst ri> {
  foreach t = NarrowTypes in {
    def : Pat<(op t:$a, $b), (rr $a, $b)>;
    def : Pat<(op t:$a, imm:$b), (ri $a, $b)>;
  }
}
defm : InThirtyTwoBits<add, LEA32rr, LEA32ri>;
defm : InThirtyTwoBits<sub, SUB32rr, SUB32ri>;
defm : InThirtyTwoBits<and, AND32rr, AND32ri>;
defm : InThirtyTwoBits<or, OR32rr, OR32ri>;
defm : InThirtyTwoBits<xor, XOR32rr, XOR32ri>;
defm : InThirtyTwoBits<mul, IMUL32rr, IMUL32ri>;
foreach t = [i8, i16] in
  def : Pat<(neg t:$a), (NEG32r $a)>;

// The bits of an i1's register above the lowest are undefined.
foreach t = [i8, i16, i32, i64] in {
  def : Pat<(t (zext i1:$a)), (AND32ri $a, 1)>;
  def : Pat<(t (sext i1:$a)), (Holding<"NEG", t, "r">.I (AND32ri $a, 1))>;
}

// A mask clears the upper bits too.
foreach from = [i8, i16] in
  foreach to = [i32, i64] in
    def : Pat<(to (zext (and from:$a, imm:$b))), (AND32ri $a, (i32 (zext $b)))>;
