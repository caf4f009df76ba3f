// tdgen check
include "Small.td"
def r : Pat<(sub i32:$a, 40000), (ADDI $a, -40000)>;
// want 3:5: error: $b of ADDI takes -32768 to 32767, but has -40000
