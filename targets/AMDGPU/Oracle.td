// What `tdgen conform` runs: LLVM's assembler.

def : Oracle {
  let Assemble = "llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj --fatal-warnings $in -o $out";
}
