// tdgen check
include "Small.td"
def r : Combine<(udiv $a, $b), (udiv (bitreverse (ctpop $a)), $b)>;
// want 3:5: error: the rules never come to an end: r
