// Scalar floats. Instructions that do not name a rounding mode take the default, which is to nearest.

// Conversions to integers saturate, and take a NaN for zero.
def two_to_the : Fragment<AnyFloat, (ins i128:$a), (sitofp (shl 1, $a))>;
class Saturated<RegisterClass from, int size> {
  dag Signed = (select (is_nan from:$a), 0,
                       (select (folt $a, (two_to_the:$limit !sub(size, 1))),
                               (select (folt $a, (fneg $limit)), (shl 1, !sub(size, 1)), (fptosi $a)), (lshr -1, 1)));
  dag Unsigned = (select (foge from:$a, 1), (select (folt $a, (two_to_the size)), (fptoui $a), -1), 0);
}

defvar FloatConditions = [Condition<foeq, IfEQ>, Condition<fune, IfNE>, Condition<folt, IfMI>, Condition<fuge, IfPL>,
                          Condition<fole, IfLS>, Condition<fugt, IfHI>, Condition<fogt, IfGT>, Condition<fule, IfLE>,
                          Condition<foge, IfGE>, Condition<fult, IfLT>, Condition<funo, IfVS>, Condition<ford, IfVC>];

// A float of eight bits: a sign, three of exponent and four of fraction. It is 16 to 31 sixteenths, times 1/8 to 16.
class SmallFloat<int n> {
  defvar in128ths = !shl(!add(16, !and(n, 15)), !xor(!and(!srl(n, 4), 7), 4));
  defvar decimals = !add(10000000, !mul(!and(in128ths, 127), 78125));
  string Text = !if(!ge(n, 128), "-", "") # !srl(in128ths, 7) # "." # !substr(!cast<string>(decimals), 1) # "0";
}
def small_float : NamedImmediate<!foreach(n, !range(256), SmallFloat<n>.Text)>;

class Precision<RegisterClass registers, Size asInt, int fractionBits, int leastExponent> {
  RegisterClass Regs = registers;
  ValueType Type = registers.Types[0];
  Size AsInt = asInt;
  // Of a small float: the zeros after its fraction, and the bits above those of the least one.
  int Zeros = !sub(fractionBits, 4);
  int Least = !shl(leastExponent, 4);
}
def Single : Precision<S, Word, 23, 124>;
def Double : Precision<D, Full, 52, 1020>;

foreach p = [Single, Double] in {
  defvar R = p.Regs;
  defvar t = p.Type;
  defvar I = p.AsInt;
  defvar sign = !sub(I.Width, 1);

  def FMOV#R : Inst<"fmov $d, $a", [(set R:$d, R:$a)]>;
  def FZERO#R : Inst<"fmov $d, " # I.Zero, [(set R:$d, 0)]>;
  def FROMBITS#R : Inst<"fmov $d, $a", [(set R:$d, (bitcast I.Regs:$a))]>;
  def TOBITS#R : Inst<"fmov $d, $a", [(set I.Regs:$d, (bitcast R:$a))]>;

  def FMOV#R#i : Inst<"fmov $d, #$n",
                      [(set R:$d,
                            (bits_float (I.Type (or (shl (add (xor (and small_float:$n, 0x7f), 0x40), p.Least),
                                                         p.Zeros),
                                                    (shl (lshr $n, 7), sign)))))]> {
    let Selected = false;
  }
  defvar magnitude = (sub (lshr (shl (float_bits $c), 1), !add(p.Zeros, 1)), p.Least);
  def : Pat<(t imm:$c), (Named<"FMOV" # R # "i">.I (or (xor magnitude, 0x40), (shl (lshr (float_bits $c), sign), 7)))>,
      When<(and (ult magnitude, 0x80), (eq (shl (float_bits $c), !sub(I.Width, p.Zeros)), 0))>;
  // Round numbers have bits only at the top, and are quicker to build than to load.
  defvar low = !sub(I.Width, 16);
  defvar scratch = !tolower(I.Name) # "16";
  def FMOV#R#top : Inst<"movz " # scratch # ", #$n, lsl #" # low # "\nfmov $d, " # scratch,
                        [(set R:$d, (bits_float (I.Type (shl uimm16:$n, low))))]> {
    let Selected = false;
  }
  def : Pat<(t imm:$c), (Named<"FMOV" # R # "top">.I (lshr (float_bits $c), low))>,
      When<(eq (shl (float_bits $c), 16), 0)>;
  def : Pat<(t imm:$c), (Named<"LDR" # R>.I (pooled $c))>;

  foreach op = [fadd, fsub, fmul, fdiv]<Op> in
    def !toupper(op # R) : Inst<op # " $d, $a, $b", [(set R:$d, (op R:$a, R:$b))]>;
  def FNMUL#R : Inst<"fnmul $d, $a, $b", [(set R:$d, (fneg (fmul R:$a, R:$b)))]>;
  def FMIN#R : Inst<"fmin $d, $a, $b", [(set R:$d, (minimum R:$a, R:$b))]>;
  def FMAX#R : Inst<"fmax $d, $a, $b", [(set R:$d, (maximum R:$a, R:$b))]>;
  def FSQRT#R : Inst<"fsqrt $d, $a", [(set R:$d, (sqrt R:$a))]>;
  def FNEG#R : Inst<"fneg $d, $a", [(set R:$d, (fneg R:$a))]>;
  def FABS#R : Inst<"fabs $d, $a", [(set R:$d, (fabs R:$a))]>;

  def FRINTM#R : Inst<"frintm $d, $a", [(set R:$d, (floor R:$a))]>;
  def FRINTP#R : Inst<"frintp $d, $a", [(set R:$d, (ceil R:$a))]>;
  def FRINTZ#R : Inst<"frintz $d, $a", [(set R:$d, (ftrunc R:$a))]>;
  def FRINTA#R : Inst<"frinta $d, $a", [(set R:$d, (round R:$a))]>;
  def FRINTN#R : Inst<"frintn $d, $a", [(set R:$d, (roundeven R:$a))]>;
  def FRINTX#R : Inst<"frintx $d, $a", [(set R:$d, (rint R:$a))]>;
  def FRINTI#R : Inst<"frinti $d, $a", [(set R:$d, (nearbyint R:$a))]>;

  def FMADD#R : Inst<"fmadd $d, $a, $b, $c", [(set R:$d, (fma R:$a, R:$b, R:$c))]>;
  def FMSUB#R : Inst<"fmsub $d, $a, $b, $c", [(set R:$d, (fma (fneg R:$a), R:$b, R:$c))]>;
  def FNMSUB#R : Inst<"fnmsub $d, $a, $b, $c", [(set R:$d, (fma R:$a, R:$b, (fneg R:$c)))]>;
  def FNMADD#R : Inst<"fnmadd $d, $a, $b, $c", [(set R:$d, (fma (fneg R:$a), R:$b, (fneg R:$c)))]>;

  def FCMP#R : Inst<"fcmp $a, $b", [(set NZCV, (float_flags R:$a, R:$b))]>;
  def FCMP#R#z : Inst<"fcmp $a, #0.0", [(set NZCV, (float_flags R:$a, 0))]>;
  defm lower : LowerComparisons<t, float_flags, FloatConditions>;
  def FCSEL#R : Inst<"fcsel $d, $a, $b, $c", [(set R:$d, (select Holds, R:$a, R:$b))]>;
  def : Pat<(select $c, t:$a, $b), (Named<"FCSEL" # R>.I IfNE, $a, $b, TestsC)>;

  foreach s = Sizes in {
    def SCVTF#s.Name#R : Inst<"scvtf $d, $a", [(set R:$d, (sitofp s.Regs:$a))]>;
    def UCVTF#s.Name#R : Inst<"ucvtf $d, $a", [(set R:$d, (uitofp s.Regs:$a))]>;
    let Selected = false in {
      def FCVTZS#s.Name#R : Inst<"fcvtzs $d, $a", [(set s.Regs:$d, Saturated<R, s.Width>.Signed)]>;
      def FCVTZU#s.Name#R : Inst<"fcvtzu $d, $a", [(set s.Regs:$d, Saturated<R, s.Width>.Unsigned)]>;
    }
    def : Pat<(s.Type (fptosi t:$a)), (Named<"FCVTZS" # s.Name # R>.I $a)>;
    def : Pat<(s.Type (fptoui t:$a)), (Named<"FCVTZU" # s.Name # R>.I $a)>;
  }
}

def FPEXT : Inst<"fcvt $d, $a", [(set D:$d, (fpext S:$a))]>;
def FPTRUNC : Inst<"fcvt $d, $a", [(set S:$d, (fptrunc D:$a))]>;
def : Moves<D, FMOVD, LDRD, STRD>;
