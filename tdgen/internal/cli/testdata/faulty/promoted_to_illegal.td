// tdgen check
include "Small.td"
def : Actions<[mul], [i32], Promote<i64>>;
// want 3:1: error: on plain, nothing handles mul of i32: mul of i32 goes through i64, which is not legal
