// tdgen prove
include "Small.td"
def wrong : Combine<(fadd ScalarFloat:$x, 0), (just $x)>;
// want 3:5: error: wrong is wrong: the result differs
