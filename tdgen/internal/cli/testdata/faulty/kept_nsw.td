// tdgen prove
include "Small.td"
def wrong : Combine<(nsw (add (add $x, imm:$a), imm:$b)), (nsw (add $x, (add $a, $b)))>;
// want 3:5: error: wrong is wrong: the result is poison where the source's is not
