// tdgen prove
include "Small.td"
def wrong : Combine<(mul $x, 2), (add $x, $x)>;
// want 3:5: error: wrong is wrong: the result differs
