// The intrinsics that common uses of <immintrin.h> and of Rust's core::arch leave in the IR.

multiclass Named<list<string> names, Op op> { foreach name = names in def : Intrinsic<"llvm.x86." # name, op>; }

def PAUSE : Inst<"pause", [(spin_hint)]>;
defm : Named<["sse2.pause"], spin_hint>;

def round_to_int : Op<IntOf<AnyFloat>, OneFloat, (truncate_to_int (rint $a))>;
foreach s = SizesBefore512 in
  defm CVTPS2DQ_NEAREST : UnaryForms<s, "cvtps2dq", Filling<s.Bits, i32>.T, Filling<s.Bits, f32>.T, (round_to_int $a)>;
defm : Named<["sse2.cvtps2dq", "avx.cvt.ps2dq.256"], round_to_int>;

defm : Named<["ssse3.pshuf.b.128"], look_up_within_v16i8>;
defm : Named<["avx2.pshuf.b"], look_up_within_v32i8>;
defm : Named<["sse.min.ps", "sse2.min.pd", "avx.min.ps.256", "avx.min.pd.256"], lesser>;
defm : Named<["sse.max.ps", "sse2.max.pd", "avx.max.ps.256", "avx.max.pd.256"], greater>;
defm : Named<["sse2.cvttps2dq", "avx.cvtt.ps2dq.256"], truncate_to_int>;
defm : Named<["sse2.pmovmskb.128"], signs_of_v16i8>;
defm : Named<["avx2.pmovmskb"], signs_of_v32i8>;
defm : Named<["sse2.pavg.b", "sse2.pavg.w", "avx2.pavg.b", "avx2.pavg.w"], average>;
defm : Named<["sse2.pmulh.w", "avx2.pmulh.w"], mulhs>;
defm : Named<["sse2.pmulhu.w", "avx2.pmulhu.w"], mulhu>;
foreach row = [["sse2.packsswb.128", "signed_v16i8"], ["sse2.packssdw.128", "signed_v8i16"],
               ["sse2.packuswb.128", "unsigned_v16i8"],
               ["sse41.packusdw", "unsigned_v8i16"], ["avx2.packsswb", "signed_v32i8"],
               ["avx2.packssdw", "signed_v16i16"],
               ["avx2.packuswb", "unsigned_v32i8"], ["avx2.packusdw", "unsigned_v16i16"]] in
  defm : Named<[row[0]], !cast<Op>("pack_" # row[1])>;

// No instruction has the operations below, so they become their meanings.

foreach size = [128, 256] in {
  defvar family = !if(!eq(size, 128), "sse2.", "avx2.");
  foreach row = [["shl", "pslli."], ["lshr", "psrli."], ["ashr", "psrai."]] in
    foreach t = VectorsOfSize<size, !if(!eq(row[0], "ashr"), [i16, i32], [i16, i32, i64])>.Types in {
      defvar name = row[0] # "_by_int_" # t;
      def name : CrossLaneOp<t, (ins t:$a, i32:$n),
                             (!cast<Fragment>(row[0] # "_fully") $a, (splat (trunc (umin (i64 (zext $n)), 64))))>;
      defm : Named<[family # row[1] # Letters<t>.S], !cast<Op>(name)>;
    }
  defvar words = Filling<size, i16>.T;
  def mul_pairs_add_#size : CrossLaneOp<Filling<size, i32>.T, (ins words:$a, words:$b),
                                        (mul_halves_add (bitcast $a), (bitcast $b))>;
  defm : Named<[family # "pmadd.wd"], !cast<Op>("mul_pairs_add_" # size)>;
  defvar bytes = Filling<size, i8>.T;
  def sum_distances_#size : CrossLaneOp<Filling<size, i64>.T, (ins bytes:$a, bytes:$b),
                                        (byte_distances (bitcast $a), (bitcast $b))>;
  defm : Named<[family # "psad.bw"], !cast<Op>("sum_distances_" # size)>;
}
foreach row = [["sse.movmsk.ps", "v4f32", "v4i32"], ["sse2.movmsk.pd", "v2f64", "v2i64"],
               ["avx.movmsk.ps.256", "v8f32", "v8i32"], ["avx.movmsk.pd.256", "v4f64", "v4i64"]] in {
  def signs_of_#row[1] : CrossLaneOp<i32, (ins !cast<ValueType>(row[1]):$a),
                                     (!cast<Op>("signs_of_" # row[2]) (bitcast $a))>;
  defm : Named<[row[0]], !cast<Op>("signs_of_" # row[1])>;
}
def choose_by_sign : Op<Any, (ins Any:$a, Any:$b, Any:$m), (by_sign (bitcast $m), $b, $a)>;
defm : Named<["sse41.pblendvb", "sse41.blendvps", "sse41.blendvpd", "avx2.pblendvb", "avx.blendv.ps.256",
              "avx.blendv.pd.256"],
             choose_by_sign>;
def clear_from_bit : Op<AnyInt, TwoInts, (and $a, (not (shl_fully -1, (and $b, 255))))>;
defm : Named<["bmi.bzhi.32", "bmi.bzhi.64"], clear_from_bit>;
