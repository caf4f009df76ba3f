// tdgen check
include "Small.td"
def r : Combine<(sub $a, $b), (sub $b, $a)>;
// want 3:5: error: the rules go in a circle: r
