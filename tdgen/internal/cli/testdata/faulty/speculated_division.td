// tdgen prove
include "Small.td"
def wrong : Combine<(select $c, $x, 0), (udiv (select $c, $x, 0), (i32 (zext $c)))>;
// want 3:5: error: wrong is wrong: the result has undefined behaviour
