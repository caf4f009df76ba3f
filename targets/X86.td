// x86-64 with the System V ABI, in AT&T syntax for ELF.

include "prelude/Target.td"

def X86 : Target<"x86_64-unknown-linux-gnu", i64> {
  let Architectures = ["x86_64", "amd64"];
  let Misaligned = true;
  let FunctionAlign = 16;
  let LoopAlign = 16;
  let ArrayAlign = 64;
  let PredictsBranches = true;
}

include "X86/Processors.td"
include "X86/Registers.td"
include "X86/Flags.td"
include "X86/Moves.td"
include "X86/Shifts.td"
include "X86/Arithmetic.td"
include "X86/Conditions.td"
include "X86/Carries.td"
include "X86/Control.td"
include "X86/Atomics.td"
include "X86/Floats.td"
include "X86/Vectors.td"
include "X86/HalfFloats.td"
include "X86/LongDouble.td"
include "X86/Calls.td"
include "X86/Intrinsics.td"
include "X86/Objects.td"
include "X86/Parts.td"
include "X86/Protections.td"
include "X86/Requests.td"
include "X86/Oracle.td"
include "X86/Encodings.td"
include "X86/InlineAssembly.td"
include "X86/IntelSyntax.td"
include "X86/Examples.td"
