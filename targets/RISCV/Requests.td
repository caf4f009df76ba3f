// The features, processors and module flags of RISC-V that have no record of their own.

// No vector register is used, but where there are any, others pass vectors in them.
def VectorRegisters : Feature<"zve32x">;
def : ForeignVectors<0> { let Requires = [VectorRegisters]; }

// These only add instructions, or promises about the processor.
def : Implying<["+q", "+zcd"], [D]>;
def : Implying<["+rva2*", "+rvb2*"], [M, A, D, C]>;
def : Implying<["+rva23*"], [M, A, D, C, VectorRegisters]>;
def : Implying<["+v", "+zve64d"], [D, VectorRegisters]>;
def : Implying<["+zve*"], [VectorRegisters]>;
def : Harmless<IRFeature, [
  "+64bit", "+b", "+experimental*", "+h", "+i", "+p", "+rvi20u64", "+sd*", "+sh*", "+sm*", "+ss*", "+su*", "+sv*",
  "+x*",
  "+z*"]>;

// These say what is fast, or are the assembler's business.
def : Harmless<IRFeature, [
  "+add-load-fusion", "+addi-load-fusion", "+andes45", "+auipc-*", "+bfext-fusion", "+conditional-cmv-fusion",
  "+disable-*", "+dlen-factor-2", "+enable-vsetvli-sched-heuristic", "+exact-asm", "+fast-unaligned-access",
  "+ld-add-fusion", "+log-vrgather", "+lui-*", "+mips-p8700", "+no-default-unroll", "+no-rvc-hints",
  "+no-sink-splat-operands", "+no-trailing-seq-cst-fence", "+optimized-*", "+permissive-zalrsc",
  "+predictable-select-expensive", "+prefer-*", "+save-restore", "+sifive7", "+single-element-vec-fp64",
  "+unaligned-*", "+use-postra-scheduler", "+ventana-veyron", "+vl-dependent-latency", "+vxrm-pipeline-flush"]>;

def : Refused<IRFeature, ["+32bit", "+e", "+experimental-rvm23u32", "+rvi20u32", "-64bit"], "another base than RV64I">;
def : Refused<IRFeature, ["+zdinx", "+zfinx", "+zhinx*"], "floats in integer registers">;
def : Refused<IRFeature, ["+experimental-zicfilp", "+zicfilp"], "protection of the control flow">;
def : Refused<IRFeature, ["+forced-atomics"], "other routines for atomic operations">;
def : Refused<IRProcessor, [
  "andes-a25", "andes-a45", "andes-n45", "generic-rv32", "rocket-rv32", "rp2350-hazard3", "sifive-e*",
  "syntacore-scr1-*", "syntacore-scr3-rv32", "syntacore-scr4-rv32", "syntacore-scr5-rv32"], "another base than RV64I">;

// Symbols are reached relative to the program counter, as the medium model asks.
def : Honoured<IRModuleFlag, ["Code Model=3"]>;
def : Harmless<IRModuleFlag, ["riscv-isa"]>;
