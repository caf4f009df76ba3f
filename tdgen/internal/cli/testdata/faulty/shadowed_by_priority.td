// tdgen check
include "Small.td"
def any : Pat<(mul i32:$a, $b), (ADD $a, $b)> { let Priority = 1; }
def twice : Pat<(mul i32:$a, 2), (ADD $a, $a)>;
// want 4:5: warning: twice can never fire: any is tried first, and takes all that it matches
