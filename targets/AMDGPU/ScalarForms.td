// The formats and opcodes of scalar arithmetic and of program control.

class ScalarType<FormOperand result, FormOperand source> {
  FormOperand Result = result;
  FormOperand Source = source;
}
def W32 : ScalarType<scalar_word, ssrc32>;
def W64 : ScalarType<scalar_pair, ssrc64>;

// ---- SOP2: two sources

class SOP2Word<bits<7> op> : InstPart {
  bits<7> d;
  bits<8> a;
  bits<8> b;
  bits<32> Bits = { 0b10, op, d, b, a };
}
class SOP2<bits<7> op, string name, ScalarType t = W32, ScalarType second = t>
    : InstForm<name # " $d, $a, $b", (ins t.Result:$d, t.Source:$a, second.Source:$b)> {
  list<InstPart> Parts = [SOP2Word<op>, TailOf<"a">, TailOf<"b">];
}
def : SOP2<0, "s_add_u32">;
def : SOP2<1, "s_sub_u32">;
def : SOP2<2, "s_add_i32">;
def : SOP2<3, "s_sub_i32">;
def : SOP2<4, "s_addc_u32">;
def : SOP2<5, "s_subb_u32">;
def : SOP2<6, "s_min_i32">;
def : SOP2<7, "s_min_u32">;
def : SOP2<8, "s_max_i32">;
def : SOP2<9, "s_max_u32">;
def : SOP2<10, "s_cselect_b32">;
def : SOP2<11, "s_cselect_b64", W64>;
def : SOP2<12, "s_and_b32">;
def : SOP2<13, "s_and_b64", W64>;
def : SOP2<14, "s_or_b32">;
def : SOP2<15, "s_or_b64", W64>;
def : SOP2<16, "s_xor_b32">;
def : SOP2<17, "s_xor_b64", W64>;
def : SOP2<18, "s_andn2_b32">;
def : SOP2<19, "s_andn2_b64", W64>;
def : SOP2<20, "s_orn2_b32">;
def : SOP2<21, "s_orn2_b64", W64>;
def : SOP2<22, "s_nand_b32">;
def : SOP2<23, "s_nand_b64", W64>;
def : SOP2<24, "s_nor_b32">;
def : SOP2<25, "s_nor_b64", W64>;
def : SOP2<26, "s_xnor_b32">;
def : SOP2<27, "s_xnor_b64", W64>;
def : SOP2<28, "s_lshl_b32">;
def : SOP2<29, "s_lshl_b64", W64, W32>;
def : SOP2<30, "s_lshr_b32">;
def : SOP2<31, "s_lshr_b64", W64, W32>;
def : SOP2<32, "s_ashr_i32">;
def : SOP2<33, "s_ashr_i64", W64, W32>;
def : SOP2<34, "s_bfm_b32">;
def : SOP2<36, "s_mul_i32">;
def : SOP2<37, "s_bfe_u32">;
def : SOP2<38, "s_bfe_i32">;
def : SOP2<39, "s_bfe_u64", W64, W32>;
def : SOP2<40, "s_bfe_i64", W64, W32>;
def : SOP2<42, "s_absdiff_i32">;
def : SOP2<44, "s_mul_hi_u32">;
def : SOP2<45, "s_mul_hi_i32">;
def : SOP2<46, "s_lshl1_add_u32">;
def : SOP2<47, "s_lshl2_add_u32">;
def : SOP2<48, "s_lshl3_add_u32">;
def : SOP2<49, "s_lshl4_add_u32">;
def : SOP2<50, "s_pack_ll_b32_b16">;
def : SOP2<51, "s_pack_lh_b32_b16">;
def : SOP2<52, "s_pack_hh_b32_b16">;

// ---- SOP1: one source

class SOP1Word<bits<8> op> : InstPart {
  bits<7> d;
  bits<8> a;
  bits<32> Bits = { 0b101111101, d, op, a };
}
class SOP1<bits<8> op, string name, ScalarType t = W32, ScalarType from = t>
    : InstForm<name # " $d, $a", (ins t.Result:$d, from.Source:$a)> {
  list<InstPart> Parts = [SOP1Word<op>, TailOf<"a">];
}
def : SOP1<0, "s_mov_b32">;
def : SOP1<1, "s_mov_b64", W64>;
def : SOP1<2, "s_cmov_b32">;
def : SOP1<3, "s_cmov_b64", W64>;
def : SOP1<4, "s_not_b32">;
def : SOP1<5, "s_not_b64", W64>;
def : SOP1<8, "s_brev_b32">;
def : SOP1<9, "s_brev_b64", W64>;
def : SOP1<12, "s_bcnt1_i32_b32">;
def : SOP1<13, "s_bcnt1_i32_b64", W32, W64>;
def : SOP1<16, "s_ff1_i32_b32">;
def : SOP1<17, "s_ff1_i32_b64", W32, W64>;
def : SOP1<18, "s_flbit_i32_b32">;
def : SOP1<19, "s_flbit_i32_b64", W32, W64>;
def : SOP1<20, "s_flbit_i32">;
def : SOP1<22, "s_sext_i32_i8">;
def : SOP1<23, "s_sext_i32_i16">;
def : SOP1<32, "s_and_saveexec_b64", W64>;
def : SOP1<33, "s_or_saveexec_b64", W64>;
def : SOP1<34, "s_xor_saveexec_b64", W64>;
def : SOP1<35, "s_andn2_saveexec_b64", W64>;
def : SOP1<48, "s_abs_i32">;

class ProgramCounter<bits<8> op, string asm, dag operands> : InstForm<asm, operands> {
  list<InstPart> Parts = [SOP1Word<op>];
}
def : ProgramCounter<28, "s_getpc_b64 $d", (ins scalar_pair:$d, 0:$a)>;
def : ProgramCounter<29, "s_setpc_b64 $a", (ins 0:$d, scalar_pair:$a)>;
def : ProgramCounter<30, "s_swappc_b64 $d, $a", (ins scalar_pair:$d, scalar_pair:$a)>;

// ---- SOPC: comparisons

class SOPCWord<bits<7> op> : InstPart {
  bits<8> a;
  bits<8> b;
  bits<32> Bits = { 0b101111110, op, b, a };
}
class SOPC<bits<7> op, string name, ScalarType t = W32>
    : InstForm<name # " $a, $b", (ins t.Source:$a, t.Source:$b)> {
  list<InstPart> Parts = [SOPCWord<op>, TailOf<"a">, TailOf<"b">];
}
def : SOPC<0, "s_cmp_eq_i32">;
def : SOPC<1, "s_cmp_lg_i32">;
def : SOPC<2, "s_cmp_gt_i32">;
def : SOPC<3, "s_cmp_ge_i32">;
def : SOPC<4, "s_cmp_lt_i32">;
def : SOPC<5, "s_cmp_le_i32">;
def : SOPC<6, "s_cmp_eq_u32">;
def : SOPC<7, "s_cmp_lg_u32">;
def : SOPC<8, "s_cmp_gt_u32">;
def : SOPC<9, "s_cmp_ge_u32">;
def : SOPC<10, "s_cmp_lt_u32">;
def : SOPC<11, "s_cmp_le_u32">;
def : SOPC<12, "s_bitcmp0_b32">;
def : SOPC<13, "s_bitcmp1_b32">;
def : SOPC<18, "s_cmp_eq_u64", W64>;
def : SOPC<19, "s_cmp_lg_u64", W64>;

// ---- SOPK: a register and a constant of 16 bits

class SOPKWord<bits<5> op> : InstPart {
  bits<7> d;
  bits<16> k;
  bits<32> Bits = { 0b1011, op, d, k };
}
class SOPK<bits<5> op, string asm, dag operands, list<InstPart> more = []> : InstForm<asm, operands> {
  list<InstPart> Parts = [SOPKWord<op>] # more;
}
def half_word : NumberOperand<-32768, 32767> { let Wraps = 16; }

// Some bits of a hardware register.
def hardware_register : Spellings<
    !foreach(name, ["MODE", "STATUS", "TRAPSTS", "HW_ID", "GPR_ALLOC", "LDS_ALLOC", "IB_STS", "SH_MEM_BASES"],
             "HW_REG_" # name),
    [1, 2, 3, 4, 5, 6, 7, 15]>;
def bit_count : NumberOperand<1, 32> { let Bias = -1; }
def hardware_bits : OperandCase<"hwreg($id, $first, $count)",
                                (ins hardware_register:$id, Unsigned<5>:$first, bit_count:$count)> {
  bits<6> id;
  bits<5> first;
  bits<5> count;
  bits<16> Bits = { count, first, id };
}

def : SOPK<0, "s_movk_i32 $d, $k", (ins scalar_word:$d, half_word:$k)>;
def : SOPK<14, "s_addk_i32 $d, $k", (ins scalar_word:$d, half_word:$k)>;
def : SOPK<15, "s_mulk_i32 $d, $k", (ins scalar_word:$d, half_word:$k)>;
def : SOPK<17, "s_getreg_b32 $d, $k", (ins scalar_word:$d, hardware_bits:$k)>;
def : SOPK<18, "s_setreg_b32 $k, $d", (ins scalar_word:$d, hardware_bits:$k)>;
def : SOPK<20, "s_setreg_imm32_b32 $k, $n", (ins 0:$d, hardware_bits:$k, any_word:$n), [LiteralWord<>]>;

// ---- SOPP: program control

class SOPP<bits<7> op, string asm, dag operands = (ins 0:$k)> : InstForm<asm, operands> {
  bits<16> k;
  bits<32> Bits = { 0b101111111, op, k };
}

// A branch counts words from the next instruction.
def branch_distance : SymbolOperand<BranchFixup<14>, "$value", -131068, 131072, 4> { let Bias = -4; }
class SOPPBranch<bits<7> op, string name> : SOPP<op, name # " $to", (ins branch_distance:$to)> {
  bits<18> to;
  let k = to{17-2};
}

def : SOPP<0, "s_nop $k", (ins Unsigned<16>:$k)>;
def : SOPP<1, "s_endpgm">;
def : SOPPBranch<2, "s_branch">;
def : SOPPBranch<4, "s_cbranch_scc0">;
def : SOPPBranch<5, "s_cbranch_scc1">;
def : SOPPBranch<6, "s_cbranch_vccz">;
def : SOPPBranch<7, "s_cbranch_vccnz">;
def : SOPPBranch<8, "s_cbranch_execz">;
def : SOPPBranch<9, "s_cbranch_execnz">;
def : SOPP<10, "s_barrier">;
def : SOPP<14, "s_sleep $k", (ins Unsigned<16>:$k)>;
def : SOPP<15, "s_setprio $k", (ins Unsigned<16>:$k)>;
def : SOPP<18, "s_trap $k", (ins Unsigned<16>:$k)>;

// A counter that is not named has its greatest value, and so is not awaited.
class WaitCount<string counts, dag operands> : SOPP<12, "s_waitcnt " # counts, operands> {
  bits<6> vm;
  bits<3> exp;
  bits<4> lgkm;
  let k = { vm{5-4}, 0b00, lgkm, 0, exp, vm{3-0} };
}
def : WaitCount<"vmcnt($vm) expcnt($exp) lgkmcnt($lgkm)", (ins Unsigned<6>:$vm, Unsigned<3>:$exp, Unsigned<4>:$lgkm)>;
let Specializes = true in {
  def : WaitCount<"vmcnt($vm) lgkmcnt($lgkm)", (ins Unsigned<6>:$vm, 7:$exp, Unsigned<4>:$lgkm)>;
  def : WaitCount<"vmcnt($vm)", (ins Unsigned<6>:$vm, 7:$exp, 15:$lgkm)>;
  def : WaitCount<"expcnt($exp)", (ins 63:$vm, Unsigned<3>:$exp, 15:$lgkm)>;
  def : WaitCount<"lgkmcnt($lgkm)", (ins 63:$vm, 7:$exp, Unsigned<4>:$lgkm)>;
}
