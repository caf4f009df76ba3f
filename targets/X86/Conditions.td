// Comparisons, and what reads their flags.

foreach w = AllWidths in {
  defvar s = w.Suffix;
  defvar R = w.Regs;
  defvar t = w.Type;
  def CMP#w.Bits#rr : Inst<"cmp" # s # " $b, $a", [(set EFLAGS, (sub_flags R:$a, R:$b))]>;
  def CMP#w.Bits#ri : Inst<"cmp" # s # " $$$b, $a", [(set EFLAGS, (sub_flags R:$a, simm32:$b))]>;
  def CMP#w.Bits#rm : Inst<"cmp" # s # " $p, $a", [(set EFLAGS, (sub_flags R:$a, (load addr:$p)))]>;
  def CMP#w.Bits#mr : Inst<"cmp" # s # " $b, $p", [(set EFLAGS, (sub_flags (load addr:$p), R:$b))]>;
  def CMP#w.Bits#mi : Inst<"cmp" # s # " $$$b, $p", [(set EFLAGS, (sub_flags (t (load addr:$p)), simm32:$b))]>;
  def TEST#w.Bits#rr : Inst<"test" # s # " $b, $a", [(set EFLAGS, (sub_flags (and R:$a, R:$b), 0))]>;
  def TEST#w.Bits#ri : Inst<"test" # s # " $$$b, $a", [(set EFLAGS, (sub_flags (and R:$a, simm32:$b), 0))]>;
  def TEST#w.Bits#mi : Inst<"test" # s # " $$$b, $p",
                            [(set EFLAGS, (sub_flags (and (t (load addr:$p)), simm32:$b), 0))]>;
  def : Pat<(sub_flags t:$a, 0), (Form<"TEST", w, "rr">.I $a, $a)>;

  foreach compare = [eq, ne, ult, ule, ugt, uge, slt, sle, sgt, sge]<Op> in {
    defvar condition = !cond(!eq(compare, eq) : IfE, !eq(compare, ne) : IfNE,
                             !eq(compare, ult) : IfB, !eq(compare, ule) : IfBE, !eq(compare, ugt) : IfA,
                             !eq(compare, uge) : IfAE,
                             !eq(compare, slt) : IfL, !eq(compare, sle) : IfLE, !eq(compare, sgt) : IfG,
                             !eq(compare, sge) : IfGE);
    def lower_#compare#_#t : Lowering<(compare t:$a, $b), (holds condition, (sub_flags $a, $b))>;
  }
  def lower_ssubo_#t : Lowering<(ssubo t:$a, $b), (holds IfO, (sub_flags $a, $b))>;
}
// A test needs no constant.
def lower_not_negative : Lowering<(sgt ScalarInt:$a, -1), (holds IfNS, (sub_flags $a, 0))> { let Priority = 1; }
def lower_negative : Lowering<(slt ScalarInt:$a, 0), (holds IfS, (sub_flags $a, 0))>, When<(not (is_one_bit $a))> {
  let Priority = 1;
}
def lower_not_positive : Lowering<(slt ScalarInt:$a, 1), (holds IfLE, (sub_flags $a, 0))>, When<(not (is_one_bit $a))> {
  let Priority = 1;
}
def lower_not_holds : Lowering<(not (holds imm:$c, $flags)), (holds (xor $c, 1), $flags)>;

foreach w = WideWidths in {
  defvar s = w.Suffix;
  defvar R = w.Regs;
  defvar t = w.Type;
  def lower_uaddo_#t : Lowering<(uaddo t:$a, $b), (holds IfB, (add_flags $a, $b))>;
  def lower_saddo_#t : Lowering<(saddo t:$a, $b), (holds IfO, (add_flags $a, $b))>;
  def lower_smulo_#t : Lowering<(smulo t:$a, $b), (holds IfO, (smul_flags $a, $b))>;
  def lower_umulo_#t : Lowering<(umulo t:$a, $b), (holds IfO, (umul_flags $a, $b))>;
  def : Pat<(add_flags t:$a, $b), (Form<"ADD", w, "rr">.I $a, $b)>;
  def : Pat<(add_flags t:$a, simm32:$b), (Form<"ADD", w, "ri">.I $a, $b)>;
  def : Pat<(smul_flags t:$a, $b), (Form<"IMUL", w, "rr">.I $a, $b)>;
  def : Pat<(umul_flags t:$a, $b), (Form<"MULHU", w, "">.I $a, $b)>;

  def BT#w.Bits : Inst<"bt" # s # " $n, $a", [(set EFLAGS, (bit_flags R:$a, R:$n))]>;
  foreach compare = [ne, eq]<Op> in {
    defvar isSet = (holds !if(!eq(compare, ne), IfB, IfAE), (bit_flags $a, $n));
    def lower_mask_#compare#_#t : Lowering<(compare (oneuse (and (shl 1, $n), t:$a)), 0), isSet>;
    def lower_bit_#compare#_#t : Lowering<(compare (oneuse (and (oneuse (lshr t:$a, $n)), 1)), 0), isSet>;
  }

  defvar cmov = "cmov${c}" # s;
  let Selected = false in {
    def CMOV#w.Bits#rr : Inst<cmov # " $a, $d", [(set R:$d, (select (holds cond:$c, EFLAGS), R:$a, (tied R:$b)))]>;
    def CMOV#w.Bits#rm : Inst<cmov # " $p, $d",
                              [(set R:$d, (select (holds cond:$c, EFLAGS), (load addr:$p), (tied R:$b)))]>;
  }

  defvar carry = (zext (holds IfB, EFLAGS));
  def ADC#w.Bits#rr : Inst<"adc" # s # " $b, $d", [(set R:$d, (add (add (tied R:$a), R:$b), carry)), SpoilsFlags]>;
  let Selected = false in {
    def ADC#w.Bits#rm : Inst<"adc" # s # " $p, $d",
                             [(set R:$d, (add (add (tied R:$a), (load addr:$p)), carry)), SpoilsFlags]>;
    def SBB#w.Bits#rm : Inst<"sbb" # s # " $p, $d",
                             [(set R:$d, (sub (sub (tied R:$a), (load addr:$p)), carry)), SpoilsFlags]>;
  }
  def ADC#w.Bits#r0 : Inst<"adc" # s # " $$0, $d", [(set R:$d, (add (tied R:$a), carry)), SpoilsFlags]>;
  def SBB#w.Bits#rr : Inst<"sbb" # s # " $b, $d", [(set R:$d, (sub (sub (tied R:$a), R:$b), carry)), SpoilsFlags]>;
  def SBB#w.Bits#r0 : Inst<"sbb" # s # " $$0, $d", [(set R:$d, (sub (tied R:$a), carry)), SpoilsFlags]>;

  // A link in a chain of carries. The freeze keeps its carry in a register, so that the next link does not compute it anew.
  def ADC#w.Bits#Chained : Inst<"btl $$0, $c\nadc" # s # " $b, $d",
                                [(set R:$d, (add (add (tied R:$a), R:$b), (zext (i1:$in (trunc GR32:$c))))),
                                 (set EFLAGS, (carry_flags $a, $b, $in))]> { let Selected = false; }
  def SBB#w.Bits#Chained : Inst<"btl $$0, $c\nsbb" # s # " $b, $d",
                                [(set R:$d, (sub (sub (tied R:$a), R:$b), (zext (i1:$in (trunc GR32:$c))))),
                                 (set EFLAGS, (borrow_flags $a, $b, $in))]> { let Selected = false; }
  foreach link = [(carry_flags add, add_flags, "ADC"), (borrow_flags sub, sub_flags, "SBB")] in {
    defvar both = !getdagop<Op>(link);
    defvar op = !getdagarg<Op>(link, 0);
    defvar one = !getdagarg<Op>(link, 1);
    defvar inst = Form<!getdagarg<string>(link, 2), w, "Chained">.I;
    def lower_#both#_#t : Lowering<(or (holds IfB, (one t:$a, $b)), (holds IfB, (one (op $a, $b), (zext i1:$c)))),
                                   (freeze (holds IfB, (both $a, $b, $c)))>;
    def : Pat<(both t:$a, $b, $c), (inst $a, $b, $c)>;
    def : Pat<(op (op t:$a, $b), (zext i1:$c)), (inst $a, $b, $c)>;
  }

  defvar test = Form<"TEST", w, "rr">.I;
  defvar sums = !foreach(form, ["rr", "ri", "rm"], Form<"ADD", w, form>.I)
      # !foreach(form, ["rr", "ri", "rm"], Form<"SUB", w, form>.I);
  def : ZeroTest<test, sums # [Form<"NEG", w, "r">.I] # !foreach(name, ["ANDN", "BLSR", "BLSI"], Form<name, w, "">.I),
                 [IfE, IfNE, IfS, IfNS]>;
  foreach name = ["AND", "OR", "XOR"] in
    def : ZeroTest<test, !foreach(form, ["rr", "ri", "rm"], Form<name, w, form>.I), !range(16)>;
}

// The legalizer compares integers of two words like this.
let Selected = false in
  def CMP128 : Inst<"cmpq $b0, $a0\nsbbq $b1, $d",
                    [(set GR64:$d, (sub (sub (tied GR64:$a1), GR64:$b1), (zext (ult GR64:$a0, GR64:$b0)))),
                     (set EFLAGS, (wide_sub_flags $a0, $b0, $a1, $b1))]>;
def : Pat<(wide_sub_flags i64:$a0, $b0, $a1, $b1), (CMP128 $a1, $b1, $a0, $b0)>;
foreach less = [IfB, IfL] in
  def lower_wide_less_#less : Lowering<(or (holds less, (sub_flags:$upper i64:$a1, $b1)),
                                           (and (holds IfE, $upper), (holds IfB, (sub_flags i64:$a0, $b0)))),
                                       (holds less, (wide_sub_flags $a0, $b0, $a1, $b1))>;

// Stands for the condition NE where an i1 is in a register.
defvar TestsC = (TEST8ri $c, 1);

foreach t = [i1, i8, i16, i32, i64] in {
  defvar cmov = Holding<"CMOV", t, "rr">.I;
  def : Pat<(select (holds cond:$c, $flags), t:$a, $b), (cmov $c, $a, $b, $flags)>;
  def : Pat<(select $c, t:$a, $b), (cmov IfNE, $a, $b, TestsC)>;
}

def SETCC : Inst<"set$c $d", [(set GR8:$d, (i8 (zext (holds cond:$c, EFLAGS))))]>;
def : Pat<(holds cond:$c, $flags), (SETCC $c, $flags)>;
// Clearing the register first is off the comparison's path, as extending it afterwards would not be.
def SETCCInto : Inst<"set$c $d",
                     [(set GR64ByByte:$d, (or (and (tied GR64ByByte:$a), -256), (zext (holds cond:$c, EFLAGS))))]> {
  let Selected = false;
}
foreach t = [i16, i32, i64] in
  def : Pat<(t (zext (holds cond:$c, $flags))), (SETCCInto (i64 0), $c, $flags)>;

def SETFloatsEqual : Inst<"sete $d\nsetnp $t\nandb $t, $d",
                          [(set GR8:$d, (i8 (zext (floats_equal EFLAGS)))), (set GR8:$t, (undef)), SpoilsFlags]>;
def SETFloatsDiffer : Inst<"setne $d\nsetp $t\norb $t, $d",
                           [(set GR8:$d, (i8 (zext (floats_differ EFLAGS)))), (set GR8:$t, (undef)), SpoilsFlags]>;
def : Pat<(floats_equal $flags), (SETFloatsEqual $flags)>;
def : Pat<(floats_differ $flags), (SETFloatsDiffer $flags)>;

def uadd_sat_by_carry : Expansion<(uadd_sat ScalarInt:$a, $b), (select (legal (uaddo $a, $b)), -1, (add $a, $b))>;
def usub_sat_by_borrow : Expansion<(usub_sat ScalarInt:$a, $b), (select (ult $a, $b), 0, (sub $a, $b))>;

// A choice rounds toward zero a step sooner than shifts of the sign do.
foreach t = [i32, i64] in
  def : Combine<(sdiv t:$a, UnsignedRange<4, 0x40000000>:$c),
                (ashr (select (slt (freeze:$x $a), 0), (add $x, (sub $c, 1)), $x), (cttz $c))>,
      When<(is_power_of_two $c)> { let Priority = -1; }

// An address can scale a condition, as where a search goes to one of two fields.
def select_of_scaled_step : Combine<(add i64:$base, (oneuse (select $c, imm:$a, imm:$b))),
                                    (add (add $base, (shl (zext $c), (cttz (sub $a, $b)))), $b)>,
    When<(and (is_power_of_two (sub $a, $b)), (ule (sub $a, $b), 8))>;
def select_of_scaled_step_back : Combine<(add i64:$base, (oneuse (select $c, imm:$a, imm:$b))),
                                         (add (add $base, (shl (zext (not $c)), (cttz (sub $b, $a)))), $a)>,
    When<(and (is_power_of_two (sub $b, $a)), (ule (sub $b, $a), 8))>;
