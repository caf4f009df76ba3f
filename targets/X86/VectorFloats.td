// Arithmetic on vectors of floats.

defm ADD : BinaryLanes<"add", FloatElements, (fadd $a, $b)>;
defm SUB : BinaryLanes<"sub", FloatElements, (fsub $a, $b)>;
defm MUL : BinaryLanes<"mul", FloatElements, (fmul $a, $b)>;
defm DIV : BinaryLanes<"div", FloatElements, (fdiv $a, $b)>;
defm SQRT : UnaryLanes<"sqrt", FloatElements, (sqrt $a)>;

foreach mode = !range(Roundings) in {
  defvar how = Roundings[mode];
  let Priority = -1 in
    defm ROUND#mode : UnaryLanes<"round* $$" # how.Control # ",", FloatElements, (how.Op $a), [SSE41], LowSizes>;
  defm ROUND#mode : UnaryLanes<"rndscale* $$" # how.Control # ",", FloatElements, (how.Op $a), [], EvexSizes>;
}

def lesser : Op<AnyFloat, TwoFloats, (first_if_less $a, $b)>;
def greater : Op<AnyFloat, TwoFloats, (first_if_greater $a, $b)>;
defm MIN : BinaryLanes<"min", FloatElements, (lesser $a, $b)>;
defm MAX : BinaryLanes<"max", FloatElements, (greater $a, $b)>;

multiclass Picks<Op pick, Op wins, Op loses, Op losesOrTies, Op ignoringNaN> {
  let After = false in {
    def _of_select : Combine<(select (wins AnyVector:$a, $b), $a, $b), (pick $a, $b)>;
    def _of_swapped_select : Combine<(select (loses AnyVector:$b, $a), $a, $b), (pick $a, $b)>;
    // Numbers that tie are the same, unless they are zeros.
    def _of_limit : Combine<(select (losesOrTies AnyVector:$a, imm:$c), $c, $a), (pick $c, $a)>, When<(fone $c, 0)>;
  }
  def _unless_nan : Expansion<(ignoringNaN AnyVector:$a, $b), (select (is_nan $a), $b, (legal (pick $b, $a)))>;
  def _of_number : Expansion<(ignoringNaN AnyVector:$a, imm:$b), (legal (pick $a, $b))>, When<(fone $b, 0)>;
  def _without_nan : Expansion<(nnan (ignoringNaN AnyVector:$a, $b)), (legal (pick $b, $a))>;
}
defm lesser : Picks<lesser, folt, fogt, foge, minnum>;
defm greater : Picks<greater, fogt, folt, fole, maxnum>;

foreach s = [EXMM] # Sizes in
  foreach t = VectorsOfSize<s.Bits, FloatElements>.Types in
    let Requires = s.Requires, Forbids = s.Forbids in {
      defvar ints = Filling<s.Bits, IntElement<t.Width>.T>.T;
      defvar sign = !shl(-1, !sub(t.Width, 1));
      defvar unit = !if(!eq(s, YMM), "DF", "D");
      def : Pat<(fneg t:$a), (Sized<"PXOR" # unit, s, "rr">.I $a, (ints sign))>;
      def : Pat<(fabs t:$a), (Sized<"PAND" # unit, s, "rr">.I $a, (ints !xor(sign, -1)))>;
    }

// The float below one half, since adding that half itself would round some numbers twice.
foreach size = [128, 256, 512] in
  foreach t = VectorsOfSize<size, FloatElements>.Types in
    def : Expansion<(round t:$a), (legal (ftrunc (fadd $a,
                                                       (copysign (bits_float !if(!eq(t.Width, 32), 0x3EFFFFFF,
                                                                                 0x3FDFFFFFFFFFFFFF)),
                                                                 $a))))>;

multiclass Fused<string stem, dag body> {
  foreach s = VexSizes in
    foreach t = VectorsOfSize<s.Bits, FloatElements>.Types in
      let Requires = s.Requires # [FMA] in {
        defvar meaning = Fragment<t, (ins t:$a, t:$b, t:$c), body>;
        defvar text = "v" # stem # "231" # Letters<t>.S;
        def !toupper(Letters<t>.S)#_#s#rr : Inst<text # " $b, $a, $d",
                                                 [(set s.Regs:$d, (meaning s.Regs:$a, s.Regs:$b, (tied s.Regs:$c)))]>;
        def !toupper(Letters<t>.S)#_#s#rm : Inst<text # " $p, $a, $d",
                                                 [(set s.Regs:$d,
                                                       (meaning s.Regs:$a, (load addr:$p), (tied s.Regs:$c)))]>;
      }
}
defm FMADD : Fused<"fmadd", (fma $a, $b, $c)>;
defm FMSUB : Fused<"fmsub", (fma $a, $b, (fneg $c))>;
defm FNMADD : Fused<"fnmadd", (fma (fneg $a), $b, $c)>;
