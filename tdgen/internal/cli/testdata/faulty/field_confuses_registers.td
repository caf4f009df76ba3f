// tdgen check
include "Bits.td"
def : InstForm<"push $a", (ins reg:$a)> { bits<3> a; bits<8> Bits = { a, 0b00010 }; }
// want 3:1: error: the fields of $a cannot tell 'r0' from 'sp'
