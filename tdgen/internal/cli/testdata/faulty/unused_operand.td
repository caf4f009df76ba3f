// tdgen check
include "Small.td"
def r : Pat<(mul i32:$a, $b), (ADD $a, $a)>;
// want 3:5: warning: the pattern binds $b, but its instructions do not use it
