// tdgen check
include "Bits.td"
def TRIPLE : Inst<"add r4, $a, $a\nadd $d, r4, $a", [(set GPR:$d, (mul GPR:$a, 3))]>;
// want 3:5: error: TRIPLE uses R4, which is neither a Fixed operand nor among its Clobbers
