// tdgen prove
include "Small.td"
def wrong : Pat<(sub i32:$a, SignedRange<-32768, 32767>:$b), (ADDI $a, (neg $b))>;
// want 3:5: error: wrong is wrong: $b of ADDI gets a number outside -32768 to 32767
