// Conversions between vectors. Where one side would not fill a register, it is the low
// lanes of one, and an operation of ours says so.

// Extensions

foreach kind = [zext, sext]<Op> in
  foreach pair = [[i8, i16], [i8, i32], [i8, i64], [i16, i32], [i16, i64], [i32, i64]] in
    foreach size = [128, 256, 512] in {
      defvar to = Filling<size, pair[1]>.T;
      defvar from = VectorOf<pair[0], to.Lanes>.T;
      defvar low = Filling<128, pair[0]>.T;
      defvar text = "pmov" # !substr(!cast<string>(kind), 0, 1) # "x" # Letters<from>.S # Letters<to>.S;
      defvar since = Needs<to, [SSE41]>.Features;
      defvar short = !lt(from.Bits, 128);
      defvar name = kind # "_" # low # "_" # to;
      if short then {
        def name : CrossLaneOp<to, (ins low:$a), (kind (from (subvector $a, 0)))>;
        let Requires = since in
          def : Expansion<(to (kind from:$a)), (!cast<Op>(name) (widen $a))>;
      }
      foreach s = !filter(s, Sizes, !eq(s.Bits, size)) in
        let Requires = s.Requires # since, Forbids = s.Forbids in {
          defvar extended = !if(short, (!cast<Op>(name) VR128X:$a),
                                (kind (from RegistersOfSize<from.Bits>.R:$a)));
          def !toupper(text)#_#s#rr : Inst<s.E.Prefix # text # " $a, $d", [(set s.Regs:$d, (to extended))]>;
          def !toupper(text)#_#s#rm : Inst<s.E.Prefix # text # " $p, $d",
                                           [(set s.Regs:$d, (to (!cast<Op>(kind # "load") from, addr:$p)))]>;
        }
    }

// Truncations

// Within each 128 bits, the lanes of $a and then those of $b, clamped to half their width.
class PackedLanes<ValueType to> {
  defvar group = !div(64, to.Width);
  list<int> Lanes = !foreach(i, !range(to.Lanes), !add(!mul(!div(i, !mul(2, group)), group), !and(i, !sub(group, 1)),
                                                       !if(!and(i, group), !div(to.Lanes, 2), 0)));
}
class Pack<ValueType to, ValueType from, int least, int greatest>
    : CrossLaneOp<to, (ins from:$a, from:$b),
                  (shuffle (VectorOf<to, from.Lanes>.T (trunc (smin (smax $a, least), greatest))),
                           (trunc (smin (smax $b, least), greatest)), IndexVector<PackedLanes<to>.Lanes>.Term)>;

foreach size = [128, 256, 512] in
  foreach pair = [[i8, i16], [i16, i32]] in {
    defvar to = Filling<size, pair[0]>.T;
    defvar from = Filling<size, pair[1]>.T;
    defvar limit = !shl(1, to.Width);
    def pack_signed_#to : Pack<to, from, !div(limit, -2), !sub(!div(limit, 2), 1)>;
    def pack_unsigned_#to : Pack<to, from, 0, !sub(limit, 1)>;

    // For each lane of a truncation, where a pack leaves it.
    defvar packed = PackedLanes<to>.Lanes;
    defvar order = !foreach(i, !range(to.Lanes), !head(!filter(j, !range(to.Lanes), !eq(packed[j], i))));
    foreach sign = ["signed", "unsigned"] in {
      defvar pack = !cast<Op>("pack_" # sign # "_" # to);
      defvar text = !if(!eq(sign, "signed"), "packss", "packus") # Letters<from>.S # Letters<to>.S;
      foreach s = !filter(s, Sizes, !eq(s.Bits, size)) in
        defm !toupper(text) : BinaryForms<s, text, to, from, (pack $a, $b),
                                          Needs<to, !if(!eq(text, "packusdw"), [SSE41], []<Feature>)>.Features>;

      defvar result = !if(!eq(size, 128), (legal (pack $a, $b)),
                          (reordered (legal (pack $a, $b)), (poison), IndexVector<order>.Term));
      def : Expansion<(to (trunc (concat from:$a, $b))), result>,
          When<!if(!eq(sign, "signed"), BothFit<!add(to.Width, 1)>.Condition, BothBelow<to.Width>.Condition)>;
      defvar fits = !if(!eq(sign, "signed"), nsw, nuw);
      def : Expansion<(to (fits (trunc (concat from:$a, $b)))), result>;
    }
  }

// Four registers of doublewords into one of bytes.
foreach size = [128, 256] in {
  defvar bytes = Filling<size, i8>.T;
  defvar half = VectorOf<i32, !div(size, 16)>.T;
  defvar source = (bytes (trunc (concat (half (concat Filling<size, i32>.T:$a, $b)),
                                        (concat Filling<size, i32>.T:$c, $d))));
  defvar order = IndexVector<!foreach(i, !range(bytes.Lanes),
                                      !if(!eq(size, 128), i,
                                          !add(!mul(!and(i, 4), 4), !and(!srl(i, 1), 12), !and(i, 3))))>;
  defvar words = !cast<Op>("pack_signed_" # Filling<size, i16>.T);
  defvar signed = !cast<Op>("pack_signed_" # bytes);
  defvar unsigned = !cast<Op>("pack_unsigned_" # bytes);
  let Requires = Needs<bytes>.Features in {
    def : Expansion<source, (reordered (signed (words $a, $b), (words $c, $d)), (poison), order.Term)>,
        When<(ugt (umin (umin (sign_bits $a), (sign_bits $b)), (umin (sign_bits $c), (sign_bits $d))), 24)>;
    def : Expansion<source, (reordered (unsigned (words $a, $b), (words $c, $d)), (poison), order.Term)>,
        When<(eq (lshr (not (and (and (known_zeros $a), (known_zeros $b)), (and (known_zeros $c), (known_zeros $d)))),
                       8),
                 0)>;
    def : Expansion<(nsw source), (reordered (signed (words $a, $b), (words $c, $d)), (poison), order.Term)>;
    def : Expansion<(nuw source), (reordered (unsigned (words $a, $b), (words $c, $d)), (poison), order.Term)>;
    def : Expansion<source,
                    (reordered (unsigned (words (and $a, 255), (and $b, 255)), (words (and $c, 255), (and $d, 255))),
                               (poison), order.Term)>;
  }
}

// A truncation of lanes that were clamped to fit needs only the packs.
class Packing<string sign, ValueType to> { Op O = !cast<Op>("pack_" # sign # "_" # Filling<128, to>.T); }
class Piece<ValueType from, int i> { dag Term = (Filling<128, from>.T (subvector $a, !mul(i, !div(128, from.Width)))); }
// The result is a pack of $a in pieces of 128 bits, of which it needs the low lanes.
class Packed<string sign, ValueType to, ValueType from> {
  defvar pieces = !foreach(i, !range(4),
                           !if(!eq(from.Bits, 128), (just $a),
                               Piece<from, !and(i, !sub(!div(from.Bits, 128), 1))>.Term));
  defvar last = Packing<sign, to>.O;
  defvar low = (pack_signed_v8i16 pieces[0], pieces[1]);
  defvar whole = !cond(!eq(from.Width, !mul(2, to.Width)) : (legal (last pieces[0], pieces[1])),
                       !eq(from.Bits, 512) : (last low, (pack_signed_v8i16 pieces[2], pieces[3])),
                       true : (last low, low));
  dag Term = !if(!eq(to.Bits, 128), whole, (subvector whole, 0));
}
foreach pair = [[v8i8, v8i16], [v16i8, v16i16], [v4i16, v4i32], [v8i16, v8i32], [v4i8, v4i32], [v8i8, v8i32],
                [v16i8, v16i32]] in
  let After = false, Forbids = !if(!eq(pair[0] # pair[1], "v8i8v8i32"), [AVX512VL], []<Feature>) in {
    defvar to = pair[0];
    defvar from = pair[1];
    defvar limit = !shl(1, to.Width);
    defvar unsigned = Packed<"unsigned", to, from>.Term;
    def : Combine<(to (trunc (smin (smax from:$a, !div(limit, -2)), !sub(!div(limit, 2), 1)))),
                  Packed<"signed", to, from>.Term>;
    def : Combine<(to (trunc (umin (smax from:$a, 0), !sub(limit, 1)))), unsigned>;
    def : Combine<(to (trunc (umin from:$a, !sub(limit, 1)))), unsigned>, When<(slt (known_zeros $a), 0)>;
  }
// In longer vectors, the clamps are found once the packs are there.
foreach to = [v16i8, v8i16, v32i8, v16i16] in {
  defvar limit = !shl(1, !sub(to.Width, 1));
  defvar pack = !cast<Op>("pack_signed_" # to);
  def : Combine<(pack (smin (smax $a, !sub(0, limit)), !sub(limit, 1)),
                      (smin (smax $b, !sub(0, limit)), !sub(limit, 1))),
                (pack $a, $b)>;
}
let After = false in {
  def clamp_from_below_first : Combine<(smax (oneuse (smin IntVector:$a, imm:$high)), imm:$low),
                                       (smin (smax $a, $low), $high)>,
      When<(sle $low, $high)>;
  def clamp_of_positive : Combine<(smin (smax:$positive IntVector:$a, 0), imm:$high), (umin $positive, $high)>,
      When<(sge $high, 0)>;
}

// These leave the upper lanes zero.
foreach pair = [[v8i8, v8i32], [v8i8, v8i64]] in {
  defvar whole = Filling<128, pair[0]>.T;
  defvar text = "vpmov" # Letters<pair[1]>.S # Letters<whole>.S;
  def trunc_#pair[1]#_#whole : CrossLaneOp<whole, (ins pair[1]:$a), (concat (pair [0] (trunc $a)), 0)>;
  defvar low = !cast<Op>("trunc_" # pair[1] # "_" # whole);
  let Requires = AVX512 in {
    def : Expansion<(pair [0] (trunc pair[1]:$a)), (subvector (low $a), 0)>;
    def !toupper(text)#_#pair[1].Bits : Inst<text # " $a, $d",
                                             [(set VR128X:$d, (low RegistersOfSize<pair[1].Bits>.R:$a))]>;
  }
}
foreach pair = [[v16i8, v16i16], [v32i8, v32i16], [v16i8, v16i32], [v8i16, v8i32], [v16i16, v16i32], [v8i16, v8i64],
                [v4i32, v4i64], [v8i32, v8i64]] in
  let Requires = AVX512 in {
    defvar text = "vpmov" # Letters<pair[1]>.S # Letters<pair[0]>.S;
    defvar to = pair[0];
    defvar from = pair[1];
    def !toupper(text)#_#from.Bits : Inst<text # " $a, $d",
                                          [(set RegistersOf<to>.R:$d, (to (trunc (from RegistersOf<from>.R:$a))))]>;
  }
let Requires = AVX512 in {
  def VPMOVSDB_256 : Inst<"vpmovsdb $a, $d", [(set VR128X:$d, (trunc_v8i32_v16i8 (smin (smax VR256X:$a, -128), 127)))]>;
  def VPMOVUSDB_256 : Inst<"vpmovusdb $a, $d", [(set VR128X:$d, (trunc_v8i32_v16i8 (umin VR256X:$a, 255)))]>;
}

// Floats

// What is out of range gives the least integer if that is signed, and else the greatest.
def signed_or_least : Fragment<IntShapedAsFloat, (ins AnyFloat:$a, AnyFloat:$limit, IntShapedAsFloat:$least),
                               (select (folt (fabs $a), $limit), (fptosi $a), $least)>;
def unsigned_or_greatest : Fragment<IntShapedAsFloat, (ins AnyFloat:$a, AnyFloat:$limit),
                                    (select (and (fogt $a, -1), (folt $a, $limit)), (fptoui $a), -1)>;
class Converted<Op op, ValueType to, dag operand> {
  defvar least = !shl(-1, !sub(to.Width, 1));
  dag Term = !cond(!eq(op, fptosi) : (signed_or_least operand, (fneg least), least),
                   !eq(op, fptoui) : (unsigned_or_greatest operand, (fmul least, -2)),
                   true : (op operand));
}

class Conversion<string mnemonic, Op op, ValueType to, ValueType from, list<Feature> since = []> {
  string Mnemonic = mnemonic;
  Op Op = op;
  ValueType To = to;
  ValueType From = from;
  list<Feature> Since = since;
}
def : Conversion<"cvtps2pd", fpext, f64, f32>;
def : Conversion<"cvtpd2ps", fptrunc, f32, f64>;
multiclass IntConversions<string ints, ValueType element, Op toFloat, Op toInt, list<Feature> since = []> {
  foreach e = FloatElements in {
    def : Conversion<"cvt" # ints # "2" # Letters<e>.S, toFloat, e, element, since>;
    def : Conversion<"cvtt" # Letters<e>.S # "2" # ints, toInt, element, e, since>;
  }
}
defm : IntConversions<"dq", i32, sitofp, fptosi>;
defm : IntConversions<"udq", i32, uitofp, fptoui, AVX512>;
defm : IntConversions<"qq", i64, sitofp, fptosi, AVX512>;
defm : IntConversions<"uqq", i64, uitofp, fptoui, AVX512>;

// The size is that of the wider side.
foreach c = !instances<Conversion>() in
  foreach size = [128, 256, 512] in {
    defvar op = c.Op;
    defvar name = !toupper(c.Mnemonic);
    defvar lanes = !div(size, !if(!gt(c.To.Width, c.From.Width), c.To.Width, c.From.Width));
    defvar to = VectorOf<c.To, lanes>.T;
    defvar from = VectorOf<c.From, lanes>.T;
    defvar result = !if(!lt(to.Bits, 128), Filling<128, to>.T, to);
    defvar operand = !if(!lt(from.Bits, 128), Filling<128, from>.T, from);
    defvar converted = (to Converted<op, to, !if(!eq(operand, from), (just $a), (from (subvector $a, 0)))>.Term);
    defvar sizes = !filter(s, !if(!empty(c.Since), Sizes, VexSizes), !eq(s.Bits, size));

    if !and(!eq(result, to), !eq(operand, from)) then {
      foreach s = sizes in {
        // A letter tells the size of a source in memory where the result's does not.
        let Selected = false in
          defm name : UnaryForms<s, c.Mnemonic, to, from, converted, c.Since,
                                 !if(!and(!eq(from.Bits, 256), !eq(to.Bits, 128)), "y", "")>;
        def : Pat<(to (op from:$a)), (Sized<name, s, "rr">.I $a)>;
        def : Pat<(to (op (from (load $p)))), (Sized<name, s, "rm">.I $p)>;
      }
    } else {
      def op#_#operand#_#result : CrossLaneOp<result, (ins operand:$a),
                                              !if(!eq(result, to), converted, (concat converted, 0))>;
      defvar low = !cast<Op>(op # "_" # operand # "_" # result);
      let Requires = c.Since in
        def : Expansion<(to (op from:$a)), !if(!eq(result, to), (low (widen $a)), (subvector (low $a), 0))>;
      foreach s = sizes in
        let Requires = s.Requires # c.Since, Forbids = s.Forbids in
          def name#_#s#rr : Inst<s.E.Prefix # c.Mnemonic # " $a, $d", [(set VR128X:$d, (low VR128X:$a))]>;
    }
  }

foreach s = SizesBefore512 in
  def : Pat<(truncate_to_int Filling<s.Bits, f32>.T:$a), (Sized<"CVTTPS2DQ", s, "rr">.I $a)>;

foreach lanes = [4, 8] in {
  defvar ints = VectorOf<i32, lanes>.T;
  defvar floats = VectorOf<f32, lanes>.T;
  // Both halves convert exactly, so only their sum is rounded.
  def : Expansion<(floats (uitofp ints:$a)), (fadd (fmul (sitofp (lshr $a, 16)), 65536), (sitofp (and $a, 0xFFFF)))>;
  // A number past the signed range gives the top bit, and its excess the others.
  def : Expansion<(ints (fptoui floats:$a)), (or (truncate_to_int:$small $a),
                                                 (and (truncate_to_int (fsub $a, 0x80000000)), (sign_fill $small)))>;
}
foreach lanes = [2, 4] in {
  defvar doubles = VectorOf<f64, lanes>.T;
  let Forbids = [AVX512VL] in
    def : Expansion<(doubles (uitofp VectorOf<i32, lanes>.T:$a)),
                    (fadd (sitofp (xor $a, (signed_min $a))), 0x80000000)>;
  // The halves become the fractions of 2^84 and 2^52, and those two are taken off.
  def : Expansion<(doubles (uitofp VectorOf<i64, lanes>.T:$a)),
                  (fadd (fsub (bits_float (or (upper_unsigned $a), 0x4530000000000000)),
                              (bits_float 0x4530000000100000)),
                        (bits_float (or (lower_unsigned $a), 0x4330000000000000)))>;
  // Likewise, with the upper half moved into the unsigned range. Rounding down makes -0 of a sum
  // that cancels, so the sign stays only where the integer has it.
  defvar sum = (fadd (fsub (doubles (bits_float (xor (upper_unsigned $a), 0x4530000080000000))),
                           (bits_float 0x4530000080100000)),
                     (bits_float (or (lower_unsigned $a), 0x4330000000000000)));
  // Two lanes are sooner converted one by one.
  if !eq(lanes, 4) then
    def : Expansion<(doubles (sitofp VectorOf<i64, lanes>.T:$a)),
                    (bits_float (and (float_bits sum), (or $a, (signed_max $a))))>;
}
