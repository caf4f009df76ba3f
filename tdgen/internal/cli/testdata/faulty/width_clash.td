// tdgen check
include "Small.td"
def r : Combine<(add i32:$a, i64:$b), (sub $a, $b)>;
// want 3:5: error: the types clash: i32 because $a is declared as i32, but i64 because $b is declared as i64
