// tdgen check
include "Small.td"
def r : Pat<(mul i32:$a, $b), (ADDI $a, $b)>;
// want 3:5: error: $b of ADDI is an immediate, but has i32:$b
