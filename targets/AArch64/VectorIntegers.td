// Arithmetic on vectors of integers, where the result is as wide as the operands.

defm ADD : OfTwoVectors<"add", IntVectors, (add $a, $b)>;
defm SUB : OfTwoVectors<"sub", IntVectors, (sub $a, $b)>;
defm NEG : OfOneVector<"neg", IntVectors, (neg $a)>;
defm ABS : OfOneVector<"abs", IntVectors, (abs $a)>;
defm MUL : OfTwoVectors<"mul", UpToWords, (mul $a, $b)>;
defm MLA : Accumulating<"mla", UpToWords, (add $c, (mul $a, $b))>;
defm MLS : Accumulating<"mls", UpToWords, (sub $c, (mul $a, $b))>;

defm SQADD : OfTwoVectors<"sqadd", IntVectors, (sadd_sat $a, $b)>;
defm UQADD : OfTwoVectors<"uqadd", IntVectors, (uadd_sat $a, $b)>;
defm SQSUB : OfTwoVectors<"sqsub", IntVectors, (ssub_sat $a, $b)>;
defm UQSUB : OfTwoVectors<"uqsub", IntVectors, (usub_sat $a, $b)>;

defm SMIN : OfTwoVectors<"smin", UpToWords, (smin $a, $b)>;
defm SMAX : OfTwoVectors<"smax", UpToWords, (smax $a, $b)>;
defm UMIN : OfTwoVectors<"umin", UpToWords, (umin $a, $b)>;
defm UMAX : OfTwoVectors<"umax", UpToWords, (umax $a, $b)>;

// ---- Distances and means, which need no wider lanes

// The operations that go with the letter s or u of a mnemonic.
class Signedness<string letter, Op extend, Op shift, Op least, Op greatest> {
  string Letter = letter;
  string Name = !toupper(letter);
  Op Extend = extend;
  Op Shift = shift;
  Op Min = least;
  Op Max = greatest;
}
def AsSigned : Signedness<"s", sext, ashr, smin, smax>;
def AsUnsigned : Signedness<"u", zext, lshr, umin, umax>;
defvar Signs = [AsSigned, AsUnsigned];
class SignedOp<Signedness s, string stem> { Op O = !cast<Op>(s.Letter # stem); }

foreach s = Signs in {
  let Commutative = true in {
    def s.Letter#abd : Op<AnyInt, TwoInts, (sub (s.Max $a, $b), (s.Min $a, $b))>;
    // Half the sum, rounded down and up.
    def s.Letter#hadd : Op<AnyInt, TwoInts, (add (and $a, $b), (s.Shift (xor $a, $b), 1))>;
    def s.Letter#rhadd : Op<AnyInt, TwoInts, (sub (or $a, $b), (s.Shift (xor $a, $b), 1))>;
  }
  defvar abd = SignedOp<s, "abd">.O;
  defvar hadd = SignedOp<s, "hadd">.O;
  defvar rhadd = SignedOp<s, "rhadd">.O;
  defm s.Name#ABD : OfTwoVectors<s.Letter # "abd", UpToWords, (abd $a, $b)>;
  defm s.Name#ABA : Accumulating<s.Letter # "aba", UpToWords, (add $c, (abd $a, $b))>;
  defm s.Name#HADD : OfTwoVectors<s.Letter # "hadd", UpToWords, (hadd $a, $b)>;
  defm s.Name#RHADD : OfTwoVectors<s.Letter # "rhadd", UpToWords, (rhadd $a, $b)>;

  defvar extend = s.Extend;
  let After = false in {
    def abd#_of_extended : Combine<(abs (oneuse (sub (extend IntVector:$a), (extend $b)))), (zext (abd $a, $b))>;
    def abd#_without_overflow : Combine<(sub (s.Max IntVector:$a, $b), (s.Min $a, $b)), (legal (abd $a, $b))>;
    foreach t = UpToWords in {
      defvar x = (extend t:$a);
      defvar y = (extend t:$b);
      def : Combine<(t (trunc (lshr (add x, y), 1))), (hadd $a, $b)>;
      def : Combine<(t (trunc (lshr (add (add x, 1), y), 1))), (rhadd $a, $b)>;
      def : Combine<(t (trunc (lshr (add (add x, y), 1), 1))), (rhadd $a, $b)>;
    }
  }
}
foreach t = UpToWords in
  def : Pat<(abs (nsw (sub t:$a, $b))), (At<"SABD", t>.I $a, $b)>;

// ---- Bits

defvar OnBytes = "$d.B, $a.B, $b.B";
defm AND : OfTwoVectors<"and", IntVectors, (and $a, $b), OnBytes>;
defm ORR : OfTwoVectors<"orr", IntVectors, (or $a, $b), OnBytes>;
defm EOR : OfTwoVectors<"eor", IntVectors, (xor $a, $b), OnBytes>;
defm BIC : OfTwoVectors<"bic", IntVectors, (and $a, (not $b)), OnBytes>;
defm ORN : OfTwoVectors<"orn", IntVectors, (or $a, (not $b)), OnBytes>;
defm MVN : OfOneVector<"mvn", IntVectors, (not $a), "$d.B, $a.B">;

defm CLZ : OfOneVector<"clz", UpToWords, (ctlz $a)>;
defm CNT : OfOneVector<"cnt", ByteVectors, (ctpop $a)>;
defm RBIT : OfOneVector<"rbit", ByteVectors, (bitreverse $a)>;
foreach t = IntVectors in {
  if !gt(t.Width, 8) then
    def : Expansion<(bitreverse t:$a), (bswap (t (bitcast (bitreverse (Arranged<t>.Bytes (bitcast $a))))))>;
  def : Expansion<(cttz t:$a), !if(!eq(t, v2i64), (ctpop (trailing_run $a)), (sub t.Width, (ctlz (trailing_run $a))))>;
}

// ---- Shifts

// Left by the low byte of $b, or right if that is negative. An amount past the width shifts everything out.
def low_byte : Fragment<AnyInt, OneInt, (and $a, 255)>;
def shl_fully : Fragment<AnyInt, TwoInts, (select (ult $b, (width $a)), (shl $a, $b), 0)>;
def lshr_fully : Fragment<AnyInt, TwoInts, (select (ult $b, (width $a)), (lshr $a, $b), 0)>;
def ashr_fully : Fragment<AnyInt, TwoInts, (ashr $a, (umin $b, (top_bit_index $a)))>;

foreach s = Signs in {
  defvar right = s.Shift;
  def s.Letter#shl : Op<AnyInt, TwoInts, (select (eq (and $b, 128), 0), (shl_fully $a, (low_byte $b)),
                                                 (!cast<Fragment>(right # "_fully") $a, (low_byte (neg $b))))>;
  defm s.Name#SHL : OfTwoVectors<s.Letter # "shl", IntVectors, (SignedOp<s, "shl">.O $a, $b)>;

  foreach t = IntVectors in {
    defvar R = Arranged<t>.Regs;
    defvar shifted = (right (t R:$a), UnsignedRange<1, !sub(t.Width, 1)>:$n);
    def s.Name#SHR_#t : Inst<Spelt<s.Letter # "shr $d.T, $a.T, #$n", t>.Text, [(set R:$d, shifted)]>;
    def s.Name#SRA_#t : Inst<Spelt<s.Letter # "sra $d.T, $a.T, #$n", t>.Text, [(set R:$d, (add (tied R:$c), shifted))]>;
    def : Pat<(right t:$a, $b), (At<s.Name # "SHL", t>.I $a, (At<"NEG", t>.I $b))>;
  }
}
foreach t = IntVectors in {
  defvar R = Arranged<t>.Regs;
  defvar Amount = UnsignedRange<1, !sub(t.Width, 1)>;
  def SHL_#t : Inst<Spelt<"shl $d.T, $a.T, #$n", t>.Text, [(set R:$d, (shl (t R:$a), Amount:$n))]>;
  def : Pat<(shl t:$a, $b), (At<"USHL", t>.I $a, $b)>;
  def : Pat<(or (shl t:$c, Amount:$l), (lshr $a, Amount:$n)), (At<"USRA", t>.I (At<"SHL", t>.I $c, $l), $a, $n)>,
      When<(uge (add $l, $n), t.Width)>;
}
