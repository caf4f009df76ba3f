// tdgen check
include "Bits.td"
def : InstForm<"neg $d, $a", (ins reg:$d, reg:$a)>, Format<2>;
// want 3:1: error: bit 12 of Bits is left unset, as the text has no operand $b
