// Logic, shifts and fields of bits.

multiclass Logic<string mnemonic, string inverting, Op op, Size s> : Shifted<mnemonic, op, s> {
  defvar R = s.Regs;
  def i : Inst<mnemonic # " $d, $a, #$b", [(set s.RegsOrSP:$d, (op R:$a, logical_imm:$b))]> { let Priority = 1; }
  def ror : Inst<mnemonic # " $d, $a, $b, ror #$n", [(set R:$d, (op R:$a, (rotr R:$b, s.Amount:$n)))]>;
  def not : Inst<inverting # " $d, $a, $b", [(set R:$d, (op R:$a, (not R:$b)))]>;
  def notasr : Inst<inverting # " $d, $a, $b, asr #$n", [(set R:$d, (op R:$a, (not (ashr R:$b, s.Amount:$n))))]>;
}

// An amount in a register counts modulo the width.
multiclass Shift<string mnemonic, Op op, Size s> {
  defvar R = s.Regs;
  def "" : Inst<mnemonic # " $d, $a, $n", [(set R:$d, (op R:$a, (and R:$n, !sub(s.Width, 1))))]>;
  def i : Inst<mnemonic # " $d, $a, #$n", [(set R:$d, (op R:$a, s.Amount:$n))]>;
  def : Pat<(op s.Type:$a, $n), (!cast<Inst>(NAME) $a, $n)>;
}

// Bits 0 to $a.
def ones_up_to : Fragment<AnyInt, OneInt, (lshr -1, (sub (top_bit_index $a), $a))>;
def low_mask : Immediate<(and (ne $value, 0), (is_power_of_two (add $value, 1)))>;
def top_one : Fragment<AnyInt, OneInt, (sub (top_bit_index $a), (ctlz $a))>;
// The bit field moves take bits 0 to $c of $a, and rotate them right by $b.
def unsigned_field : Fragment<AnyInt, ThreeInts,
                              (select (ule $b, $c), (lshr (and $a, (ones_up_to $c)), $b),
                                      (rotr (and $a, (ones_up_to $c)), $b))>;
def signed_up_to : Fragment<AnyInt, TwoInts, (ashr (shl $a, (sub:$spare (top_bit_index $a), $b)), $spare)>;
def signed_field : Fragment<AnyInt, ThreeInts,
                            (select (ule $b, $c), (ashr (signed_up_to $a, $c), $b),
                                    (shl (signed_up_to $a, $c), (wrapped_amount (neg $b))))>;

foreach s = Sizes in {
  defvar R = s.Regs;
  defvar t = s.Type;
  defvar N = s.Name;
  defvar Amount = s.Amount;
  defvar top = !sub(s.Width, 1);

  defm AND#N : Logic<"and", "bic", and, s>;
  defm ORR#N : Logic<"orr", "orn", or, s>;
  defm EOR#N : Logic<"eor", "eon", xor, s>;
  def MVN#N : Inst<"mvn $d, $a", [(set R:$d, (not R:$a))]>;
  def : Pat<(disjoint (or t:$a, UnsignedRange<1, 4095>:$b)), (Named<"ADD" # N # "i">.I $a, $b)>,
      When<(not (is_logical $b))>;

  def smax_by_sign_#t : Expansion<(smax t:$a, 0), (and $a, (not (sign_fill $a)))>;
  def smin_by_sign_#t : Expansion<(smin t:$a, 0), (and $a, (sign_fill $a))>;

  defm LSL#N : Shift<"lsl", shl, s>;
  defm LSR#N : Shift<"lsr", lshr, s>;
  defm ASR#N : Shift<"asr", ashr, s>;
  defm ROR#N : Shift<"ror", rotr, s>;
  def EXTR#N : Inst<"extr $d, $a, $b, #$n", [(set R:$d, (fshr R:$a, R:$b, Amount:$n))]>;
  def : Pat<(or (shl t:$a, Amount:$l), (lshr $b, Amount:$r)), (Named<"EXTR" # N>.I $a, $b, $r)>,
      When<(eq (add $l, $r), s.Width)>;

  let Selected = false in {
    def UBFM#N : Inst<"ubfm $d, $a, #$r, #$s", [(set R:$d, (unsigned_field R:$a, Amount:$r, Amount:$s))]>;
    def SBFM#N : Inst<"sbfm $d, $a, #$r, #$s", [(set R:$d, (signed_field R:$a, Amount:$r, Amount:$s))]>;
  }
  defvar ubfm = Named<"UBFM" # N>.I;
  defvar sbfm = Named<"SBFM" # N>.I;
  let Priority = 3 in {
    def : Pat<(and (lshr t:$a, Amount:$n), low_mask:$m), (ubfm $a, $n, (add $n, (top_one $m)))>,
        When<(ule (add $n, (top_one $m)), top)>;
    def : Pat<(and (shl t:$a, Amount:$n), imm:$m), (ubfm $a, (wrapped_amount (neg $n)), (top_one (lshr $m, $n)))>,
        When<(and (ne (lshr $m, $n), 0), (is_power_of_two (add (lshr $m, $n), 1)))>;
  }
  def : Pat<(shl (and t:$a, low_mask:$m), Amount:$n), (ubfm $a, (wrapped_amount (neg $n)), (top_one $m))>,
      When<(ule (add $n, (top_one $m)), top)>;
  def : Pat<(ashr (shl t:$a, Amount:$l), Amount:$r), (sbfm $a, (wrapped_amount (sub $r, $l)), (sub top, $l))>;

  // A narrower value is shifted as it is extended.
  foreach from = !filter(u, NarrowTypes, !lt(u.Bits, s.Width)) in {
    defvar last = !sub(from.Bits, 1);
    defvar Left = UnsignedRange<0, !sub(top, last)>;
    def : Pat<(shl (t (zext from:$a)), Left:$n), (ubfm $a, (wrapped_amount (neg $n)), last)>;
    def : Pat<(shl (t (sext from:$a)), Left:$n), (sbfm $a, (wrapped_amount (neg $n)), last)>;
    def : Pat<(lshr (t (zext from:$a)), UnsignedRange<0, last>:$n), (ubfm $a, $n, last)>;
    def : Pat<(ashr (t (sext from:$a)), UnsignedRange<0, last>:$n), (sbfm $a, $n, last)>;
  }

  def CLZ#N : Inst<"clz $d, $a", [(set R:$d, (ctlz R:$a))]>;
  def RBIT#N : Inst<"rbit $d, $a", [(set R:$d, (bitreverse R:$a))]>;
  def REV#N : Inst<"rev $d, $a", [(set R:$d, (bswap R:$a))]>;
  def : Pat<(cttz t:$a), (Named<"CLZ" # N>.I (Named<"RBIT" # N>.I $a))>;
}

foreach t = [i8, i16, i32, i64] in
  def : Pat<(t (sext i1:$a)), (SBFMX $a, 0, 0)>;
def : Pat<(and i1:$a, $b), (ANDW $a, $b)>;
def : Pat<(or i1:$a, $b), (ORRW $a, $b)>;
def : Pat<(xor i1:$a, $b), (EORW $a, $b)>;
def : Pat<(not i1:$a), (EORWi $a, 1)>;
def : Pat<(and i1:$a, (not $b)), (ANDWnot $a, $b)>;
def : Pat<(or i1:$a, (not $b)), (ORRWnot $a, $b)>;
