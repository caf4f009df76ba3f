// tdgen check
include "Small.td"
def : Actions<[mul], [i32], Legal>;
// want 3:1: error: on plain, nothing handles mul of i32: mul of i32 is Legal, but no pattern takes it with any operands
