// tdgen prove
include "Small.td"
def wrong : Combine<(select $c, i1:$x, 0), (and $c, $x)>;
// want 3:5: error: wrong is wrong: the result is poison where the source's is not
