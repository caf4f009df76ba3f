// How kernels start, the intrinsics, and the descriptors and metadata that the loader reads.

class Pointing<string intrinsic, Register register> : Input<"llvm.amdgcn." # intrinsic, 2> { let InFunctions = register; }
def dispatch_ptr : Pointing<"dispatch.ptr", s4>;
def queue_ptr : Pointing<"queue.ptr", s6>;
def kernarg_ptr : Input<"llvm.amdgcn.kernarg.segment.ptr", 2> { let Role = "Arguments"; }
def implicitarg_ptr : Pointing<"implicitarg.ptr", s8> { let Role = "Hidden"; }
def dispatch_id : Pointing<"dispatch.id", s10>;
def flat_scratch_init : Input<"", 2> { let Role = "FlatScratch"; }
foreach i = 0...2 in {
  defvar axis = !substr("xyz", i, 1);
  def workgroup_id_#axis : Input<"llvm.amdgcn.workgroup.id." # axis, 1> { let InFunctions = SGPRs[!add(12, i)]; }
  def workitem_id_#axis : Input<"llvm.amdgcn.workitem.id." # axis, 1> {
    let InKernels = VGPRs[i];
    let InFunctions = v31;
    let Shift = !mul(10, i);
    let Bits = 10;
  }
}
def wave_offset : Input<"", 1> { let Role = "ScratchOffset"; }

def wavefront_size : Op<i32, (ins), (i32 64)>;
def ubfe : Op<i32, (ins i32:$a, i32:$at, i32:$n), (unsigned_field $a, (amount32 $at), (amount32 $n))>;
def sbfe : Op<i32, (ins i32:$a, i32:$at, i32:$n), (signed_field $a, (amount32 $at), (amount32 $n))>;
def : Pat<(ubfe $a, $at, $n), (V_BFE_U32 $a, $at, $n)>;
def : Pat<(sbfe $a, $at, $n), (V_BFE_I32 $a, $at, $n)>;

class Named<string name, Op op> : Intrinsic<"llvm.amdgcn." # name, op>;
def : Named<"s.barrier", group_barrier>;
def : Named<"wave.barrier", barrier>;
def : Named<"wavefrontsize", wavefront_size>;
def : Named<"readfirstlane", first_lane>;
def : Named<"readlane", read_lane>;
def : Named<"ballot", ballot>;
def : Named<"mbcnt.lo", mbcnt_lo>;
def : Named<"mbcnt.hi", mbcnt_hi>;
def : Named<"mul.u24", mul_u24>;
def : Named<"mul.i24", mul_i24>;
def : Named<"mulhi.u24", mulhi_u24>;
def : Named<"mulhi.i24", mulhi_i24>;
def : Named<"ubfe", ubfe>;
def : Named<"sbfe", sbfe>;

// These ask for estimates, whose bits nobody states. They get the exact results, which take longer.
def reciprocal : Op<ScalarFloat, (ins ScalarFloat:$a), (fdiv 1, $a)>;
def reciprocal_root : Op<ScalarFloat, (ins ScalarFloat:$a), (fdiv 1, (sqrt $a))>;
def : Named<"rcp", reciprocal>;
def : Named<"rsq", reciprocal_root>;
def : Named<"sqrt", sqrt>;

foreach i = 0...2 in {
  defvar axis = !substr("xyz", i, 1);
  def : HiddenArgument<!mul(4, i), 4, "hidden_block_count_" # axis>;
  def : HiddenArgument<!add(12, !mul(2, i)), 2, "hidden_group_size_" # axis>;
  def : HiddenArgument<!add(18, !mul(2, i)), 2, "hidden_remainder_" # axis>;
  def : HiddenArgument<!add(40, !mul(8, i)), 8, "hidden_global_offset_" # axis>;
}
def : HiddenArgument<64, 2, "hidden_grid_dims">;
def : HiddenArgument<80, 8, "hidden_hostcall_buffer">;
def : HiddenArgument<88, 8, "hidden_multigrid_sync_arg">;
def : HiddenArgument<96, 8, "hidden_heap_v1">;
def : HiddenArgument<104, 8, "hidden_default_queue">;
def : HiddenArgument<112, 8, "hidden_completion_action">;
def : HiddenArgument<200, 8, "hidden_queue_ptr">;

// Private memory starts at the wave's own offset.
def ScratchBase : Fixed<S64, s0>;
def FlatScratchBase : Fixed<FlatScratchPair, FLAT_SCRATCH_LO>;
let Selected = false in {
  def SET_UP_SCRATCH : Scalar<"s_add_u32 s0, s0, $o\ns_addc_u32 s1, s1, 0",
                              [(set ScratchBase, (add ScratchBase, (zext S32:$o))), (set SCC, (undef))]>;
  def SET_UP_FLAT_SCRATCH : Scalar<"s_add_u32 flat_scratch_lo, $p.0, $o\ns_addc_u32 flat_scratch_hi, $p.1, 0",
                                   [(set FlatScratchBase, (add S64:$p, (zext S32:$o))), (set SCC, (undef))]>;
}

def : Kernels<["amdgpu_kernel", "spir_kernel"]> {
  let FirstInput = s4;
  let Align = 256;
  let ArgumentAlign = 4;
  let HiddenBytes = 256;
  let HiddenAlign = 8;
  let GroupSizeAttribute = "amdgpu-flat-work-group-size";
  let MaxGroupSize = 1024;
  let RegisterFiles = 4;
  let GroupScopes = ["workgroup", "workgroup-one-as", "wavefront", "wavefront-one-as", "singlethread-one-as"];
  // Version 4 lays out the hidden arguments in another way.
  let RefusedFlags = ["!\"amdhsa_code_object_version\", i32 400"];
  let SetUpScratch = SET_UP_SCRATCH;
  let SetUpFlatScratch = SET_UP_FLAT_SCRATCH;
  let End = S_ENDPGM;
  // vcc, flat_scratch and xnack_mask
  let ExtraScalars = 6;

  let Descriptor = [{	.section	.rodata,"a",%progbits
	.p2align	6
	.amdhsa_kernel $symbol
		.amdhsa_group_segment_fixed_size $local_bytes
		.amdhsa_private_segment_fixed_size $private_bytes
		.amdhsa_kernarg_size $argument_bytes
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr $dispatch_ptr
		.amdhsa_user_sgpr_queue_ptr $queue_ptr
		.amdhsa_user_sgpr_kernarg_segment_ptr $kernarg_ptr
		.amdhsa_user_sgpr_dispatch_id $dispatch_id
		.amdhsa_user_sgpr_flat_scratch_init $flat_scratch_init
		.amdhsa_uses_dynamic_stack $dynamic_stack
		.amdhsa_system_sgpr_private_segment_wavefront_offset $uses_scratch
		.amdhsa_system_sgpr_workgroup_id_x $workgroup_id_x
		.amdhsa_system_sgpr_workgroup_id_y $workgroup_id_y
		.amdhsa_system_sgpr_workgroup_id_z $workgroup_id_z
		.amdhsa_system_vgpr_workitem_id $last_lane_input
		.amdhsa_next_free_vgpr $vector_registers
		.amdhsa_next_free_sgpr $scalar_registers
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 1
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_ieee_mode 1
	.end_amdhsa_kernel
}];
  let ListStart = "\t.amdgpu_metadata\n---\namdhsa.kernels:\n";
  let Entry = [{  - .name: !str "$name"
    .symbol: !str "${name}.kd"
    .kernarg_segment_size: $argument_bytes
    .kernarg_segment_align: $argument_align
    .group_segment_fixed_size: $local_bytes
    .private_segment_fixed_size: $private_bytes
    .uses_dynamic_stack: $is_stack_dynamic
    .max_flat_workgroup_size: $group_size
    .wavefront_size: 64
    .sgpr_count: $all_scalar_registers
    .vgpr_count: $vector_registers
$arguments}];
  let ListEnd = "amdhsa.target: amdgcn-amd-amdhsa--gfx900\namdhsa.version: [1, 2]\n...\n\t.end_amdgpu_metadata\n";
  let ArgumentsStart = "    .args:\n";
  let ValueArgumentText = "      - .offset: $offset\n        .size: $bytes\n        .value_kind: by_value\n";
  let HiddenArgumentText = "      - .offset: $offset\n        .size: $bytes\n        .value_kind: $name\n";
}
