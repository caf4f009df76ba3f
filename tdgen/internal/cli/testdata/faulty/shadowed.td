// tdgen check
include "Small.td"
def r : Pat<(add i32:$b, $a), (ADD $a, $b)>;
// want 3:5: warning: r can never fire: ADD is tried first, and takes all that it matches
