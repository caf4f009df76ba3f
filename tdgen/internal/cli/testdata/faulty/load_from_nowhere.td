// tdgen check
include "Small.td"
def r : Combine<(add i32:$a, $b), (load $a)>;
// want 3:5: error: the source has no access like (load ...), at the same address, whose place it could take
