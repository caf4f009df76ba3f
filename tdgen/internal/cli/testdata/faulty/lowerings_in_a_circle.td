// tdgen check
// want 5:5: error: the rules go in a circle: there, back
include "Small.td"
def there : Lowering<(add i32:$x, imm:$c), (sub $x, (neg $c))>, When<(eq $c, 1445)>;
def back : Lowering<(sub i32:$x, imm:$c), (add $x, (neg $c))>, When<(eq $c, -1445)>;
