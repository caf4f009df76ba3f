// What C computes in wider lanes than it needs, beyond what narrow_lanes finds.

let After = false in {
  // Half the sum, rounded down. Its top bit is all that needs the wider lanes.
  foreach t = [v8i8, v16i8, v32i8, v4i16, v8i16, v16i16] in {
    defvar odd = (xor (freeze:$x $a), (freeze:$y $b));
    def half_sum_of_unsigned_#t : Combine<(t (trunc (oneuse (lshr (oneuse (add (zext t:$a), (zext t:$b))), 1)))),
                                          (add (neg (and odd, 1)), (average $x, $y))>;
    if !eq(t.Width, 16) then
      def half_sum_of_signed_#t : Combine<(t (trunc (oneuse (lshr (oneuse (add (sext t:$a), (sext t:$b))), 1)))),
                                          (add (ashr odd, 1), (and $x, $y))>;
  }

  def distance_of_sexts : Combine<(abs (oneuse (sub (sext IntVector:$a), (sext $b)))),
                                  (zext (sub (smax (freeze:$x $a), (freeze:$y $b)), (smin $x, $y)))>;
  foreach compare = [ugt, uge]<Op> in
    def distance_by_#compare : Combine<(select (compare IntVector:$a, $b), (sub $a, $b), (sub $b, $a)),
                                       (distance $a, $b)>;
  foreach compare = [ult, ule]<Op> in
    def distance_by_#compare : Combine<(select (compare IntVector:$b, $a), (sub $a, $b), (sub $b, $a)),
                                       (distance $a, $b)>;

  foreach lanes = [4, 8] in {
    defvar doubles = VectorOf<i32, lanes>.T;
    defvar quads = VectorOf<i64, lanes>.T;
    def upper_product_#doubles
        : Combine<(doubles (trunc (oneuse (lshr (oneuse (mul (quads (zext doubles:$a)), (zext doubles:$b))), 32)))),
                  (mulhu $a, $b)>;
    // Quadwords have no shift by their sign before AVX-512.
    let Forbids = [AVX512VL] in
      def upper_half_shifted_#doubles : Combine<(doubles (trunc (oneuse (ashr quads:$a, UnsignedRange<33, 63>:$n)))),
                                                (ashr (trunc (lshr $a, 32)), (trunc (sub $n, 32)))>;
  }

  foreach lanes = [2, 4, 8, 16] in
    def square_of_words_#lanes : Combine<(mul (VectorOf<i32, lanes>.T:$x (sext VectorOf<i16, lanes>.T:$a)), $x),
                                         (mul_halves_add (zext:$y (freeze $a)), $y)>;
}

// Two packs that each fill half a register are one, where join_narrowings has put them side by side.
let After = false in
  foreach sign = ["signed", "unsigned"] in {
    foreach half = [v8i8, v4i16] in {
      defvar pack = Packing<sign, half>.O;
      def join_#pack : Combine<(concat (half (subvector (pack $a, $a), 0)), (subvector (pack $b, $b), 0)),
                               (pack $a, $b)>;
    }
    defvar pack = Packing<sign, v16i8>.O;
    def join_quarters_#sign : Combine<(concat (v4i8 (subvector (pack (pack_signed_v8i16:$x $a, $a), $x), 0)),
                                              (subvector (pack (pack_signed_v8i16:$y $b, $b), $y), 0)),
                                      (subvector (pack (pack_signed_v8i16:$both $a, $b), $both), 0)>;
  }

// Short lanes are converted as doublewords, to which their load can extend them.
let After = false, Requires = [SSE41] in
  foreach from = [v4i8, v8i8, v16i8, v4i16, v8i16, v16i16] in {
    defvar doubles = VectorOf<i32, from.Lanes>.T;
    def : Combine<(uitofp (oneuse (from:$a (load $p)))), (sitofp (doubles (zext $a)))>;
    def : Combine<(sitofp (oneuse (from:$a (load $p)))), (sitofp (doubles (sext $a)))>;
  }

// The upper halves are packed with their signs, as SSE2 cannot pack them without.
let Forbids = [SSE41], Priority = 1 in
  def : Expansion<(v8i16 (trunc (concat (lshr v4i32:$a, 16), (lshr $b, 16)))),
                  (pack_signed_v8i16 (ashr $a, 16), (ashr $b, 16))>;

// Products of doublewords are found while their extensions can still be seen.
foreach t = [v2i64, v4i64] in
  def signed_product_#t : Combine<(mul (sext:$x VectorOf<i32, t.Lanes>.T:$a), t:$b), (mul_lower_signed $x, $b)>,
      When<(ugt (sign_bits $b), 32)> {
    let After = false;
    let Requires = [SSE41];
  }
