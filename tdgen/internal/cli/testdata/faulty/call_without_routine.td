// tdgen check
include "Small.td"
def : Actions<[ctpop], [i32], Call>;
// want 3:1: error: on plain, nothing handles ctpop of i32: ctpop of i32 is a Call, but no LibCall names its routine
