// Integer instructions that run once for the wave.

// Instructions use only the low bits of an amount.
def amount32 : Fragment<i32, (ins i32:$n), (and $n, 31)>;
def amount64 : Fragment<i64, (ins i32:$n), (zext (i32 (and $n, 63)))>;
def low_ones : Fragment<i32, (ins i32:$n), (sub (shl 1, $n), 1)>;
// $n bits from $at on, where both are below 32.
def unsigned_field : Fragment<i32, (ins i32:$a, i32:$at, i32:$n), (and (lshr $a, $at), (low_ones $n))>;
def signed_field : Fragment<i32, (ins i32:$a, i32:$at, i32:$n),
                            (select (eq $n, 0), 0,
                                    (ashr (shl (ashr $a, $at), (amount32 (neg $n))), (amount32 (neg $n))))>;
def first_one : Fragment<i32, (ins i32:$a), (select (eq $a, 0), -1, (cttz $a))>;
def last_one : Fragment<i32, (ins i32:$a), (select (eq $a, 0), -1, (ctlz $a))>;
def shift : UnsignedRange<1, 31>;
// Ones at the bottom, and at least one zero above them.
def low_mask : Immediate<(and (is_power_of_two (add $value, 1)), (ne $value, 0))>;

defvar SetsIfNonzero = (set SCC, (to_scc (ne $r, 0)));

def S_MOV_B32 : Scalar<"s_mov_b32 $d, $a", [(set S32:$d, SLit32:$a)]>;
def S_MOV_B64 : Scalar<"s_mov_b64 $d, $a", [(set S64:$d, SSrc64:$a)]>;

class Scalar2<string name, dag value, list<dag> flags = [SetsIfNonzero]>
    : Scalar<name # " $d, $a, $b", [(set S32:$d, value:$r)] # flags>;
class Scalar1<string name, dag value, list<dag> flags = [SetsIfNonzero]>
    : Scalar<name # " $d, $a", [(set S32:$d, value:$r)] # flags>;

def S_ADD_U32 : Scalar2<"s_add_u32", (add SLit32:$a, SLit32:$b), [(set SCC, (to_scc (uaddo $a, $b)))]>;
def S_SUB_U32 : Scalar2<"s_sub_u32", (sub SLit32:$a, SLit32:$b), [(set SCC, (to_scc (ult $a, $b)))]>;
def S_MUL_I32 : Scalar2<"s_mul_i32", (mul SLit32:$a, SLit32:$b), []>;
def S_MUL_HI_U32 : Scalar2<"s_mul_hi_u32", (mulhu SLit32:$a, SLit32:$b), []>;
def S_MUL_HI_I32 : Scalar2<"s_mul_hi_i32", (mulhs SLit32:$a, SLit32:$b), []>;
def S_MIN_I32 : Scalar2<"s_min_i32", (smin SLit32:$a, SLit32:$b), [(set SCC, (to_scc (slt $a, $b)))]>;
def S_MIN_U32 : Scalar2<"s_min_u32", (umin SLit32:$a, SLit32:$b), [(set SCC, (to_scc (ult $a, $b)))]>;
def S_MAX_I32 : Scalar2<"s_max_i32", (smax SLit32:$a, SLit32:$b), [(set SCC, (to_scc (sgt $a, $b)))]>;
def S_MAX_U32 : Scalar2<"s_max_u32", (umax SLit32:$a, SLit32:$b), [(set SCC, (to_scc (ugt $a, $b)))]>;
def S_ABS_I32 : Scalar1<"s_abs_i32", (abs SLit32:$a)>;

foreach op = [and, or, xor]<Op> in {
  def S_#!toupper(!cast<string>(op))#_B32 : Scalar2<"s_" # op # "_b32", (op SLit32:$a, SLit32:$b)>;
  def S_#!toupper(!cast<string>(op))#_B64
      : Scalar<"s_" # op # "_b64 $d, $a, $b", [(set S64:$d, (op:$r SSrc64:$a, SSrc64:$b)), SetsIfNonzero]> {
    let Selected = false;
  }
}
def S_ANDN2_B32 : Scalar2<"s_andn2_b32", (and SLit32:$a, (not SLit32:$b))>;
def S_ANDN2_B64 : Scalar<"s_andn2_b64 $d, $a, $b", [(set S64:$d, (and:$r SSrc64:$a, (not SSrc64:$b))), SetsIfNonzero]> {
  let Selected = false;
}

multiclass ScalarShift<string name, Op op> {
  def "32" : Scalar2<name # "32", (op SLit32:$a, (amount32 SLit32:$b))>;
  def "64" : Scalar<name # "64 $d, $a, $b", [(set S64:$d, (op:$r SSrc64:$a, (amount64 SLit32:$b))), SetsIfNonzero]> {
    let Selected = false;
  }
  def : Pat<(op i32:$a, $b), (!cast<Inst>(NAME # 32) $a, $b)>;
  def : Pat<(op i64:$a, $b), (!cast<Inst>(NAME # 64) $a, $b)>;
}
defm S_LSHL_B : ScalarShift<"s_lshl_b", shl>;
defm S_LSHR_B : ScalarShift<"s_lshr_b", lshr>;
defm S_ASHR_I : ScalarShift<"s_ashr_i", ashr>;

// The second operand holds the position in its lower half, and the width in the upper.
def field_place : Immediate<(eq (and $value, -2031648), 0)>;
let Selected = false in {
  def S_BFE_U32 : Scalar2<"s_bfe_u32", (unsigned_field SSrc32:$a, (amount32 field_place:$b), (lshr $b, 16))>;
  def S_BFE_I32 : Scalar2<"s_bfe_i32", (signed_field SSrc32:$a, (amount32 field_place:$b), (lshr $b, 16))>;
}
def : Pat<(and (lshr i32:$a, shift:$at), low_mask:$m), (S_BFE_U32 $a, (or $at, (shl (ctpop $m), 16)))>;
def : Pat<(ashr (shl i32:$a, shift:$up), shift:$down),
          (S_BFE_I32 $a, (or (sub $down, $up), (shl (sub 32, $down), 16)))>,
    When<(ule $up, $down)>;

def S_BREV_B32 : Scalar1<"s_brev_b32", (bitreverse SLit32:$a), []>;
def S_BCNT1_I32_B32 : Scalar1<"s_bcnt1_i32_b32", (ctpop SLit32:$a)>;
def S_FF1_I32_B32 : Scalar1<"s_ff1_i32_b32", (first_one SLit32:$a), []>;
def S_FLBIT_I32_B32 : Scalar1<"s_flbit_i32_b32", (last_one SLit32:$a), []>;
def : Pat<(cttz_nonzero i32:$a), (S_FF1_I32_B32 $a)>;
def : Pat<(ctlz_nonzero i32:$a), (S_FLBIT_I32_B32 $a)>;
def : Pat<(cttz i32:$a), (S_MIN_U32 (S_FF1_I32_B32 $a), (i32 32))>;
def : Pat<(ctlz i32:$a), (S_MIN_U32 (S_FLBIT_I32_B32 $a), (i32 32))>;
