// Small with bits for an addition, for the descriptions in faulty/.

include "Small.td"

def reg : Spellings<GPR.Names>;
class Format<bits<4> opcode> {
  bits<4> d; bits<4> a; bits<4> b;
  bits<16> Bits = { b, a, d, opcode };
}
defvar Three = (ins reg:$d, reg:$a, reg:$b);
def : InstForm<"add $d, $a, $b", Three>, Format<1>;
