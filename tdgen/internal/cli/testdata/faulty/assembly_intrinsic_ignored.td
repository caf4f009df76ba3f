// tdgen check
include "Small.td"
def : AssemblyIntrinsic<"llvm.small.wait", ["wait"], "">;
// want 3:1: error: llvm.small.wait: a target without an AsmConstraint has no inline assembly
