// Comparisons and choices that a constant makes simpler.

// A minimum or a maximum tells where the bound is kept, but not where it is passed.
def mask_ult_constant : Expansion<(mask_ult IntVector:$a, imm:$c),
                                  (legal (mask_eq (legal (umin $a, (sub $c, 1))), $a))>,
    When<(ne $c, 0)>;
def mask_ugt_constant : Expansion<(mask_ugt IntVector:$a, imm:$c),
                                  (legal (mask_eq (legal (umax $a, (add $c, 1))), $a))>,
    When<(ne $c, -1)>;

let Before = false in {
  // A mask is minus one where it holds.
  def count_by_mask : Combine<(add IntVector:$a, (oneuse (and $m, 1))), (sub $a, $m)>,
      When<(eq (sign_bits $m), (width $m))>;

  def blend_in_ones : Combine<(blend const:$m, -1, $a), (or (freeze $a), $m)>;
  def blend_into_ones : Combine<(blend const:$m, $a, -1), (or (freeze $a), (not $m))>;
}

// A zero keeps its sign, and a NaN gives way.
let Priority = 1 in {
  def maxnum_with_zero : Expansion<(maxnum AnyVector:$a, 0), (select (foge $a, 0), $a, 0)>;
  def minnum_with_zero : Expansion<(minnum AnyVector:$a, 0), (select (fole $a, 0), $a, 0)>;
}
// What a minimum has left of a clamp is a number.
def maxnum_of_number : Expansion<(maxnum (lesser:$number AnyVector:$a, imm:$c), 0), (legal (greater 0, $number))>,
    When<(foeq $c, $c)> { let Priority = 2; }
