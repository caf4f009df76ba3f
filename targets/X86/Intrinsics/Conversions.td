// Intrinsics that convert floats. Those that round to integers follow the current mode.

def round_to_int : Op<IntOf<AnyFloat>, OneFloat, (truncate_to_int (rint $a))>;
foreach s = SizesBefore512 in
  defm CVTPS2DQ_NEAREST : UnaryForms<s, "cvtps2dq", Filling<s.Bits, i32>.T, Filling<s.Bits, f32>.T, (round_to_int $a)>;
defm : Named<["sse2.cvtps2dq", "avx.cvt.ps2dq.256"], round_to_int>;
defm : Named<["sse2.cvttps2dq", "avx.cvtt.ps2dq.256"], truncate_to_int>;

foreach s = SizesBefore512 in {
  defvar doubles = Filling<s.Bits, f64>.T;
  defvar ints = VectorOf<i32, doubles.Lanes>.T;
  defvar rounded = (ints Converted<fptosi, ints, (rint $a)>.Term);
  defm CVTPD2DQ : OnVectors<["sse2.cvtpd2dq", "avx.cvt.pd2dq.256"], s, "cvtpd2dq", v4i32, [doubles],
                            !if(!eq(ints, v4i32), rounded, (concat rounded, 0)), fromMemory = false>;
  def : Bound<NameAt<s, ["sse2.cvttpd2dq", "avx.cvtt.pd2dq.256"]>.Name, Sized<"CVTTPD2DQ", s, "rr">.I>;
  def : Bound<NameAt<s, ["sse2.cvtpd2ps", "avx.cvt.pd2.ps.256"]>.Name, Sized<"CVTPD2PS", s, "rr">.I>;
}

// ---- The first lane

foreach s = Sizes128 in {
  defm CVTSD2SS : OnVectors<["sse2.cvtsd2ss"], s, "cvtsd2ss", v4f32, [v4f32, v2f64],
                            (insert $a, (fptrunc (extract $b, 0)), 0), fromMemory = false>;
  foreach p = [Single, Double] in
    foreach w = WideWidths in
      foreach row = [(rint "cvt"), (ftrunc "cvtt")] in {
        defvar mnemonic = !getdagarg<string>(row, 0) # p.Scalar # "2si";
        defvar name = !toupper(mnemonic) # w.Bits;
        defvar whole = (!getdagop<Op>(row) (extract (Filling<128, p.Type>.T VR128X:$a), 0));
        let Selected = false, Requires = s.Requires, Forbids = s.Forbids in
          def name#_#s : Inst<s.E.Prefix # mnemonic # " $a, $d",
                              [(set w.Regs:$d, Converted<fptosi, w.Type, whole>.Term)]>;
        def : Bound<FirstFamily<p>.Name # "." # mnemonic # !if(!eq(w, W64), "64", ""), Sized<name, s>.I>;
      }
}

// ---- Halves, which lie in lanes of i16

// The nearest half, or its neighbour where the mode asks for the other side.
class ToHalves<int lanes> {
  defvar words = VectorOf<i16, lanes>.T;
  defvar nearest = (VectorOf<f16, lanes>.T (fptrunc $a));
  defvar mode = (words (rounding_mode $i));
  defvar grows = (eq mode, (select (slt (float_bits $a), 0), 1, 2));
  defvar shrinks = (and (ne mode, 0), (not grows));
  defvar step = (sub (zext (and grows, (folt (fabs (fpext nearest)), (fabs $a)))),
                     (zext (and shrinks, (fogt (fabs (fpext nearest)), (fabs $a)))));
  dag Term = (words (half_or_nan_bits $a, (add (float_bits nearest), step)));
}

foreach s = [XMM, YMM] in {
  defvar singles = Filling<s.Bits, f32>.T;
  defvar words = VectorOf<i16, singles.Lanes>.T;
  defvar halves = VectorOf<f16, singles.Lanes>.T;
  defvar narrowed = ToHalves<singles.Lanes>.Term;
  defm CVTPS2PH : OnVectors<["vcvtps2ph.128", "vcvtps2ph.256"], s, "cvtps2ph", v8i16, [singles],
                            !if(!eq(s, YMM), narrowed, (concat narrowed, 0)), [uimm8], fromMemory = false>;

  // The other way is a plain fpext in the IR.
  def halves_to_#singles : CrossLaneOp<singles, (ins v8i16:$a), (fpext (halves (bitcast (words (subvector $a, 0)))))>;
  defvar widened = !cast<Op>("halves_to_" # singles);
  let Requires = [F16C] in {
    def CVTPH2PS_#s : Inst<"vcvtph2ps $a, $d", [(set s.Regs:$d, (widened VR128X:$a))]>;
    def : Combine<(singles (fpext halves:$a)), (widened !if(!eq(s, YMM), (bitcast $a), (widen (words (bitcast $a)))))> {
      let After = false;
    }
  }
}
