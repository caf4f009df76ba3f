// tdgen check
include "Small.td"
def r : Pat<(store i32:$a, (trunc (add i64:$p, 0))), (SW $a, $a)>;
// want 3:5: warning: the pattern binds $p, but its instructions do not use it
// want 3:5: warning: r can never fire: i64 is never legal
