// Arithmetic on vectors of integers.

class BothBelow<int size> : When<(eq (lshr (not (and (known_zeros $a), (known_zeros $b))), size), 0)>;
class BothFit<int signBits> : When<(uge (umin (sign_bits $a), (sign_bits $b)), signBits)>;

defm PADD : BinaryLanes<"padd", IntElements, (add $a, $b)>;
defm PSUB : BinaryLanes<"psub", IntElements, (sub $a, $b)>;
defm PADDS : BinaryLanes<"padds", [i8, i16], (sadd_sat $a, $b)>;
defm PADDUS : BinaryLanes<"paddus", [i8, i16], (uadd_sat $a, $b)>;
defm PSUBS : BinaryLanes<"psubs", [i8, i16], (ssub_sat $a, $b)>;
defm PSUBUS : BinaryLanes<"psubus", [i8, i16], (usub_sat $a, $b)>;
defm PABS : UnaryLanes<"pabs", [i8, i16, i32], (abs $a), [SSSE3]>;
defm PABS : UnaryLanes<"pabs", [i64], (abs $a), AVX512, VexSizes>;

foreach op = [smin, smax, umin, umax]<Op> in {
  defvar sign = !substr(!cast<string>(op), 0, 1);
  defvar stem = "p" # !substr(!cast<string>(op), 1) # sign;
  defvar first = !if(!eq(sign, "s"), i16, i8);
  defm !toupper(stem) : BinaryLanes<stem, [first], (op $a, $b)>;
  defm !toupper(stem) : BinaryLanes<stem, !filter(e, [i8, i16, i32], !ne(e, first)), (op $a, $b), [SSE41]>;
  defm !toupper(stem) : BinaryLanes<stem, [i64], (op $a, $b), AVX512, VexSizes>;
}
def : Expansion<(umin v8i16:$a, $b), (sub $a, (usub_sat $a, $b))>;
def : Expansion<(umax v8i16:$a, $b), (add $b, (usub_sat $a, $b))>;
def : Expansion<(abs v16i8:$a), (umin $a, (neg $a))>;
foreach t = [v4i32, v2i64] in
  def : Expansion<(abs t:$a), (sub (xor $a, (sign_fill:$sign $a)), $sign)>;

// Doublewords that are only extended words compare as those do.
foreach op = [smin, smax, umin, umax]<Op> in {
  defvar signed = !if(!or(!eq(op, smin), !eq(op, umin)), smin, smax);
  def : Expansion<(op v4i32:$a, $b), (bitcast (signed (v8i16 (bitcast $a)), (bitcast $b)))>,
      When<!if(!eq(op, signed), BothFit<17>.Condition, BothBelow<15>.Condition)>;
}

def distance : Op<AnyInt, TwoInts, (sub (umax $a, $b), (umin $a, $b))> { let Commutative = true; }

// What C computes in wider lanes than it needs.
let After = false in {
  def distance_of_zexts : Combine<(abs (oneuse (sub (zext IntVector:$a), (zext $b)))),
                                  (zext (distance $a, $b))>;
  def clamped_sum_of_zexts : Combine<(umin (oneuse (add (zext IntVector:$a), (zext $b))), imm:$limit),
                                     (zext (uadd_sat $a, $b))>,
      When<(eq $limit, (not (shl -1, (width $a))))>;
  def three_way_by_masks : Combine<(scmp IntVector:$a, $b),
                                   (sub (sext (slt (freeze:$x $a), (freeze:$y $b))), (sext (sgt $x, $y)))>;
}

// Half the sum, rounded up.
def average : Op<AnyInt, TwoInts, (sub (or $a, $b), (lshr (xor $a, $b), 1))> { let Commutative = true; }
defm PAVG : BinaryLanes<"pavg", [i8, i16], (average $a, $b)>;
let After = false in
  foreach sum = [(add (add (zext IntVector:$a), 1), (zext $b)), (add (add (zext IntVector:$a), (zext $b)), 1)] in
    def : Combine<(lshr (oneuse sum), 1), (zext (average $a, $b))>, When<(ule (top_bit_index $a), 15)>;

// Bitwise operations. A value is slow to cross between the units for integers and those for floats,
// so the latter serve only for signs, and for a size that has no integer instructions.

foreach row = [(ins "and", (and $a, $b)), (ins "or", (or $a, $b)), (ins "xor", (xor $a, $b)),
               (ins "andn", (and (not $a), $b))] in {
  defvar name = !getdagarg<string>(row, 0);
  defvar body = !getdagarg<dag>(row, 1);
  foreach s = LowSizes # EvexSizes in
    foreach t = VectorsOfSize<s.Bits, IntElements>.Types in
      let Priority = !if(s.IsLow, -1, 0) in
        defm !toupper("p" # name # Letters<t>.S)
            : BinaryForms<s, "p" # name # !if(s.IsLow, "", "q"), t, t, body, Needs<t>.Features>;
  foreach t = [v8i32, v4i64] in
    let Priority = -2 in
      defm !toupper("p" # name # Letters<t>.S)#F : BinaryForms<YMM, name # "ps", t, t, body>;
}

// Shifts. An amount past the width shifts everything out.

def shl_fully : Fragment<AnyInt, TwoInts, (select (ult $b, (width $a)), (shl $a, $b), 0)>;
def lshr_fully : Fragment<AnyInt, TwoInts, (select (ult $b, (width $a)), (lshr $a, $b), 0)>;
def ashr_fully : Fragment<AnyInt, TwoInts, (ashr $a, (umin $b, (top_bit_index $a)))>;

foreach row = [["shl", "psll"], ["lshr", "psrl"], ["ashr", "psra"]] in {
  defvar op = !cast<Op>(row[0]);
  defvar fully = !cast<Fragment>(row[0] # "_fully");
  // By a constant that is the same in all lanes.
  def op#_by_constant : CrossLaneOp<IntVector, (ins IntVector:$a, IntVector:$i), (fully $a, $i)> { let Static = ["i"]; }
  // By the first lane of $n.
  def op#_by_count : CrossLaneOp<IntVector, (ins IntVector:$a, v2i64:$n),
                                 (fully $a, (splat (trunc (umin (extract $n, 0), 64))))>;
  defvar by_constant = !cast<Op>(op # "_by_constant");
  defvar by_count = !cast<Op>(op # "_by_count");

  foreach e = [i16, i32, i64] in
    foreach s = !if(!and(!eq(op, ashr), !eq(e, i64)), VexSizes, Sizes) in {
      defvar t = Filling<s.Bits, e>.T;
      defvar late = !and(!eq(op, ashr), !eq(e, i64));
      defvar text = row[1] # Letters<e>.S;
      defvar name = !toupper(text);
      defvar a = (t First<s.E, s.Regs>.Term);
      let Requires = s.Requires # Needs<t, !if(late, AVX512, []<Feature>)>.Features, Forbids = s.Forbids in {
        def name#_#s#ri : Inst<s.E.Prefix # text # " $$$i, " # s.E.Rest,
                               [(set s.Regs:$d, (by_constant a, uimm8:$i))]> { let Selected = false; }
        // Elsewhere the plain shift is always legal, so nothing is expanded to these.
        if !and(!not(late), !or(!eq(s.Bits, 128), !eq(t, v16i16))) then {
          def name#_#s#rr : Inst<s.E.Prefix # text # " $n, " # s.E.Rest, [(set s.Regs:$d, (by_count a, VR128X:$n))]>;
          def : Pat<(by_constant t:$a, imm:$i), (Sized<name, s, "ri">.I $a, (umin $i, 255))>;
        }
      }
      if s.E.IsVex then {
        defvar since = Needs<t, !if(!or(late, !eq(e, i16)), AVX512, [AVX2])>.Features;
        defvar each = row[1] # "v" # Letters<e>.S;
        let Selected = false in
          defm !toupper(each) : BinaryForms<s, each, t, t, (fully $a, $b), since>;
        let Requires = since in {
          def : Pat<(op t:$a, $b), (Sized<!toupper(each), s, "rr">.I $a, $b)>;
          def : Pat<(op t:$a, uimm8:$i), (Sized<name, s, "ri">.I $a, $i)>;
        }
      }
    }

  let Priority = 1 in
    def op#_uniformly : Expansion<(op $a, imm:$i), (legal (by_constant $a, $i))>;
  def op#_by_splat : Expansion<(op $a, (splat $n)), (legal (by_count $a, (into_first_lane (i64 (zext $n)))))>;
}

// Bytes are shifted as words, and then lose what came in from their neighbours.
foreach size = [128, 256, 512] in {
  defvar bytes = Filling<size, i8>.T;
  defvar words = Filling<size, i16>.T;
  let Requires = Needs<bytes>.Features in {
    foreach op = [shl, lshr]<Op> in
      def : Expansion<(op bytes:$a, imm:$i),
                      (and (bitcast (op (words (recast $a)), (splat (i16 (zext (extract $i, 0)))))),
                           (op -1, $i))>;
    def : Expansion<(shl bytes:$a, 1), (add $a, $a)>;
    def : Expansion<(ashr bytes:$a, 7), (mask_slt $a, 0)>;
  }
}
foreach t = [v16i8, v32i8, v64i8, v2i64, v4i64] in
  let Requires = Needs<t>.Features in {
    defvar shifted = (sub (xor (lshr $a, $n), (lshr:$sign (signed_min $a), $n)), $sign);
    def : Expansion<(ashr t:$a, imm:$n), shifted>;
    if !eq(t.Width, 64) then
      def : Expansion<(ashr t:$a, $n), shifted>;
  }
def : Expansion<(ashr v2i64:$a, 63), (bitcast (reordered (ashr:$signs (v4i32 (bitcast $a)), 31), $signs,
                                                         IndexVector<[1, 1, 3, 3]>.Term))>;
foreach op = [shl, lshr]<Op> in {
  defvar by_count = !cast<Op>(op # "_by_count");
  def : Expansion<(op v2i64:$a, $n),
                  (reordered (by_count $a, $n), (by_count $a, (reordered $n, $n, IndexVector<[1, 1]>.Term)),
                             IndexVector<[0, 3]>.Term)>;
}
// All lanes are shifted by each of the four amounts, and each keeps its own.
class ShiftByLane<Op by_count, int lane> {
  defvar pair = (v2i64 (recast !if(!lt(lane, 2), (just $n), (reordered $n, $n, IndexVector<[2, 3, 2, 3]>.Term))));
  defvar count = !if(!and(lane, 1), (lshr pair, 32), (and pair, 0xffffffff));
  dag Term = (v4f32 (bitcast (by_count $a, count)));
}
foreach op = [lshr, ashr]<Op> in {
  defvar by_count = !cast<Op>(op # "_by_count");
  defvar low = (reordered ShiftByLane<by_count, 0>.Term, ShiftByLane<by_count, 1>.Term, IndexVector<[0, 1, 4, 5]>.Term);
  defvar high = (reordered ShiftByLane<by_count, 2>.Term, ShiftByLane<by_count, 3>.Term,
                           IndexVector<[2, 3, 6, 7]>.Term);
  def : Expansion<(op v4i32:$a, $n), (bitcast (reordered low, high, IndexVector<[0, 3, 4, 7]>.Term))> {
    let Priority = -1;
  }
}
foreach t = [v16i8, v32i8, v64i8, v8i16, v16i16, v4i32] in
  let Requires = Needs<t>.Features in
    def : Expansion<(shl t:$a, const:$n), (mul $a, (shl 1, $n))>;
foreach t = [v8i16, v16i16] in
  let Requires = Needs<t>.Features in
    def : Expansion<(lshr t:$a, const:$n), (or (mulhu $a, (shl 2, (sub 15, $n))), (and $a, (mask_eq $n, 0)))>;
foreach pair = [[v8i16, v8i32], [v16i8, v16i16], [v32i8, v32i16]] in
  foreach op = [shl, lshr, ashr]<Op> in
    def : Expansion<(op pair[0]:$a, $n),
                    (trunc (pair [1] (legal (op !if(!eq(op, ashr), (sext $a), (zext $a)), (zext $n)))))>;
// The amount becomes the exponent of a float. Out of range, that converts to the least integer.
def truncate_to_int : Op<IntOf<AnyFloat>, OneFloat,
                         (select (folt (fabs $a), (uitofp (sign_bit:$least $a))), (fptosi $a), $least)>;
def : Expansion<(shl v4i32:$a, $n), (mul $a, (truncate_to_int (v4f32 (bitcast (add (shl $n, 23), 0x3F800000)))))>;

foreach op = [rotl, rotr]<Op> in
  defm !if(!eq(op, rotl), "PROLV", "PRORV")
      : BinaryLanes<!if(!eq(op, rotl), "prolv", "prorv"), [i32, i64], (op $a, $b), AVX512,
                    VexSizes>;
foreach row = [(rotl "prol"), (rotr "pror")] in
  foreach s = VexSizes in
    foreach t = VectorsOfSize<s.Bits, [i32, i64]>.Types in {
      defvar mnemonic = !getdagarg<string>(row, 0) # Letters<t>.S;
      let Requires = AVX512 in
        def !toupper(mnemonic)#_#s#ri : Inst<"v" # mnemonic # " $$$i, $a, $d",
                                             [(set s.Regs:$d, (!getdagop<Op>(row) (t s.Regs:$a), uimm8:$i))]>;
    }

// A rotation by whole bytes is one shuffle.
foreach t = [v4i32, v8i32] in
  foreach n = 1...3 in
    let Requires = Needs<t, [SSSE3]>.Features, Priority = 2 in {
      defvar bytes = Filling<t.Bits, i8>.T;
      defvar order = !foreach(i, !range(bytes.Lanes), !or(!and(i, -4), !and(!sub(i, n), 3)));
      def : Expansion<(rotl t:$a, !mul(8, n)),
                      (bitcast (reordered (bytes (bitcast $a)), (poison), IndexVector<order>.Term))>;
    }

// Products

defm PMULL : BinaryLanes<"pmull", [i16], (mul $a, $b)>;
defm PMULL : BinaryLanes<"pmull", [i32], (mul $a, $b), [SSE41]>;
defm PMULL : BinaryLanes<"pmull", [i64], (mul $a, $b), AVX512, VexSizes>;
defm PMULH : BinaryLanes<"pmulh", [i16], (mulhs $a, $b)>;
defm PMULHU : BinaryLanes<"pmulhu", [i16], (mulhu $a, $b)>;

def half_width : Fragment<AnyInt, OneInt, (lshr (width $a), 1)>;
def upper_unsigned : Fragment<AnyInt, OneInt, (lshr $a, (half_width $a))>;
def upper_signed : Fragment<AnyInt, OneInt, (ashr $a, (half_width $a))>;
def raised : Fragment<AnyInt, OneInt, (shl $a, (half_width $a))>;
def lower_unsigned : Fragment<AnyInt, OneInt, (and $a, (upper_unsigned -1))>;
def lower_signed : Fragment<AnyInt, OneInt, (upper_signed (raised $a))>;
let Commutative = true in {
  def mul_lower_unsigned : Op<AnyInt, TwoInts, (mul (lower_unsigned $a), (lower_unsigned $b))>;
  def mul_lower_signed : Op<AnyInt, TwoInts, (mul (lower_signed $a), (lower_signed $b))>;
  def mul_halves_add : Op<AnyInt, TwoInts, (add (mul (lower_signed $a), (lower_signed $b)),
                                                (mul (upper_signed $a), (upper_signed $b)))>;
}
defm PMULUD : BinaryLanes<"pmulud", [i64], (mul_lower_unsigned $a, $b)>;
defm PMULD : BinaryLanes<"pmuld", [i64], (mul_lower_signed $a, $b), [SSE41]>;
defm PMADDW : BinaryLanes<"pmaddw", [i32], (mul_halves_add $a, $b)>;

foreach t = [v2i64, v4i64, v8i64] in
  def : Combine<(and (oneuse (mul t:$a, $b)), uimm32:$kept), (and (mul_lower_unsigned $a, $b), $kept)> {
    let After = false;
  }
def mul_lower_unsigned_of_lower : Combine<(mul_lower_unsigned (and $a, imm:$kept), $b), (mul_lower_unsigned $a, $b)>,
    When<(eq (raised (not $kept)), 0)>;

foreach size = [128, 256, 512] in {
  defvar bytes = Filling<size, i8>.T;
  defvar words = Filling<size, i16>.T;
  defvar doubles = Filling<size, i32>.T;
  defvar quads = Filling<size, i64>.T;
  defvar n = doubles.Lanes;
  // The products of the even and of the odd lanes, and from those the halves that start at a lane.
  foreach row = [(mul mul_lower_unsigned, 0), (mulhu mul_lower_unsigned, 1), (mulhs mul_lower_signed, 1)] in {
    defvar multiply = !getdagarg<Op>(row, 0);
    defvar halves = !foreach(i, !range(n), !add(!and(i, -2), !mul(!and(i, 1), n), !getdagarg<int>(row, 1)));
    def : Expansion<!setdagop((ins doubles:$a, $b), !getdagop(row)),
                    (reordered (doubles (bitcast (legal (multiply (quads:$x (recast $a)), (quads:$y (recast $b)))))),
                               (bitcast (multiply (upper_unsigned $x), (upper_unsigned $y))),
                               IndexVector<halves>.Term)>;
  }
  let Requires = Needs<bytes>.Features in {
    def : Expansion<(mul bytes:$a, $b),
                    (bitcast (or (lower_unsigned (mul (words:$x (recast $a)), (words:$y (recast $b)))),
                                 (mul (and $x, -256), (upper_unsigned $y))))>;
    def : Expansion<(mul quads:$a, $b), (add (mul_lower_unsigned $a, $b),
                                             (raised (add (mul_lower_unsigned (upper_unsigned $a), $b),
                                                          (mul_lower_unsigned $a,
                                                                              (upper_unsigned $b)))))>;
    def : Expansion<(mul quads:$a, $b), (add (mul_lower_unsigned $a, $b),
                                             (raised (mul_lower_unsigned (upper_unsigned $a), $b)))>,
        When<(eq (upper_unsigned (not (known_zeros $b))), 0)>;
  }
  // Short factors need less, whether or not there is an instruction for long ones.
  foreach row = [(mul_lower_unsigned quads, BothBelow<32>.Condition), (mul_lower_signed quads, BothFit<33>.Condition),
                 (mul_halves_add doubles, BothBelow<15>.Condition)] in {
    defvar source = (mul !getdagarg<ValueType>(row, 0):$a, $b);
    defvar result = (legal !setdagop((ins $a, $b), !getdagop(row)));
    let Priority = 2 in
      def : Expansion<source, result>, When<!getdagarg<dag>(row, 1)>;
    def : Combine<source, result>, When<!getdagarg<dag>(row, 1)> { let Before = false; }
  }
}
let Priority = 1 in
  def : Expansion<(mul v4i32:$a, $b), (mul_halves_add $a, (lower_unsigned $b))>, BothFit<17>;
// Products of words. Extending with zeros is cheaper, and leaves nothing of the upper halves' product.
let After = false in
  foreach lanes = [4, 8, 16] in {
    defvar words = VectorOf<i16, lanes>.T;
    defvar doubles = VectorOf<i32, lanes>.T;
    def : Combine<(mul (oneuse (sext words:$a)), doubles:$b), (mul_halves_add (zext $a), $b)>,
        When<(ugt (sign_bits $b), 16)>;
    def : Combine<(mul_halves_add (doubles:$x (zext words:$a)), (oneuse (sext words:$b))),
                  (mul_halves_add $x, (zext $b))>;
    def : Combine<(words (trunc (lshr (oneuse (mul_halves_add (zext words:$a), doubles:$b)), 16))),
                  (mulhs $a, (trunc $b))>;
    def : Combine<(words (trunc (lshr (oneuse (mul (zext words:$a), doubles:$b)), 16))), (mulhu $a, (trunc $b))>,
        When<(eq (upper_unsigned (not (known_zeros $b))), 0)>;
  }
let Forbids = [SSE41] in
  def : Expansion<(mulhs v4i32:$a, $b), (sub (mulhu $a, $b), (add (and (sign_fill $a), $b), (and (sign_fill $b), $a)))>;

// Without an instruction for the product, a shift and a sum or a difference are less work.
// The factors 1 and 2 are left out, as a shift may have become that very product.
foreach t = [v16i8, v32i8, v4i32, v2i64, v4i64] in
  let Requires = Needs<t>.Features, Priority = 1 in {
    def : Expansion<(mul t:$a, imm:$c), (add (shl $a, (cttz (sub $c, 1))), $a)>,
        When<(and (is_power_of_two (sub $c, 1)), (ugt $c, 2))>;
    def : Expansion<(mul t:$a, imm:$c), (sub (shl $a, (cttz (add $c, 1))), $a)>,
        When<(and (is_power_of_two (add $c, 1)), (ugt $c, 3))>;
  }

// What SSE2 has no minimum or maximum for.
let Forbids = [SSE41], Priority = 1 in {
  def : Expansion<(distance v8i16:$a, $b), (or (usub_sat $a, $b), (usub_sat $b, $a))>;
  def : Expansion<(uadd_sat v4i32:$a, $b), (or (add:$sum $a, $b), (mask_ugt $a, $sum))>;
  def : Expansion<(usub_sat v4i32:$a, $b), (and (sub $a, $b), (mask_ugt $a, $b))>;
}
// The two halves of a product of unsigned words.
let Forbids = [SSE41] in
  def : Expansion<(mul v4i32:$a, $b), (or (bitcast (mul (v8i16:$x (recast $a)), (v8i16:$y (recast $b)))),
                                          (shl (bitcast (mulhu $x, $y)), 16))>, BothBelow<16>;
// Words are shifted as doublewords where those can be.
foreach op = [shl, lshr, ashr]<Op> in
  let Requires = [AVX2], Priority = -1 in
    def : Expansion<(op v16i16:$a, $n), (trunc (v16i32 (op !if(!eq(op, ashr), (sext $a), (zext $a)), (zext $n))))>;
