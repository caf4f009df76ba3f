// tdgen check
include "Small.td"
def r : Combine<(add $left, $right), (add $left, $rihgt)>;
// want 3:5: error: $rihgt is not bound; did you mean 'right'?
