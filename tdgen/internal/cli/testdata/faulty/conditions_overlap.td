// tdgen check
include "Small.td"
def small : Combine<(urem i32:$x, imm:$c), (and $x, (sub $c, 1))>, When<(ult $c, 2)>;
def even : Combine<(urem i32:$y, imm:$d), (and $y, (add $d, -1))>, When<(eq (ctpop $d), 1)>;
def low : Combine<(srem i32:$x, imm:$c), (just 0)>, When<(eq $c, 1)>;
def high : Combine<(srem i32:$x, imm:$c), (and $x, 0)>, When<(eq $c, -1)>;
// want 4:5: warning: the conditions of small and even both hold for $c = i32 1, and only their order decides between them; give one a Priority
