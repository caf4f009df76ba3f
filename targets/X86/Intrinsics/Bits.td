// Intrinsics on scalar integers.

def clear_from_bit : Fragment<AnyInt, TwoInts, (and $a, (not (shl_fully -1, (and $b, 255))))>;

foreach w = WideWidths in {
  defvar R = w.Regs;
  defvar t = w.Type;
  defvar operands = w.Suffix # " $b, $a, $d";

  defm BZHI#w.Bits : Own<"bmi.bzhi." # w.Bits, "bzhi" # operands,
                         [(set R:$d, (clear_from_bit R:$a, R:$b)), SpoilsFlags],
                         [BMI2]>;
  defm BEXTR#w.Bits : Own<"bmi.bextr." # w.Bits, "bextr" # operands,
                          [(set R:$d, (clear_from_bit (lshr_fully R:$a, (and R:$b, 255)), (lshr $b, 8))), SpoilsFlags],
                          [BMI]>;

  // Lane k stands for bit k of the mask $b, whose rank is the number of ones below it.
  defvar places = LanesOf<t, !range(w.Bits)>.Term;
  defvar ranks = (ctpop (and (splat $b), (not (shl -1, places))));
  defm PEXT#w.Bits : Own<"bmi.pext." # w.Bits, "pext" # operands,
                         [(set R:$d, (reduce_or (shl (and (lshr (splat (and R:$a, R:$b)), places), 1), ranks)))],
                         [BMI2]>;
  defm PDEP#w.Bits : Own<"bmi.pdep." # w.Bits, "pdep" # operands,
                         [(set R:$d, (and R:$b, (reduce_or (shl (and (lshr (splat R:$a), ranks), 1), places))))],
                         [BMI2],
                         ["a", "b"]>;

  def : CarryIntrinsic<"llvm.x86.addcarry." # w.Bits, add>;
  def : CarryIntrinsic<"llvm.x86.subborrow." # w.Bits, sub>;
}

// SSE4.2 has these, and so has a feature of their own.
foreach w = AllWidths in {
  defvar sum = !if(!eq(w, W64), W64, W32);
  defvar step = CrcStep<CrcOfCastagnoli, w.Type>;
  defvar value = !if(!eq(w, W64), (zext (step (trunc (tied GR64:$c)), GR64:$a)), (step (tied GR32:$c), w.Regs:$a));
  foreach feature = [SSE42, CRC32] in {
    defvar name = "CRC32_" # w.Bits # "_" # feature;
    let Selected = false, Requires = [feature] in
      def name : Inst<"crc32" # w.Suffix # " $a, $d", [(set sum.Regs:$d, value)]>;
    def : InstIntrinsic<"llvm.x86.sse42.crc32." # sum.Bits # "." # w.Bits, !cast<Inst>(name)>;
  }
}
