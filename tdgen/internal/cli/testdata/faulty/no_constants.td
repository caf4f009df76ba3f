// tdgen check
#define NO_CONSTANTS
include "Small.td"
// want Small.td:5:5: error: on plain, no pattern takes every constant of type i1
// want Small.td:5:5: error: on plain, no pattern takes every constant of type i32
