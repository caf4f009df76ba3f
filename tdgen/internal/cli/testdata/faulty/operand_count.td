// tdgen check
include "Small.td"
def r : Combine<(add $a), (just $a)>;
// want 3:5: error: add takes 2 operands, but has 1
