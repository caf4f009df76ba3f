// tdgen check
include "Small.td"
def r : Pat<(mul $a, 1), (just $a)>;
// want 3:5: error: the type of (mul ...) is open, but a Pat needs all its types fixed; state it, as in i32:$a or (i32 ...)
