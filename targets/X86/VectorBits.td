// Counting and reversing the bits of vectors.

defm PLZCNT : UnaryLanes<"plzcnt", [i32, i64], (ctlz $a), AVX512 # [AVX512CD], VexSizes>;

// In each quadword, the sum of the distances between the bytes of $a and $b.
def byte_distance : Fragment<AnyInt, ThreeInts,
                             (and (sub (umax (and:$x (lshr $a, $c), 255), (and:$y (lshr $b, $c), 255)), (umin $x, $y)),
                                  255)>;
def byte_distances : Op<AnyInt, TwoInts,
                        !foldl((byte_distance $a, $b, 0), !range(8, 64, 8), sum, n,
                               (add sum, (byte_distance $a, $b, n)))>;
foreach s = Sizes in {
  defvar t = Filling<s.Bits, i64>.T;
  defm PSADBW : BinaryForms<s, "psadbw", t, t, (byte_distances $a, $b), Needs<t>.Features>;
}

foreach size = [128, 256, 512] in {
  defvar bytes = Filling<size, i8>.T;
  defvar counts = (bytes !dag(build,
                              !foreach(i, !range(bytes.Lanes),
                                       [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4][!and(i, 15)]),
                              ?));
  defvar look_up = !cast<Op>("look_up_within_" # bytes);
  let Requires = Needs<bytes, [SSSE3]>.Features, Priority = 1 in
    def : Expansion<(ctpop bytes:$a), (add (look_up counts, (and $a, 15)), (look_up counts, (lshr $a, 4)))>;
}
def : Expansion<(ctpop v16i8:$a), (byte_counts $a)>;

foreach size = [128, 256, 512] in
  foreach t = VectorsOfSize<size, IntElements>.Types in
    let Requires = Needs<t>.Features in {
      defvar byte_steps = !filter(n, [8, 16, 32], !lt(n, t.Width));
      defvar of_bytes = (t (bitcast (ctpop (Filling<size, i8>.T (recast $a)))));
      if !eq(t.Width, 64) then
        def : Expansion<(ctpop t:$a), (byte_distances of_bytes, 0)>;
      else if !gt(t.Width, 8) then
        def : Expansion<(ctpop t:$a), (and !foldl(of_bytes, byte_steps, sum, n, (add_shifted sum, n)), 127)>;
      def : Expansion<(cttz t:$a), (ctpop (trailing_run $a))>;
      // With 256 bits there is always a table, for the rules below.
      defvar mayLackTable = !or(!ne(size, 256), !eq(t.Width, 64));
      if mayLackTable then
        def : Expansion<(bitreverse t:$a),
                        (swap_runs (swap_runs (swap_runs !if(!empty(byte_steps), (just $a), (bswap $a)), 4), 2),
                                   1)>;
      if !and(!gt(t.Lanes, 4), mayLackTable) then
        def : Expansion<(ctlz t:$a),
                        (ctpop (not !foldl((just $a), [1, 2, 4] # byte_steps, ones, n, (or_shifted ones, n))))>;
    }

// Where a table can be looked up by each half of a byte.
class ByNibble<ValueType bytes, list<int> values> {
  dag Table = (bytes !dag(build, !foreach(i, !range(bytes.Lanes), values[!and(i, 15)]), ?));
  Op LookUp = !cast<Op>("look_up_within_" # bytes);
  dag OfLow = (LookUp Table, (and (bytes (recast $a)), 15));
  dag OfHigh = (LookUp Table, (lshr (bytes (recast $a)), 4));
}
defvar ReversedNibbles = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
defvar LeadingZerosOfNibbles = [3, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0];
foreach size = [128, 256] in
  foreach t = VectorsOfSize<size, [i8, i16, i32]>.Types in
    let Requires = Needs<t, [SSSE3]>.Features, Priority = 1 in {
      defvar bytes = Filling<size, i8>.T;
      defvar reversed = (or ByNibble<bytes, ReversedNibbles>.OfHigh,
                            ByNibble<bytes, !foreach(n, ReversedNibbles, !shl(n, 4))>.OfLow);
      def : Expansion<(bitreverse t:$a), !if(!eq(t, bytes), reversed, (bswap (t (bitcast reversed))))>;

      // Each byte says how many zeros lead to its first one, if it has any. The least of those is the count.
      defvar own = (umin ByNibble<bytes, [t.Width] # LeadingZerosOfNibbles>.OfHigh,
                         ByNibble<bytes, [t.Width] # !foreach(n, LeadingZerosOfNibbles, !add(n, 4))>.OfLow);
      defvar above = (bytes !dag(build, !foreach(i, !range(bytes.Lanes), !and(!mul(!xor(i, -1), 8), !sub(t.Width, 1))),
                                 ?));
      defvar ofWords = (umin (add:$counts own, above), (bitcast (lshr (t (bitcast $counts)), 8)));
      def : Expansion<(ctlz t:$a),
                      !cond(!eq(t.Width, 8) : own, !eq(t.Width, 16) : (bitcast ofWords),
                            true : (bitcast (umin (bytes:$words ofWords), (bitcast (lshr (t (bitcast $words)), 16)))))>;
    }

foreach t = [v4i32, v8i32, v16i32, v2i64, v4i64, v8i64] in
  let Requires = AVX512 # [AVX512CD], Priority = 1 in
    def : Expansion<(cttz t:$a), (sub t.Width, (ctlz (trailing_run $a)))>;
