// tdgen check
include "Small.td"
def r : Lowering<(abs i32:$a), (smax $a, (neg $a))>;
// want 3:5: error: on plain, r builds smax of i32, for which there is no pattern
