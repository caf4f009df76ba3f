// RV64GC with the lp64d convention, for Linux.

include "prelude/Target.td"

def M : Feature<"m">;
def A : Feature<"a">;
def F : Feature<"f">;
def D : Feature<"d", [F]>;
def C : Feature<"c">;

// These names promise no extension, so a function that lists its features has only those.
let Assumed = [M, A, D, C] in
  foreach name = ["generic-rv64", "generic", "generic-ooo", "rocket-rv64", "rocket", "sifive-7-series"] in
    def : CPU<name, []>;
foreach name = ["andes-ax25", "andes-ax45", "andes-ax45mpv", "andes-nx45", "mips-p8700", "sifive-p450", "sifive-p470",
                "sifive-p550", "sifive-p670", "sifive-p870", "sifive-s54", "sifive-s76", "sifive-u54", "sifive-u74",
                "sifive-x280", "sifive-x390", "spacemit-x60", "syntacore-scr4-rv64", "syntacore-scr5-rv64",
                "syntacore-scr7", "tt-ascalon-d8", "veyron-v1", "xiangshan-kunminghu", "xiangshan-nanhu"] in
  def : CPU<name, [M, A, D, C]>;
foreach name = ["sifive-s21", "sifive-s51", "syntacore-scr3-rv64"] in
  def : CPU<name, [M, A, C]>;
def : ABI<"lp64d", [D]>;

def RISCV : Target<"riscv64-unknown-linux-gnu", i64> {
  let MinJumpTableCases = 5;
  // The reach of jal. The assembler itself turns a branch beyond 4 KB into one that skips a jal.
  let BranchReach = 0x100000;
  let MaxLineBytes = 8;
  // llvm-mc takes no quotes after "call".
  let BareOperands = true;
}

// Only the kernel can reach the caches of the other cores, and libgcc's __clear_cache does not ask it.
def : LibCall<clear_cache, [], "__riscv_flush_icache">;
defm : QuadRoutines<"l">;

def : Disable<[], [regroup_lane_sums, narrow_lanes, join_narrowings]>; // these serve only vector registers

include "RISCV/Registers.td"
include "RISCV/Formats.td"
include "RISCV/Moves.td"
include "RISCV/Arithmetic.td"
include "RISCV/Conditions.td"
include "RISCV/Floats.td"
include "RISCV/Atomics.td"
include "RISCV/Calls.td"
include "RISCV/Objects.td"
include "RISCV/Requests.td"
include "RISCV/Oracle.td"
include "RISCV/BaseForms.td"
include "RISCV/SystemForms.td"
include "RISCV/FloatForms.td"
include "RISCV/CompressedForms.td"
include "RISCV/Aliases.td"
include "RISCV/ExtensionForms.td"
include "RISCV/RawForms.td"
include "RISCV/InlineAssembly.td"
include "RISCV/Intrinsics.td"
include "RISCV/Examples.td"
