// The shuffles from which the legalizer makes all others. Most work within each 128 bits.

// Marks a shuffle that one instruction does.
class By<string mnemonic, bit fromMemory = true> {
  string Mnemonic = mnemonic;
  bit FromMemory = fromMemory;
  Immediate Accepted = byte;
  // The instruction takes its last two vectors the other way round.
  bit Reversed = false;
  // Even in the old encoding its result need not overwrite $a.
  bit Copies = false;
  bit HasEvex = true;
}

// For each lane, the first of its 128 bits, and its place among them.
class Blocks<ValueType t> {
  int Group = !div(128, t.Width);
  list<int> All = !range(t.Lanes);
  list<int> Starts = !foreach(i, All, !and(i, !sub(0, Group)));
  list<int> Places = !foreach(i, All, !and(i, !sub(Group, 1)));
}

// The earlier of two equal shuffles is taken.
foreach t = [v4f32, v2f64, v8i16, v4i32, v8f32, v4f64, v16i16, v8i32] in
  let Requires = Needs<t, [!if(!eq(t.Kind # t.Width, "int32"), AVX2, SSE41)]>.Features in
    def blend_#t : FieldShuffle<t, 2, Blocks<t>.All, !foreach(i, Blocks<t>.All, !and(i, 7)), 1, t.Lanes>,
        By<!if(!eq(t.Kind, "int"), "pblend", "blend") # Letters<t>.S> { let HasEvex = false; }

foreach size = [128, 256, 512] in {
  foreach t = VectorsOfSize<size>.Types in
    let Requires = Needs<t>.Features in {
      defvar b = Blocks<t>;
      defvar letters = !if(!eq(t.Kind, "float"), Letters<t>.S, ["bw", "wd", "dq", "qdq"][!sub(!logtwo(t.Width), 3)]);
      foreach half = [0, 1] in
        def interleave_#["low", "high"][half]#_#t
            : FixedShuffle<t, 2, !foreach(i, b.All,
                                          !add(b.Starts[i], !div(!add(b.Places[i], !mul(half, b.Group)), 2),
                                               !mul(!and(i, 1), t.Lanes)))>,
            By<!if(!eq(t.Kind, "int"), "punpck", "unpck") # ["l", "h"][half] # letters>;
    }

  defvar floats = Filling<size, f32>.T;
  defvar doubles = Filling<size, f64>.T;
  defvar fours = Blocks<floats>;
  defvar two_bits_each = !foreach(p, fours.Places, !mul(2, p));
  let Requires = Needs<floats, [AVX]>.Features in {
    def permute_#floats : FieldShuffle<floats, 1, fours.Starts, two_bits_each, 2>, By<"permilps">;
    def look_up_within_#floats : TableShuffle<floats, 1, 4>, By<"permilps"> { let Cost = 3; }
  }
  let Requires = Needs<floats>.Features in {
    def pick_#floats : FieldShuffle<floats, 2,
                                    !foreach(i, fours.All, !add(fours.Starts[i], !if(!and(i, 2), floats.Lanes, 0))),
                                    two_bits_each, 2>,
        By<"shufps">;
    def pick_#doubles : FieldShuffle<doubles, 2,
                                     !foreach(i, Blocks<doubles>.All,
                                              !add(!and(i, -2), !mul(!and(i, 1), doubles.Lanes))),
                                     Blocks<doubles>.All, 1>, By<"shufpd">;
  }

  defvar bytes = Filling<size, i8>.T;
  defvar words = Filling<size, i16>.T;
  defvar ints = Filling<size, i32>.T;
  let Requires = Needs<bytes>.Features in {
    let Copies = true in {
      def permute_#ints : FieldShuffle<ints, 1, fours.Starts, two_bits_each, 2>, By<"pshufd">;
      foreach half = [0, 4] in
        def permute_#!if(half, "high", "low")#_#words
            : FieldShuffle<words, 1, !foreach(i, Blocks<words>.All, !if(!eq(!and(i, 4), half), !and(i, -4), i)),
                           !foreach(i, Blocks<words>.All, !if(!eq(!and(i, 4), half), !mul(2, !and(i, 3)), NoField)), 2>,
            By<!if(half, "pshufhw", "pshuflw")>;
    }
    foreach row = [["Down", "psrl"], ["Up", "psll"]] in {
      defvar slide = "slide_" # !tolower(row[0]) # "_";
      def slide#bytes : SlideShuffle<row[0], bytes, 1, 16>, By<row[1] # "dq", false> {
        let Accepted = UnsignedRange<0, 15>;
      }
      foreach e = [i16, i32, i64] in {
        def slide#e#_#bytes : SlideShuffle<row[0], bytes, 1, !div(e.Width, 8)>;
        defvar op = !cast<Op>(slide # e # "_" # bytes);
        def : Actions<[op], [void], Legal>;
        foreach s = !filter(s, Sizes, !eq(s.Bits, size)) in
          def : Pat<(op $a, UnsignedRange<0, !sub(!div(e.Width, 8), 1)>:$i),
                    (Sized<!toupper(row[1] # Letters<e>.S), s, "ri">.I $a, (shl $i, 3))>;
      }
    }
  }
  let Requires = Needs<bytes, [SSSE3]>.Features in {
    def slide_across_#bytes : SlideShuffle<"Down", bytes, 2, 16>, By<"palignr"> {
      let Reversed = true;
      let Accepted = UnsignedRange<0, 15>;
    }
    def look_up_within_#bytes : TableShuffle<bytes, 1, 16, true>, By<"pshufb"> { let Cost = 3; }
  }

  // Every other lane, by packing lanes twice as wide that have been made to fit.
  foreach pair = [[bytes, words], [words, ints]] in
    let Requires = Needs<bytes>.Features in {
      defvar t = pair[0];
      defvar wide = pair[1];
      defvar signed = !cast<Op>("pack_signed_" # t);
      defvar unsigned = !cast<Op>("pack_unsigned_" # t);
      foreach odd = [0, 1] in
        def !if(odd, "odd", "even")#_lanes_#t
            : FixedShuffle<t, 2, !foreach(i, PackedLanes<t>.Lanes, !add(!mul(2, i), odd))> {
          let Cost = !if(!and(!eq(t, words), !not(odd)), 8, 6);
        }
      defvar even = (!cast<Op>("even_lanes_" # t) $a, $b);
      def : Expansion<(!cast<Op>("odd_lanes_" # t) $a, $b),
                      (signed (upper_signed (wide (recast $a))), (upper_signed (wide (recast $b))))>;
      def : Expansion<even,
                      (legal (unsigned (lower_unsigned (wide (recast $a))), (lower_unsigned (wide (recast $b)))))>;
      if !eq(t, v8i16) then
        def : Expansion<even, (signed (lower_signed (wide (recast $a))),
                                      (lower_signed (wide (recast $b))))> { let Priority = -1; }
    }

  // Tables of wide lanes are the faster ones.
  foreach t = VectorsOfSize<size, [f64, f32, i64, i32, i16, i8]>.Types in {
    let Requires = Needs<t, [AVX2]>.Features in
      def broadcast_#t : FixedShuffle<t, 1, !listsplat(0, t.Lanes)>;
    def : Pat<(!cast<Op>("broadcast_" # t) $a),
              (Sized<"BROADCAST" # !toupper(Letters<t>.S), VexSizes[!logtwo(!div(size, 128))], "rr">.I $a)>;

    if !gt(t.Width, 8) then {
      defvar early = !and(!eq(size, 256), !eq(t.Width, 32));
      if !or(early, !eq(t.Width, 16), !eq(size, 512)) then
        let Requires = !if(early, [AVX2], AVX512), Cost = 4, Reversed = true in
          def look_up_#t : TableShuffle<t, 1, t.Lanes>, By<"perm" # Letters<t>.S>;
      let Requires = AVX512, Cost = 5 in
        def look_up_both_#t : TableShuffle<t, 2, !mul(2, t.Lanes)>;
      defvar R = RegistersOfSize<size>.R;
      let Requires = AVX512 in
        def VPERMT2_#t : Inst<"vpermt2" # Letters<t>.S # " $b, $i, $d",
                              [(set R:$d, (!cast<Op>("look_up_both_" # t) (tied R:$a), R:$b, R:$i))]>;
    }
  }
}

def replace_first_v4f32 : FixedShuffle<v4f32, 2, [4, 1, 2, 3]>, By<"movss", false>;
def replace_first_v2f64 : FixedShuffle<v2f64, 2, [2, 1]>, By<"movsd", false>;
def keep_first_v2i64 : FixedShuffle<v2i64, 1, [0, 2]>, By<"movq", false> { let Copies = true; }
// A load of one lane clears the others.
foreach s = Sizes128 in {
  def : Pat<(replace_first_v4f32 0, (bitcast (v4i32 (into_first_lane (load $p))))), (Sized<"MOVD", s, "rm">.I $p)>;
  def : Pat<(keep_first_v2i64 (into_first_lane (load $p))), (Sized<"MOVQ", s, "rm">.I $p)>;
}

// Steps towards what a table does at once.
let Forbids = [SSSE3], Cost = 6 in {
  def swap_bytes : FixedShuffle<v16i8, 1, !foreach(i, !range(16), !xor(i, 1))>;
  def reverse_words : FixedShuffle<v8i16, 1, [7, 6, 5, 4, 3, 2, 1, 0]>;
}
def : Expansion<(swap_bytes $a), (bitcast (rotl (v8i16 (recast $a)), 8))>;
def : Expansion<(reverse_words $a),
                (bitcast (permute_v4i32 (recast (permute_high_v8i16 (permute_low_v8i16 $a, 0x1B), 0x1B)),
                                        0x4E))>;

// Any lane of $b into one lane of $a. The instruction can also clear lanes.
def inserted_or_cleared : Fragment<v4f32, (ins v4f32:$a, v4f32:$b, i8:$i),
                                   (select (eq (and SpreadImmediate<v4f32>.Term, IndexVector<[1, 2, 4, 8]>.Term), 0),
                                           (insert $a, (extract $b, (lshr (i32:$n (zext $i)), 6)),
                                                   (and (lshr $n, 4), 3)),
                                           0)>;
foreach s = Sizes128 in
  let Requires = s.Requires # [SSE41], Forbids = s.Forbids, Selected = false in
    def INSERTPS_#s : Inst<s.E.Prefix # "insertps $$$i, $b, " # s.E.Rest,
                           [(set VR128X:$d, (inserted_or_cleared First<s.E, VR128X>.Term, VR128X:$b, uimm8:$i))]>;
foreach lane = 0...3 in {
  let Requires = [SSE41] in
    def replace_lane#lane : FieldShuffle<v4f32, 2, !foreach(i, !range(4), !if(!eq(i, lane), 4, i)),
                                         !foreach(i, !range(4), !if(!eq(i, lane), 6, NoField)), 2>;
  foreach s = Sizes128 in
    def : Pat<(!cast<Op>("replace_lane" # lane) $a, $b, imm:$i),
              (Sized<"INSERTPS", s>.I $a, $b, (or (and $i, 0xC0), !shl(lane, 4)))>;
}

// Across 128 bits

let Requires = [AVX] in
  def low_halves_v4f64 : FixedShuffle<v4f64, 2, [0, 1, 4, 5]>;
let Requires = AVX512 in
  def low_halves_v8f64 : FixedShuffle<v8f64, 2, [0, 1, 2, 3, 8, 9, 10, 11]>;
def : Pat<(low_halves_v4f64 $a, $b), (VINSERTE256_128rr $a, $b)>;
def : Pat<(low_halves_v4f64 $a, $b), (VINSERT256_128rr $a, $b)>;
def : Pat<(low_halves_v8f64 $a, $b), (VINSERT512_256rr $a, $b)>;

let Cost = 3 in {
  foreach t = [v4f64, v4i64, v8f64, v8i64] in
    let Requires = Needs<t, [AVX2]>.Features in
      def permute_#t : FieldShuffle<t, 1, !foreach(i, Blocks<t>.All, !and(i, -4)),
                                    !foreach(i, Blocks<t>.All, !mul(2, !and(i, 3))), 2>,
          By<"perm" # Letters<t>.S>;
  // The other bits of the immediate would clear a half.
  let Requires = [AVX], HasEvex = false, Accepted = Immediate<(eq (and $value, 0xCC), 0)> in
    def pick_halves : FieldShuffle<v4f64, 2, [0, 1, 0, 1], [0, 0, 4, 4], 2, 2>, By<"perm2f128">;
  let Requires = AVX512 in {
    def pick_quarters : FieldShuffle<v8f64, 2, [0, 1, 0, 1, 8, 9, 8, 9], [0, 0, 2, 2, 4, 4, 6, 6], 2, 2>,
        By<"shuff64x2">;
    foreach t = [v8i32, v16i32] in
      let Reversed = true, Accepted = UnsignedRange<0, !sub(t.Lanes, 1)> in
        def slide_across_#t : SlideShuffle<"Down", t, 2, t.Lanes>, By<"alignd">;
  }
}

// The instructions of the shuffles that are marked with one.
multiclass ShuffleForm<Shuffle op, By by, Size s, dag last, string spelt> {
  defvar R = s.Regs;
  defvar hasImmediate = !and(!ne(op.Kind, "Fixed"), !ne(op.Kind, "Table"));
  defvar unary = !and(!eq(op.Vectors, 1), !ne(op.Kind, "Table"));
  defvar first = First<s.E, R>.Term;
  defvar vectors = !cond(unary : !if(!or(by.Copies, s.E.IsVex), (op last), (op first)),
                         by.Reversed : (op last, first),
                         true : (op first, last));
  defvar registers = !cond(!not(unary) : spelt # ", " # s.E.Rest, !or(by.Copies, s.E.IsVex) : spelt # ", $d",
                           true : "$d");
  def "" : Inst<s.E.Prefix # by.Mnemonic # !if(hasImmediate, " $$$i, ", " ") # registers,
                [(set R:$d, !con(vectors, !if(hasImmediate, (op by.Accepted:$i), (op))))]>;
}
foreach by = !instances<By>() in {
  defvar op = !cast<Shuffle>(!cast<string>(by));
  defvar name = !toupper(!cast<string>(op));
  foreach s = !filter(s, !if(by.HasEvex, Sizes, LowSizes), !eq(s.Bits, !cast<ValueType>(op.Result).Bits)) in
    if !or(s.E.IsVex, !empty(!filter(f, op.Requires, !eq(!substr(f.Name, 0, 3), "avx")))) then
      let Requires = s.Requires # op.Requires, Forbids = s.Forbids in {
        defm name#_#s.Name#rr : ShuffleForm<op, by, s, (just s.Regs:$b), "$b">;
        if by.FromMemory then
          let Align = !if(s.E.IsVex, 1, 16) in
            defm name#_#s.Name#rm : ShuffleForm<op, by, s, (load addr:$p), "$p">;
      }
  // The legalizer gives them only immediates that they accept.
  if !ne(by.Accepted, byte) then
    let Requires = op.Requires in
      def : Actions<[op], [void], Legal>;
}
