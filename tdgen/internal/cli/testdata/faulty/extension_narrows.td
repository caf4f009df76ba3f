// tdgen check
include "Small.td"
def r : Combine<(i8 (zext i32:$a)), (trunc $a)>;
// want 3:5: error: the types clash: i8 because (zext ...) is declared as i8, but wider than i32 (the result of zext is WiderInt) because $a is declared as i32
