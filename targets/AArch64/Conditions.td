// Comparisons, selects and branches.

def B : Inst<"b $target", [(br)]> { let Selected = false; }
def BR : Inst<"br $a", [(indirect_br X:$a)]>;
def BCC : Inst<"b.$c $target", [(brcond (holds cond:$c, NZCV))]> {
  let Far = "b.$c .Ltaken$unique\nb .Lskip$unique\n.Ltaken$unique:\nb $target\n.Lskip$unique:";
}
def lower_not_holds : Lowering<(not (holds imm:$c, $flags)), (holds (xor $c, 1), $flags)>;

// Each comparison becomes a condition on the flags of an operation.
class Condition<Op compare, int number> {
  Op Compare = compare;
  int Number = number;
}
multiclass LowerComparisons<ValueType t, Op setsFlags, list<Condition> conditions> {
  foreach c = conditions in
    def _#c.Compare#_#t : Lowering<(c.Compare t:$a, $b), (holds c.Number, (setsFlags $a, $b))>;
}
defvar IntConditions = [Condition<eq, IfEQ>, Condition<ne, IfNE>, Condition<uge, IfHS>, Condition<ult, IfLO>,
                        Condition<ugt, IfHI>, Condition<ule, IfLS>, Condition<sge, IfGE>, Condition<slt, IfLT>,
                        Condition<sgt, IfGT>, Condition<sle, IfLE>];

def uimm4 : UnsignedRange<0, 15>;
defvar Holds = (holds cond:$c, NZCV);

foreach s = Sizes in {
  defvar R = s.Regs;
  defvar t = s.Type;
  defvar N = s.Name;

  // ---- Comparisons

  def CMP#N : Inst<"cmp $a, $b", [(set NZCV, (sub_flags R:$a, R:$b))]>;
  def CMP#N#lsl : Inst<"cmp $a, $b, lsl #$n", [(set NZCV, (sub_flags R:$a, (shl R:$b, s.Amount:$n)))]>;
  def CMP#N#lsr : Inst<"cmp $a, $b, lsr #$n", [(set NZCV, (sub_flags R:$a, (lshr R:$b, s.Amount:$n)))]>;
  def CMN#N : Inst<"cmn $a, $b", [(set NZCV, (add_flags R:$a, R:$b))]>;
  def TST#N : Inst<"tst $a, $b", [(set NZCV, (and_flags R:$a, R:$b))]>;
  def TST#N#i : Inst<"tst $a, #$b", [(set NZCV, (and_flags R:$a, logical_imm:$b))]>;
  let Priority = 1 in {
    def CMP#N#i : Inst<"cmp $a, #$b", [(set NZCV, (sub_flags s.RegsOrSP:$a, uimm12:$b))]>;
    def CMN#N#i : Inst<"cmn $a, #$b", [(set NZCV, (add_flags s.RegsOrSP:$a, uimm12:$b))]>;
  }
  let Selected = false in {
    def CMP#N#i12 : Inst<"cmp $a, #$b, lsl #12", [(set NZCV, (sub_flags s.RegsOrSP:$a, (shl uimm12:$b, 12)))]>;
    def CMN#N#i12 : Inst<"cmn $a, #$b, lsl #12", [(set NZCV, (add_flags s.RegsOrSP:$a, (shl uimm12:$b, 12)))]>;
  }
  def : Pat<(sub_flags t:$a, negated12:$b), (Named<"CMN" # N # "i">.I $a, (neg $b))> { let Priority = 1; }
  def : Pat<(sub_flags t:$a, imm:$b), (Named<"CMP" # N # "i12">.I $a, (lshr $b, 12))>, When<(is_upper12 $b)>;
  def : Pat<(sub_flags t:$a, imm:$b), (Named<"CMN" # N # "i12">.I $a, (lshr (neg $b), 12))>,
      When<(and (ne $b, 0), (is_upper12 (neg $b)))>;

  defm lower : LowerComparisons<t, sub_flags, IntConditions>;
  def lower_test_eq_#t : Lowering<(eq (oneuse (and t:$a, $b)), 0), (holds IfEQ, (and_flags $a, $b))>;
  def lower_test_ne_#t : Lowering<(ne (oneuse (and t:$a, $b)), 0), (holds IfNE, (and_flags $a, $b))>;
  // A comparison of the upper bits needs no register for its constant.
  foreach c = IntConditions[0...1] in
    def lower_upper_#c.Compare#_#t : Lowering<(c.Compare (oneuse (and t:$a, imm:$m)), imm:$k),
                                              (holds c.Number, (sub_flags (lshr $a, (cttz $m)), (lshr $k, (cttz $m))))>,
        When<(and (and (is_power_of_two (neg $m)), (ugt $k, 0xfff)),
                  (and (eq (and $k, $m), $k), (ule (lshr $k, (cttz $m)), 0xfff)))>;
  def lower_uaddo_#t : Lowering<(uaddo t:$a, $b), (holds IfHS, (add_flags $a, $b))>;
  def lower_saddo_#t : Lowering<(saddo t:$a, $b), (holds IfVS, (add_flags $a, $b))>;
  def lower_ssubo_#t : Lowering<(ssubo t:$a, $b), (holds IfVS, (sub_flags $a, $b))>;

  // The and or the or of two comparisons needs no register.
  def CCMP#N : Inst<"ccmp $a, $b, #$n, $c", [(set NZCV, (and_then Holds, (sub_flags R:$a, R:$b), uimm4:$n))]>;
  def CCMP#N#i : Inst<"ccmp $a, #$b, #$n, $c", [(set NZCV, (and_then Holds, (sub_flags R:$a, uimm5:$b), uimm4:$n))]>;
  def lower_and_#t : Lowering<(and (holds:$first cond, $f), (holds cond:$c, (sub_flags:$g t:$a, $b))),
                              (holds $c, (and_then $first, $g, (failing $c)))>;
  def lower_or_#t : Lowering<(or (holds cond:$e, $f), (holds cond:$c, (sub_flags:$g t:$a, $b))),
                             (holds $c, (and_then (holds (xor $e, 1), $f), $g, (failing (xor $c, 1))))>;

  // ---- Selects

  def CSEL#N : Inst<"csel $d, $a, $b, $c", [(set R:$d, (select Holds, R:$a, R:$b))]>;
  def CSINC#N : Inst<"csinc $d, $a, $b, $c", [(set R:$d, (select Holds, R:$a, (add R:$b, 1)))]>;
  def CSINV#N : Inst<"csinv $d, $a, $b, $c", [(set R:$d, (select Holds, R:$a, (not R:$b)))]>;
  def CSNEG#N : Inst<"csneg $d, $a, $b, $c", [(set R:$d, (select Holds, R:$a, (neg R:$b)))]>;
  defvar csinc = Named<"CSINC" # N>.I;
  defvar csinv = Named<"CSINV" # N>.I;
  defvar matched = (holds cond:$c, $flags);
  defvar opposite = (xor $c, 1);
  def : Pat<(select matched, (add t:$b, 1), $a), (csinc opposite, $a, $b, $flags)>;
  def : Pat<(select matched, (neg t:$b), $a), (Named<"CSNEG" # N>.I opposite, $a, $b, $flags)>;
  def : Pat<(select matched, t:$a, 1), (csinc $c, $a, (t 0), $flags)>;
  def : Pat<(select matched, 1, t:$a), (csinc opposite, $a, (t 0), $flags)>;
  def : Pat<(select matched, t:$a, -1), (csinv $c, $a, (t 0), $flags)>;
  def : Pat<(select matched, -1, t:$a), (csinv opposite, $a, (t 0), $flags)>;
  def : Pat<(add t:$a, (zext matched)), (csinc opposite, $a, $a, $flags)>;

  // ---- Branches

  def CBZ#N : Inst<"cbz $a, $target", [(brcond (holds IfEQ, (sub_flags R:$a, 0)))]> {
    let Far = "cbnz $a, .Lskip$unique\nb $target\n.Lskip$unique:";
  }
  def CBNZ#N : Inst<"cbnz $a, $target", [(brcond (holds IfNE, (sub_flags R:$a, 0)))]> {
    let Far = "cbz $a, .Lskip$unique\nb $target\n.Lskip$unique:";
  }
  def : OppositeBranches<Named<"CBZ" # N>.I, Named<"CBNZ" # N>.I>;
  let Selected = false, Reach = 0x8000 in {
    def TBZ#N : Inst<"tbz $a, #$n, $target", [(brcond (not (trunc (lshr R:$a, s.Amount:$n))))]> {
      let Far = "tbnz $a, #$n, .Lskip$unique\nb $target\n.Lskip$unique:";
    }
    def TBNZ#N : Inst<"tbnz $a, #$n, $target", [(brcond (trunc (lshr R:$a, s.Amount:$n)))]> {
      let Far = "tbz $a, #$n, .Lskip$unique\nb $target\n.Lskip$unique:";
    }
  }
  defvar tbz = Named<"TBZ" # N>.I;
  defvar tbnz = Named<"TBNZ" # N>.I;
  def : OppositeBranches<tbz, tbnz>;
  def : Pat<(brcond (holds IfEQ, (and_flags t:$a, imm:$m))), (tbz $a, (cttz $m))>, When<(is_power_of_two $m)>;
  def : Pat<(brcond (holds IfNE, (and_flags t:$a, imm:$m))), (tbnz $a, (cttz $m))>, When<(is_power_of_two $m)>;
  def : Pat<(brcond (holds IfLT, (sub_flags t:$a, 0))), (tbnz $a, !sub(s.Width, 1))>;
  def : Pat<(brcond (holds IfGT, (sub_flags t:$a, -1))), (tbz $a, !sub(s.Width, 1))>;
}
class CompareExtended<string how, Size s, Op extend, RegisterClass from>
    : Inst<"cmp $a, $b, " # how, [(set NZCV, (sub_flags s.RegsOrSP:$a, (extend from:$b)))]>;
def CMPWuxtb : CompareExtended<"uxtb", Word, zext, W8>;
def CMPWuxth : CompareExtended<"uxth", Word, zext, W16>;
def CMPXuxtw : CompareExtended<"uxtw", Full, zext, W>;
def CMPXsxtw : CompareExtended<"sxtw", Full, sext, W>;

def : Pat<(brcond $c), (TBNZW $c, 0)>;

let Selected = false in {
  def CSET : Inst<"cset $d, $c", [(set WX:$d, (zext Holds))]>;
  def CSETM : Inst<"csetm $d, $c", [(set X:$d, (sext Holds))]>;
}
def : Pat<(holds cond:$c, $flags), (CSET $c, $flags)>;
foreach t = [i8, i16, i32, i64] in {
  def : Pat<(t (zext (holds cond:$c, $flags))), (CSET $c, $flags)>;
  def : Pat<(t (sext (holds cond:$c, $flags))), (CSETM $c, $flags)>;
}

// Stands for the condition NE where an i1 is in a register.
defvar TestsC = (TSTWi $c, 1);
foreach t = [i1, i8, i16] in
  def : Pat<(select (holds cond:$c, $flags), t:$a, $b), (CSELW $c, $a, $b, $flags)>;
foreach t = IntTypes in
  def : Pat<(select $c, t:$a, $b), (Named<"CSEL" # !if(!eq(t, i64), "X", "W")>.I IfNE, $a, $b, TestsC)>;

def uadd_sat_by_carry : Expansion<(uadd_sat ScalarInt:$a, $b), (select (legal (uaddo $a, $b)), -1, (add $a, $b))>;
def usub_sat_by_borrow : Expansion<(usub_sat ScalarInt:$a, $b), (select (ult $a, $b), 0, (sub $a, $b))>;
