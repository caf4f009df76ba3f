// tdgen check
include "Bits.td"
def : InstForm<"add $d, $b, $a", Three>, Format<2>;
// want 3:1: error: the text "add r7, r5, r2" assembles to 72 52 and to 71 25
