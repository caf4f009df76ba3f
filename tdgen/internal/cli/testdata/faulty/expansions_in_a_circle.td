// tdgen check
include "Small.td"
def there : Expansion<(umin $a, $b), (umax $a, $b)>;
def back : Expansion<(umax $a, $b), (umin $a, $b)>;
// want 4:5: error: the rules go in a circle: there, back
