// tdgen check
include "Bits.td"
def : InstForm<"sub $d, $a, $b", Three>, Format<1>;
// want 3:1: error: the bytes 01 00 decode as "sub r0, r0, r0" and as "add r0, r0, r0"
