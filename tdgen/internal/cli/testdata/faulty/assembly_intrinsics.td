// tdgen check
include "RISCV.td"
def : AssemblyIntrinsic<"llvm.right", ["1: addi $0, $1, $2; bnez $0, 1b # so", "lw $0, $3", "call f+4"], "=r,r,I,m">;
def : AssemblyIntrinsic<"llvm.macro", [".macro once", "nop", ".endm", "once"], "">;
def : AssemblyIntrinsic<"llvm.mnemonic", ["rdcylce $0"], "=r">;
def : AssemblyIntrinsic<"llvm.count", ["nop", "add $0, $1"], "=r,r">;
def : AssemblyIntrinsic<"llvm.class", ["add $0, $0, $1"], "=r,f">;
def : AssemblyIntrinsic<"llvm.range", ["slli $0, $0, 64"], "=r,0">;
def : AssemblyIntrinsic<"llvm.operand", ["mv $0, $1"], "=r">;
def : AssemblyIntrinsic<"llvm.escape", ["mv $d, zero"], "=r">;
def : AssemblyIntrinsic<"llvm.modifier", ["mv ${0:w}, zero"], "=r">;
def : AssemblyIntrinsic<"llvm.malformed", ["nop"], "+r">;
def : AssemblyIntrinsic<"llvm.code", ["nop"], "=y">;
def : AssemblyIntrinsic<"llvm.register", ["nop"], "{t9}">;
def : AssemblyIntrinsic<"llvm.tie", ["nop"], "r,0">;
def : AssemblyIntrinsic<"llvm.clobber", ["nop"], "~{t9}">;
def : AssemblyIntrinsic<"llvm.label", ["j $0"], "!i">;
// want 5:1: error: llvm.mnemonic: no form takes a line such as "rdcylce a0": there is no instruction 'rdcylce'; did you mean 'rdcycle'?
// want 6:1: error: llvm.count: no form takes a line such as "add a0, a1": expected ','; the nearest form is 'add GPR, GPR, GPR'
// want 7:1: error: llvm.class: no form takes a line such as "add a0, a0, fa1": expected an operand of the kind GPR, such as 's2'; the nearest form is 'add GPR, GPR, GPR'
// want 8:1: error: llvm.range: no form takes a line such as "slli a0, a0, 64": expected a number from 0 to 63; the nearest form is 'slli GPR, GPR, uimm6'
// want 9:1: error: llvm.operand: the template names the operand 1, which does not exist
// want 10:1: error: llvm.escape: the template has "d" after a $
// want 11:1: error: llvm.modifier: no AsmModifier has the letter 'w'
// want 12:1: error: llvm.malformed: the constraint '+r' is malformed
// want 13:1: error: llvm.code: the code 'y' names no register, and no AsmConstraint has it
// want 14:1: error: llvm.register: the code '{t9}' names no register, and no AsmConstraint has it
// want 15:1: error: llvm.tie: the constraint '0' names no output that it can be tied to
// want 16:1: error: llvm.clobber: the clobber 't9' names no register, and no AsmIgnoredClobbers has it
// want 17:1: error: llvm.label: an intrinsic cannot have labels
