// tdgen prove
include "Small.td"
def wrong : Combine<(shuffle v4i32:$a, $b, (v4i32 (build 0, (undef), 2, 3))), (just $a)>;
// want 3:5: error: wrong is wrong: lane 1 of the result is poison where the source's is not
