// tdgen check
include "Small.td"
def : TruncStores<[i32], [i16], Legal>;
// want 3:1: error: on plain, nothing handles truncstore of i32 and i16: truncstore of i32 and i16 is Legal, but no pattern takes it with any operands
