// tdgen check
#define NO_RETURN
include "Small.td"
// want Small.td:5:5: error: on plain, nothing handles ret: ret has no pattern, expansion or library routine
