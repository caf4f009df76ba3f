// tdgen check
include "Bits.td"
def : InstForm<"inc $d, $a, $b", (ins reg:$d, reg:$a, SignedRange<-16, 15>:$b)>, Format<2>;
// want 3:1: error: $b goes from -16 to 15, but no field holds its bit 4
