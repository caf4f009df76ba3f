// tdgen prove
include "Small.td"
def wrong : Combine<(masked_store v4i32:$v, $p, v4i1:$mask), (store $v, $p)>;
// want 3:5: error: wrong is wrong: the result touches memory that the source does not
