// tdgen check
include "Small.td"
def first : Op<AnyInt, TwoInts, (not $a)>;
// want 3:5: warning: the meaning of first does not use $b
