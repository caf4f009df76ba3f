// _Float16 has no registers and is computed as a float. F16C converts between the two.

def half_to_single : Op<f32, (ins i32:$a), (fpext (f16 (bitcast (i16 (trunc $a)))))>;
def single_to_half : Op<i32, (ins f32:$a), (anyext (half_or_nan_bits $a, (float_bits (f16 (fptrunc $a)))))>;

let Requires = [F16C] in {
  def VCVTSHTOSS : Inst<"vmovd $a, $d\nvcvtph2ps $d, $d", [(set FR32X:$d, (half_to_single GR32:$a))]>;
  // The other lanes are cleared first, as what they hold could raise an exception.
  def VCVTSSTOSH : Inst<"vinsertps $$14, $a, $a, $t\nvcvtps2ph $$4, $t, $t\nvmovd $t, $d",
                        [(set GR32:$d, (single_to_half FR32X:$a)), (set FR32X:$t, (undef))]>;
  def : Expansion<(f32 (fpext f16:$a)), (half_to_single (anyext (float_bits $a)))>;
  def : Expansion<(f16 (fptrunc f32:$a)), (bits_float (trunc (single_to_half $a)))>;
}
