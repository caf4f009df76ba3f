// What C computes in wider lanes than it needs, beyond what narrow_lanes finds.

let After = false in {
  // Half the sum, rounded down. Its top bit is all that needs the wider lanes.
  foreach pair = [[zext, lshr], [sext, ashr]]<list<Op>> in {
    defvar extend = pair[0];
    defvar halve = pair[1];
    foreach lanes = [4, 8, 16] in {
      defvar words = VectorOf<i16, lanes>.T;
      def half_sum_of_#extend#_#words
          : Combine<(words (trunc (oneuse (lshr (oneuse (add (VectorOf<i32, lanes>.T (extend words:$a)),
                                                             (extend words:$b))), 1)))),
                    (add (and (freeze:$x $a), (freeze:$y $b)), (halve (xor $x, $y), 1))>;
    }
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
