// tdgen check
#define NO_XOR
include "Small.td"
// want Small.td:5:5: error: on plain, nothing handles xor of i32: xor of i32 has no pattern, expansion or library routine
