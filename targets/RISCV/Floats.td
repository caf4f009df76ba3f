// Floats. Instructions that do not name a rounding mode take the default, which is to nearest.

class Precision<RegisterClass registers, string letter, Size asInt> {
  RegisterClass Regs = registers;
  ValueType Type = registers.Types[0];
  string Suffix = "." # letter;
  string Name = !toupper(letter);
  Size AsInt = asInt;
  bits<2> Format = !sub(asInt.Funct3, 2);
  Feature Feature = !if(!eq(asInt, Word), F, D);
}
def Single : Precision<FPR32, "s", Word>;
def Double : Precision<FPR64, "d", Full>;

// Conversions to integers saturate, and take a NaN for the greatest number.
def two_to_the : Fragment<AnyFloat, (ins i128:$a), (sitofp (shl 1, $a))>;
class Saturated<RegisterClass from, int size> {
  dag Signed = (select (folt from:$a, (two_to_the:$limit !sub(size, 1))),
                       (select (folt $a, (fneg $limit)), (shl 1, !sub(size, 1)), (fptosi $a)), (lshr -1, 1));
  dag Unsigned = (select (folt from:$a, (two_to_the size)), (select (folt $a, 1), 0, (fptoui $a)), -1);
}

foreach p = [Single, Double] in {
  defvar R = p.Regs;
  defvar t = p.Type;
  defvar s = p.Suffix;
  defvar P = p.Name;

  def FMV#P : Inst<"fmv" # s # " $d, $a", [(set R:$d, R:$a)]>;
  def FLOAD#P : Inst<"fl" # p.AsInt.Letter # " $d, $p", [(set R:$d, (load addr:$p))]>,
      LoadType<p.AsInt.Funct3, OpLoadFP>;
  def FSTORE#P : Inst<"fs" # p.AsInt.Letter # " $a, $p", [(store R:$a, addr:$p)]>, StoreType<p.AsInt.Funct3, OpStoreFP>;
  def FZERO#P : Inst<"fmv." # p.AsInt.Letter # ".x $d, zero", [(set R:$d, 0)]>;
  def : Pat<(t imm:$c), (Named<"FLOAD" # P>.I (pooled $c))>;

  def FROMBITS#P : Inst<"fmv." # p.AsInt.Letter # ".x $d, $a", [(set R:$d, (bitcast p.AsInt.Regs:$a))]>;
  def TOBITS#P : Inst<"fmv.x." # p.AsInt.Letter # " $d, $a", [(set GPR:$d, SignFilled<p.AsInt, (bitcast R:$a)>.Term)]>;

  foreach op = [fadd, fsub, fmul, fdiv]<Op> in
    def !toupper(op # P) : Inst<op # s # " $d, $a, $b", [(set R:$d, (op R:$a, R:$b))]>;
  def FSQRT#P : Inst<"fsqrt" # s # " $d, $a", [(set R:$d, (sqrt R:$a))]>;
  def FNEG#P : Inst<"fneg" # s # " $d, $a", [(set R:$d, (fneg R:$a))]>;
  def FABS#P : Inst<"fabs" # s # " $d, $a", [(set R:$d, (fabs R:$a))]>;
  def FSGNJ#P : Inst<"fsgnj" # s # " $d, $a, $b", [(set R:$d, (copysign R:$a, R:$b))]>;

  def FMADD#P : Inst<"fmadd" # s # " $d, $a, $b, $c", [(set R:$d, (fma R:$a, R:$b, R:$c))]>;
  def FMSUB#P : Inst<"fmsub" # s # " $d, $a, $b, $c", [(set R:$d, (fma R:$a, R:$b, (fneg R:$c)))]>;
  def FNMSUB#P : Inst<"fnmsub" # s # " $d, $a, $b, $c", [(set R:$d, (fma (fneg R:$a), R:$b, R:$c))]>;
  def FNMADD#P : Inst<"fnmadd" # s # " $d, $a, $b, $c", [(set R:$d, (fma (fneg R:$a), R:$b, (fneg R:$c)))]>;

  foreach compare = [foeq, folt, fole, fogt, foge]<Op> in {
    defvar mnemonic = !subst("fo", "f", !cast<string>(compare));
    def !toupper(mnemonic # P) : Inst<mnemonic # s # " $d, $a, $b", [(set GPR:$d, (zext (compare R:$a, R:$b)))]> {
      let Selected = false;
    }
    def : Pat<(compare t:$a, $b), (Named<!toupper(mnemonic # P)>.I $a, $b)>;
  }
  def SELECT#P : Select<R, "fmv" # s>;
  defm : Selects<t, Named<"SELECT" # P>.I>;

  foreach i = [Word, Full] in {
    defvar int_name = !if(!eq(i, Word), ".w", ".l");
    defvar limits = Saturated<R, i.Type.Bits>;
    def SITOFP#i.Name#P : Inst<"fcvt" # s # int_name # " $d, $a", [(set R:$d, (sitofp i.Regs:$a))]>;
    def UITOFP#i.Name#P : Inst<"fcvt" # s # int_name # "u $d, $a", [(set R:$d, (uitofp i.Regs:$a))]>;
    let Selected = false in {
      def FPTOSI#i.Name#P : Inst<"fcvt" # int_name # s # " $d, $a, rtz",
                                 [(set GPR:$d, SignFilled<i, limits.Signed>.Term)]>;
      def FPTOUI#i.Name#P : Inst<"fcvt" # int_name # "u" # s # " $d, $a, rtz",
                                 [(set GPR:$d, SignFilled<i, limits.Unsigned>.Term)]>;
    }
    def : Pat<(i.Type (fptosi t:$a)), (Named<"FPTOSI" # i.Name # P>.I $a)>;
    def : Pat<(i.Type (fptoui t:$a)), (Named<"FPTOUI" # i.Name # P>.I $a)>;
  }
}

// Round numbers have bits only at the top, and are quicker to build than to load.
let Selected = false in {
  def FLIS : Inst<"lui t1, $a\nfmv.w.x $d, t1", [(set FPR32:$d, (bits_float (shl uimm20:$a, 12)))]>;
  def FLID : Inst<"lui t1, $a\nslli t1, t1, 32\nfmv.d.x $d, t1", [(set FPR64:$d, (bits_float (shl uimm20:$a, 44)))]>;
}
def : Pat<(f32 imm:$c), (FLIS (lshr (float_bits $c), 12))>, When<(eq (shl (float_bits $c), 20), 0)>;
def : Pat<(f64 imm:$c), (FLID (lshr (float_bits $c), 44))>, When<(eq (shl (float_bits $c), 20), 0)>;

def : Moves<FPR64, FMVD, FLOADD, FSTORED>;
def : Pat<(i32 (bitcast f32:$a)), (TOBITSS $a)>;
def FPEXT : Inst<"fcvt.d.s $d, $a", [(set FPR64:$d, (fpext FPR32:$a))]>;
def FPTRUNC : Inst<"fcvt.s.d $d, $a", [(set FPR32:$d, (fptrunc FPR64:$a))]>;
