// tdgen prove
include "Small.td"
def wrong : Combine<(shl (shl $x, imm:$a), imm:$b), (shl $x, (add $a, $b))>, When<(ule (add $a, $b), (width $x))>;
// want 3:5: error: wrong is wrong: the result is poison where the source's is not
