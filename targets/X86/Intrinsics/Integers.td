// Intrinsics on vectors of integers.

defm : Named<["sse2.pavg.b", "sse2.pavg.w", "avx2.pavg.b", "avx2.pavg.w"], average>;
defm : Named<["sse2.pmulh.w", "avx2.pmulh.w"], mulhs>;
defm : Named<["sse2.pmulhu.w", "avx2.pmulhu.w"], mulhu>;
foreach row = [["sse2.packsswb.128", "signed_v16i8"], ["sse2.packssdw.128", "signed_v8i16"],
               ["sse2.packuswb.128", "unsigned_v16i8"], ["sse41.packusdw", "unsigned_v8i16"],
               ["avx2.packsswb", "signed_v32i8"], ["avx2.packssdw", "signed_v16i16"],
               ["avx2.packuswb", "unsigned_v32i8"], ["avx2.packusdw", "unsigned_v16i16"]] in
  defm : Named<[row[0]], !cast<Op>("pack_" # row[1])>;

// ---- Sums and products

foreach size = [128, 256, 512] in {
  defvar words = Filling<size, i16>.T;
  def mul_pairs_add_#size : CrossLaneOp<Filling<size, i32>.T, (ins words:$a, words:$b),
                                        (mul_halves_add (bitcast $a), (bitcast $b))>;
  defvar bytes = Filling<size, i8>.T;
  def mul_byte_pairs_add_#size : CrossLaneOp<words, (ins bytes:$a, bytes:$b),
                                             (mul_halves_add_sat (bitcast $a), (bitcast $b))>;
  def sum_distances_#size : CrossLaneOp<Filling<size, i64>.T, (ins bytes:$a, bytes:$b),
                                        (byte_distances (bitcast $a), (bitcast $b))>;
}
foreach row = [["sse2.", "128"], ["avx2.", "256"]] in {
  defm : Named<[row[0] # "pmadd.wd"], !cast<Op>("mul_pairs_add_" # row[1])>;
  defm : Named<[row[0] # "psad.bw"], !cast<Op>("sum_distances_" # row[1])>;
}

defm : Named<["ssse3.pmadd.ub.sw.128"], mul_byte_pairs_add_128>;
defm : Named<["avx2.pmadd.ub.sw"], mul_byte_pairs_add_256>;

defvar RoundedProducts = (trunc (lshr (add (mul (sext_twice $a), (sext_twice $b)), 0x4000), 15));

class Supplemental<string stem> { list<string> Names = ["ssse3." # stem # ".128", "avx2." # stem]; }

// For each word, the distances of four bytes of $a from four of $b. Three bits of $i for each 128 say where they start.
class SlidingDistances<ValueType t> {
  defvar b = Blocks<t>;
  defvar block = IndexVector<!foreach(start, b.Starts, !mul(2, start))>.Term;
  defvar control = (lshr (spread $i), IndexVector<!foreach(start, b.Starts, !if(start, 3, 0))>.Term);
  defvar fromA = (add (add block, IndexVector<b.Places>.Term), (and control, 4));
  defvar fromB = (add block, (shl (and control, 3), 2));
  defvar picked = VectorOf<i8, t.Lanes>.T;
  dag Term = !foldl((t 0), !range(4), sum, k,
                    (add sum, (abs (sub (zext (picked (shuffle $a, $a, (add fromA, k)))),
                                        (zext (picked (shuffle $b, $b, (add fromB, k))))))));
}

foreach s = SizesBefore512 in {
  defvar bytes = Filling<s.Bits, i8>.T;
  defvar words = Filling<s.Bits, i16>.T;
  defvar doubles = Filling<s.Bits, i32>.T;

  defm PHADDW : OnVectors<Supplemental<"phadd.w">.Names, Low<s>, "phaddw", words, [words, words],
                          Horizontal<add, words>.Term>;
  defm PHSUBW : OnVectors<Supplemental<"phsub.w">.Names, Low<s>, "phsubw", words, [words, words],
                          Horizontal<sub, words>.Term>;
  defm PHADDD : OnVectors<Supplemental<"phadd.d">.Names, Low<s>, "phaddd", doubles, [doubles, doubles],
                          Horizontal<add, doubles>.Term>;
  defm PHSUBD : OnVectors<Supplemental<"phsub.d">.Names, Low<s>, "phsubd", doubles, [doubles, doubles],
                          Horizontal<sub, doubles>.Term>;
  defm PHADDSW : OnVectors<Supplemental<"phadd.sw">.Names, Low<s>, "phaddsw", words, [words, words],
                           Horizontal<sadd_sat, words>.Term>;
  defm PHSUBSW : OnVectors<Supplemental<"phsub.sw">.Names, Low<s>, "phsubsw", words, [words, words],
                           Horizontal<ssub_sat, words>.Term>;

  foreach t = [bytes, words, doubles] in
    defm PSIGN#!toupper(Letters<t>.S) : OnVectors<Supplemental<"psign." # Letters<t>.S>.Names, Low<s>,
                                                  "psign" # Letters<t>.S,
                                                  t, [t, t], (mul $a, (scmp $b, 0))>;

  defm PMULHRSW : OnVectors<Supplemental<"pmul.hr.sw">.Names, s, "pmulhrsw", words, [words, words], RoundedProducts>;
  defm MPSADBW : OnVectors<["sse41.mpsadbw", "avx2.mpsadbw"], Low<s>, "mpsadbw", words, [bytes, bytes],
                           SlidingDistances<words>.Term, [uimm8]>;
}

// The least word, and then the first place that has it.
foreach s = Sizes128 in
  defm PHMINPOSUW : OnVectors<["sse41.phminposuw"], Low<s>, "phminposuw", v8i16, [v8i16],
                              (bitcast (v4i32 (insert 0,
                                                      (rotl (reduce_umin (or (shl (zext $a), 16),
                                                                             IndexVector<!range(8)>.Term)),
                                                            16),
                                                      0)))>;

// ---- Shifts

multiclass ShiftByInt<string shift, ValueType t, string name> {
  def "" : CrossLaneOp<t, (ins t:$a, i32:$n),
                       (!cast<Fragment>(shift # "_fully") $a, (splat (trunc (umin (i64 (zext $n)), 64))))>;
  defm : Named<[name], !cast<Op>(NAME)>;
}

foreach row = [["shl", "psll"], ["lshr", "psrl"], ["ashr", "psra"]] in
  foreach e = !if(!eq(row[0], "ashr"), [i16, i32], [i16, i32, i64]) in {
    defvar stem = row[1];
    defvar letter = Letters<e>.S;
    foreach size = [128, 256] in {
      defvar t = Filling<size, e>.T;
      defm row[0]#"_by_int_"#t : ShiftByInt<row[0], t, !if(!eq(size, 128), "sse2.", "avx2.") # stem # "i." # letter>;
    }
    foreach s = SizesBefore512 in {
      defvar t = Filling<s.Bits, e>.T;
      defm !toupper(stem # letter)#Count
          : OnVectors<["sse2." # stem # "." # letter, "avx2." # stem # "." # letter], s, stem # letter, t,
                      [t, Filling<128, e>.T], (!cast<Op>(row[0] # "_by_count") $a, (bitcast $b)), fromMemory = false>;
    }
    if !ne(e, i16) then
      foreach s = [XMM, YMM] in
        def : Bound<"avx2." # stem # "v." # letter # NameAt<s, ["", ".256"]>.Name,
                    Sized<!toupper(stem # "v" # letter), s, "rr">.I>;
  }

// ---- Moving lanes

defm : Named<["ssse3.pshuf.b.128"], look_up_within_v16i8>;
defm : Named<["avx2.pshuf.b"], look_up_within_v32i8>;
def : Bound<"avx2.permd", LOOK_UP_V8I32_YMMrr>;
def : Bound<"avx2.permps", LOOK_UP_V8F32_YMMrr>;
def : Bound<"avx.vpermilvar.ps", LOOK_UP_WITHIN_V4F32_XMMrr>;
def : Bound<"avx.vpermilvar.ps.256", LOOK_UP_WITHIN_V8F32_YMMrr>;
// The second bit of an index chooses.
foreach s = [XMM, YMM] in {
  defvar t = Filling<s.Bits, f64>.T;
  defm PERMILPD : OnVectors<["avx.vpermilvar.pd", "avx.vpermilvar.pd.256"], s, "permilpd", t,
                            [t, Filling<s.Bits, i64>.T],
                            (shuffle $a, $a, (or IndexVector<Blocks<t>.Starts>.Term, (and (trunc (lshr $b, 1)), 1)))>;
}
foreach s = Sizes128 in
  def : Bound<"sse41.insertps", Sized<"INSERTPS", s>.I>;

def choose_by_sign : Op<Any, (ins Any:$a, Any:$b, Any:$m), (by_sign (bitcast $m), $b, $a)>;
defm : Named<["sse41.pblendvb", "sse41.blendvps", "sse41.blendvpd", "avx2.pblendvb", "avx.blendv.ps.256",
              "avx.blendv.pd.256"],
             choose_by_sign>;
