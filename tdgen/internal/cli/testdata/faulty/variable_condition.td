// tdgen check
include "Small.td"
def r : Combine<(udiv $a, $b), (just $a)>, When<(eq $b, 1)>;
// want 3:5: error: the condition (eq $b, 1) may use only immediates, numbers, width, known_zeros and other facts, all_lanes, any_lane and operations on single lanes
