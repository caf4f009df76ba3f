// Sums of the products of two neighbouring lanes, which by now are the halves of a wider one.

let After = false, Requires = [SSE2] in
  foreach t = [v4i32, v8i32, v16i32] in {
    defvar lower = (ashr (shl t:$a, 16), 16);
    defvar upper = (ashr $a, 16);
    defvar word = SignedRange<-32768, 32767>;
    def sum_of_word_pairs_#t : Combine<(add (mul lower, (ashr (shl $b, 16), 16)), (mul upper, (ashr $b, 16))),
                                       (mul_halves_add $a, $b)>;
    def weighted_word_pairs_#t : Combine<(add (mul lower, word:$first), (mul upper, word:$second)),
                                         (mul_halves_add $a, (or (lower_unsigned $first), (raised $second)))>;
  }

// The halves of $a are unsigned, and those of $b signed.
def mul_halves_add_sat : Op<AnyInt, TwoInts, (sadd_sat (mul (lower_unsigned $a), (lower_signed $b)),
                                                       (mul (upper_unsigned $a), (upper_signed $b)))>;
defm PMADDUBS : BinaryLanes<"pmaddubs", [i16], (mul_halves_add_sat $a, $b), [SSSE3]>;

let After = false, Requires = [SSSE3], Priority = 1 in
  foreach t = [v8i16, v16i16, v32i16] in {
    defvar lower = (mul_halves_add (VectorOf<i32, t.Lanes>.T (zext (and t:$a, 255))), (zext (ashr (shl t:$b, 8), 8)));
    defvar upper = (mul_halves_add (zext (lshr $a, 8)), (zext (ashr $b, 8)));
    def sum_of_byte_pairs_#t : Combine<(t (trunc (smin (smax (add lower, upper), -32768), 32767))),
                                       (mul_halves_add_sat $a, $b)>;
  }
