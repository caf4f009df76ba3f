// Comparisons that fill each lane with their result, and choosing by such a mask.

multiclass Comparing<string mnemonic, list<ValueType> types, Op compare> {
  foreach t = types in {
    defvar R = Arranged<t>.Regs;
    def _#t : Inst<Spelt<mnemonic # " $d.T, $a.T, $b.T", t>.Text, [(set R:$d, (compare (t R:$a), R:$b))]>;
  }
}
multiclass ComparingWithZero<string mnemonic, list<ValueType> types, Op compare> {
  foreach t = types in {
    defvar R = Arranged<t>.Regs;
    def _#t : Inst<Spelt<mnemonic # " $d.T, $a.T, #" # !if(!eq(t.Kind, "int"), "0", "0.0"), t>.Text,
                   [(set R:$d, (compare (t R:$a), 0))]>;
  }
}
// The instruction of a family takes the operands the other way round.
multiclass Reversed<string family, list<ValueType> types, Op compare> {
  foreach t = types in
    def : Pat<(compare t:$a, $b), (At<family, t>.I $b, $a)>;
}

defm CMEQ : Comparing<"cmeq", IntVectors, mask_eq>;
defm CMGT : Comparing<"cmgt", IntVectors, mask_sgt>;
defm CMGE : Comparing<"cmge", IntVectors, mask_sge>;
defm CMHI : Comparing<"cmhi", IntVectors, mask_ugt>;
defm CMHS : Comparing<"cmhs", IntVectors, mask_uge>;
defm : Reversed<"CMGT", IntVectors, mask_slt>;
defm CMEQz : ComparingWithZero<"cmeq", IntVectors, mask_eq>;
defm CMGTz : ComparingWithZero<"cmgt", IntVectors, mask_sgt>;
defm CMLTz : ComparingWithZero<"cmlt", IntVectors, mask_slt>;
defm CMGEz : OfOneVector<"cmge", IntVectors, (mask_sgt $a, -1), "$d.T, $a.T, #0">;
defm CMTST : OfTwoVectors<"cmtst", IntVectors, (not (mask_eq (and $a, $b), 0))>;
foreach t = IntVectors in
  def : Pat<(not (mask_eq t:$a, 0)), (At<"CMTST", t>.I $a, $a)>;

defm FCMEQ : Comparing<"fcmeq", FloatVectors, mask_foeq>;
defm FCMGT : Comparing<"fcmgt", FloatVectors, mask_fogt>;
defm FCMGE : Comparing<"fcmge", FloatVectors, mask_foge>;
defm : Reversed<"FCMGT", FloatVectors, mask_folt>;
defm : Reversed<"FCMGE", FloatVectors, mask_fole>;
defm FCMEQz : ComparingWithZero<"fcmeq", FloatVectors, mask_foeq>;
defm FCMGTz : ComparingWithZero<"fcmgt", FloatVectors, mask_fogt>;
defm FCMGEz : ComparingWithZero<"fcmge", FloatVectors, mask_foge>;
defm FCMLTz : ComparingWithZero<"fcmlt", FloatVectors, mask_folt>;
defm FCMLEz : ComparingWithZero<"fcmle", FloatVectors, mask_fole>;

def blend_by_opposite : Combine<(blend (not $m), $a, $b), (blend $m, $b, $a)>;

// Each bit of $m chooses for itself, so a byte that is not chosen does not matter.
foreach t = ByteVectors in {
  defvar R = Arranged<t>.Regs;
  def BSL_#t : Inst<Spelt<"bsl $d.T, $a.T, $b.T", t>.Text,
                    [(set R:$d, (t (select (eq (t (tied R:$m)), -1), R:$a,
                                           (select (eq $m, 0), R:$b, (or (and $m, $a), (and (not $m), $b))))))]> {
    let Selected = false;
  }
}
foreach t = IntVectors # FloatVectors in {
  defvar v = Arranged<t>;
  def : Pat<(blend $m, t:$a, $b), (At<"BSL", v.Bytes>.I $m, $a, $b)>;
  if !eq(t.Kind, "float") then
    def : Pat<(copysign t:$a, $b), (At<"BSL", v.Bytes>.I (v.Ints !shl(-1, !sub(t.Width, 1))), $b, $a)>;
}
let Before = false in {
  def blend_with_zeros : Combine<(blend $m, IntVector:$a, 0), (and $m, (freeze $a))>;
  def blend_of_zeros : Combine<(blend $m, 0, IntVector:$b), (and (not $m), (freeze $b))>;
  def blend_of_ones : Combine<(blend $m, -1, IntVector:$b), (or $m, (freeze $b))>;
}
