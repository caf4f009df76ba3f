// tdgen check
include "Small.td"
def r : Combine<(ult -2, $a), (eq $a, -1)>;
// want 3:5: warning: r can never fire: (ult -2, $a) is built as ugt, with the constant on the right
