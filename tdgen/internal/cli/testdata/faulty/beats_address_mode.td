// tdgen check
include "Small.td"
def LW4 : Inst<"lw4 $d, $p", [(set GPR:$d, (load (add GPR:$p, 4)))]>;
def LW8 : Inst<"lw8 $d, $p", [(set GPR:$d, (load (add GPR:$p, 8)))]> { let Priority = 1; }
def LWX : Inst<"lwx $d, $p, $i", [(set GPR:$d, (load (add GPR:$p, GPR:$i)))]>;
// want 3:5: warning: LW4 always beats the address mode mem of LW, which would fold (add i32:$p, 4) too; remove it, or give it a Priority
