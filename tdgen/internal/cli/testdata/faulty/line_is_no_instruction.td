// tdgen check
include "Bits.td"
def TRIPLE : Inst<"add $d, $a, $a\nadf $d, $d, $a", [(set (early GPR:$d), (mul GPR:$a, 3))]>;
// want 3:5: error: no form takes the line "adf $d, $d, $a" of TRIPLE: there is no instruction 'adf'; did you mean 'add'?
