// tdgen check
include "Small.td"
def MUL : Inst<"mul $d, $a, $b", [(set GPR:$d, (mul GPR:$a, GPR:$b))]> { let Requires = [Fast]; }
def : Actions<[mul], [i32], Legal>;
// want 4:1: error: on plain, nothing handles mul of i32: mul of i32 is Legal, but no pattern takes it with any operands
