// RV64GC with the lp64d convention, for Linux.

include "prelude/Target.td"

def M : Feature<"m">;
def A : Feature<"a">;
def F : Feature<"f">;
def D : Feature<"d", [F]>;
// The assembler chooses the compressed forms.
def C : Feature<"c">;

foreach name = ["generic-rv64", "generic", "rocket-rv64", "sifive-u54", "sifive-u74"] in
  def : CPU<name, [M, A, D, C]>;
def : ABI<"lp64d", [D]>;

def RISCV : Target<"riscv64-unknown-linux-gnu", i64> {
  let MinJumpTableCases = 5;
  // The reach of jal. The assembler itself turns a branch beyond 4 KB into one that skips a jal.
  let BranchReach = 0x100000;
  let MaxLineBytes = 8;
  // llvm-mc takes no quotes after "call".
  let BareOperands = true;
}

include "RISCV/Registers.td"
include "RISCV/Moves.td"
include "RISCV/Arithmetic.td"
include "RISCV/Conditions.td"
include "RISCV/Floats.td"
include "RISCV/Atomics.td"
include "RISCV/Calls.td"
