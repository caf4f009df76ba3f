// tdgen check
include "Small.td"
def r : Combine<(add $a, $b), (trunc (add (zext $a), (zext $b)))>;
// want 3:5: error: the type of (zext ...) cannot be inferred; state it, as in (i32 ...)
