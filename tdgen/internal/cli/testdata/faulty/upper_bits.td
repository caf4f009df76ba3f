// tdgen prove
include "Small.td"
def wrong : Pat<(i32 (zext i1:$a)), (just $a)>;
// want 3:5: error: wrong is wrong: the result differs
