// tdgen prove
include "Small.td"
def wrong : Combine<(udiv $x, imm:$a), (just $x)>, When<(and (eq $a, 1), (eq $a, 0))>;
// want 3:5: warning: the condition of wrong can never hold
