// tdgen check
include "Small.td"
def r : Pat<(mul i32:$a, 2), (ADD $a, $a)> { let Requires = [Fast]; let Forbids = [Fast]; }
// want 3:5: warning: r can never fire: it forbids a feature that it requires
