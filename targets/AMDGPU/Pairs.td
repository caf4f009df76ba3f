// 64-bit integers. They are legal, so that combines see them whole, and most operations split into words at the end.

def : Actions<[pair, high_half], [i32], Legal>;
def : Actions<[trunc], [i32], Legal, [i64]>;
def : Actions<[anyext], [i64], Legal, [i32]>;
foreach both = [[i32, f32], [i64, f64]] in {
  def : Actions<[bitcast], [both[0]], Legal, [both[1]]>;
  def : Actions<[bitcast], [both[1]], Legal, [both[0]]>;
}

def lo : Fragment<i32, (ins i64:$a), (trunc $a)>;
def hi : Fragment<i32, (ins i64:$a), (high_half $a)>;

// What splitting leaves to simplify.
def lo_of_pair : Lowering<(lo (pair $a, $b)), (just $a)>;
def hi_of_pair : Lowering<(hi (pair $a, $b)), (just $b)>;
def lo_of_anyext : Lowering<(lo (anyext i32:$a)), (just $a)>;
foreach op = [add, sub, or, xor, shl, lshr, ashr]<Op> in
  def op#_word_zero : Lowering<(op i32:$a, 0), (just $a)>;
foreach op = [and, mul, mulhu]<Op> in
  def op#_word_zero : Lowering<(op i32:$a, 0), (i32 0)>;
def and_word_ones : Lowering<(and i32:$a, -1), (just $a)>;
def mul_word_one : Lowering<(mul i32:$a, 1), (just $a)>;
def select_same_word : Lowering<(select $c, i32:$a, $a), (just $a)>;

foreach op = [and, or, xor]<Op> in
  def split_#op : Lowering<(op i64:$a, $b), (pair (op (lo $a), (lo $b)), (op (hi $a), (hi $b)))>;
def split_select : Lowering<(select $c, i64:$a, $b),
                            (pair (select $c, (lo $a), (lo $b)), (select $c, (hi $a), (hi $b)))>;
foreach t = [i1, i32] in {
  def split_zext_#t : Lowering<(i64 (zext t:$a)), (pair (i32 (zext $a)), 0)>;
}
def split_sext_i32 : Lowering<(i64 (sext i32:$a)), (pair $a, (ashr $a, 31))>;
def split_sext_i1 : Lowering<(i64 (sext i1:$a)), (pair (i32:$word (sext $a)), $word)>;
def split_anyext_i1 : Lowering<(i64 (anyext i1:$a)), (anyext (i32 (zext $a)))>;
def split_mul : Lowering<(mul i64:$a, $b),
                         (pair (mul (lo $a), (lo $b)),
                               (add (add (mulhu (lo $a), (lo $b)), (mul (lo $a), (hi $b))), (mul (hi $a), (lo $b))))>;
def split_signed_mul : Lowering<(mul (pair i32:$a, (ashr $a, 31)), (pair $b, (ashr $b, 31))),
                                (pair (mul $a, $b), (mulhs $a, $b))>;

def long_shift : UnsignedRange<32, 63>;
def split_shl : Lowering<(shl i64:$a, long_shift:$n), (pair 0, (shl (lo $a), (lo (sub $n, 32))))>;
def split_lshr : Lowering<(lshr i64:$a, long_shift:$n), (pair (lshr (hi $a), (lo (sub $n, 32))), 0)>;
def split_ashr : Lowering<(ashr i64:$a, long_shift:$n), (pair (ashr (hi $a), (lo (sub $n, 32))), (ashr (hi $a), 31))>;
// A value that is extended within its lower word.
def split_extension : Lowering<(ashr (pair 0, i32:$a), long_shift:$n),
                               (pair (ashr:$word $a, (lo (sub $n, 32))), (ashr $word, 31))>;

let Priority = 2 in {
  def ctpop_by_words : Expansion<(ctpop i64:$a), (zext (i32 (add (ctpop (lo $a)), (ctpop (hi $a)))))>;
  def ctlz_by_words : Expansion<(ctlz i64:$a),
                                (zext (i32 (select (eq (hi $a), 0), (add (ctlz (lo $a)), 32), (ctlz (hi $a)))))>;
  def cttz_by_words : Expansion<(cttz i64:$a),
                                (zext (i32 (select (eq (lo $a), 0), (add (cttz (hi $a)), 32), (cttz (lo $a)))))>;
  foreach op = [bswap, bitreverse]<Op> in
    def op#_by_words : Expansion<(op i64:$a), (pair (op (hi $a)), (op (lo $a)))>;
}

// Sums and differences keep the carry between their two instructions.
defvar FourWords = (ins i32:$a0, i32:$a1, i32:$b0, i32:$b1);
def add_words : Op<i64, FourWords, (add (pair $a0, $a1), (pair $b0, $b1))> { let Lanewise = false; }
def sub_words : Op<i64, FourWords, (sub (pair $a0, $a1), (pair $b0, $b1))> { let Lanewise = false; }
def split_add : Lowering<(add i64:$a, $b), (add_words (lo $a), (hi $a), (lo $b), (hi $b))>;
def split_sub : Lowering<(sub i64:$a, $b), (sub_words (lo $a), (hi $a), (lo $b), (hi $b))>;

class ScalarCarry<string low, string high, Op op, Op carries>
    : Scalar<low # " $d.0, $a0, $b0\n" # high # " $d.1, $a1, $b1",
             [(set (early S64:$d), (op SLit32:$a0, SLit32:$a1, SLit32:$b0, SLit32:$b1)),
              (set SCC, (to_scc (carries (pair $a0, $a1), (pair $b0, $b1))))]>;
def S_ADD_U64 : ScalarCarry<"s_add_u32", "s_addc_u32", add_words, uaddo>;
def S_SUB_U64 : ScalarCarry<"s_sub_u32", "s_subb_u32", sub_words, ult>;

// The carry is the one scalar that the second instruction may read.
multiclass VectorCarry<string low, string high, string reversed, Op op> {
  let Clobbers = VCC in {
    def "" : Vector<low # "_co_u32 $d.0, vcc, $a0, $b0\n" # high # "_co_u32 $d.1, vcc, $a1, $b1, vcc",
                    [(set (early V64:$d), (op Lit32:$a0, VSrc32:$a1, V32:$b0, V32:$b1))]>;
    let Selected = false in
      def _REVERSED : Vector<low # reversed # "_co_u32 $d.0, vcc, $b0, $a0\n" # high # reversed
                             # "_co_u32 $d.1, vcc, $b1, $a1, vcc",
                             [(set (early V64:$d), (op V32:$a0, V32:$a1, Lit32:$b0, VSrc32:$b1))]>;
  }
}
defm V_ADD_U64 : VectorCarry<"v_add", "v_addc", "", add_words>;
defm V_SUB_U64 : VectorCarry<"v_sub", "v_subb", "rev", sub_words>;
