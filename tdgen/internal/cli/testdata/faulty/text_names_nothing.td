// tdgen check
include "Small.td"
def MUL : Inst<"mul $d, $a, $c", [(set GPR:$d, (mul GPR:$a, GPR:$b))]>;
// want 3:5: error: the text "mul $d, $a, $c" names $c, which is no operand
