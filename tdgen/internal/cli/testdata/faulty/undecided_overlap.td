// tdgen check
include "Small.td"
def INC : Inst<"inc $d, $a, $b", [(set GPR:$d, (add GPR:$a, SignedRange<0, 65535>:$b))]>;
// want 3:5: warning: ADDI and INC match some of the same nodes, and only their order decides between them; give one a Priority
