// tdgen check
include "Small.td"
def divides : Combine<(mul i32:$x, imm:$c), (shl $x, (cttz $c))>, When<(eq (urem 64, $c), 0)>;
def guarded : Combine<(udiv i32:$x, imm:$c), (lshr $x, (cttz $c))>, When<(eq (urem 64, $c), 0)>;
def selected : Combine<(urem i32:$x, imm:$c), (and $x, (sub $c, 1))>, When<(select (eq $c, 0), 0, (eq (urem 64, $c), 0))>;
// want 3:5: warning: the condition of divides is poison for $c = i32 0, and so does not hold; guard that part with a select
