// tdgen check
include "Small.td"
def mystery : Op<AnyInt, TwoInts>;
// want 3:5: error: mystery needs a meaning
