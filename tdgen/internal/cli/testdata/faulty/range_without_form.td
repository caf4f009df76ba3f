// tdgen check
include "Bits.td"
def : InstForm<"addi $d, $a, $b", (ins reg:$d, reg:$a, SignedRange<-8, 7>:$b)>, Format<2>;
// want Small.td:41:5: error: ADDI may be "addi r1, r2, -32768", which no form can encode
