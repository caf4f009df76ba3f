// Combines that suit every target. Each holds for every width and for vectors, and may
// only refine: poison to anything, undef to some value. The builder has put constants second.
// No result names a value twice, since each use of undef may differ.

// ---- Identities

foreach op = [add, sub, or, xor, shl, lshr, ashr, rotl, rotr]<Op> in
  def op#_zero : Combine<(op $x, 0), (just $x)>;
foreach op = [mul, udiv, sdiv, fmul, fdiv]<Op> in
  def op#_one : Combine<(op $x, 1), (just $x)>;
foreach op = [mul, and, mulhu, mulhs]<Op> in
  def op#_zero : Combine<(op $x, 0), (just 0)>;
foreach op = [urem, srem]<Op> in
  def op#_one : Combine<(op $x, 1), (just 0)>;
foreach op = [shl, lshr, ashr]<Op> in
  def op#_of_zero : Combine<(op 0, $n), (just 0)>;
foreach op = [and, or, umin, umax, smin, smax]<Op> in
  def op#_self : Combine<(op $x, $x), (just $x)>;
foreach op = [sub, xor]<Op> in
  def op#_self : Combine<(op $x, $x), (just 0)>;
def and_ones : Combine<(and $x, -1), (just $x)>;
def or_ones : Combine<(or $x, -1), (just -1)>;
def uaddo_zero : Combine<(uaddo $x, 0), (just 0)>;
foreach op = [bswap, bitreverse, fneg]<Op> in
  def op#_twice : Combine<(op (op $x)), (just $x)>;
def freeze_twice : Combine<(freeze (freeze:$frozen $x)), (just $frozen)>;
def bitcast_back : Combine<(bitcast (bitcast $x)), (just $x)> { let Priority = 1; }
def bitcast_twice : Combine<(bitcast (bitcast $x)), (bitcast $x)>;

// ---- Sums. Constants move outward, where they meet each other and addresses take them.

foreach op = [add, mul, and, or, xor]<Op> in
  def op#_constants : Combine<(op (op $x, imm:$a), imm:$b), (op $x, (op $a, $b))>;
def sub_constant : Combine<(sub $x, imm:$c), (add $x, (neg $c))>;
def or_is_add : Combine<(disjoint (or ScalarInt:$x, imm:$c)), (nsw (nuw (add $x, $c)))>;
def add_constant_last : Combine<(add (oneuse (add ScalarInt:$x, imm:$c)), $y), (add (add $x, $y), $c)>;
foreach op = [shl, mul]<Op> in
  def op#_of_offset : Combine<(op (oneuse (add ScalarInt:$x, imm:$a)), imm:$b), (add (op $x, $b), (op $a, $b))>;
def sub_of_offset : Combine<(sub imm:$a, (add $x, imm:$b)), (sub (sub $a, $b), $x)>;
def offset_of_sub : Combine<(add (oneuse (sub imm:$a, $x)), imm:$b), (sub (add $a, $b), $x)>;

def add_neg : Combine<(add $x, (neg $y)), (sub $x, $y)>;
def sub_neg : Combine<(sub $x, (neg $y)), (add $x, $y)>;
def neg_sub : Combine<(neg (oneuse (sub $x, $y))), (sub $y, $x)>;
def not_plus_one : Combine<(add (not $x), 1), (neg $x)>;
def sub_from_ones : Combine<(sub -1, $x), (not $x)>;
def add_then_sub : Combine<(sub (add $x, $y), $y), (just $x)>;
def sub_then_add : Combine<(add (sub $x, $y), $y), (just $x)>;
def sub_own_difference : Combine<(sub $x, (sub $x, $y)), (just $y)>;
def sub_own_sum : Combine<(sub $x, (add $x, $y)), (neg $y)>;

// ---- Products and quotients

def mul_minus_one : Combine<(mul $x, -1), (neg $x)>;
def mul_power : Combine<(mul $x, imm:$c), (shl $x, (cttz $c))>, When<(is_power_of_two $c)>;
def mul_of_shl : Combine<(mul (oneuse (shl $x, imm:$n)), imm:$c), (mul $x, (shl $c, $n))>, When<(ult $n, (width $x))>;
def udiv_power : Combine<(udiv $x, imm:$c), (lshr $x, (cttz $c))>, When<(is_power_of_two $c)>;
def urem_power : Combine<(urem $x, imm:$c), (and $x, (sub $c, 1))>, When<(is_power_of_two $c)>;
def udiv_shifted_one : Combine<(udiv $x, (shl 1, $n)), (lshr $x, $n)>;
def urem_shifted_one : Combine<(urem $x, (shl:$power 1, $n)), (and $x, (add $power, -1))>;
def udiv_powers : Combine<(udiv IntVector:$x, const:$c), (lshr $x, (cttz $c))>, When<(all_lanes (is_power_of_two $c))>;
def urem_known_power : Combine<(urem $x, $y), (and $x, (add $y, -1))>, When<(known_power_of_two $y)>;
def sdiv_exact_power : Combine<(exact (sdiv $x, imm:$c)), (exact (ashr $x, (cttz $c)))>,
    When<(and (is_power_of_two $c), (sgt $c, 0))>;

// Multiplying by the inverse of an odd number maps its multiples to their quotients, and all else above those.
// Each step doubles the bits of the inverse that are right, of which the number itself has three.
def improved_odd_inverse : Fragment<AnyInt, TwoInts, (mul $a, (sub 2, (mul $a, $b)))>;
def odd_inverse : Fragment<AnyInt, OneInt,
                           !foldl((just $a), !range(5), inverse, step, (improved_odd_inverse inverse, $a))>;
// A rotation does the same for a power of two.
foreach pair = [[eq, ule], [ne, ugt]]<list<Op>> in {
  defvar equality = pair[0];
  defvar bound = pair[1];
  defvar scaled = (legal (mul $x, (odd_inverse (lshr:$odd $c, (cttz:$twos $c)))));
  defvar suits = (and (and (sgt $c, 0), (not (is_power_of_two $c))), (ule (top_bit_index $x), 63));
  defvar theorem = "an odd factor permutes the numbers, so only the multiples reach the small ones; proved up to i8";
  def equality#_unsigned_multiple : Combine<(equality (oneuse (urem $x, imm:$c)), 0),
                                            (bound (rotr scaled, $twos), (udiv -1, $c))>,
      When<suits>, Trusted<theorem>;
  // Adding the most that a quotient can be moves the negative ones up to zero.
  def equality#_signed_multiple : Combine<(equality (oneuse (srem $x, imm:$c)), 0),
                                          (bound (rotr (add scaled, (shl (udiv:$most (signed_max $c), $c), $twos)),
                                                       $twos),
                                                 (shl $most, 1))>,
      When<suits>, Trusted<theorem>;
}

// ---- Logic

// The bits of $a that may be set.
def possible_ones : Fragment<AnyInt, OneInt, (not (known_zeros $a))>;

def and_keeps_all : Combine<(and $x, imm:$c), (just $x)>, When<(eq (or (known_zeros $x), $c), -1)>;
def and_keeps_none : Combine<(and $x, imm:$c), (just 0)>, When<(eq (and (possible_ones $x), $c), 0)>;
def or_sets_none : Combine<(or $x, imm:$c), (just $x)>, When<(eq (and (known_ones $x), $c), $c)>;
def and_absorbs : Combine<(and $x, (or $x, $y)), (just $x)>;
def or_absorbs : Combine<(or $x, (and $x, $y)), (just $x)>;
def and_complement : Combine<(and $x, (not $x)), (just 0)>;
def or_complement : Combine<(or $x, (not $x)), (just -1)>;
def xor_twice : Combine<(xor (xor $x, $y), $y), (just $x)>;
def and_of_nots : Combine<(and (oneuse (not $x)), (oneuse (not $y))), (not (or $x, $y))>;
def or_of_nots : Combine<(or (oneuse (not $x)), (oneuse (not $y))), (not (and $x, $y))>;

foreach pair = [[ctlz, ctlz_nonzero], [cttz, cttz_nonzero]]<list<Op>> in {
  defvar count = pair[0];
  defvar cheaper = pair[1];
  def count#_never_zero : Combine<(count $x), (legal (cheaper $x))>, When<(known_nonzero $x)>;
}

// ---- Shifts and rotations

foreach op = [shl, lshr]<Op> in {
  def op#_#op : Combine<(op (op $x, imm:$a), imm:$b), (op $x, (add $a, $b))>, When<(ult (add $a, $b), (width $x))>;
  def op#_all_out : Combine<(op (op $x, imm:$a), imm:$b), (just 0)>, When<(uge (add $a, $b), (width $x))>;
}
def ashr_ashr : Combine<(ashr (ashr $x, imm:$a), imm:$b), (ashr $x, (umin (add $a, $b), (sub (width $x), 1)))>;
def lshr_past_zext : Combine<(lshr (zext $x), imm:$n), (just 0)>, When<(uge $n, (width $x))>;

def lshr_undoes_shl : Combine<(lshr (nuw (shl $x, $n)), $n), (just $x)> { let Priority = 1; }
def ashr_undoes_shl : Combine<(ashr (nsw (shl $x, $n)), $n), (just $x)> { let Priority = 1; }
def clear_top : Combine<(lshr (oneuse (shl $x, imm:$n)), $n), (and $x, (lshr -1, $n))>;
foreach op = [lshr, ashr]<Op> in {
  def shl_undoes_#op : Combine<(shl (exact (op $x, $n)), $n), (just $x)> { let Priority = 1; }
  def clear_bottom_#op : Combine<(shl (oneuse (op $x, imm:$n)), $n), (and $x, (shl -1, $n))>;
}
def sign_filled_already : Combine<(ashr (shl $x, imm:$n), $n), (just $x)>, When<(ugt (sign_bits $x), $n)>;
def lowest_sign_bit : Combine<(and (oneuse (ashr $x, (top_bit_index $x))), 1), (lshr $x, (top_bit_index $x))>;
def ashr_shl_lshr : Combine<(ashr (oneuse (shl (oneuse (lshr $x, imm:$low)), imm:$n)), $n),
                            (ashr (shl $x, (sub $n, $low)), $n)>,
    When<(ule $low, $n)>;
def sign_fill_of_mask : Combine<(ashr $x, imm:$n), (just $x)>, When<(eq (sign_bits $x), (width $x))>;

def fshl_zero : Combine<(fshl $x, $y, 0), (just $x)>;
def fshr_zero : Combine<(fshr $x, $y, 0), (just $y)>;
def fshl_self : Combine<(fshl $x, $x, $n), (rotl $x, $n)>;
def fshr_self : Combine<(fshr $x, $x, $n), (rotr $x, $n)>;
def rotate_constant : Combine<(or (shl $x, imm:$a), (lshr $x, imm:$b)), (legal (rotl $x, $a))>,
    When<(eq (add $a, $b), (width $x))>;
// The optimizer folds the left shift of a rotation into a product.
def rotate_product : Combine<(or (mul $x, imm:$shifted), (lshr (mul:$product $x, imm:$c), imm:$n)),
                             (legal (rotr $product, $n))>,
    When<(eq $shifted, (shl $c, (sub (width $x), $n)))>;

// Whether (and $n, $b) is $n modulo the width of $a.
def masks_amount : Fragment<BoolOf<AnyInt>, TwoInts, (and (eq (add $b, 1), (width $a)), (is_power_of_two (add $b, 1)))>;

multiclass Rotation<Op rotate, Op forward, Op back> {
  def _of_shifts : Combine<(or (forward $x, $n), (back $x, (sub (width $x), $n))), (legal (rotate $x, $n))>;
  def _of_masked_shifts : Combine<(or (forward $x, (and $n, imm:$m)), (back $x, (and (neg $n), $m))),
                                  (legal (rotate $x, $n))>,
      When<(masks_amount $x, $m)>;
  def _masks_itself : Combine<(rotate $x, (and $n, imm:$m)), (rotate $x, $n)>, When<(masks_amount $x, $m)>;
}
defm rotl : Rotation<rotl, shl, lshr>;
defm rotr : Rotation<rotr, lshr, shl>;

// ---- Extensions and truncations

foreach op = [zext, sext, anyext, trunc]<Op> in
  def op#_#op : Combine<(op (op $x)), (op $x)>;
foreach op = [zext, sext]<Op> in
  def anyext_#op : Combine<(anyext (op $x)), (op $x)>;
def sext_zext : Combine<(sext (zext $x)), (zext $x)>;
def sext_positive : Combine<(sext $x), (nneg (zext $x))>, When<(slt (known_zeros $x), 0)>;

// Of two changes of width one is left. Which one depends on the types.
multiclass Resize<dag source, Op extend> {
  def _wider : Combine<source, (extend $x)>;
  def _narrower : Combine<source, (trunc $x)>;
}
multiclass ResizeWhen<dag source, Op extend, dag condition> {
  def _wider : Combine<source, (extend $x)>, When<condition>;
  def _narrower : Combine<source, (trunc $x)>, When<condition>;
}
foreach op = [zext, sext, anyext]<Op> in
  defm trunc_#op : Resize<(trunc (op $x)), op>;
defm anyext_trunc : Resize<(anyext (trunc $x)), anyext>;
defm zext_trunc_nuw : Resize<(zext (nuw (trunc $x))), zext>;
defm sext_trunc_nsw : Resize<(sext (nsw (trunc $x))), sext>;
defm zext_trunc : ResizeWhen<(zext (trunc:$low $x)), zext, (eq (lshr (possible_ones $x), (width $low)), 0)>;
defm sext_trunc : ResizeWhen<(sext (trunc:$low $x)), sext, (ugt (sign_bits $x), (sub (width $x), (width $low)))>;

def mask_is_zext : Combine<(and (anyext $x), imm:$c), (zext $x)>, When<(eq $c, (not (shl -1, (width $x))))>;
def shifts_are_sext : Combine<(ashr (shl (anyext $x), imm:$n), $n), (sext $x)>,
    When<(eq (add $n, (width $x)), (width $n))>;

// ---- Extending loads and truncating stores

// An extension of a load, and the one load that does both.
foreach fold = [[anyext, load, anyextload], [anyext, anyextload, anyextload],
                [anyext, zextload, zextload], [anyext, sextload, sextload],
                [zext, load, zextload], [zext, anyextload, zextload], [zext, zextload, zextload],
                [sext, load, sextload], [sext, anyextload, sextload], [sext, sextload, sextload],
                [sext, zextload, zextload],
                [trunc, anyextload, anyextload], [trunc, zextload, zextload], [trunc, sextload, sextload]]<
                    list<Op>> in {
  defvar resize = fold[0];
  defvar inner = fold[1];
  defvar both = fold[2];
  def resize#_#inner : Combine<(resize (oneuse (inner $address))), (both $address)>;
}

foreach op = [store, truncstore]<Op> in
  def op#_trunc : Combine<(op (oneuse (trunc $x)), $address), (legal (truncstore $x, $address))>;

// ---- Comparisons

foreach pair = !instances<Inverse>() in {
  defvar a = pair.A;
  defvar b = pair.B;
  def not_#a : Combine<(not (oneuse (a $x, $y))), (b $x, $y)>;
  def not_#b : Combine<(not (oneuse (b $x, $y))), (a $x, $y)>;
}
foreach op = [eq, ule, uge, sle, sge]<Op> in
  def op#_self : Combine<(op $x, $x), (just -1)>;
foreach op = [ne, ult, ugt, slt, sgt]<Op> in
  def op#_self : Combine<(op $x, $x), (just 0)>;

def ult_zero : Combine<(ult $x, 0), (just 0)>;
def uge_zero : Combine<(uge $x, 0), (just -1)>;
def ult_one : Combine<(ult $x, 1), (eq $x, 0)>;
def ule_zero : Combine<(ule $x, 0), (eq $x, 0)>;
def ugt_zero : Combine<(ugt $x, 0), (ne $x, 0)>;
def uge_one : Combine<(uge $x, 1), (ne $x, 0)>;
def ult_always : Combine<(ult $x, imm:$c), (just -1)>, When<(ult (possible_ones $x), $c)>;
def ugt_never : Combine<(ugt $x, imm:$c), (just 0)>, When<(ule (possible_ones $x), $c)>;

// These apply where $c is as narrow as the result.
def bool_is_set : Combine<(ne $c, 0), (just $c)>;
def bool_is_clear : Combine<(eq $c, 0), (not $c)>;
def bool_is_true : Combine<(eq $c, -1), (just $c)>;
def bool_is_false : Combine<(ne $c, -1), (not $c)>;

foreach op = [eq, ne]<Op> in {
  foreach difference = [sub, xor]<Op> in
    def op#_#difference#_zero : Combine<(op (oneuse (difference $x, $y)), 0), (op $x, $y)>;
  def op#_offset : Combine<(op (oneuse (add $x, imm:$a)), imm:$b), (op $x, (sub $b, $a))>;
  def op#_flipped : Combine<(op (oneuse (xor $x, imm:$a)), imm:$b), (op $x, (xor $a, $b))>;
  def op#_sext_zero : Combine<(op (oneuse (sext $x)), 0), (op $x, 0)>;
}
def eq_bit : Combine<(eq (and:$bit $x, imm:$c), $c), (ne $bit, 0)>, When<(is_power_of_two $c)>;
def ne_bit : Combine<(ne (and:$bit $x, imm:$c), $c), (eq $bit, 0)>, When<(is_power_of_two $c)>;

foreach op = [eq, ne, ult, ule, ugt, uge]<Op> in {
  def op#_zexts : Combine<(op (oneuse (zext $x)), (oneuse (zext $y))), (op $x, $y)>;
  def op#_zext_constant : Combine<(op (oneuse (zext $x)), imm:$c), (op $x, (trunc $c))>,
      When<(eq (lshr $c, (width $x)), 0)>;
}
foreach op = [eq, ne, slt, sle, sgt, sge]<Op> in
  def op#_sexts : Combine<(op (oneuse (sext $x)), (oneuse (sext $y))), (op $x, $y)>;

foreach pair = [[ucmp, ult, ugt], [scmp, slt, sgt]]<list<Op>> in {
  defvar order = pair[0];
  defvar less = pair[1];
  defvar greater = pair[2];
  defvar hasSign = (not (is_one_bit $order));
  def order#_negative : Combine<(slt (order:$order $x, $y), 0), (less $x, $y)>, When<hasSign>;
  def order#_positive : Combine<(sgt (order:$order $x, $y), 0), (greater $x, $y)>, When<hasSign>;
  def order#_sign : Combine<(lshr (order:$order $x, $y), (top_bit_index $order)), (zext (less $x, $y))>, When<hasSign>;
}

// ---- Selects

def select_same : Combine<(select $c, $x, $x), (just $x)> { let Priority = 1; }
def select_or_poison : Combine<(select $c, $x, (poison)), (just $x)>;
def select_poison_or : Combine<(select $c, (poison), $y), (just $y)>;
def select_not : Combine<(select (not $c), $x, $y), (select $c, $y, $x)>;
def select_again_true : Combine<(select $c, (select $c, $x, $y), $z), (select $c, $x, $z)>;
def select_again_false : Combine<(select $c, $x, (select $c, $y, $z)), (select $c, $x, $z)>;

def select_one_zero : Combine<(select $c, 1, 0), (zext $c)>;
def select_zero_one : Combine<(select $c, 0, 1), (zext (not $c))>;
def select_ones_zero : Combine<(select $c, -1, 0), (sext $c)>;
def select_zero_ones : Combine<(select $c, 0, -1), (sext (not $c))>;
def select_one_more : Combine<(select i1:$c, imm:$a, imm:$b), (add (zext $c), $b)>, When<(eq $a, (add $b, 1))>;
def select_one_less : Combine<(select i1:$c, imm:$a, imm:$b), (add (zext (not $c)), $a)>, When<(eq $b, (add $a, 1))>;
def select_bit : Combine<(select i1:$c, imm:$a, 0), (shl (zext $c), (cttz $a))>, When<(is_power_of_two $a)>;

// Where the value that is tested is as wide as the result, its sign is the mask.
def sext_negative : Combine<(sext (oneuse (slt $x, 0))), (sign_fill $x)>;
def zext_negative : Combine<(zext (oneuse (slt $x, 0))), (lshr $x, (top_bit_index $x))>;
def select_negative : Combine<(select (oneuse (slt $x, 0)), $y, 0), (and (sign_fill $x), (freeze $y))> {
  let Priority = -1;
}

// Between truth values. The select hides the poison of the value that it does not choose.
def select_is_and : Combine<(select $c, $x, 0), (and $c, (freeze $x))>;
def select_is_or : Combine<(select $c, -1, $x), (or $c, (freeze $x))>;
def select_is_and_not : Combine<(select $c, 0, $x), (and (not $c), (freeze $x))>;
def select_is_or_not : Combine<(select $c, $x, -1), (or (not $c), (freeze $x))>;

foreach form = [[slt, smin, smax], [sgt, smax, smin], [ult, umin, umax], [ugt, umax, umin]]<list<Op>> in {
  defvar compare = form[0];
  defvar first = form[1];
  defvar second = form[2];
  def compare#_is_#first : Combine<(select (oneuse (compare $x, $y)), $x, $y), (legal (first $x, $y))>;
  def compare#_is_#second : Combine<(select (oneuse (compare $x, $y)), $y, $x), (legal (second $x, $y))>;
}

def blend_true : Combine<(blend -1, $x, $y), (just $x)>;
def blend_false : Combine<(blend 0, $x, $y), (just $y)>;
def blend_not : Combine<(blend (not $mask), $x, $y), (blend $mask, $y, $x)>;

// ---- Floats. A NaN may come out with any sign and payload, so also with those it had.

def fsub_zero : Combine<(fsub $x, 0), (just $x)>;
def fadd_zero : Combine<(nsz (fadd $x, 0)), (just $x)>;
def fadd_minus_zero : Combine<(fadd $x, imm:$c), (just $x)>, When<(eq (float_bits $c), (sign_bit $c))>;
def fmul_minus_one : Combine<(fmul $x, -1), (fneg $x)>;
def fadd_fneg : Combine<(fadd $x, (fneg $y)), (fsub $x, $y)>;
def fsub_fneg : Combine<(fsub $x, (fneg $y)), (fadd $x, $y)>;
foreach op = [fneg, fabs]<Op> in
  def fabs_#op : Combine<(fabs (op $x)), (fabs $x)>;
def fptrunc_fpext : Combine<(fptrunc (fpext $x)), (just $x)>;
def uitofp_nneg : Combine<(nneg (uitofp $x)), (legal (sitofp $x))>;
def uitofp_positive : Combine<(uitofp $x), (legal (sitofp $x))>, When<(slt (known_zeros $x), 0)>;
def fpow_two : Combine<(fpow $x, 2), (fmul (freeze:$base $x), $base)>;

// Where fast-math flags allow it. A reciprocal that is subnormal or infinite would lose too much.
def fuse_product : Combine<(contract (fadd (oneuse (contract (fmul $a, $b))), $c)), (legal (fma $a, $b, $c))>;
def fdiv_by_reciprocal : Combine<(arcp (fdiv $x, imm:$c)), (fmul $x, (fdiv 1, $c))>,
    When<(in_range (float_bits (fabs $c)), (shl 1, (sub (width $c), 4)), (shl 3, (sub (width $c), 3)))>;
