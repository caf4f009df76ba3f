// tdgen check
include "Small.td"
def : ExtLoads<[i32], [i16], Legal, [sextload]>;
// want 3:1: error: on plain, nothing handles sextload of i32 and i16: sextload of i32 and i16 is Legal, but no pattern takes it with any operands
