// Instructions that no pattern selects, but sequences use. Their meanings let those be proved from their parts.

let Selected = false in {
  def AND8rr : Inst<"andb $b, $d", [(set GR8:$d, (and (tied GR8:$a), GR8:$b)), SpoilsFlags]>;
  def OR8rr : Inst<"orb $b, $d", [(set GR8:$d, (or (tied GR8:$a), GR8:$b)), SpoilsFlags]>;
  def BT32r0 : Inst<"btl $$0, $a", [(set EFLAGS, (bit_flags GR32:$a, 0))]>;

  def CLTD : Inst<"cltd", [(set W32.D:$high, (ashr W32.A:$low, 31))]>;
  def CQTO : Inst<"cqto", [(set W64.D:$high, (ashr W64.A:$low, 63))]>;
}

// A division takes a dividend of two words. Its meaning is stated only where the upper word
// extends the lower: for any other, the divisor is taken for zero.
multiclass Divide<string mnemonic, Width w, Op quotient, Op remainder, dag extension> {
  def "" : Inst<mnemonic # w.Suffix # " $b",
                [(set w.A:$q, (quotient w.A:$low, (select:$by (eq w.D:$high, extension), w.Regs:$b, 0))),
                 (set w.D:$r, (remainder $low, $by)), SpoilsFlags]> { let Selected = false; }
}

foreach w = WideWidths in {
  defvar R = w.Regs;
  defm DIV#w.Bits#r : Divide<"div", w, udiv, urem, (just 0)>;
  defm IDIV#w.Bits#r : Divide<"idiv", w, sdiv, srem, (ashr $low, !sub(w.Bits, 1))>;

  // These are ADCrr and SBBrr with their flags.
  defvar carry = (holds:$in IfB, EFLAGS);
  foreach form = SecondOperands<R>.Forms in
    let Selected = false in {
      defvar suffix = !getdagarg<string>(form, 0);
      defvar operands = w.Suffix # " " # !getdagarg<string>(form, 1) # ", $d";
      defvar b = !getdagarg<dag>(form, 2);
      def ADC#w.Bits#Flags#suffix : Inst<"adc" # operands,
                                         [(set R:$d, (add:$sum (add (tied R:$a), b), (zext carry))),
                                          (set EFLAGS,
                                               (make_flags $sum, (or (uaddo $a, $b), (uaddo (add $a, $b), (zext $in))),
                                                           (xor (saddo $a, $b), (saddo (add $a, $b), (zext $in)))))]>;
      def SBB#w.Bits#Flags#suffix : Inst<"sbb" # operands,
                                         [(set R:$d, (sub:$difference (sub (tied R:$a), b), (zext carry))),
                                          (set EFLAGS,
                                               (make_flags $difference,
                                                           (or (ult $a, $b), (ult (sub $a, $b), (zext $in))),
                                                           (xor (ssubo $a, $b), (ssubo (sub $a, $b), (zext $in)))))]>;
    }

  foreach name = ["ADC", "SBB"] in
    def : DirectFromFlags<Form<name, w, "Chained">.I, SETCC, IfB, Form<name, w, "Flags">.I>;

  // The conversions without the line that clears their result first.
  foreach p = [Single, Double] in {
    defvar name = w.Bits # "TO" # !toupper(p.Scalar) # "r";
    defvar rest = "2" # p.Scalar # w.Suffix # " $a, $d";
    let Selected = false in {
      let Forbids = [AVX] in
        def CVTSI#name : Inst<"cvtsi" # rest, [(set p.Regs:$d, (sitofp R:$a))]>;
      let Requires = [AVX] in
        def VCVTSI#name : Inst<"vcvtsi" # rest # ", $d", [(set p.Regs:$d, (sitofp R:$a))]>;
      defvar fromMemory = "2" # p.Scalar # w.Suffix # " $p, $d";
      let Forbids = [AVX] in
        def CVTSI#name#m : Inst<"cvtsi" # fromMemory, [(set p.Regs:$d, (sitofp (w.Type (load addr:$p))))]>;
      let Requires = [AVX] in
        def VCVTSI#name#m : Inst<"vcvtsi" # fromMemory # ", $d", [(set p.Regs:$d, (sitofp (w.Type (load addr:$p))))]>;
      let Requires = [AVX512F] in
        def VCVTUSI#name : Inst<"vcvtusi" # rest # ", $d", [(set p.Regs:$d, (uitofp R:$a))]>;
    }
  }
}
