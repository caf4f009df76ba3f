// tdgen check
include "Small.td"
def LW4 : Inst<"lw4 $d, $p", [(set GPR:$d, (load (add GPR:$p, 4)))]> { let Priority = -1; }
// want 3:5: warning: LW4 can never fire: it always loses to the address mode mem of LW, which folds (add i32:$p, 4)
