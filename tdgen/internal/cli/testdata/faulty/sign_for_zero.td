// tdgen prove
include "Small.td"
def wrong : Pat<(i32 (sextload i8, $p)), (LBU $p)>;
// want 3:5: error: wrong is wrong: the result differs
