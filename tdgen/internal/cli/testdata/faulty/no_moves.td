// tdgen check
#define NO_MOVES
include "Small.td"
// want Small.td:13:5: error: on plain, GPR holds i1, but no Moves says how to copy and spill it
