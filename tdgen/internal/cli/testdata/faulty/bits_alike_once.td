// tdgen check
include "Bits.td"
class Wide { bits<8> a; bits<8> b; bits<24> Bits = { b, a, 0b00000010 }; }
def : InstForm<"low $a, $b", (ins NumberOperand<0, 77>:$a, NumberOperand<0, 99>:$b)>, Wide;
def : InstForm<"high $a, $b", (ins NumberOperand<77, 255>:$a, NumberOperand<99, 255>:$b)>, Wide;
// want 5:1: error: the bytes 02 4d 63 decode as "high 77, 99" and as "low 77, 99"
