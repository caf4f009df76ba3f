// tdgen check
include "Bits.td"
class Wide<bits<4> opcode> { bits<4> d; bits<4> a; bits<20> b; bits<32> Bits = { b, a, d, opcode }; }
def : InstForm<"addi $d, $a, $b", (ins reg:$d, reg:$a, NumberOperand<-32768, 1233>:$b)>, Wide<2>;
def : InstForm<"addi $d, $a, $b", (ins reg:$d, reg:$a, NumberOperand<1235, 32767>:$b)>, Wide<3>;
// want Small.td:41:5: error: ADDI may be "addi r1, r2, 1234", which no form can encode
