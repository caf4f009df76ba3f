// What takes the place of an operation that a target does not have, where its meaning is
// missing or slow. Rules for i32 and i64 also serve narrower integers, which are widened.

// Counting and reversing bits

// Runs of $a ones and $a zeros in turn, with ones at the bottom.
def stripes : Fragment<AnyInt, OneInt, (udiv -1, (add (shl 1, $a), 1))>;
def even_runs : Fragment<AnyInt, TwoInts, (and $a, (stripes $b))>;
def odd_runs : Fragment<AnyInt, TwoInts, (and (lshr $a, $b), (stripes $b))>;
def swap_runs : Fragment<AnyInt, TwoInts, (or (shl (even_runs $a, $b), $b), (odd_runs $a, $b))>;
def add_runs : Fragment<AnyInt, TwoInts, (add (even_runs $a, $b), (odd_runs $a, $b))>;
def add_shifted : Fragment<AnyInt, TwoInts, (add $a, (lshr $a, $b))>;
def or_shifted : Fragment<AnyInt, TwoInts, (or $a, (lshr $a, $b))>;
// In each byte, the number of its ones.
def byte_counts : Fragment<AnyInt, OneInt, (even_runs (add_shifted (add_runs (sub $a, (odd_runs $a, 1)), 2), 4), 4)>;
// Ones where $a has its trailing zeros.
def trailing_run : Fragment<AnyInt, OneInt, (and (not $a), (add $a, -1))>;

foreach t = [i16, i32, i64] in
  let OnlyForPointers = WordOnly<t>.Pointer in {
    defvar size = t.Width;
    defvar byte_steps = !filter(n, [8, 16, 32], !lt(n, size));

    let Priority = 1 in {
      def ctpop_by_mul_#t : Expansion<(ctpop t:$a),
                                      (lshr (legal (mul (byte_counts $a), (udiv -1, 255))), !sub(size, 8))>,
          Trusted<"the product sums the bytes, each at most 8, without a carry; proved at i32">;
      def ctlz_by_nonzero_#t : Expansion<(ctlz t:$a), (select (eq $a, 0), size, (legal (ctlz_nonzero $a)))>;
      def cttz_by_nonzero_#t : Expansion<(cttz t:$a), (select (eq $a, 0), size, (legal (cttz_nonzero $a)))>;
      def cttz_by_ctlz_#t : Expansion<(cttz t:$a), (sub size, (legal (ctlz (trailing_run $a))))>;
    }
    def ctpop_by_shifts_#t : Expansion<(ctpop t:$a),
                                       (and !foldl((byte_counts $a), byte_steps, sum, n, (add_shifted sum, n)), 127)>;
    def ctlz_by_ctpop_#t : Expansion<(ctlz t:$a),
                                     (ctpop (not !foldl((just $a), [1, 2, 4] # byte_steps, ones, n,
                                                        (or_shifted ones, n))))>;
    def cttz_by_ctpop_#t : Expansion<(cttz t:$a), (ctpop (trailing_run $a))>;
    def bswap_by_shifts_#t : Expansion<(bswap t:$a), !foldl((just $a), byte_steps, x, n, (swap_runs x, n))>;
    def bitreverse_by_bswap_#t : Expansion<(bitreverse t:$a), (swap_runs (swap_runs (swap_runs (bswap $a), 4), 2), 1)>;
  }
def bswap_by_rotl : Expansion<(bswap i16:$a), (legal (rotl $a, 8))> { let Priority = 1; }
def ctlz_of_nonzero : Expansion<(ctlz_nonzero $a), (ctlz $a)>;
def cttz_of_nonzero : Expansion<(cttz_nonzero $a), (cttz $a)>;

// Rotations and funnel shifts

class WidthIsPowerOfTwo : When<(is_power_of_two (width $a))>;
def wrapped_amount : Fragment<AnyInt, OneInt, (and $a, (top_bit_index $a))>;

let Priority = 1 in {
  def rotl_by_rotr : Expansion<(rotl $a, $n), (legal (rotr $a, (neg $n)))>, WidthIsPowerOfTwo;
  def rotr_by_rotl : Expansion<(rotr $a, $n), (legal (rotl $a, (neg $n)))>, WidthIsPowerOfTwo;
  def rotl_by_fshl : Expansion<(rotl $a, $n), (legal (fshl $a, $a, $n))>;
  def rotr_by_fshr : Expansion<(rotr $a, $n), (legal (fshr $a, $a, $n))>;
  def fshl_by_rotl : Expansion<(fshl $a, $a, $n), (legal (rotl $a, $n))>;
  def fshr_by_rotr : Expansion<(fshr $a, $a, $n), (legal (rotr $a, $n))>;
}
def rotl_by_shifts : Expansion<(rotl $a, $n), (or (shl $a, (wrapped_amount $n)), (lshr $a, (wrapped_amount (neg $n))))>,
    WidthIsPowerOfTwo;
def rotr_by_shifts : Expansion<(rotr $a, $n), (or (lshr $a, (wrapped_amount $n)), (shl $a, (wrapped_amount (neg $n))))>,
    WidthIsPowerOfTwo;

class ShiftsSomeBits : When<(ne (shift_amount $n), 0)>;
def rest_of_width : Fragment<AnyInt, OneInt, (sub (width $a), (shift_amount $a))>;
def fshl_by_constant : Expansion<(fshl $a, $b, imm:$n),
                                 (or (shl $a, (shift_amount $n)), (lshr $b, (rest_of_width $n)))>,
    ShiftsSomeBits;
def fshr_by_constant : Expansion<(fshr $a, $b, imm:$n),
                                 (or (lshr $b, (shift_amount $n)), (shl $a, (rest_of_width $n)))>,
    ShiftsSomeBits;

// Arithmetic

def urem_by_udiv : Expansion<(urem $a, $b), (sub $a, (mul (legal (udiv $a, $b)), $b))>;
def srem_by_sdiv : Expansion<(srem $a, $b), (sub $a, (mul (legal (sdiv $a, $b)), $b))>;
def abs_by_smax : Expansion<(abs $a), (legal (smax $a, (neg $a)))>;
def atomic_sub_by_add : Expansion<(atomic_sub $address, $a, $ordering),
                                  (legal (atomic_add $address, (neg $a), $ordering))>;

foreach t = [i16, i32, i64] in
  let OnlyForPointers = WordOnly<t>.Pointer in {
    defvar half = !div(t.Width, 2);
    // Long multiplication of halves, in which no sum overflows.
    def mulhu_by_halves_#t : Expansion<(mulhu t:$a, $b),
                                       (add (lshr (add:$middle (mul (lshr:$a1 $a, half), (even_runs:$b0 $b, half)),
                                                               (lshr (mul (even_runs:$a0 $a, half), $b0), half)), half),
                                            (add (lshr (add (mul $a0, (lshr:$b1 $b, half)), (even_runs $middle, half)),
                                                       half),
                                                 (mul $a1, $b1)))>;
    // Read as unsigned, a negative factor adds the other one to the upper half.
    def mulhs_by_mulhu_#t : Expansion<(mulhs t:$a, $b),
                                      (sub (mulhu $a, $b), (add (and (sign_fill $a), $b), (and (sign_fill $b), $a)))>;
  }

def add_of_bits : Expansion<(add i1:$a, $b), (xor $a, $b)>;
def sub_of_bits : Expansion<(sub i1:$a, $b), (xor $a, $b)>;
def mul_of_bits : Expansion<(mul i1:$a, $b), (and $a, $b)>;
def ne_of_bits : Expansion<(ne i1:$a, $b), (legal (xor $a, $b))>;
def eq_of_bits : Expansion<(eq i1:$a, $b), (not (legal (xor $a, $b)))>;

// Comparisons with constants. Their meanings would move the constant to the left, where it does not stay.

def ugt_by_ult : Expansion<(ugt ScalarInt:$a, imm:$c), (not (ult $a, (add $c, 1)))>, When<(ne $c, -1)>;
def ule_by_ult : Expansion<(ule ScalarInt:$a, imm:$c), (ult $a, (add $c, 1))>, When<(ne $c, -1)>;
def sgt_by_slt : Expansion<(sgt ScalarInt:$a, imm:$c), (not (slt $a, (add $c, 1)))>, When<(ne $c, (signed_max $c))>;
def sle_by_slt : Expansion<(sle ScalarInt:$a, imm:$c), (slt $a, (add $c, 1))>, When<(ne $c, (signed_max $c))>;

// Floats

def fmuladd_by_fma : Expansion<(fmuladd $a, $b, $c), (legal (fma $a, $b, $c))>;
def fmuladd_by_parts : Expansion<(fmuladd $a, $b, $c), (fadd (fmul $a, $b), $c)>;

// The float below one half, since adding that half itself would round some numbers twice.
foreach t = [f32, f64] in {
  defvar below_half = !if(!eq(t, f32), 0x3EFFFFFF, 0x3FDFFFFFFFFFFFFF);
  def round_by_ftrunc_#t : Expansion<(round t:$a), (legal (ftrunc (fadd $a, (copysign (bits_float below_half), $a))))>;
  def select_by_bits_#t : Expansion<(select $c, t:$a, $b), (bits_float (select $c, (float_bits $a), (float_bits $b)))>;
}

// A number with its top bit set is halved first. Keeping its lowest bit makes it round as it should.
multiclass UnsignedToFloat<ValueType from, ValueType to> {
  def _#from#_#to : Expansion<(to (uitofp from:$a)),
                              (select (slt:$large $a, 0),
                                      (fadd (to:$converted (legal (sitofp (select $large,
                                                                                  (or (lshr $a, 1), (and $a, 1)),
                                                                                  $a)))),
                                            $converted),
                                      $converted)>;
}
defm uitofp_by_sitofp : UnsignedToFloat<i32, f32>;
defm uitofp_by_sitofp : UnsignedToFloat<i64, f32>;
defm uitofp_by_sitofp : UnsignedToFloat<i64, f64>;

// A number beyond the signed range is moved into it, and the top bit is put back.
foreach to = [i32, i64] in
  foreach from = [f32, f64] in {
    defvar lowest = !shl(-1, !sub(to.Width, 1));
    def fptoui_by_fptosi_#from#_#to : Expansion<(to (fptoui from:$a)),
                                                (select (folt (fadd:$moved $a, lowest), 0), (legal (fptosi $a)),
                                                        (xor (fptosi $moved), lowest))>;
  }
