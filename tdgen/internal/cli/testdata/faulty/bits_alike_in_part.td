// tdgen check
include "Bits.td"
def : InstForm<"clear $d, $a", (ins reg:$d, reg:$a, 0:$b)>, Format<2>;
def : InstForm<"test $a, $b", (ins 0:$d, reg:$a, reg:$b)>, Format<2>;
// want 4:1: error: the bytes 02 00 decode as "test r0, r0" and as "clear r0, r0"
