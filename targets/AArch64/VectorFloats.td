// Arithmetic on vectors of floats, and conversions.

defm FADD : OfTwoVectors<"fadd", FloatVectors, (fadd $a, $b)>;
defm FSUB : OfTwoVectors<"fsub", FloatVectors, (fsub $a, $b)>;
defm FMUL : OfTwoVectors<"fmul", FloatVectors, (fmul $a, $b)>;
defm FDIV : OfTwoVectors<"fdiv", FloatVectors, (fdiv $a, $b)>;
defm FABD : OfTwoVectors<"fabd", FloatVectors, (fabs (fsub $a, $b))>;
defm FMIN : OfTwoVectors<"fmin", FloatVectors, (minimum $a, $b)>;
defm FMAX : OfTwoVectors<"fmax", FloatVectors, (maximum $a, $b)>;
defm FMLA : Accumulating<"fmla", FloatVectors, (fma $a, $b, $c)>;
defm FMLS : Accumulating<"fmls", FloatVectors, (fma (fneg $a), $b, $c)>;

defm FNEG : OfOneVector<"fneg", FloatVectors, (fneg $a)>;
defm FABS : OfOneVector<"fabs", FloatVectors, (fabs $a)>;
defm FSQRT : OfOneVector<"fsqrt", FloatVectors, (sqrt $a)>;
defm FRINTM : OfOneVector<"frintm", FloatVectors, (floor $a)>;
defm FRINTP : OfOneVector<"frintp", FloatVectors, (ceil $a)>;
defm FRINTZ : OfOneVector<"frintz", FloatVectors, (ftrunc $a)>;
defm FRINTA : OfOneVector<"frinta", FloatVectors, (round $a)>;
defm FRINTN : OfOneVector<"frintn", FloatVectors, (roundeven $a)>;
defm FRINTX : OfOneVector<"frintx", FloatVectors, (rint $a)>;
defm FRINTI : OfOneVector<"frinti", FloatVectors, (nearbyint $a)>;

// To integers of the same width, which saturate. A NaN gives zero.
def signed_limit_of : Fragment<AnyFloat, OneFloat, (uitofp (sign_bit $a))>;
def fcvtzs : Op<IntOf<AnyFloat>, OneFloat,
                (select (is_nan $a), 0, (select (folt $a, (signed_limit_of $a)),
                                                (select (folt $a, (fneg (signed_limit_of $a))), (sign_bit $a),
                                                        (fptosi $a)),
                                                (not (sign_bit $a))))>;
def fcvtzu : Op<IntOf<AnyFloat>, OneFloat,
                (select (foge $a, 1), (select (folt $a, (fmul (signed_limit_of $a), 2)), (fptoui $a), -1), 0)>;

foreach t = FloatVectors in {
  defvar v = Arranged<t>;
  defvar R = v.Regs;
  defvar ints = v.Ints;

  // By one lane of $b.
  defvar factor = (t (splat (extract (t R:$b), v.Index:$i)));
  def FMULLane_#t : Inst<Spelt<"fmul $d.T, $a.T, $b.E[$i]", t>.Text, [(set R:$d, (fmul R:$a, factor))]>;
  def FMLALane_#t : Inst<Spelt<"fmla $d.T, $a.T, $b.E[$i]", t>.Text, [(set R:$d, (fma R:$a, factor, (tied R:$c)))]>;
  def : Pat<(fmul t:$a, (splat $b)), (At<"FMULLane", t>.I $a, $b, 0)>;
  def : Pat<(fma t:$a, (splat $b), $c), (At<"FMLALane", t>.I $a, $b, 0, $c)>;

  def SCVTF_#t : Inst<Spelt<"scvtf $d.T, $a.T", t>.Text, [(set R:$d, (t (sitofp (ints R:$a))))]>;
  def UCVTF_#t : Inst<Spelt<"ucvtf $d.T, $a.T", t>.Text, [(set R:$d, (t (uitofp (ints R:$a))))]>;
  def FCVTZS_#t : Inst<Spelt<"fcvtzs $d.T, $a.T", t>.Text, [(set R:$d, (fcvtzs (t R:$a)))]>;
  def FCVTZU_#t : Inst<Spelt<"fcvtzu $d.T, $a.T", t>.Text, [(set R:$d, (fcvtzu (t R:$a)))]>;
  def : Pat<(ints (fptosi t:$a)), (At<"FCVTZS", t>.I $a)>;
  def : Pat<(ints (fptoui t:$a)), (At<"FCVTZU", t>.I $a)>;
}

defvar FloatWidths = Widths<v2f32, v2f64>;
defm FCVTL : Lengthening<"fcvtl", "$d.W, $a.T", (fpext $a), [FloatWidths]>;
defm FCVTN : Narrowing<"fcvtn", FloatWidths, (fptrunc $a)>;

// Doublewords become singles one by one, as going through doubles would round twice.
def : Actions<[sitofp, uitofp], [v2f64], Through<v2i64>, [v2i32]>;
def : Actions<[fptosi, fptoui], [v2i32], Through<v2i64>, [v2f64]>;
def : Actions<[fptosi, fptoui], [v2i64], Through<v2f64>, [v2f32]>;
