// Integer instructions that run for each lane. The assembler picks the short encoding where the operands allow it.

class Vector1<string name, dag value, RegisterClass to = V32> : Vector<name # " $d, $a", [(set to:$d, value)]>;
class Vector2<string name, dag value, RegisterClass to = V32> : Vector<name # " $d, $a, $b", [(set to:$d, value)]>;
class Vector3<string name, dag value, RegisterClass to = V32> : Vector<name # " $d, $a, $b, $c", [(set to:$d, value)]>;
// The text has the operands the other way round.
class Reversed<string name, dag value, RegisterClass to = V32> : Vector<name # " $d, $b, $a", [(set to:$d, value)]>;
// The generator finds that it does the same as another, and the runtime picks the one that needs fewer copies.
class OtherForm<string name, dag value, RegisterClass to = V32> : Reversed<name, value, to> { let Selected = false; }

def V_MOV_B32 : Vector1<"v_mov_b32", (just Lit32:$a)>;

def V_ADD_U32 : Vector2<"v_add_u32", (add Lit32:$a, V32:$b)>;
def V_SUB_U32 : Vector2<"v_sub_u32", (sub Lit32:$a, V32:$b)>;
def V_SUBREV_U32 : OtherForm<"v_subrev_u32", (sub V32:$a, Lit32:$b)>;
def V_AND_B32 : Vector2<"v_and_b32", (and Lit32:$a, V32:$b)>;
def V_OR_B32 : Vector2<"v_or_b32", (or Lit32:$a, V32:$b)>;
def V_XOR_B32 : Vector2<"v_xor_b32", (xor Lit32:$a, V32:$b)>;
def V_MIN_I32 : Vector2<"v_min_i32", (smin Lit32:$a, V32:$b)>;
def V_MAX_I32 : Vector2<"v_max_i32", (smax Lit32:$a, V32:$b)>;
def V_MIN_U32 : Vector2<"v_min_u32", (umin Lit32:$a, V32:$b)>;
def V_MAX_U32 : Vector2<"v_max_u32", (umax Lit32:$a, V32:$b)>;
def : Pat<(abs i32:$a), (V_MAX_I32 $a, (V_SUB_U32 (i32 0), $a))>;

multiclass VectorShift<string name, Op op> {
  def "32" : Reversed<name # "32", (op V32:$a, (amount32 Lit32:$b))>;
  def "64" : Reversed<name # "64", (op Src64:$a, (amount64 Src32:$b)), V64> { let Selected = false; }
  def : Pat<(op i32:$a, $b), (!cast<Inst>(NAME # 32) $a, $b)>;
  def : Pat<(op i64:$a, $b), (!cast<Inst>(NAME # 64) $a, $b)>;
}
defm V_LSHLREV_B : VectorShift<"v_lshlrev_b", shl>;
defm V_LSHRREV_B : VectorShift<"v_lshrrev_b", lshr>;
defm V_ASHRREV_I : VectorShift<"v_ashrrev_i", ashr>;

def V_ADD3_U32 : Vector3<"v_add3_u32", (add (add Src32:$a, Src32:$b), Src32:$c)>;
def V_LSHL_ADD_U32 : Vector3<"v_lshl_add_u32", (add (shl Src32:$a, (amount32 Src32:$b)), Src32:$c)>;
def V_LSHL_OR_B32 : Vector3<"v_lshl_or_b32", (or (shl Src32:$a, (amount32 Src32:$b)), Src32:$c)>;
def : Pat<(add (shl i32:$a, $b), $c), (V_LSHL_ADD_U32 $a, $b, $c)>;
def : Pat<(or (shl i32:$a, $b), $c), (V_LSHL_OR_B32 $a, $b, $c)>;
def V_ALIGNBIT_B32 : Vector3<"v_alignbit_b32", (fshr Src32:$a, Src32:$b, Src32:$c)>;
def : Pat<(fshl i32:$a, $b, shift:$n), (V_ALIGNBIT_B32 $a, $b, (sub 32, $n))>;
def : Pat<(rotr i32:$a, $n), (V_ALIGNBIT_B32 $a, $a, $n)>;

let Selected = false in {
  def V_BFE_U32 : Vector3<"v_bfe_u32", (unsigned_field Src32:$a, (amount32 Src32:$b), (amount32 Src32:$c))>;
  def V_BFE_I32 : Vector3<"v_bfe_i32", (signed_field Src32:$a, (amount32 Src32:$b), (amount32 Src32:$c))>;
}
def : Pat<(and (lshr i32:$a, shift:$at), low_mask:$m), (V_BFE_U32 $a, $at, (ctpop $m))>;
def : Pat<(ashr (shl i32:$a, shift:$up), shift:$down), (V_BFE_I32 $a, (sub $down, $up), (sub 32, $down))>,
    When<(ule $up, $down)>;

def V_BFREV_B32 : Vector1<"v_bfrev_b32", (bitreverse Lit32:$a)>;
def V_BCNT_U32_B32 : Vector2<"v_bcnt_u32_b32", (add (ctpop Src32:$a), Src32:$b)>;
def V_FFBL_B32 : Vector1<"v_ffbl_b32", (first_one Lit32:$a)>;
def V_FFBH_U32 : Vector1<"v_ffbh_u32", (last_one Lit32:$a)>;
def : Pat<(ctpop i32:$a), (V_BCNT_U32_B32 $a, (i32 0))>;
def : Pat<(cttz_nonzero i32:$a), (V_FFBL_B32 $a)>;
def : Pat<(ctlz_nonzero i32:$a), (V_FFBH_U32 $a)>;
def : Pat<(cttz i32:$a), (V_MIN_U32 (i32 32), (V_FFBL_B32 $a))>;
def : Pat<(ctlz i32:$a), (V_MIN_U32 (i32 32), (V_FFBH_U32 $a))>;

// Multiplication. That of 24-bit factors is four times as fast.

def V_MUL_LO_U32 : Vector2<"v_mul_lo_u32", (mul Src32:$a, Src32:$b)>;
def V_MUL_HI_U32 : Vector2<"v_mul_hi_u32", (mulhu Src32:$a, Src32:$b)>;
def V_MUL_HI_I32 : Vector2<"v_mul_hi_i32", (mulhs Src32:$a, Src32:$b)>;

def unsigned24 : Fragment<i32, (ins i32:$a), (and $a, 0xffffff)>;
def signed24 : Fragment<i32, (ins i32:$a), (ashr (shl $a, 8), 8)>;
defvar TwoWords = (ins i32:$a, i32:$b);
let Commutative = true in {
  def mul_u24 : Op<i32, TwoWords, (mul (unsigned24 $a), (unsigned24 $b))>;
  def mul_i24 : Op<i32, TwoWords, (mul (signed24 $a), (signed24 $b))>;
  def mulhi_u24 : Op<i32, TwoWords, (mulhu (unsigned24 $a), (unsigned24 $b))>;
  def mulhi_i24 : Op<i32, TwoWords, (mulhs (signed24 $a), (signed24 $b))>;
}
def V_MUL_U32_U24 : Vector2<"v_mul_u32_u24", (mul_u24 Lit32:$a, V32:$b)>;
def V_MUL_I32_I24 : Vector2<"v_mul_i32_i24", (mul_i24 Lit32:$a, V32:$b)>;
def V_MUL_HI_U32_U24 : Vector2<"v_mul_hi_u32_u24", (mulhi_u24 Lit32:$a, V32:$b)>;
def V_MUL_HI_I32_I24 : Vector2<"v_mul_hi_i32_i24", (mulhi_i24 Lit32:$a, V32:$b)>;
def V_MAD_U32_U24 : Vector3<"v_mad_u32_u24", (add (mul_u24 Src32:$a, Src32:$b), Src32:$c)>;
def V_MAD_I32_I24 : Vector3<"v_mad_i32_i24", (add (mul_i24 Src32:$a, Src32:$b), Src32:$c)>;

class BothUnsigned24 : When<(eq (lshr (and (known_zeros $a), (known_zeros $b)), 24), 255)>;
class BothSigned24 : When<(ugt (i32 (umin (sign_bits $a), (sign_bits $b))), 8)>;
def : Pat<(mul i32:$a, $b), (V_MUL_U32_U24 $a, $b)>, BothUnsigned24;
def : Pat<(mul i32:$a, $b), (V_MUL_I32_I24 $a, $b)>, BothSigned24;
def : Pat<(add (mul i32:$a, $b), $c), (V_MAD_U32_U24 $a, $b, $c)>, BothUnsigned24;
def : Pat<(add (mul i32:$a, $b), $c), (V_MAD_I32_I24 $a, $b, $c)>, BothSigned24;

// A sequence that needs registers of its own, and vcc.
class Sequence<list<string> lines, RegisterClass registers, dag value, list<string> temporaries, list<dag> more = []>
    : Vector<!interleave(lines, "\n"),
             [(set (early registers:$d), value)]
             # !foreach(t, temporaries, (set !dag(early, [registers], [t]), (undef))) # more> {
  let Clobbers = VCC;
}

// Division. One step of Newton's method refines 2^32 / b, after which the quotient is at most 2 too small.
def V_UDIV : Sequence<[
  "v_cvt_f32_u32 $d, $b", "v_sub_u32 $r, 0, $b", "v_rcp_iflag_f32 $d, $d", "v_mul_f32 $d, 0x4f7ffffe, $d",
  "v_cvt_u32_f32 $d, $d",
  "v_mul_lo_u32 $r, $r, $d", "v_mul_hi_u32 $r, $d, $r", "v_add_u32 $d, $d, $r",
  "v_mul_hi_u32 $d, $a, $d", "v_mul_lo_u32 $r, $d, $b", "v_sub_u32 $r, $a, $r",
  "v_cmp_ge_u32 vcc, $r, $b", "v_sub_u32 $x, $r, $b", "v_cndmask_b32 $r, $r, $x, vcc",
  "v_addc_co_u32 $d, vcc, 0, $d, vcc",
  "v_cmp_ge_u32 vcc, $r, $b", "v_addc_co_u32 $d, vcc, 0, $d, vcc"],
                      V32, (select (ne V32:$b, 0), (udiv V32:$a, (umax $b, 1)), (undef)), ["r", "x"]> {
  let Selected = false;
}
def : Pat<(udiv i32:$a, $b), (V_UDIV $b, $a)>;
def signed_as : Fragment<AnyInt, TwoInts, (sub (xor $a, (sign_fill $b)), (sign_fill $b))>;
def sdiv_by_udiv : Expansion<(sdiv i32:$a, $b), (signed_as (udiv (abs $a), (abs $b)), (xor $a, $b))>;
def srem_by_urem : Expansion<(srem i32:$a, $b), (signed_as (urem (abs $a), (abs $b)), $a)>,
    Trusted<"a remainder is that of the magnitudes, with the sign of the dividend">;

// Between the banks

def lane_number : UnsignedRange<0, 63>;
def V_READFIRSTLANE_B32 : Inst<"v_readfirstlane_b32 $d, $a", [(set S32:$d, (first_lane V32:$a))]>, WaveInst<[Across]>;
let Selected = false in {
  def V_READLANE_B32 : Inst<"v_readlane_b32 $d, $a, $lane", [(set S32:$d, (read_lane V32:$a, SSrc32:$lane))]>,
      WaveInst<[Across, LaneSelect]>;
  def V_WRITELANE_B32 : Inst<"v_writelane_b32 $d, $a, $lane",
                             [(set V32:$d, (write_lane (tied V32:$old), S32:$a, lane_number:$lane))]>,
      WaveInst<[Across]>;
}
def : Pat<(read_lane $a, $lane), (V_READLANE_B32 $a, $lane)>;

// $b plus the bits of one half of a mask that belong to lower lanes.
def lower_lanes : Fragment<i64, (ins), (sub (shl 1, (zext (lane_index))), 1)>;
let Pinned = true in {
  def mbcnt_lo : Op<i32, TwoWords, (add (ctpop (and $a, (trunc (lower_lanes)))), $b)>;
  def mbcnt_hi : Op<i32, TwoWords, (add (ctpop (and $a, (high_half (lower_lanes)))), $b)>;
}
def V_MBCNT_LO_U32_B32 : Vector2<"v_mbcnt_lo_u32_b32", (mbcnt_lo Src32:$a, Src32:$b)>;
def V_MBCNT_HI_U32_B32 : Vector2<"v_mbcnt_hi_u32_b32", (mbcnt_hi Src32:$a, Src32:$b)>;
