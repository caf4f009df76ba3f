// tdgen check
include "Small.td"
def nand : Op<AnyInt, TwoInts, (not (and $a, $b))>;
def there : Combine<(not (and $a, $b)), (nand $a, $b)>;
def back : Expansion<(nand $a, $b), (not (and $a, $b))>;
// want 4:5: warning: there and back undo each other: (xor (and i32:$a, i32:$b), -1) becomes (nand i32:$a, i32:$b), which is not legal and is expanded again; put the result in (legal ...)
