// tdgen check
include "Small.td"
def r : Combine<(add $a, $b), (fadd $a, $b)>;
// want 3:5: error: the types clash: an integer because operand $a of add is AnyInt, but a float because operand $a of fadd is AnyFloat
