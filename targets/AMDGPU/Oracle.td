// What `tdgen conform` runs: the assembler of LLVM 22.

def : Oracle {
  let Assemble = "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj --fatal-warnings $in -o $out";
}
