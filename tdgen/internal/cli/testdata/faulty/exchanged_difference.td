// tdgen prove
include "Small.td"
def wrong : Combine<(sub $a, $b), (sub $b, $a)>;
// want 3:5: error: wrong is wrong: the result differs
