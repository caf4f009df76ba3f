// Scalar floats, in the low lane of a vector register.

// In the control byte, 4 takes the current mode in place of the lowest two bits, and 8 keeps an inexact result quiet.
class Rounding<Op op, int control> { Op Op = op; int Control = control; }
defvar Roundings = [Rounding<roundeven, 8>, Rounding<floor, 9>, Rounding<ceil, 10>, Rounding<ftrunc, 11>,
                    Rounding<rint, 4>, Rounding<nearbyint, 12>];

class Precision<ValueType type, string letter, RegisterClass registers, RegisterClass low, Width asInt> {
  ValueType Type = type;
  string Scalar = "s" # letter;
  string Packed = "p" # letter;
  RegisterClass Regs = registers;
  RegisterClass LowRegs = low;
  Width AsInt = asInt;
}
def Single : Precision<f32, "s", FR32X, FR32, W32>;
def Double : Precision<f64, "d", FR64X, FR64, W64>;

// With AVX every instruction has the VEX encoding, since mixing the two is slow.
// It also has a destination of its own, where the old encoding overwrites an operand.
class Encoding<bit vex> {
  bit IsVex = vex;
  string Prefix = !if(vex, "v", "");
  string Name = !if(vex, "V", "");
  list<Feature> Requires = !if(vex, [AVX], []<Feature>);
  list<Feature> Forbids = !if(vex, []<Feature>, [AVX]);
  // The end of an instruction's text, from its first source on.
  string Rest = !if(vex, "$a, $d", "$d");
}
def Legacy : Encoding<false>;
def Vex : Encoding<true>;

// The operand $a that the old encoding overwrites.
class First<Encoding e, RegisterClass registers> { dag Term = !if(e.IsVex, (just registers:$a), (tied registers:$a)); }
class Encoded<Encoding e, string name> { Inst I = !cast<Inst>(e.Name # name); }

// Unlike minnum and maxnum, these give $b if either is a NaN.
def first_if_less : Fragment<AnyFloat, TwoFloats, (select (folt $a, $b), $a, $b)>;
def first_if_greater : Fragment<AnyFloat, TwoFloats, (select (fogt $a, $b), $a, $b)>;

foreach e = [Legacy, Vex] in
  foreach p = [Single, Double] in
    let Requires = e.Requires, Forbids = e.Forbids in {
      defvar R = p.Regs;
      defvar t = p.Type;
      defvar v = e.Prefix;
      defvar S = !toupper(p.Scalar);
      defvar a = First<e, R>.Term;
      // For the instructions that have no EVEX encoding.
      defvar L = p.LowRegs;
      defvar low = First<e, L>.Term;
      defvar clear = v # "xorps $d, " # !if(e.IsVex, "$d, $d", "$d");

      def e.Name#MOV#S#rr : Inst<v # "movaps $a, $d", [(set R:$d, R:$a)]>;
      def e.Name#MOV#S#rm : Inst<v # "mov" # p.Scalar # " $p, $d", [(set R:$d, (load addr:$p))]>;
      def e.Name#MOV#S#mr : Inst<v # "mov" # p.Scalar # " $a, $p", [(store R:$a, addr:$p)]>;
      def e.Name#ZERO#S : Inst<clear, [(set R:$d, 0)]>;
      def : Moves<R, Encoded<e, "MOV" # S # "rr">.I, Encoded<e, "MOV" # S # "rm">.I, Encoded<e, "MOV" # S # "mr">.I>;
      def : Pat<(t imm:$c), (Encoded<e, "MOV" # S # "rm">.I (pooled $c))>;

      defvar move = v # !if(!eq(t, f32), "movd", "movq") # " $a, $d";
      def e.Name#MOV#S#FromInt : Inst<move, [(set R:$d, (bitcast p.AsInt.Regs:$a))]>;
      def e.Name#MOV#S#ToInt : Inst<move, [(set p.AsInt.Regs:$d, (bitcast R:$a))]>;

      foreach name = ["add", "sub", "mul", "div"] in {
        defvar op = !cast<Op>("f" # name);
        def e.Name#!toupper(name)#S#rr : Inst<v # name # p.Scalar # " $b, " # e.Rest, [(set R:$d, (op a, R:$b))]>;
        def e.Name#!toupper(name)#S#rm : Inst<v # name # p.Scalar # " $p, " # e.Rest,
                                              [(set R:$d, (op a, (load addr:$p)))]>;
      }
      def e.Name#SQRT#S : Inst<v # "sqrt" # p.Scalar # " $a, " # e.Rest, [(set R:$d, (sqrt a))]>;

      let Selected = false in {
        def e.Name#MIN#S#rr : Inst<v # "min" # p.Scalar # " $b, " # e.Rest, [(set R:$d, (first_if_less a, R:$b))]>;
        def e.Name#MAX#S#rr : Inst<v # "max" # p.Scalar # " $b, " # e.Rest, [(set R:$d, (first_if_greater a, R:$b))]>;
        foreach op = [and, or, xor]<Op> in
          def e.Name#!toupper(!cast<string>(op))#S#rr : Inst<v # op # "ps $b, " # e.Rest,
                                                             [(set R:$d,
                                                                   (bits_float (op (float_bits a),
                                                                                   (float_bits R:$b))))]>;
      }
      def : Pat<(select (holds IfA, (float_flags $b, $a)), t:$a, $b), (Encoded<e, "MIN" # S # "rr">.I $a, $b)>;
      def : Pat<(select (holds IfA, (float_flags $a, $b)), t:$a, $b), (Encoded<e, "MAX" # S # "rr">.I $a, $b)>;

      defvar sign = (t (bits_float (sign_bit $a)));
      defvar magnitude = (Encoded<e, "AND" # S # "rr">.I $a, (t (bits_float (not (sign_bit $a)))));
      def : Pat<(fneg t:$a), (Encoded<e, "XOR" # S # "rr">.I $a, sign)>;
      def : Pat<(fabs t:$a), magnitude>;
      def : Pat<(copysign t:$a, $b),
                (Encoded<e, "OR" # S # "rr">.I magnitude, (Encoded<e, "AND" # S # "rr">.I $b, sign))>;

      def e.Name#UCOMI#S#rr : Inst<v # "ucomi" # p.Scalar # " $b, $a", [(set EFLAGS, (float_flags R:$a, R:$b))]>;
      def e.Name#UCOMI#S#rm : Inst<v # "ucomi" # p.Scalar # " $p, $a",
                                   [(set EFLAGS, (float_flags R:$a, (load addr:$p)))]>;

      // A choice by a comparison of the same precision goes through a mask.
      defvar ints = p.AsInt.Type;
      foreach row = [(foeq "eq"), (folt "lt"), (fole "le"), (funo "unord")] in
        def e.Name#CMP#!toupper(!getdagarg<string>(row, 0))#S
            : Inst<v # "cmp" # !getdagarg<string>(row, 0) # p.Scalar # " $b, " # e.Rest,
                   [(set L:$d, (bits_float (ints (sext !setdagop((ins low, L:$b), !getdagop<Op>(row))))))]> {
          let Selected = false;
        }
      let Selected = false in
        if e.IsVex then
          def VBLENDV#S : Inst<"vblendv" # p.Packed # " $m, $a, $b, $d",
                               [(set L:$d, (select (slt (float_bits L:$m), 0), L:$a, L:$b))]>;
      defvar compared = (float_flags t:$x, $y);
      defvar flip = Encoded<e, "XOR" # S # "rr">.I;
      foreach row = [(ins (holds IfA, compared), "LT"), (ins (holds IfAE, compared), "LE"),
                     (ins (floats_equal compared), "EQ"),
                     (ins (holds IfP, compared), "UNORD")] in {
        defvar mask = (Encoded<e, "CMP" # !getdagarg<string>(row, 1) # S>.I $y, $x);
        def : Pat<(select !getdagarg<dag>(row, 0), t:$a, $b),
                  !if(e.IsVex, (!cast<Inst>("VBLENDV" # S) mask, $a, $b),
                      (flip (Encoded<e, "AND" # S # "rr">.I mask, (flip $a, $b)), $b))>;
      }

      // There is no conditional move for these registers.
      def e.Name#SELECT#S : Inst<"j$c .Lskip$unique\n" # v # "movaps $b, $d\n.Lskip$unique:",
                                 [(set R:$d, (select (holds cond:$c, EFLAGS), (tied R:$a), R:$b))]>;
      def : Pat<(select $c, t:$a, $b), (Encoded<e, "SELECT" # S>.I IfNE, $a, $b, TestsC)>;

      foreach w = WideWidths in {
        // A conversion keeps the other lanes, so it would wait for their last writer.
        defvar convert = clear # "\n" # v # "cvtsi2" # p.Scalar # w.Suffix;
        defvar into = !if(e.IsVex, "$d, $d", "$d");
        def e.Name#CVTSI#w.Bits#TO#S : Inst<convert # " $a, " # into, [(set R:$d, (sitofp w.Regs:$a))]>;
        def e.Name#CVTSI#w.Bits#TO#S#m : Inst<convert # " $p, " # into, [(set R:$d, (sitofp (w.Type (load addr:$p))))]>;
        // What is out of range gives the least integer.
        def e.Name#CVTT#S#TOSI#w.Bits : Inst<v # "cvtt" # p.Scalar # "2si $a, $d",
                                             [(set w.Regs:$d,
                                                   (select (folt (fabs R:$a),
                                                                 (sitofp:$limit (i128 (shl 1, !sub(w.Bits, 1))))),
                                                           (fptosi $a), (shl 1, !sub(w.Bits, 1))))]> {
          let Selected = false;
        }
        def : Pat<(w.Type (fptosi t:$a)), (Encoded<e, "CVTT" # S # "TOSI" # w.Bits>.I $a)>;
      }

      defvar other = !if(!eq(t, f32), Double, Single);
      def e.Name#CVT#S#TO#!toupper(other.Scalar) : Inst<v # "cvt" # p.Scalar # "2" # other.Scalar # " $a, " # e.Rest,
                                                        [(set other.Regs:$d,
                                                              (!cast<Op>(!if(!eq(t, f32), "fpext", "fptrunc")) a))]>;

      foreach mode = !range(Roundings) in {
        defvar how = Roundings[mode];
        def e.Name#ROUND#S#mode : Inst<v # "round" # p.Scalar # " $$" # how.Control # ", $a, " # e.Rest,
                                       [(set L:$d, (how.Op low))]> {
          let Requires = e.Requires # [SSE41];
          let Priority = -1;
        }
        if e.IsVex then
          def VRNDSCALE#S#mode : Inst<"vrndscale" # p.Scalar # " $$" # how.Control # ", $a, $a, $d",
                                      [(set R:$d, (how.Op R:$a))]> {
            let Requires = AVX512;
            let Shorter = [Encoded<e, "ROUND" # S # mode>.I];
          }
      }
    }

foreach p = [Single, Double] in {
  defvar R = p.Regs;
  defvar t = p.Type;
  defvar S = !toupper(p.Scalar);
  let Requires = [FMA] in {
    def VFMADD#S#rr : Inst<"vfmadd231" # p.Scalar # " $b, $a, $d", [(set R:$d, (fma R:$a, R:$b, (tied R:$c)))]>;
    def VFMADD#S#rm : Inst<"vfmadd231" # p.Scalar # " $p, $a, $d",
                           [(set R:$d, (fma R:$a, (load addr:$p), (tied R:$c)))]>;
    def lower_fmuladd_#t : Lowering<(fmuladd t:$a, $b, $c), (fma $a, $b, $c)>;
  }

  let Requires = [AVX512F] in
    foreach w = WideWidths in
      def VCVTUSI#w.Bits#TO#S : Inst<"vxorps $d, $d, $d\nvcvtusi2" # p.Scalar # w.Suffix # " $a, $d, $d",
                                     [(set R:$d, (uitofp w.Regs:$a))]>;
}

multiclass FloatComparisons<ValueType t> {
  // A NaN sets carry and zero, so "above" is an ordered condition and "below" an unordered one.
  foreach row = [(fogt IfA), (foge IfAE), (fult IfB), (fule IfBE), (fone IfNE), (fueq IfE), (ford IfNP), (funo IfP)] in
    def NAME#!getdagop<Op>(row)#_#t : Lowering<!setdagop((ins t:$a, $b), !getdagop<Op>(row)),
                                               (holds !getdagarg<int>(row, 0), (float_flags $a, $b))>;
  foreach row = [(folt IfA), (fole IfAE), (fugt IfB), (fuge IfBE)] in
    def NAME#!getdagop<Op>(row)#_#t : Lowering<!setdagop((ins t:$a, $b), !getdagop<Op>(row)),
                                               (holds !getdagarg<int>(row, 0), (float_flags $b, $a))>;
  def foeq_#t : Lowering<(foeq t:$a, $b), (floats_equal (float_flags $a, $b))>;
  def fune_#t : Lowering<(fune t:$a, $b), (floats_differ (float_flags $a, $b))>;
}
defm lower_ : FloatComparisons<f32>;
defm lower_ : FloatComparisons<f64>;

// Both halves convert exactly, so only their sum is rounded, and nothing branches.
let Priority = 1 in
  def : Expansion<(f64 (uitofp i64:$a)),
                  (fadd (fmul (sitofp (lshr $a, 32)), 0x100000000), (sitofp (and $a, 0xffffffff)))>;

// These leave fewer conditions for the masks to cover.
def lower_select_unordered : Lowering<(select (holds imm:$c, (float_flags:$flags $x, $y)), ScalarFloat:$a, $b),
                                      (select (holds (xor $c, 1), $flags), $b, $a)>,
    When<(or (or (eq $c, IfB), (eq $c, IfBE)), (eq $c, IfNP))>;
def lower_select_differ : Lowering<(select (floats_differ $flags), ScalarFloat:$a, $b),
                                   (select (floats_equal $flags), $b, $a)>;

// Only one operand can be a NaN, and no zero is in doubt.
def minnum_with_constant : Expansion<(minnum ScalarFloat:$a, imm:$c), (first_if_less $a, $c)>, When<(fone $c, 0)>;
def maxnum_with_constant : Expansion<(maxnum ScalarFloat:$a, imm:$c), (first_if_greater $a, $c)>, When<(fone $c, 0)>;
